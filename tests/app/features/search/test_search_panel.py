import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from app.features.checks.problems_panel import ProblemsPanel
from app.features.search.bulk_dialog import BulkDialog
from app.features.search.frequency_dialog import FrequencyDialog
from app.features.search.panel import SearchPanel
from parser_core.project.file import find_project

TEXT = """\
( (S (NP-SBJ (DT The) (NN gate)) (VP (VBD swung) (PP (IN in) (NP (DT the) (NN wind))))))
( (S (NP-SBJ (NNS Lambs)) (VP (VBD slept) (PP (IN at) (NP (NN noon))))))
"""


@pytest.fixture
def search(editor, tmp_path):
    (tmp_path / "farm").mkdir()
    editor.open(tmp_path / "farm" / "a.mrg", TEXT)
    return editor.window.editor.part(SearchPanel)


def search_for(editor, text, language="tgrep"):
    panel = editor.window.editor.part(SearchPanel)
    editor.press("Ctrl+F")
    panel.mode.setCurrentText(language)
    editor.type(text + "\n")
    editor.wait(lambda: not panel.is_busy)


def open_preview(editor, operation, name):
    QTest.mouseClick(editor.window.editor.part(SearchPanel).change_button, Qt.MouseButton.LeftButton)
    dialog = editor.dialog(BulkDialog)
    dialog.operation.setCurrentText(operation)
    QTest.keyClicks(dialog.name, name)
    return dialog


def apply(editor, dialog):
    QTest.keyClick(dialog.name, Qt.Key.Key_Return)
    editor.wait(lambda: not editor.dialog(BulkDialog))
    editor.activate()
    editor.canvas.setFocus()


def test_a_result_opens_its_sentence_with_the_node_selected(editor, search):
    search_for(editor, "PP < (IN < at)")
    assert search.summary.text() == "1 match in 1 sentence."
    editor.press("Down", "Return")
    assert (editor.session.index, editor.session.selection.label, editor.canvas.hasFocus()) == (1, "PP", True)
    search_for(editor, "IN THE", "Words")
    editor.press("F3")
    assert (editor.session.index, editor.session.selection.words()) == (0, ["in", "the"])


def test_more_like_this_searches_unsaved_edits_too(editor, search):
    editor.click("PP")
    editor.type("SBAR\n")
    editor.settle()
    editor.press("Ctrl+Shift+F")
    editor.wait(lambda: not search.is_busy)
    assert [row.words for row in search.model.rows] == ["in the wind"]


def test_a_bad_pattern_is_pointed_at(editor, search):
    search_for(editor, "NP < DT ]")
    assert search.query.selectedText() == "]"
    assert "column 9" in search.problem.text()
    search_for(editor, "NP*")
    assert search.problem.isVisible() and "letter for letter" in search.problem.text()


def test_a_runaway_pattern_is_stopped_and_the_next_search_works(editor, search):
    search.search_for("* $ (" * 40 + "*" + ")" * 40, words=False)
    editor.press("Ctrl+F")
    editor.qtbot.wait(300)
    assert search.is_busy
    editor.press("Escape")
    assert not search.is_busy
    search_for(editor, "noon", "Words")
    assert len(search.model.rows) == 1


def test_ticked_matches_change_as_one_undo_step(editor, search):
    document = editor.session.document
    search_for(editor, "NP")
    dialog = open_preview(editor, "Add the function tag", "tmp")
    first = dialog.view.visualRect(dialog.model.index(0, 0))
    QTest.mouseClick(
        dialog.view.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(first.left() + 10, first.center().y())
    )
    assert [row[2] for row in dialog.model.table()[1:]] == ["unchanged", "→ NP-TMP"]
    apply(editor, dialog)
    assert ["NP-TMP" in document.bracket_text(at) for at in (0, 1)] == [False, True]
    editor.press("Ctrl+Z")
    assert not document.is_modified


def test_a_sentence_edited_since_the_search_is_left_alone(editor, search):
    search_for(editor, "PP")
    editor.click("VP")
    editor.type("S\n")
    editor.settle()
    apply(editor, open_preview(editor, "Relabel as", "XP"))
    assert ["XP" in editor.session.document.bracket_text(at) for at in (0, 1)] == [False, True]
    assert "Left 1" in editor.message


def test_one_undo_takes_a_change_back_in_every_file_of_a_folder(editor, search, tmp_path):
    (tmp_path / "farm" / "b.mrg").write_text(TEXT)
    editor.open(tmp_path / "farm")
    search_for(editor, "/^NP-SBJ/")
    apply(editor, open_preview(editor, "Remove the function tag", "SBJ"))
    assert len(editor.window.session.unsaved()) == 2
    editor.press("Ctrl+Z")
    assert not editor.session.unsaved() and editor.session.document.name == "a.mrg"
    editor.press("Ctrl+Y", "Ctrl+S")
    assert not any("SBJ" in (tmp_path / "farm" / name).read_text() for name in ("a.mrg", "b.mrg"))


def test_a_pattern_becomes_a_rule_of_the_project(editor, search, tmp_path):
    search_for(editor, "@NP < DT", "Tregex")
    QTest.mouseClick(search.rule_button, Qt.MouseButton.LeftButton)
    editor.type("Determiner\n")
    assert find_project(tmp_path / "farm").rules == (("Determiner", "@NP < DT", "tregex"),)
    problems = editor.window.editor.part(ProblemsPanel)
    editor.press("F7")
    editor.wait(lambda: [row.words for row in problems.model.rows] == ["The gate", "the wind"])


def test_a_named_node_is_counted_by_words_or_label(editor, search):
    search_for(editor, "@NP <# __=head", "Tregex")
    search.count_button.click()
    dialog = editor.dialog(FrequencyDialog)
    editor.wait(lambda: len(dialog.model.rows) == 4)
    dialog.feature.setCurrentText("label")
    editor.wait(lambda: dialog.model.table()[1:] == [["NN", 3, 75.0], ["NNS", 1, 25.0]])


def test_matches_are_exported_but_never_over_an_open_file(editor, search, tmp_path):
    search_for(editor, "PP")
    for number, name in enumerate(["a.csv", "nodes.mrg", "whole.mrg"]):
        search.export_button.menu().actions()[number].trigger()
        editor.choose_file(tmp_path / name)
        editor.wait(lambda: not search.is_busy)
    assert (tmp_path / "a.csv").read_text().splitlines()[2].startswith("a.mrg,2,2,4,PP,Lambs slept,at noon,")
    assert (tmp_path / "nodes.mrg").read_text().splitlines()[1] == "(PP (IN at) (NP (NN noon)))"
    assert (tmp_path / "whole.mrg").read_text() == TEXT
    search.export("nodes")
    editor.dialog(QFileDialog).setOption(QFileDialog.Option.DontConfirmOverwrite)
    editor.choose_file(tmp_path / "farm" / ".." / "farm" / "a.mrg")
    assert "open here" in editor.dialog().text()
