"""Empty elements in the window. See FakeCompletion for what is proposed."""

import json

import pytest

from app.commands import opening, saving
from app.features.checks.proposals_dialog import ProposalsDialog
from parser_core.corpus.sentence import Status
from parser_core.project.file import find_project
from parser_core.trees.fixes import RequireEmpty

TEXT = "So the pear was eaten today\n\nWe said so twice"
LOADED = (
    "( (S (NP-SBJ (DT the) (NN pear)) (VBD was) (NN eaten) (PP-LOC (IN at) (NN home))) )\n"
    "( (S (NP (NN Rain)) (VBD fell)) )\n"
    "( (S (NP (NN We)) (VBD said) (NN so)) )\n"
)


@pytest.fixture
def driver(launch):
    driver = launch()
    driver.client.load("completing")
    return driver


@pytest.fixture
def predicted(driver, tmp_path):
    driver.open(tmp_path / "text.txt", TEXT)
    return driver


def select(driver, start, end):
    driver.session.go_to(driver.session.index, span=(start, end))


def do(driver, keys):
    driver.type(keys)
    driver.settle()


def test_a_predicted_sentence_comes_complete_unless_that_is_switched_off(predicted):
    assert "(NP-SBJ-1 (DT the) (NN pear))" in predicted.text and "(NP (-NONE- *-1))" in predicted.text
    look = predicted.canvas.look
    assert look.proposed == {(5, 5)} and list(look.empty_confidence.values()) == [0.5]
    predicted.window.editor.actions.run("complete")
    predicted.settle()
    assert not any("-NONE-" in str(sentence.tree) for sentence in predicted.session.document)
    assert not predicted.session.document.is_modified


def test_the_key_for_doubts_visits_a_proposal(predicted):
    do(predicted, "d")
    assert predicted.message == "Doubt 1 of 2: (NP *-1), 50% likely."
    do(predicted, "jd")
    assert predicted.message == "Doubt 1 of 1: 0, 90% likely."


def test_proposals_follow_a_fix_and_stay_marked_through_other_edits(predicted):
    before = predicted.tree
    select(predicted, 0, 1)
    do(predicted, "NP\n")
    assert "(NP-SBJ-1 (NN So)) (NP (DT the) (NN pear))" in predicted.text
    assert "1 empty element" in predicted.message and not predicted.session.sentence.notice
    marked = predicted.canvas.look.changed
    assert {(5, 5), (5, 6)} <= marked
    assert (1, 3) in [predicted.canvas.box_of(at).span for at in predicted.canvas.look.changed_function_tags]
    select(predicted, 0, 6)
    do(predicted, "fTMP\n")
    assert "(S-TMP" in predicted.text and predicted.canvas.look.changed == marked
    predicted.press("Ctrl+Z", "Ctrl+Z")
    assert predicted.tree == before and not predicted.canvas.look.changed


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("x", "(NN eaten) (ADVP"),
        ("-", "(NP (-NONE- *))"),
        ("ADVP-TMP\n", "(ADVP-TMP (-NONE- *-1))"),
        ("i\n", "(SBAR (-NONE- 0) (S (-NONE- *T*-1)))"),
        ("b", "(NP (-NONE- *-1))"),
    ],
)
def test_an_edit_to_a_proposal_outlasts_a_restart_and_a_redecode(predicted, launch, tmp_path, keys, expected):
    before = predicted.session.sentence
    select(predicted, 5, 5)
    do(predicted, keys)
    assert [type(fix) for fix in predicted.session.fixes].count(RequireEmpty) == 1
    predicted.press("Ctrl+Z")
    assert predicted.session.sentence == before
    predicted.press("Ctrl+Y")
    saving.save_to(predicted.window.editor, tmp_path / "text.mrg")
    predicted.settle()
    opening.close(predicted.window.editor)
    again = launch()
    again.client.load("completing")
    again.open(tmp_path / "text.mrg")
    select(again, 0, 1)
    do(again, "PP\n")
    assert expected in again.text and "(PP (NN So))" in again.text


def test_a_function_tag_that_was_removed_is_not_proposed_again(predicted):
    select(predicted, 1, 3)
    do(predicted, "fSBJ\n")
    do(predicted, "]")
    assert "(NP-1 (DT the) (NN pear) (NN was))" in predicted.text


def test_relabelling_leaves_a_proposed_function_tag_to_the_parser_and_keeps_a_typed_one(predicted):
    select(predicted, 1, 3)
    do(predicted, "PP\n")
    assert "(PP (DT the)" in predicted.text
    do(predicted, "fTMP\nVP\n")
    assert "(VP-TMP (DT the)" in predicted.text


def test_a_link_can_be_typed_by_number(predicted):
    select(predicted, 0, 6)
    do(predicted, "=7\n")
    select(predicted, 5, 5)
    predicted.press("Down")
    do(predicted, "=7\n")
    assert "(S-7" in predicted.text and "*-7" in predicted.text


def test_an_offer_is_inserted_whole_even_if_enter_comes_before_the_answer(driver, tmp_path):
    driver.open(tmp_path / "trees.mrg", LOADED)
    do(driver, "j")
    select(driver, 1, 2)
    with driver.slow_parser():
        driver.type("isbar\n")
    assert driver.text == "( (S-1 (NP (NN Rain)) (VBD fell) (SBAR (-NONE- 0) (S (-NONE- *T*-1)))))"
    assert driver.session.history.position == 1


