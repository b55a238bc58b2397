"""Opening, saving and exporting from the window, and what happens when they go wrong."""

import json

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel

from app.commands import opening, saving
from app.widgets.export_dialog import ExportDialog
from parser_core import read_trees
from parser_core.corpus.sentence import Status
from parser_core.corpus.storage.stored import StoredDocument
from tests.app.driver import LEFT, PLAIN

TREES = "(S (NP-SBJ (NN rain)) (VP (VBD fell)))\n(S (NN snow))\n(S (NN hail))\n"


@pytest.fixture
def path(editor, tmp_path):
    return editor.open(tmp_path / "weather.mrg", TREES)


def test_the_first_launch_shows_the_sample_and_it_has_no_file_to_overwrite(editor):
    opening.start(editor.window.editor, [])
    assert (
        editor.session.sentence.words[:2] == ("The", "gardener")
        and editor.session.document.source_path is None
    )


def test_status_comment_fixes_and_place_survive_a_restart(editor, launch, path):
    editor.type("\n!;check <b>this</b>\n")
    editor.press("Up", "B", "Ctrl+S")
    sentence = editor.session.sentence
    editor.window.close()
    again = launch()
    opening.start(again.window.editor, [])
    assert again.session.index == 1 and again.session.sentence == sentence
    assert (sentence.status, sentence.comment, len(sentence.fixes)) == (
        Status.FLAGGED,
        "check <b>this</b>",
        1,
    )
    assert again.session.document.status(0) is Status.ACCEPTED and path.read_text() == TREES


def test_a_file_opens_from_the_dialog_or_a_drop_and_text_from_the_clipboard(editor, tmp_path):
    for name in ("a.mrg", "b.mrg"):
        (tmp_path / name).write_text(TREES)
    editor.press("Ctrl+O")
    editor.choose_file(tmp_path / "a.mrg")
    assert editor.session.document.name == "a.mrg"
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(tmp_path / "b.mrg"))])
    editor.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, PLAIN))
    assert editor.session.document.name == "b.mrg"
    QApplication.clipboard().setText("It rained. It snowed.")
    editor.press("Ctrl+V")
    assert [sentence.words[1] for sentence in editor.session.document] == ["rained", "snowed"]


def test_a_file_that_cannot_be_opened_leaves_the_document_as_it_is(editor, path, tmp_path):
    editor.open(tmp_path / "binary.mrg", "\0\1\2")
    assert "binary.mrg" in editor.answer("Cancel") and editor.session.document.path == path


@pytest.mark.parametrize(("answer", "closes", "saves"), [("Cancel", 0, 0), ("Discard", 1, 0), ("Save", 1, 1)])
def test_closing_asks_about_unsaved_work(editor, path, answer, closes, saves):
    editor.type("PP\n")
    editor.press("Ctrl+Q")
    editor.answer(answer)
    assert (not editor.window.isVisible(), "PP" in path.read_text()) == (closes, saves)


def test_a_file_changed_by_another_program_loses_neither_version(editor, path):
    editor.type("PP\n")
    path.write_text("(S (NN other))\n")
    editor.press("Ctrl+S")
    assert path.read_text() == "(S (NN other))\n"
    editor.answer("Overwrite and keep a backup")
    assert "PP" in path.read_text()
    assert "(S (NN other))\n" in [other.read_text() for other in path.parent.glob("*.bak*")]


def test_a_read_only_file_is_saved_under_another_name(editor, path, tmp_path):
    editor.type("PP\n")
    path.chmod(0o444)
    editor.press("Ctrl+S")
    assert "read-only" in editor.answer("Save as…")
    editor.choose_file(tmp_path / "copy")
    assert "PP" in (tmp_path / "copy.mrg").read_text() and path.read_text() == TREES


def test_a_second_window_on_the_same_file_is_warned(launch, path):
    second = launch()
    second.open(path)
    assert "another Espalier window" in second.answer("Close it here") and second.session.document is None


def test_saving_raw_text_parses_the_rest_first_and_accepts_nothing(editor, tmp_path):
    editor.open(tmp_path / "long.txt", "The rain fell.\n\n" * 60)
    saved = tmp_path / "long.mrg"
    with editor.slow_parser():
        editor.press("Ctrl+S")
        editor.choose_file(saved)
        assert editor.window.notices.parsing.bar.isVisible()
        editor.window.notices.parsing.buttons["Cancel"].click()
    assert not saved.exists()
    saving.save_to(editor.window.editor, saved)
    editor.settle()
    assert [tree.brackets()[0][2] for tree in read_trees(saved)] == ["S"] * 60
    assert StoredDocument.open(saved).progress().accepted == 0


def test_export_can_take_the_accepted_sentences_only(editor, path, tmp_path):
    editor.press("Return", "Ctrl+E")
    dialog = editor.dialog(ExportDialog)
    dialog.accepted_only.setChecked(True)
    dialog.strip.setChecked(True)
    dialog.accept()
    editor.choose_file(tmp_path / "out.mrg")
    assert (tmp_path / "out.mrg").read_text() == "(S (NP (NN rain)) (VP (VBD fell)))\n"


