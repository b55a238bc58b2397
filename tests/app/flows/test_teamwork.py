"""Saves that wait, banners, names and comments: nothing is dropped in silence."""

from app.commands import opening, saving
from app.features.progress.dialog import ProgressDialog
from parser_core.corpus.reading import read_trees
from parser_core.corpus.storage.recovery import recoverable
from parser_core.corpus.storage.stored import StoredDocument
from tests.corpus.bracket_samples import line, write_trees


def test_a_save_and_an_export_that_wait_for_the_parser_both_happen(editor, tmp_path):
    editor.open(tmp_path / "long.txt", "The rain fell.\n\n" * 60)
    with editor.slow_parser():
        saving.save_to(editor.window.editor, tmp_path / "saved.mrg")
        saving.export(editor.window.editor, tmp_path / "exported.mrg")
    assert len(read_trees(tmp_path / "saved.mrg")) == len(read_trees(tmp_path / "exported.mrg")) == 60


def test_a_waiting_save_that_another_document_ends_is_reported(editor, tmp_path):
    editor.open(tmp_path / "long.txt", "The rain fell.\n\n" * 60)
    with editor.slow_parser():
        saving.save_to(editor.window.editor, tmp_path / "saved.mrg")
        opening.open_paths(editor.window.editor, [write_trees(tmp_path / "other.mrg", "a")])
    assert "not written" in editor.message


def test_saving_a_folder_says_how_many_files_it_wrote(editor, tmp_path):
    for name in "abc":
        write_trees(tmp_path / f"{name}.mrg", name)
    editor.open(tmp_path)
    editor.press("Return", "Return", "Ctrl+S")
    assert editor.message.endswith("2 files written.")
    editor.press("Ctrl+S")
    assert editor.message.endswith("No file had changed.")


def test_a_comment_in_its_prompt_survives_a_crash(editor, tmp_path):
    editor.open(write_trees(tmp_path / "a.mrg", "a", "b"))
    editor.type("j;ask Jo")
    editor.session.document.close(keep_recovery=True)
    assert [sentence.comment for sentence in StoredDocument.recover(*recoverable())] == ["", "ask Jo"]


def test_a_banner_goes_with_its_cause(editor, tmp_path):
    path, banner = editor.open(tmp_path / "a.mrg", "( (S (NP))\n" + line("a")), editor.window.editor.banner
    assert "Damaged trees: 1" in banner.label.text()
    editor.press("Ctrl+Shift+Del")
    editor.wait(banner.isHidden)
    write_trees(path, "other")
    opening.notice_outside_change(editor.window.editor)
    editor.settle()
    assert "Another program" in banner.label.text()
    editor.press("Ctrl+S")
    editor.answer("Overwrite and keep a backup")
    editor.wait(banner.isHidden)


def test_a_name_is_stored_with_what_is_accepted_and_shown_in_progress(editor, tmp_path):
    path = editor.open(write_trees(tmp_path / "a.mrg", "a", "b", "c"))
    editor.press("Return")
    editor.window.editor.actions.run("annotator")
    editor.type(" Ann  Lee\n")
    editor.press("Return", "Ctrl+S", "K")
    assert [sentence.annotator for sentence in StoredDocument.open(path)] == ["", "Ann Lee", ""]
    assert editor.window.header.state.text().startswith("Accepted by Ann Lee")
    editor.window.editor.actions.run("progress")
    editor.wait(editor.dialog(ProgressDialog).export_button.isEnabled)
    assert sorted(editor.dialog(ProgressDialog).people.rows) == [("(no name)", 1, 0), ("Ann Lee", 1, 0)]
