"""Fixes and their re-decodes, with the fake parser: a re-decode adds ADVP over the last word."""

import pytest

from app.canvas.look import DOUBTFUL_BELOW
from app.commands import opening, saving
from parser_core import Forbid, Require, read_trees
from parser_core.corpus.sentence import Status
from parser_core.trees.fixes import RequireTag

TEXT = "The cat saw a bird today\n\nA dog barked twice\n\nRain fell\n"
REDECODED = (5, 6, "ADVP")


@pytest.fixture
def text(editor, tmp_path):
    editor.open(tmp_path / "pets.txt", TEXT)
    return editor


def select_verb_phrase(editor):
    editor.click("saw")
    editor.press("Shift+Right", "Shift+Right")


def test_sentences_ahead_are_parsed_and_do_not_count_as_unsaved_work(text):
    assert [sentence.tree.brackets()[0][2] for sentence in text.session.document] == ["S"] * 3
    assert not text.window.session.unsaved()


def test_a_typed_label_shows_at_once_and_one_undo_takes_back_its_redecode_too(text):
    original = text.tree
    with text.slow_parser():
        select_verb_phrase(text)
        text.type("VP\n")
        assert (2, 5, "VP") in text.tree.brackets() and REDECODED not in text.tree.brackets()
    redecoded = text.tree
    assert REDECODED in redecoded.brackets()
    assert (text.canvas.look.pinned, text.canvas.look.changed) == ({(2, 5)}, {(5, 6)})
    text.press("Ctrl+Z")
    assert (text.tree, text.session.fixes, text.session.sentence.status) == (original, (), Status.UNTOUCHED)
    text.press("Ctrl+Shift+Z")
    assert text.tree == redecoded


def test_a_fix_moves_no_word(text):
    def places():
        return [text.canvas.rect_of(box) for box in text.canvas.tree_layout.columns]

    before = places()
    text.click("saw")
    text.type("VP\n")
    text.settle()
    assert (2, 3, "VP") in text.tree.brackets()
    assert places() == before


def test_fast_typing_gives_the_same_steps_as_slow_typing(launch, tmp_path):
    def work(editor, pause):
        select_verb_phrase(editor)
        for keys in ("VP\n", "1", "x"):
            editor.type(keys)
            pause()
        editor.click("cat")
        editor.type("tvbd\n")

    def steps(editor):
        return [step.changes[0].after[0] for step in editor.session.history.steps]

    slow = launch()
    slow.open(tmp_path / "slow.txt", TEXT)
    work(slow, slow.settle)
    slow.settle()
    fast = launch()
    fast.open(tmp_path / "fast.txt", TEXT)
    with fast.slow_parser():
        work(fast, lambda: None)
    assert len(steps(fast)) == 4 and steps(fast) == steps(slow)
    assert fast.session.sentence == slow.session.sentence


def test_a_redecode_lands_in_its_own_sentence_after_the_user_has_moved_on(text):
    with text.slow_parser():
        select_verb_phrase(text)
        text.type("VP\nj")
        second = text.tree
    assert text.tree == second and REDECODED in text.session.document[0].tree.brackets()
    text.press("Ctrl+Z")
    assert text.session.index == 0 and text.session.fixes == ()


def test_a_redecode_of_an_undone_fix_appears_only_on_redo(text):
    original = text.tree
    with text.slow_parser():
        select_verb_phrase(text)
        text.type("VP\n")
        text.press("Ctrl+Z")
    assert text.tree == original
    text.press("Ctrl+Y")
    assert REDECODED in text.tree.brackets()


def test_a_reply_to_an_abandoned_step_is_dropped(text):
    original = text.tree
    with text.slow_parser():
        select_verb_phrase(text)
        text.type("VP\n")
        text.press("Ctrl+Z")
        text.type("!")
    assert text.tree == original and text.session.sentence.status is Status.FLAGGED


def test_what_is_accepted_is_the_tree_that_was_on_screen(text):
    with text.slow_parser():
        select_verb_phrase(text)
        text.type("VP\n")
        seen = text.tree
        text.type("\n")
    first = text.session.document[0]
    assert (first.tree, first.status, text.session.index) == (seen, Status.ACCEPTED, 1)


def test_a_save_that_overtakes_a_redecode_is_completed(text, tmp_path):
    saving.save_to(text.window.editor, tmp_path / "pets.mrg")
    with text.slow_parser():
        select_verb_phrase(text)
        text.type("VP\n")
        text.press("Ctrl+S")
    assert REDECODED in read_trees(tmp_path / "pets.mrg")[0].brackets()
    assert not text.window.session.unsaved()


