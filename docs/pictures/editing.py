from PySide6.QtTest import QTest

from app.commands import labels

TREES = """
( (S (NP-SBJ (PRP We)) (VP (VBD picked) (NP (DT the) (NNS pears)) (ADVP-MNR (RB early))) (. .)) )
( (S (NP-SBJ (DT The) (NN gardener)) (CC and) (NP-SBJ (PRP$ her) (NN son))
     (VP (VBD mended) (NP (DT the) (NN wall))) (. .)) )
( (NP (NP (DT The) (NN frost) (NNS bites)) (NP (DT the) (JJ young) (NNS trees)) (. .)) )
"""


def take(camera):
    session, prompt = camera.session, camera.editor.prompt
    camera.open()
    session.go_to(2, span=(5, 10))
    labels.ask_for_label(camera.editor, "N")
    camera.take("label")
    prompt.dismiss()
    camera.open("garden.mrg", TREES.lstrip())
    session.go_to(0, span=(4, 5))
    camera.run("function_tag")
    camera.take("function-tag")
    prompt.dismiss()
    session.go_to(1, span=(0, 5))
    camera.run("coordinate")
    camera.take("coordinated")
    session.go_to(2, address=(0, 0, 2))
    labels.set_tag(camera.editor, "VBZ")
    camera.take("suggestion")
    session.go_to(0)
    camera.run("edit_text")
    QTest.qWait(100)
    camera.take("bracket-text", camera.window)
