import pytest
from hypothesis import given

from parser_core import read_trees
from parser_core.formats.brackets.reader import parse_tree
from parser_core.left_corner.transitions import (
    ATTACH,
    MODIFY,
    PROJECT,
    SHIFT,
    advance,
    completed,
    derive,
    root,
)
from tests.strategies import bracketings

NAMES = {SHIFT: "shift", ATTACH: "attach", MODIFY: "modify"}


def replay(decisions):
    """The brackets that a derivation builds, with both transforms undone."""
    top, position = root(None), 0
    projected = []
    chains = {}
    for kind, chain in decisions:
        decision = kind
        if kind == PROJECT:
            decision += len(projected)
            projected.append(chain)
        chains.update((span, projected[label]) for span, label in completed(top, decision, position))
        top = advance(top, decision, position, None, None)
        position += kind == SHIFT
    return chains


def spelled(text):
    tree = parse_tree(text)
    return " ".join(
        NAMES.get(kind) or "-".join(chain) for kind, chain in derive(len(tree.words), tree.chains())
    )


def test_the_papers_example_takes_its_nine_steps():
    tree = "(S (NP (NNP Mary)) (VP (VBZ runs) (RB often)))"
    assert spelled(tree) == "shift NP S shift VP shift attach attach attach"


def test_a_chomsky_adjunction_is_a_modifier():
    tree = "(NP (NP (NP (NN tea)) (ADJP (JJ hot))) (ADVP (RB here)))"
    assert spelled(tree) == "shift NP shift ADJP modify shift ADVP modify attach"


def test_a_third_child_is_no_adjunction():
    assert "modify" not in spelled("(NP (NP (NN tea)) (CC or) (NP (NN milk)))")


def test_a_unary_chain_is_one_projection():
    assert spelled("(S (VP (VB go) (RB now)))") == "shift S-VP shift attach attach"


@given(bracketings(7))
def test_any_bracketing_comes_back_from_its_derivation(chains):
    decisions = derive(7, chains)
    assert replay(decisions) == chains
    assert sum(kind == SHIFT for kind, _ in decisions) == 7


@pytest.mark.parametrize("corpus", ["masc", "mctb", "gum", "craft"])
def test_every_english_tree_comes_back_from_its_derivation(shared, corpus):
    trees = [tree for split in (shared / "treebanks" / corpus).glob("*/") for tree in read_trees(split)]
    assert len(trees) > 1000
    for tree in trees:
        chains = tree.chains()
        assert replay(derive(len(tree.words), chains)) == chains


def test_a_node_reads_the_latest_states_of_its_four_relatives():
    top, position = root(None), 0
    # (S (NP Mary) (VP runs often)), up to the VP's attachment; each state is named for its step
    for step, decision in enumerate(
        [SHIFT, PROJECT, PROJECT + 1, SHIFT, PROJECT + 2, SHIFT, ATTACH, ATTACH], 1
    ):
        top = advance(top, decision, position, step, None)
        position += decision == SHIFT
    assert (top.label, top.ancestor, top.own, top.corner, top.recent) == (1, 1, 4, 3, 8)