def test_a_model_without_completion_says_so(editor, tmp_path):
    editor.open(tmp_path / "trees.mrg", LOADED)
    editor.type("i")
    assert "has not learnt empty elements" in editor.message


def test_a_loaded_tree_gets_proposals_only_when_they_are_asked_for_and_taken(driver, tmp_path):
    driver.open(tmp_path / "trees.mrg", LOADED)
    select(driver, 2, 4)
    do(driver, "VP\n")
    do(driver, "c")
    assert "-NONE-" not in driver.text and "*-1" in str(driver.canvas.tree_layout.tree)
    assert driver.message == "Proposed: (NP *-1) after “eaten” (50%)."
    assert list(driver.canvas.look.empty_confidence.values()) == [0.5]
    driver.press("Esc")
    assert driver.canvas.tree_layout.tree == driver.tree
    do(driver, "c")
    do(driver, "y")
    assert "(NP-SBJ-1 " in driver.text and "(NP (-NONE- *-1))" in driver.text


def test_a_file_gets_its_proposals_from_a_preview_as_one_step(driver, tmp_path):
    driver.open(tmp_path / "trees.mrg", LOADED)
    document = driver.session.document
    driver.press("Ctrl+End", "Return")
    driver.window.editor.actions.run("propose_for_file")
    driver.settle()
    dialog = driver.dialog(ProposalsDialog)
    assert [(row.sentence, dialog.model.is_ticked(row)) for row in dialog.model.rows] == [
        (0, True),
        (2, False),
    ]
    assert "*-1" in str(dialog.canvas.tree_layout.tree) and "-NONE-" not in str(document[0].tree)
    dialog.add_button.click()
    assert ["-NONE-" in str(sentence.tree) for sentence in document] == [True, False, False]
    assert document[0].status is Status.UNTOUCHED
    driver.session.undo()
    assert "-NONE-" not in str(document[0].tree)


def test_commands_for_an_empty_element_work_on_its_bracket_and_on_its_leaf(editor, tmp_path):
    editor.open(tmp_path / "trees.mrg", LOADED)
    select(editor, 3, 4)
    editor.type("** np-tmp\n")
    editor.press("F2")
    editor.type("t\n")
    assert "(NP-TMP (-NONE- *T*))" in editor.text
    select(editor, 4, 4)
    editor.press("Down")
    editor.type("ADVP\n")
    assert "(ADVP-TMP (-NONE- *T*))" in editor.text
    editor.press("F2")
    editor.type("ich pp-loc\n")
    assert "(PP-LOC (-NONE- *ICH*))" in editor.text


def test_deleting_an_empty_element_leaves_the_selection_at_its_place(editor, tmp_path):
    editor.open(tmp_path / "two.mrg", "(S (NP (-NONE- *)) (NN a) (NN b) (NP (-NONE- *)) (NN c))")
    select(editor, 2, 2)
    editor.type("x")
    assert editor.session.selection.span == (2, 3)


def test_problems_lists_a_passive_whose_trace_was_deleted(editor, tmp_path):
    passive = "(S (NP-SBJ-1 (PRP It)) (VP (VBD was) (VP (VBN eaten) (NP (-NONE- *-1)))))\n"
    editor.open(tmp_path / "two.mrg", passive * 2)
    select(editor, 3, 3)
    editor.type("x")
    editor.press("F7")
    panel = editor.window.editor.panels["problems"].widget()
    editor.wait(lambda: panel.model.rows)
    assert [(row.sentence, row.kind) for row in panel.model.rows] == [(0, "no-passive-trace")]


@pytest.mark.parametrize("has_project", [False, True])
def test_choosing_the_1995_scheme_predicts_untouched_sentences_again(driver, tmp_path, has_project):
    if has_project:
        (tmp_path / "espalier.toml").write_text("# ours\nformat_version = 1\n")
    driver.open(tmp_path / "text.txt", 'A well-known pear.\n\nGo to the "well-known" tree.')
    do(driver, "NP\n")
    edited = driver.tree
    driver.window.editor.actions.run("scheme_ptb1995")
    driver.settle()
    second = driver.session.document[1]
    assert second.words == ("Go", "to", "the", "``", "well-known", "''", "tree", ".")
    assert second.tree.tags[1] == "TO" and driver.tree == edited
    assert find_project(tmp_path).edition == ("ptb1995" if has_project else None)
    driver.session.document.export(tmp_path / "out.jsonl", format="jsonl")
    exported = json.loads((tmp_path / "out.jsonl").read_text().splitlines()[1])
    assert exported["offsets"][3:5] == [[30, 31], [31, 41]]


def test_a_file_of_a_1995_project_is_predicted_in_that_scheme_from_its_first_sentence(driver, tmp_path):
    driver.settle()
    (tmp_path / "espalier.toml").write_text('scheme = "ptb1995"\n')
    driver.open(tmp_path / "text.txt", "Go to the well-known tree.")
    assert "(TO to)" in driver.text and "well-known" in driver.tree.words
