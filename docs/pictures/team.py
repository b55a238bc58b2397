from dataclasses import replace

from PySide6.QtWidgets import QMessageBox

from app.features.comparison.comparison_window import ComparisonWindow
from parser_core.corpus.comments import Comment
from parser_core.corpus.state.review import accepted_by, sent_back_by
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.trees.wordless import NodeName
from tests.benchmarks.windows import run_until

ANN = """\
( (S (NP-SBJ (DT The) (NNS pears)) (VP (VBD ripened) (ADVP-TMP (RB early))) (. .)))
( (S (NP-SBJ (PRP We)) (VP (VBD tied) (NP (NP (DT the) (JJ new) (NNS shoots)) \
(PP (IN with) (NP (JJ soft) (NN twine)))) (PP-TMP (IN before) (NP (DT the) (JJ first) (NN frost)))) (. .)))
( (S (NP-SBJ (DT The) (NN wall)) (VP (VBZ faces) (ADVP (RB south))) (. .)))
( (S (NP-SBJ (NN Nobody)) (VP (VBD pruned) (NP (DT the) (NN quince))) (. .)))
"""
BO = ANN.replace("(NP (NP (DT the)", "(NP (DT the)").replace("(PP (IN with)", "(PP-MNR (IN with)")
BO = BO.replace("twine))))", "twine)))").replace("(ADVP (RB south))", "(NP (NN south))")
THREAD = (
    Comment(
        "a", "The twine is what we tied with.", "Bo", "2026-03-02T09:15:00Z", bracket=NodeName(2, 8, "NP")
    ),
    Comment("b", "So the PP goes under the VP?", "Ann", "2026-03-02T10:02:00Z", answers="a"),
)


def _annotated(path, text, name):
    path.write_text(text, encoding="utf-8")
    document = StoredDocument.open(path)
    document.replace(0, 3, [accepted_by(document[at], name) for at in range(3)])
    if name == "Ann":
        document.replace(1, 2, [replace(document[1], comments=THREAD)])
    document.save()
    return document


def take(camera):
    camera.editor.settings.set("annotator", "Bo")
    paths = camera.folder / "ann.mrg", camera.folder / "bo.mrg"
    for path, text, name in zip(paths, (ANN, BO), ("Ann", "Bo"), strict=True):
        _annotated(path, text, name).close()
    camera.open("ann.mrg", ANN)

    camera.run("compare")
    window = camera.window.findChild(ComparisonWindow)
    for field, path in zip(window.paths, paths, strict=True):
        field.setText(str(path))
    window.compare()
    run_until(lambda: window.adjudication.case)
    for field, path in zip(window.paths, paths, strict=True):
        field.setText(path.name)
    window.showNormal()
    window.resize(900, 440)
    camera.take("agreement", window)
    window.resize(1360, 720)
    window.tabs.setCurrentIndex(1)
    camera.take("adjudication", window)
    window.close()

    camera.run("accept")
    camera.session.replace_sentence("Send back", sent_back_by(camera.session.sentence, "Bo"))
    camera.run("comments")
    camera.take("review", camera.window)

    camera.session.document.close(keep_recovery=True)
    camera.run("recover")
    camera.take("recover", box := camera.window.findChild(QMessageBox))
    box.close()
