import pytest

from parser_core.basics.errors import InputError
from parser_core.corpus.sentence import Sentence
from parser_core.formats.brackets.reader import parse_tree
from parser_core.search.relabelling import LabelChange
from parser_core.search.rewriting import with_tree
from parser_core.trees.fixes import Require
from tests.edits.editing_examples import PASSIVE, find


@pytest.mark.parametrize(
    ("kind", "name", "label"),
    [
        ("relabel", "DP", "DP-SBJ-1"),
        ("relabel", "A/$1", "A/$1-SBJ-1"),
        ("relabel", "DP-TPC", "DP-TPC-1"),
        ("add", "TPC", "NP-SBJ-TPC-1"),
        ("add", "SB", "NP-SBJ-SB-1"),
        ("add", "SBJ", "NP-SBJ-1"),
        ("remove", "SBJ", "NP-1"),
        ("remove", "SB", "NP-SBJ-1"),
    ],
)
def test_a_change_keeps_the_rest_of_the_label(kind, name, label):
    assert LabelChange(kind, name).new_label("NP-SBJ-1") == label


def test_brackets_are_changed_and_pinned_but_not_the_wrapper_or_an_empty_elements_tag():
    after = LabelChange("relabel", "DP").apply(PASSIVE, [(), find(PASSIVE, "NP-SBJ-1"), find(PASSIVE, "*-1")])
    assert str(after) == str(PASSIVE).replace("NP-SBJ", "DP-SBJ")
    assert with_tree(Sentence(tree=PASSIVE), after).fixes[0] == Require(0, 2, "DP")


def test_a_word_without_a_tag_gets_one():
    after = LabelChange("relabel", "NN").apply(parse_tree("(S (NP the gate) swung)"), [(0, 1)])
    assert str(after) == "(S (NP the (NN gate)) swung)"


def test_a_name_that_cannot_be_written_is_refused():
    with pytest.raises(InputError, match="cannot be a function tag"):
        LabelChange("add", "A B")
