from app.features.search.panel import SearchPanel
from app.features.search.script_dialog import ScriptDialog
from tests.benchmarks.windows import run_until

FARM = """\
( (S (NP-SBJ (NNS Ewes)) (VP (VBD walked) (PP-DIR (TO to) (NP (DT the) (NN barn)))) (. .)))
( (S (NP-SBJ (NNS Lambs)) (VP (VBD slept) (PP-TMP (IN at) (NP (NN noon)))) (. .)))
( (S (NP-SBJ (PRP We)) (VP (VBD took) (NP (NN hay)) (PP-DIR (TO to) (NP (PRP them)))) (. .)))
"""
SAGA = """\
( (IP-MAT (NP-SBJ (D The) (N miller)) (VBD ground) (NP-OB1 (N rye)) (. .)) (ID MILL,.1))
( (IP-MAT (ADVP-TMP (ADV Then)) (VBD came) (NP-SBJ (D the) (N reeve)) (. .)) (ID MILL,.2))
( (IP-MAT (NP-OB1 (N Oats)) (HVD had) (NP-SBJ (PRO he)) (NEG not) (. .)) (ID MILL,.3))
"""
CODING = """\
node: IP*
coding_query:
1: { sv: (NP-SBJ precedes VBD|HVD)
     vs: ELSE }
2: { pro: (NP-SBJ iDoms PRO)
     full: ELSE }
"""


def preview(camera, script, name):
    camera.run("rewrite")
    dialog = next(each for each in camera.window.findChildren(ScriptDialog) if each.isVisible())
    dialog.resize(1040, 600)
    dialog.script.setPlainText(script)
    dialog.preview()
    run_until(dialog.apply_button.isEnabled)
    camera.take(name, dialog)
    dialog.reject()


def take(camera):
    camera.open("farm.mrg", FARM)
    camera.run("search")
    panel = camera.editor.part(SearchPanel)
    panel.search_for("/^PP/ < NP", words=False)
    run_until(lambda: not panel.is_busy)
    panel.step(1)
    camera.take("search", camera.window)
    preview(camera, "TO=to > @PP\n\nrelabel to IN\n", "rewrite")
    camera.open("mill.psd", SAGA)
    preview(camera, CODING, "coding")