def test_a_later_fix_overrules_an_earlier_one_and_says_so(text):
    select_verb_phrase(text)
    text.type("VP\n")
    text.click("cat")
    text.press("Shift+Right")
    text.type("PP\n")
    text.settle()
    assert text.session.fixes == (Require(1, 3, "PP"),)
    assert "VP" in text.message and "lifted" in text.message
    text.type("x")
    assert "earlier fix (PP)" in text.message


def test_removing_a_bracket_bans_it_and_the_ban_can_be_lifted(text):
    text.click("NP")
    text.press("X")
    text.settle()
    assert Forbid(0, 2) in text.session.fixes and (0, 2) not in text.tree.chains()
    assert [mark.text for mark in text.canvas.marks()] == ["✕ No bracket"]
    text.press("U")
    assert Forbid(0, 2) not in text.session.fixes


def test_an_edge_moves_by_key_and_by_drag(text):
    text.click("NP")
    text.type("]")
    assert text.tree.chains()[0, 3] == ("NP",)
    text.settle()
    text.drag(text.point("NP", across=0.99), text.point("The", across=0.9))
    assert text.tree.chains()[0, 1] == ("NP",) and text.session.selection.span == (0, 1)


def test_accepting_a_level_pins_it_and_moves_up(text):
    text.press("Space")
    assert set(text.session.fixes) == {Require(0, 2, "NP"), Require(3, 5, "NP")}
    assert (text.session.level, text.session.selection.label) == (2, "S")


def test_labels_cycle_in_the_models_order_however_fast_the_key_is_pressed(text):
    text.click("NP")
    with text.slow_parser():
        text.type("..")
    assert text.tree.chains()[0, 2] == ("S", "VP")
    text.type(",")
    assert text.tree.chains()[0, 2] == ("PP",)


def test_completion_offers_labels_with_their_meanings(text):
    select_verb_phrase(text)
    text.type("A")
    first = text.window.editor.prompt.list.choices[0]
    assert (first.name, first.meaning) == ("ADVP", "adverb phrase")
    text.type("dvp-t\n")
    assert text.tree.chains(whole_labels=True)[2, 5] == ("ADVP-TMP",)


def test_a_bad_label_keeps_the_prompt_open_with_the_reason(text):
    text.type("N(\n")
    assert "cannot be a label" in text.window.editor.prompt.error.text() and text.session.fixes == ()
    text.press("Esc")
    assert text.canvas.hasFocus()


def test_a_pin_that_cannot_hold_is_refused_with_the_reason(editor, tmp_path):
    editor.open(tmp_path / "a.mrg", "( (NP (NN rain)) (VP (VBD fell)) (. .))")
    editor.press("Shift+Right", "Shift+Right")
    editor.type("TOP\n")
    assert "wrapper" in editor.window.editor.prompt.error.text() and editor.session.fixes == ()


def test_a_bracket_added_above_brings_nothing_with_it(text):
    chains = text.tree.chains()
    text.click("NP")
    text.type("^NP\n")
    text.settle()
    assert text.tree.chains() == chains | {(0, 2): ("NP", "NP")}


def test_removing_on_a_word_bans_its_whole_chain(editor, tmp_path):
    editor.open(tmp_path / "a.mrg", "( (S (S (VP (VBD fell))) (NN rain) (NN today)))")
    editor.press("X")
    assert editor.session.fixes == (Forbid(0, 1),) and (0, 1) not in editor.tree.chains()


def test_a_tag_is_corrected_by_its_key_or_by_typing_it(text):
    text.click("saw")
    text.type("tvb\n")
    text.click("today")
    text.type("NNS\n")
    assert text.session.fixes == (RequireTag(2, "VBD"), RequireTag(5, "NNS"))


def test_redecoding_can_be_switched_off(text):
    text.press("Ctrl+R")
    select_verb_phrase(text)
    text.type("VP\n")
    text.settle()
    assert (2, 5, "VP") in text.tree.brackets() and REDECODED not in text.tree.brackets()


def test_a_fix_made_before_the_model_has_loaded_is_parsed_around(editor, tmp_path):
    (tmp_path / "pets.txt").write_text(TEXT)
    with editor.slow_parser():
        editor.client.load()
        opening.open_paths(editor.window.editor, [tmp_path / "pets.txt"])
        select_verb_phrase(editor)
        editor.type("VP\n")
    assert {(0, 6, "S"), (0, 2, "NP"), (2, 5, "VP")} <= set(editor.tree.brackets())


