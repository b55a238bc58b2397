from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from app.features.checks.problems_panel import ProblemsPanel
from app.features.checks.review_panel import ReviewPanel
from parser_core.trees.fixes import Require

SOUND = "( (S (NP (DT The) (NN gate)) (VBD swung) (. .)))\n"
SLIP = SOUND.replace("(NP", "(NPP")


def test_problems_follow_the_edits(editor, tmp_path):
    (tmp_path / "espalier.toml").write_text("[rules]\n'No verb phrase' = 'S < VBD'\n")
    editor.open(tmp_path / "a.mrg", SOUND + SLIP)
    panel = editor.window.editor.part(ProblemsPanel)
    editor.press("F7")
    editor.wait(lambda: panel.summary.text() == "3 warnings in 2 sentences.")
    editor.press("F3", "F3", "Return")
    assert (editor.session.index, editor.session.selection.label) == (1, "NPP")
    assert len(editor.canvas.marks()) == 2
    editor.type("NP\n")
    editor.wait(lambda: [row.message for row in panel.model.rows] == ["No verb phrase"] * 2)


def test_an_unknown_label_is_added_to_the_project(editor, tmp_path):
    editor.open(tmp_path / "a.mrg", SLIP)
    panel = editor.window.editor.part(ProblemsPanel)
    editor.press("F7")
    editor.wait(lambda: panel.model.rows and not panel.is_busy)
    editor.press("F3")
    QTest.mouseClick(panel.allow_button, Qt.MouseButton.LeftButton)
    editor.wait(lambda: panel.summary.text() == "No problems.")
    assert "NPP" in (tmp_path / "espalier.toml").read_text()


def review_queue(editor, tmp_path):
    editor.open(tmp_path / "a.mrg", SOUND * 2 + SLIP + "( (S (VP (NNS Lambs) (VBD slept)) (. .)))")
    panel = editor.window.editor.part(ReviewPanel)
    editor.press("F8")
    editor.wait(lambda: not panel.is_busy)
    return panel


def test_what_both_the_corpus_and_the_parser_reject_comes_first_and_can_be_taken(editor, tmp_path):
    panel = review_queue(editor, tmp_path)
    assert [row.sentence for row in panel.model.rows] == [2, 3]
    editor.press("F3")
    editor.press("Alt+Y")
    editor.settle()
    assert (editor.session.index, editor.tree.chains()[0, 2], len(panel.model.rows)) == (2, ("NP",), 1)


def test_a_suggestion_that_is_left_is_not_raised_again(editor, tmp_path):
    panel = review_queue(editor, tmp_path)
    editor.press("F3")
    QTest.mouseClick(panel.leave_button, Qt.MouseButton.LeftButton)
    assert (editor.session.document[2].fixes, editor.session.index) == ((Require(0, 2, "NPP"),), 3)
    QTest.mouseClick(panel.start_button, Qt.MouseButton.LeftButton)
    editor.wait(lambda: not panel.is_busy)
    assert [row.sentence for row in panel.model.rows] == [3]


def test_likely_errors_are_filtered_by_kind_and_label(editor, tmp_path):
    panel = review_queue(editor, tmp_path)
    for kind, label, sentences in [
        ("The corpus disagrees", "All labels", [2]),
        ("The parser disagrees", "All labels", [2, 3]),
        ("The parser disagrees", "VP", [3]),
        ("Wrong label", "NPP", [2]),
        ("Missing bracket", "NPP", []),
    ]:
        panel.filters.kind.setCurrentText(kind)
        panel.filters.label.setCurrentText(label)
        assert [row.sentence for row in panel.model.rows] == sentences
    assert panel.summary.text() == "0 of 2 suggestions."
