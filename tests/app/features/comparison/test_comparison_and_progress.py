import csv

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from app.features.comparison.comparison_window import ComparisonWindow
from app.features.comparison.conflict_window import ConflictWindow
from app.features.progress.dialog import ProgressDialog
from app.views.context_menu import show_context_menu
from parser_core.agreement.adjudication import NEITHER
from parser_core.corpus.comments import Comment
from parser_core.corpus.sentence import Status
from parser_core.corpus.storage.recovery import recoverable
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.formats.brackets.conflicts import conflict_in
from parser_core.trees.wordless import NodeName
from tests.corpus.bracket_samples import FIXTURES, change

SAME = "# checked\n( (S (NNS Lambs)\n     (VBD slept)))\n"
FIRST = "( (S (PP (DT The) (NN gate)) (VP (VBD swung)) (. .)))\n"
SECOND = "( (S (ADVP (DT The) (NN gate)) (ADJP (VBD swung)) (. .)))\n"
EXTRA = "( (S (NNS Owls) (VBD called)))\n"


@pytest.fixture
def comparison(editor, tmp_path):
    editor.open(tmp_path / "a.mrg", SAME + FIRST)
    (tmp_path / "b.mrg").write_text(SAME + SECOND + EXTRA)
    editor.window.editor.actions["compare"].trigger()
    window = editor.dialog(ComparisonWindow)
    editor.wait(window.isActiveWindow)
    QTest.keyClicks(window.focusWidget(), str(tmp_path / "b.mrg"))
    editor.press("Return")
    editor.wait(lambda: not window.survey.is_busy)
    editor.press("Alt+D")
    yield window
    if window := editor.dialog(ComparisonWindow):
        window.setWindowModified(False)


def test_taking_a_side_redecodes_the_rest_and_the_result_is_a_third_file(editor, comparison, tmp_path):
    assert comparison.counts.text() == "2 sentences compared; 1 with differences; 1 only in B."
    editor.press("Down", "B")
    editor.settle()
    assert comparison.adjudication.canvases[2].tree_layout.tree.chains()[0, 2] == ("NP",)
    editor.press("A")
    QTest.mouseClick(comparison.save_button, Qt.MouseButton.LeftButton)
    editor.choose_file(tmp_path / "c.mrg")
    assert (tmp_path / "c.mrg").read_text().startswith(SAME + FIRST.replace("VP", "ADJP"))
    result = StoredDocument.open(tmp_path / "c.mrg")
    assert [sentence.status for sentence in result] == ["untouched", "accepted", "flagged"]
    assert (tmp_path / "a.mrg").read_text() == SAME + FIRST


def test_choices_are_not_lost_by_closing_or_written_over_a_source(editor, comparison, tmp_path):
    editor.press("B")
    editor.window.close()
    assert "not been saved" in editor.answer("Cancel")
    assert editor.window.isVisible()
    assert not comparison.save(tmp_path / "b.mrg")
    assert "third version" in editor.answer("OK")


def test_progress_counts_statuses_and_the_annotators_own_work(editor, tmp_path):
    editor.open(tmp_path / "=a.mrg", FIRST + EXTRA)
    editor.click("PP")
    editor.type("NP\n")
    editor.settle()
    editor.window.editor.actions["accept"].trigger()
    editor.window.editor.actions["progress"].trigger()
    dialog = editor.dialog(ProgressDialog)
    editor.wait(dialog.export_button.isEnabled)
    assert dialog.sentences.share.text() == "1 of 2 sentences accepted (50%)"
    assert dialog.words.share.text() == "4 of 6 words accepted (66%)"
    dialog.tabs.setCurrentIndex(2)
    QTest.mouseClick(dialog.export_button, Qt.MouseButton.LeftButton)
    editor.choose_file(tmp_path / "pace.csv")
    with open(tmp_path / "pace.csv", encoding="utf-8-sig", newline="") as file:
        [row] = csv.DictReader(file)
    assert (row["Document"], row["Words"], row["Fixes per 100 words"]) == ("'=a.mrg", "4", "25.0")


def test_the_result_is_edited_with_the_usual_commands(editor, comparison, tmp_path):
    editor.press("E")
    window, case = comparison.adjudication.result_window, comparison.adjudication.case
    editor.wait(window.isActiveWindow)
    editor.type("NP\n")
    editor.settle()
    assert case.choices == {0: NEITHER}
    editor.press("Ctrl+Z")
    assert (case.choices, case.edited) == ({}, None)
    editor.press("Ctrl+Y", "Ctrl+S")
    editor.wait(comparison.isActiveWindow)
    editor.press("Down", "B")
    assert comparison.save(tmp_path / "c.mrg")
    result = StoredDocument.open(tmp_path / "c.mrg")[1]
    assert (result.status, str(result.tree)) == (
        "accepted",
        FIRST.replace("PP", "NP").replace("VP", "ADJP").strip(),
    )
    assert editor.session.document.path == tmp_path / "a.mrg" and not editor.session.unsaved()


def test_the_results_context_menu_leaves_out_what_needs_a_file(editor, comparison):
    editor.press("E")
    window = comparison.adjudication.result_window
    show_context_menu(window.editor, None, QPoint())
    menu = window.canvas.findChild(QMenu)
    names = [action.objectName() for action in menu.actions()]
    menu.close()
    assert "accept" in names and "export_picture" not in names


def test_accepting_the_edited_result_settles_the_sentence(editor, comparison):
    editor.press("E")
    editor.wait(comparison.adjudication.result_window.isActiveWindow)
    editor.press("Return")
    editor.wait(comparison.isActiveWindow)
    assert comparison.adjudication.case.choices == {0: 0, 1: 0}


