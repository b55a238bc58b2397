import pytest

from app.features.search.script_dialog import ScriptDialog
from parser_core.trees.fixes import Require

TEXT = """\
# The farm
( (S (NP-SBJ (DT The) (NN gate)) (VP (VBD swung) (PP (IN in) (NP (DT the) (NN wind))))))
( (S (NP-SBJ (NNS Lambs)) (VP (VBD slept) (PP (IN at) (NP (NN noon))))))
( (S (NP-SBJ (NNS Ewes)) (VP (VBD fed))))
"""


@pytest.fixture
def farm(editor, tmp_path):
    (tmp_path / "farm").mkdir()
    for name in ("a.mrg", "b.mrg"):
        (tmp_path / "farm" / name).write_text(TEXT)
    return editor.open(tmp_path / "farm")


def preview(editor, script):
    if not editor.dialog(ScriptDialog):
        editor.window.editor.actions.run("rewrite")
    dialog = editor.dialog(ScriptDialog)
    editor.wait(dialog.isActiveWindow)
    dialog.script.setPlainText(script)
    editor.press("Ctrl+Return")
    editor.wait(lambda: not dialog.survey.is_busy)
    return dialog


def apply(editor):
    editor.press("Return")
    editor.wait(lambda: not editor.dialog(ScriptDialog))
    editor.activate()
    editor.canvas.setFocus()


def test_the_ticked_trees_of_every_file_change_as_one_undo_step(editor, farm):
    editor.session.fix("Pin", [Require(3, 6, "PP")])
    editor.settle()
    dialog = preview(editor, "PP=p\n\nrelabel p XP")
    assert [
        [box.label for box in canvas.tree_layout.brackets if box.span == (3, 6)] for canvas in dialog.canvases
    ] == [["PP"], ["XP"]]
    assert "pin PP" in dialog.notes.text()
    editor.press("Down", "Space")
    assert dialog.summary.text() == "3 of 4 trees will change, as one undo step. That breaks 1 fix."
    apply(editor)
    assert "Lifted 1 fix" in editor.message and editor.session.fixes == (Require(3, 6, "XP"),)
    editor.press("Ctrl+S")
    assert (farm / "a.mrg").read_text() == TEXT.replace("PP", "XP", 1)
    assert (farm / "b.mrg").read_text() == TEXT.replace("PP", "XP")
    editor.press("Ctrl+Z", "Ctrl+S")
    assert (farm / "a.mrg").read_text() == (farm / "b.mrg").read_text() == TEXT
    assert editor.session.fixes == (Require(3, 6, "PP"),)


def test_deleted_sentences_come_back_with_undo_but_no_file_is_emptied(editor, farm):
    dialog = preview(editor, "S=s\n\nprune s")
    editor.press("Return")
    editor.wait(lambda: "would be left" in dialog.summary.text())
    preview(editor, "S=s << PP\n\nprune s")
    apply(editor)
    assert [sentence.words for sentence in editor.session.document] == [("Ewes", "fed")]
    editor.press("Ctrl+Z")
    assert not editor.session.unsaved()


def test_a_mistake_is_selected_an_endless_rule_is_stopped_and_the_script_is_kept(editor, farm):
    dialog = preview(editor, "PP=p\n\nrelabel q XP")
    assert dialog.script.textCursor().selectedText() == "q"
    preview(editor, "NN=n < noon\n\ninsert (DT a) $+ n")
    assert "sentence 2 of a.mrg" in dialog.problem.text() and "for ever" in dialog.problem.text()
    assert not dialog.apply_button.isEnabled()
    editor.press("Escape")
    editor.wait(lambda: not editor.dialog(ScriptDialog))
    editor.window.editor.actions.run("rewrite")
    assert "noon" in editor.dialog(ScriptDialog).script.toPlainText() and not editor.session.unsaved()
