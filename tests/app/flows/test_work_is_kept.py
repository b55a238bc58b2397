"""Work that the annotator has done is not undone by the parser, or by a step taken elsewhere."""

import pytest

from app.processes import runs
from parser_core import InputError
from parser_core.basics.folders import models_folder
from parser_core.corpus.sentence import Status
from parser_core.training.job import Job, TrainingSource

RAIN = "( (S (NP (NN Rain)) (VP (VBD fell) (NP (NN today)))) )\n"
SNOW = "( (S (NN Snow) (VP (VBD lay))) )\n"


def test_an_accepted_prediction_is_repaired_from_then_on(editor, tmp_path):
    editor.open(tmp_path / "pets.txt", "The cat saw a bird today\n")
    accepted = editor.tree.brackets()
    editor.press("Return", "F2")
    editor.type("A\n")
    editor.settle()
    assert editor.tree.words[0] == "A" and editor.session.sentence.status is Status.IN_PROGRESS
    assert editor.tree.brackets() == accepted and editor.session.mode == "repair"


def test_merging_an_unparsed_sentence_with_a_loaded_one_keeps_the_loaded_tree(editor, tmp_path):
    editor.open(tmp_path / "mixed.mrg", "(TOP (UNPARSED (XX Then)))\n" + RAIN)
    editor.press("Ctrl+Shift+J")
    editor.settle()
    assert "(S (NP (NN Rain)) (VP (VBD fell) (NP (NN today))))" in editor.text
    assert editor.session.mode == "repair"


def test_a_fresh_parse_says_which_index_it_lost(editor, tmp_path):
    editor.open(tmp_path / "a.mrg", "( (S (NP-1 (NN Rain)) (VP (VBD fell) (NP (-NONE- *-1)) (NN today))) )\n")
    editor.press("F5")
    editor.settle()
    assert "Index 1" in editor.session.sentence.notice


def test_typed_text_stays_with_its_sentence_and_with_no_other(editor, tmp_path):
    editor.open(tmp_path / "weather.mrg", RAIN + SNOW)
    panel = editor.window.bracket_panel
    editor.press("Ctrl+T", "Ctrl+End")
    editor.type("(oops")
    editor.press("F6")
    editor.type("ADJP\n")
    editor.settle()
    editor.press("Ctrl+T")
    assert "ADJP" in editor.text and "oops" in panel.text_box.toPlainText()
    editor.window.editor.actions.run("delete_sentence")
    assert editor.tree.words[0] == "Snow" and "oops" not in panel.text_box.toPlainText()


def test_undo_goes_back_to_the_file_in_which_a_sentence_was_just_accepted(editor, tmp_path):
    (folder := tmp_path / "corpus").mkdir()
    (folder / "a.mrg").write_text(RAIN)
    (folder / "b.mrg").write_text(SNOW)
    editor.open(folder)
    editor.press("Return")
    assert editor.session.document.name == "b.mrg"
    editor.press("Ctrl+Z")
    assert (editor.session.document.name, editor.session.sentence.status) == ("a.mrg", Status.UNTOUCHED)


@pytest.mark.parametrize(("key", "comment"), [("Ctrl+S", "odd"), (None, "odd"), ("Esc", "")])
def test_a_comment_is_kept_unless_it_is_left_by_escape(editor, tmp_path, key, comment):
    editor.open(tmp_path / "a.mrg", RAIN)
    editor.type(";odd")
    editor.press(key) if key else editor.canvas.setFocus()
    assert editor.session.sentence.comment == comment


def test_the_starting_model_of_an_unfinished_run_is_not_deleted(tmp_path):
    (model := models_folder() / "mine").mkdir(parents=True)
    run = runs.new_run(Job((TrainingSource("trees.mrg"),), str(tmp_path / "next"), start_from=str(model)))
    with pytest.raises(InputError, match="training of next needs this model"):
        runs.delete_unneeded_model(model)
    run.discard()
    runs.delete_unneeded_model(model)
    assert not model.exists()