def test_choices_and_edits_survive_a_crash(editor, comparison):
    editor.press("Down", "B", "E")
    editor.wait(comparison.adjudication.result_window.isActiveWindow)
    editor.press("Home", "F2")
    editor.type("A\n")
    editor.settle()
    case = comparison.adjudication.case
    comparison.adjudication.proceedings.close(keep_recovery=True)
    comparison.setWindowModified(False)
    comparison.close()
    editor.wait(lambda: not editor.window.findChild(ComparisonWindow))
    editor.window.editor.actions.run("recover")
    assert "a.mrg and b.mrg" in editor.dialog().text() and recoverable() == []
    editor.dialog().defaultButton().click()
    window = editor.dialog(ComparisonWindow)
    editor.wait(lambda: window.adjudication.case)
    recovered = window.adjudication.case
    assert (recovered.choices, recovered.edited) == (case.choices, case.edited)
    assert recovered.result().words[0] == "A" and window.isWindowModified()


def test_the_two_sides_of_a_merge_conflict_are_adjudicated_into_the_file(editor, tmp_path):
    text = (FIXTURES / "merged" / "markers-in-a-tree.mrg").read_text()
    path = editor.open(tmp_path / "merged.mrg", text)
    editor.press("J", "J")
    editor.settle()
    editor.window.notices.sentence.buttons["Adjudicate…"].click()
    window = editor.dialog(ConflictWindow)
    editor.wait(window.isActiveWindow)
    assert window.adjudication.titles[1].text() == "B: bob" and not window.apply_button.isEnabled()
    editor.press("B")
    window.apply_button.click()
    editor.activate()
    editor.press("Ctrl+S")
    assert path.read_text() == conflict_in(text).theirs
    editor.wait(lambda: editor.window.editor.banner.isHidden() and editor.window.notices.sentence.isHidden())


def test_only_the_disputed_empty_element_is_marked_and_editing_starts_at_it(editor, comparison, tmp_path):
    both = "(S (NP (N I)) (VP (V say) (SBAR {}(S (NP-SBJ (-NONE- *PRO*)) (VP (V go))))))"
    for field, name, zero in zip(comparison.paths, "cd", ("(-NONE- 0) ", ""), strict=True):
        (tmp_path / name).write_text(both.format(zero))
        field.setText(str(tmp_path / name))
    comparison.compare()
    editor.wait(lambda: not comparison.survey.is_busy)
    view = comparison.adjudication
    assert [len(canvas.look.changed_nodes) for canvas in view.canvases] == [1, 0, 1]
    assert view.text.toPlainText().split() == ["I", "say", "go"]
    editor.press("V")
    assert {canvas.options.view for canvas in (*view.canvases, editor.canvas)} == {"outline"}
    editor.press("E")
    assert view.result_window.session.selection.span == (2, 2)


def test_examples_and_comments_of_what_both_accepted(editor, comparison, tmp_path):
    said = Comment("a", "Is it a PP?", "Ann", bracket=NodeName(0, 2, "PP"))
    for field, name, text in zip(comparison.paths, ("Ann", "Bo"), (FIRST, SECOND), strict=True):
        (tmp_path / f"{name}.mrg").write_text(
            text.replace("gate", "door") + EXTRA.replace("NNS", name) + text
        )
        document = StoredDocument.open(tmp_path / f"{name}.mrg")
        for at in (1, 2):
            change(document, at, status=Status.ACCEPTED, annotator=name)
        change(document, 2, comments=(said,) if name == "Ann" else (Comment("b", "Odd", "Bo"),))
        document.save()
        field.setText(str(document.path))
    comparison.compare()
    editor.wait(lambda: not comparison.survey.is_busy)
    assert "2 sentences compared; 3 with differences; 1 left out" in comparison.counts.text()
    assert [(row["a"], row["b"], row["count"]) for row in comparison.confusions.rows] == [
        ("PP", "ADVP", 1),
        ("VP", "ADJP", 1),
    ]
    comparison.tabs.setCurrentIndex(0)
    comparison.confusions_view.make_current(1)
    comparison.confusions_view.setFocus()
    editor.press("Return")
    view = comparison.adjudication
    assert view.isVisible() and [each.number for each in view.sentences.rows_model.rows] == [2]
    assert view.differences.currentIndex().row() == 1
    assert [card.shown.subject for card in view.comments.cards] == ["A: PP “The gate”", "B: The sentence"]
    first, second = (
        canvas.geometry().translated(canvas.parent().mapTo(view, QPoint())) for canvas in view.canvases[:2]
    )
    assert first.bottom() < second.top() and first.width() == second.width() > 0.95 * view.width()
    editor.press("Shift+B")
    assert comparison.save(tmp_path / "c.mrg")
    kept = StoredDocument.open(tmp_path / "c.mrg")[2].comments
    assert [(each.text, each.bracket) for each in kept] == [
        ("Is it a PP?", NodeName(0, 2, "ADVP")),
        ("Odd", None),
    ]


def test_choices_in_a_merge_conflict_are_listed_for_recovery(editor, tmp_path):
    editor.open(tmp_path / "merged.mrg", (FIXTURES / "merged" / "markers-in-a-tree.mrg").read_text())
    editor.window.editor.actions.run("settle_conflict")
    editor.dialog(ConflictWindow).adjudication.choose(1)
    editor.dialog(ConflictWindow).reject()
    editor.wait(lambda: not editor.window.findChild(ConflictWindow))
    editor.open(tmp_path / "other.mrg", FIRST)
    editor.window.editor.actions.run("recover")
    assert "merge conflict in merged.mrg" in editor.dialog().text()
    editor.dialog().defaultButton().click()
    assert editor.dialog(ConflictWindow).adjudication.case.choices == {0: 1}
