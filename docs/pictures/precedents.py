from app.commands import opening
from parser_core.corpus.accepted import take_in

ACCEPTED = """\
(S (NP-SBJ (PRP We)) (VP (VBD pruned) (NP (DT the) (NN pear)) (NP-TMP (JJ last) (NN winter))) (. .))
(S (NP-TMP (JJ Last) (NN winter)) (NP-SBJ (DT the) (NN pond)) (VP (VBD froze)) (. .))
(S (NP-SBJ (JJ Last) (NN winter)) (VP (VBD was) (ADJP-PRD (JJ mild))) (. .))
(S (NP-SBJ (DT The) (NN wall)) (VP (VBD fell) (NP-TMP (JJ last) (NN winter))) (. .))
"""
NEW = "(S (NP-SBJ (NN Frost)) (VP (VBD killed) (NP (NP (DT the) (NN fig)) (NP (JJ last) (NN winter)))) (. .))"


def take(camera):
    (path := camera.folder / "garden.mrg").write_text(ACCEPTED)
    take_in([path], camera.folder)
    path.write_text(ACCEPTED + NEW)
    opening.open_paths(camera.editor, [path])
    camera.session.go_to(4, span=(4, 6))
    camera.run("precedents")
    camera.take("precedents")