def test_text_is_exported_in_another_format_with_its_offsets(editor, tmp_path):
    editor.open(tmp_path / "a.txt", "It rained.  It snowed.")
    editor.press("Ctrl+E")
    dialog = editor.dialog(ExportDialog)
    dialog.formats.setCurrentText("JSON Lines")
    assert not dialog.styles.isEnabled()
    dialog.accept()
    editor.choose_file(tmp_path / "out")
    editor.settle()
    second = json.loads((tmp_path / "out.jsonl").read_text().splitlines()[1])
    assert second["offsets"] == [[12, 14], [15, 21], [21, 22]]


def test_tagged_text_is_parsed_with_its_tags(editor, tmp_path):
    editor.open(tmp_path / "a.pos", "Rain/VB fell/ODD ./.")
    assert editor.session.sentence.tree.tags == ["VB", "ODD", "."]


def test_a_file_reopens_in_a_named_encoding_which_is_remembered(editor, tmp_path):
    (tmp_path / "a.mrg").write_bytes("(S (NN дождь))".encode("koi8-r"))
    editor.open(tmp_path / "a.mrg")
    editor.window.editor.actions.run("encoding")
    editor.type("koi8\n")
    assert editor.session.sentence.words == ("дождь",)
    editor.open(tmp_path / "b.mrg", TREES)
    editor.open(tmp_path / "a.mrg")
    assert editor.session.sentence.words == ("дождь",)


def test_text_with_no_sentence_end_can_be_read_a_line_at_a_time(editor, tmp_path):
    editor.open(tmp_path / "a.txt", "and so on and on and on and on\n" * 2000)
    assert "line 1: no sentence ends" in editor.answer("Read one sentence a line")
    assert len(editor.session.document) == 2000


def test_opening_a_folder_names_the_files_that_it_passes_over(editor, path, tmp_path):
    (tmp_path / "notes.pdf").touch()
    editor.open(tmp_path)
    assert any("notes.pdf" in label.text() for label in editor.window.editor.banner.findChildren(QLabel))


def test_the_tree_exports_as_a_picture(editor, path, tmp_path):
    editor.press("Ctrl+Shift+E")
    editor.choose_file(tmp_path / "tree")
    assert ">rain<" in (tmp_path / "tree.svg").read_text() and not editor.dialog(QFileDialog)


def test_a_folder_is_one_corpus_with_one_undo_history_and_progress_and_saving_for_each_file(
    editor, launch, tmp_path
):
    for name in ("a.mrg", "b.mrg"):
        (tmp_path / name).write_text(TREES)
    editor.open(tmp_path)
    editor.type("\n\n\nPP\n")
    assert editor.session.document.name == "b.mrg"
    editor.wait(
        lambda: (
            [each.accepted for _, each in sorted(editor.window.sentence_list.file_progress.items())] == [3, 0]
        )
    )
    editor.press("Ctrl+PgUp", "Ctrl+Z")
    assert editor.session.document.name == "b.mrg" and "PP" not in editor.text
    editor.press("Ctrl+Z")
    assert (editor.session.document.name, editor.session.index) == ("a.mrg", 2)
    assert editor.session.document.progress().accepted == 2
    editor.press("Ctrl+Y", "Ctrl+Y", "Ctrl+S")
    assert StoredDocument.open(tmp_path / "a.mrg").progress().accepted == 3
    assert "PP" in (tmp_path / "b.mrg").read_text()
    editor.window.close()
    again = launch()
    opening.start(again.window.editor, [])
    assert (again.session.document.name, len(again.session.corpus)) == ("b.mrg", 2)


def test_each_file_of_a_mixed_folder_has_its_own_scheme(editor, tmp_path):
    (tmp_path / "a.psd").write_text("( (IP-MAT (PRO-N Við-ég) (VBDI sáum-sjá)))", encoding="utf-8")
    (tmp_path / "b.mrg").write_text(TREES)
    editor.open(tmp_path)
    assert not editor.session.will_redecode and editor.window.header.text.toPlainText().split() == [
        "Við",
        "sáum",
    ]
    editor.press("Ctrl+PgDown")
    assert editor.session.will_redecode and "IP" not in editor.session.vocabulary.names("labels")


def test_the_list_reads_only_the_rows_on_screen(editor, tmp_path, monkeypatch):
    previewed, preview = set(), StoredDocument.preview
    monkeypatch.setattr(
        StoredDocument, "preview", lambda self, index: previewed.add(index) or preview(self, index)
    )
    editor.open(tmp_path / "large.mrg", "(S (NN a))\n" * 5000)
    view = editor.window.sentence_list.view
    view.scrollToBottom()
    view.grab()
    assert 4999 in previewed and len(previewed) < 150
    QTest.mouseClick(view.viewport(), LEFT, PLAIN, view.visualRect(view.model().index(4998)).center())
    assert editor.session.index == 4998 and editor.canvas.hasFocus()
