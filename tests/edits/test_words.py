import pytest

from parser_core.basics.errors import InputError
from parser_core.edits.words import correct_word, delete_word, insert_word, merge_words, retype, split_word
from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.fixes import Forbid, Require, RequireTag
from tests.edits.editing_examples import HISTORICAL, PASSIVE

FIXES = (Require(0, 2, "NP"), Require(2, 4, "VP"), RequireTag(3, "VBN"))


def test_fixes_follow_a_split_and_a_merge():
    split = split_word(PASSIVE, FIXES, 1, ["fen", "ce"])
    assert split.fixes == (Require(0, 3, "NP"), Require(3, 5, "VP"), RequireTag(4, "VBN"))
    assert merge_words(split.tree, split.fixes, 1, 3)[:3] == (PASSIVE, FIXES, ())


@pytest.mark.parametrize("position", range(6))
def test_fixes_follow_an_insertion_and_a_deletion(position):
    added = insert_word(PASSIVE, FIXES, position, "new")
    assert added.tree.words[position] == "new"
    assert delete_word(added.tree, added.fixes, position)[:2] == (PASSIVE, FIXES)


def test_merging_across_brackets_keeps_the_trace():
    edit = merge_words(PASSIVE, [], 2, 4)
    assert "(VP (VBD waspainted) (VP (NP (-NONE- *-1))))" in str(edit.tree)


@pytest.mark.parametrize("text", ["", " ", "*T*-1", "a\x00"])
def test_a_word_stays_a_word(text):
    with pytest.raises(InputError):
        correct_word(HISTORICAL, [], 3, text)


def test_a_word_becomes_zero_only_where_that_is_no_empty_element():
    tree = parse_tree("(IP (N nil) (VB go))")
    assert correct_word(tree, [], 0, "0").tree.words == ["0", "go"]
    with pytest.raises(InputError):
        correct_word(tree, [], 1, "0")


def test_what_was_retyped_becomes_fixes():
    typed = parse_tree(
        "( (S (NP-SBJ-1 (DT The) (JJ old) (NN fence)) (VP (VBD was) (JJ painted) (NP (-NONE- *-1))) (. .)))"
    )
    edit = retype(PASSIVE, FIXES, typed)
    pins = {Require(0, 3, "NP"), Require(3, 5, "VP"), RequireTag(1, "JJ"), RequireTag(4, "JJ")}
    assert set(edit.fixes) == {*pins, Forbid(4, 5)}


def test_a_mended_tree_needs_no_fixes():
    assert retype(None, [], PASSIVE)[:3] == (PASSIVE, (), ())
