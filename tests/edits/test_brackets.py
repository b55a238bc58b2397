import pytest

from parser_core.basics.errors import InputError
from parser_core.edits.brackets import (
    add_bracket,
    move_edge,
    move_nodes,
    move_targets,
    relabel,
    remove_bracket,
    step_edge,
)
from parser_core.trees.fixes import Forbid, Require, RequireTag
from parser_core.trees.tree import Leaf, Tree
from tests.edits.editing_examples import ATTACHMENT, EXAMPLES, PASSIVE, find


def test_relabelling_keeps_annotation_and_pins_the_bracket():
    edit = relabel(PASSIVE, [Require(0, 2, "NP")], find(PASSIVE, "NP-SBJ-1"), "S")
    assert edit.tree.at(edit.focus).label == "S-SBJ-1"
    assert (edit.fixes, edit.notices) == ((Require(0, 2, "S"),), ())


def test_relabelling_a_word_pins_its_tag():
    assert relabel(PASSIVE, [], find(PASSIVE, "painted"), "JJ").fixes == (RequireTag(3, "JJ"),)


def test_a_unary_chain_is_added_and_removed():
    verb_phrase = find(PASSIVE, "VP")
    added = add_bracket(PASSIVE, [], verb_phrase, verb_phrase, "S")
    assert added.fixes == (Require(2, 4, "S", "VP"),)
    removed = remove_bracket(added.tree, added.fixes, added.focus)
    assert (removed.tree, removed.fixes) == (PASSIVE, (Require(2, 4, "VP"),))


def test_removing_a_bracket_bans_it():
    assert remove_bracket(ATTACHMENT, [], find(ATTACHMENT, "PP")).fixes == (Forbid(3, 5),)


def test_an_edge_steps_over_whole_neighbours():
    assert step_edge(ATTACHMENT, (2, 3), "end", 1) == (2, 5)
    assert step_edge(ATTACHMENT, (2, 5), "end", -1) == (2, 3)
    assert step_edge(ATTACHMENT, (1, 5), "start", 1) == (2, 5)
    with pytest.raises(InputError, match="at least one word"):
        step_edge(ATTACHMENT, (2, 3), "start", 1)


def test_a_moved_edge_takes_the_annotation_and_the_pin_along():
    edit = move_edge(PASSIVE, [Require(0, 2, "NP")], (0, 2), (1, 2))
    assert edit.tree.at(edit.focus).label == "NP-SBJ-1"
    assert set(edit.fixes) == {Require(1, 2, "NP"), Forbid(0, 2)}


def test_reattaching_a_phrase_leaves_no_repeated_bracket_and_holds():
    phrase = find(ATTACHMENT, "PP")
    edit = move_nodes(ATTACHMENT, [Require(2, 5, "NP")], phrase, phrase, find(ATTACHMENT, "VP"))
    assert "(VP (VBD ate) (NP (NN soup)) (PP (IN with)" in str(edit.tree)
    assert set(edit.fixes) == {Forbid(2, 5), Require(3, 5, "PP"), Require(1, 5, "VP")}
    assert edit.tree.at(edit.focus).label == "PP"


def test_a_move_that_reorders_words_is_refused():
    phrase = find(ATTACHMENT, "PP")
    with pytest.raises(InputError, match="order of the words"):
        move_nodes(ATTACHMENT, [], phrase, phrase, find(ATTACHMENT, "NP-SBJ"))


@pytest.mark.parametrize("tree", EXAMPLES[:4])
def test_the_listed_targets_are_exactly_those_that_accept_the_move(tree):
    def accepts(source, target):
        try:
            return move_nodes(tree, [], source, source, target).tree.words == tree.words
        except InputError:
            return False

    addresses = [place.address for place in tree.locate()]
    for source in addresses[4::3]:
        assert set(move_targets(tree, source, source)) == {at for at in addresses if accepts(source, at)}


def test_lemmas_stay_when_untagged_words_must_get_tags():
    tree = Tree("S", (Leaf("NNS", "geese", "goose"), Leaf("", "flew"), Leaf("", "off")))
    edit = add_bracket(tree, [], (1,), (1,), "NEW")
    assert edit.tree.word_leaves() == [Leaf("NNS", "geese", "goose"), Leaf("XX", "flew"), Leaf("XX", "off")]
