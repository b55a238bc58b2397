from app.commands import opening

TREES = """\
( (S (NP (N Паром)) (VP (V отошёл) (PP (P от) (NP (N берега)))) (PU .)) )
( (S (NP (N Дети)) (VP (V махали) (NP (PRO ему)) (ADVP (ADV вслед))) (PU .)) )
"""


def take(camera):
    (path := camera.folder / "ferry.mrg").write_bytes(TREES.encode("cp1251"))
    opening.open_paths(camera.editor, [path])
    camera.settle()
    camera.editor.banner.clear()
    camera.take("encoding")
