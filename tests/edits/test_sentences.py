import pytest

from parser_core.basics.errors import InputError
from parser_core.edits.links import links
from parser_core.edits.notices import told
from parser_core.edits.sentences import merge_sentences, split_sentence
from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.fixes import Require
from tests.edits.editing_examples import ATTACHMENT, GAPPED, HISTORICAL, PASSIVE


@pytest.mark.parametrize("label", ["", "S"])
def test_a_split_takes_back_a_merge(label):
    fixes = (Require(0, 1, "NP"),)
    merged = merge_sentences(PASSIVE, [], ATTACHMENT, fixes, label)
    assert merged.fixes == (Require(5, 6, "NP"),)
    first, second = split_sentence(merged.tree, merged.fixes, 5)
    assert (first.tree, second.tree, second.fixes) == (PASSIVE, ATTACHMENT, fixes)


def test_clashing_indices_are_renumbered():
    merged = merge_sentences(PASSIVE, [], GAPPED, [])
    found = [(link.index, link.target.start) for link in links(merged.tree)]
    assert found == [("1", 0), ("2", 5), ("2", 5), ("3", 9)]
    assert told(merged.notices) == "Index 1 of the second sentence is now 2."


def test_both_ids_survive_a_merge_and_a_split():
    other = parse_tree("( (IP-MAT (VBD slept)) (ID NETS,1.2))")
    merged = merge_sentences(HISTORICAL, [], other, []).tree
    assert str(merged).count("(ID ") == 1
    assert [edit.tree for edit in split_sentence(merged, [], 5)] == [HISTORICAL, other]


def test_each_half_gets_an_id_and_a_broken_link_is_flagged():
    first, second = split_sentence(HISTORICAL, [], 4)
    assert (first.tree.children[-1].text, second.tree.children[-1].text) == ("NETS,1.1", "NETS,1.1b")
    assert told(split_sentence(PASSIVE, [], 2)[0].notices) == "Index 1 now links two sentences."


def test_a_split_needs_words_on_both_sides():
    with pytest.raises(InputError, match="between two"):
        split_sentence(PASSIVE, [], 0)