def test_a_loaded_tree_is_repaired_unless_the_file_is_a_draft(editor, tmp_path):
    editor.open(
        tmp_path / "a.mrg", "( (S (NP-SBJ-1 (NN rain)) (VP (VBD fell) (NP (-NONE- *-1)) (IN in) (NN May))) )"
    )
    editor.click("fell")
    editor.type("VP\n")
    editor.settle()
    assert "ADVP" not in editor.text and "NP-SBJ-1" in editor.text and "*-1" in editor.text
    editor.press("Ctrl+Z")
    editor.window.editor.actions["draft"].trigger()
    editor.type("VP\n")
    editor.settle()
    assert "ADVP" in editor.text and "*-1" in editor.text


def test_a_fresh_parse_keeps_the_fixes_and_is_one_step(editor, tmp_path):
    editor.open(tmp_path / "a.mrg", "( (FRAG (DT the) (VP (NN rain) (VBD fell))) )")
    editor.click("fell")
    editor.type("PP\n")
    editor.settle()
    fixed = editor.tree
    editor.press("F5")
    editor.settle()
    assert editor.tree.brackets() == [(0, 3, "S"), (0, 2, "NP"), (2, 3, "PP")]
    editor.press("Ctrl+Z")
    assert editor.tree == fixed


def test_the_key_for_doubts_visits_tags_and_function_tags_too(text, tmp_path):
    text.open(tmp_path / "dog.txt", "A dog barked loudly\n")
    text.session.go_to(0, span=(2, 4))
    text.type("VP\n")
    text.settle()
    told = []
    for _ in range(3):
        text.press("D")
        told.append((text.session.selection.span, text.message.split(": ")[1]))
    assert told == [
        ((3, 4), "the tag NN, 30% likely."),
        ((2, 4), "no function tag on VP, 40% likely."),
        ((0, 2), "NP, 60% likely."),
    ]
    assert sorted(text.canvas.look.label_confidence.values()) == [0.3, 0.4]


def test_one_key_goes_round_the_doubtful_brackets(text):
    assert text.canvas.look.confidence[0, 2] < DOUBTFUL_BELOW
    visited = []
    for _ in range(3):
        text.press("D")
        visited.append(text.session.selection.span)
    assert visited == [(0, 2), (3, 5), (0, 2)]


def test_an_alternative_is_previewed_without_changing_anything_and_taken_with_one_key(text):
    original = text.tree
    text.type("do")
    text.settle()
    assert text.canvas.tree_layout.tree.chains()[0, 2] == ("PP",) and text.tree == original
    text.press("Esc")
    assert text.canvas.tree_layout.tree == original
    text.type("oy")
    assert text.session.fixes == (Require(0, 2, "PP"),)
    text.press("Alt+3")
    text.settle()
    assert (0, 2) not in text.tree.chains()


def test_each_difference_from_the_parser_is_taken_or_left(editor, tmp_path):
    editor.open(tmp_path / "a.mrg", "( (S (DT the) (NN rain) (VP (NN fell))) )")
    editor.press("G")
    editor.settle()
    assert [mark.text for mark in editor.canvas.marks()] == ["NP?", "No bracket?"]
    for key in "yr":
        editor.type("h")
        editor.settle()
        editor.type(key)
    editor.settle()
    assert editor.tree.brackets() == [(0, 3, "S"), (0, 2, "NP"), (2, 3, "VP")]
    assert (
        editor.window.editor.assistant.advice.is_assessed
        and editor.window.editor.assistant.advice.differences == []
    )


def test_the_list_sorts_by_doubt_and_the_keys_follow_it(editor, tmp_path):
    editor.open(
        tmp_path / "a.mrg", "(S (NN a))\n(S (NP (NN b)) (NP (NN c)))\n(S (NN d\n(S (NP (NN e)) (NN f))\n"
    )
    editor.press("Ctrl+D")
    editor.wait(lambda: list(editor.session.order.rows) == [1, 3, 0, 2])
    editor.press("Ctrl+Home", "J")
    assert editor.session.index == 3


def test_a_bracket_that_the_parser_removes_is_a_ghost_for_a_moment(text):
    settings = text.window.editor.settings
    settings.set("redecode", False)
    text.session.fix("Two brackets", [Require(5, 6, "ADVP", "PP")])
    text.press("Ctrl+U")
    settings.set("redecode", True)
    text.session.fix("Another", [Require(2, 5, "VP")])
    text.wait(lambda: text.canvas.look.ghosts)
    assert [name[:3] for name in text.canvas.look.ghosts] == [(5, 6, "PP")] and "PP" not in text.text
    text.wait(lambda: not text.canvas.look.ghosts)
