from collections import ChainMap

from hypothesis import given

from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.fixes import contains
from parser_core.trees.levels import iobes_tags, span_levels, to_levels
from parser_core.trees.tree import Leaf, build_tree
from tests.strategies import bracketings

FIGURE_1 = parse_tree("(S (CC But) (NP (NNS stocks)) (VP (VBD kept) (S (VP (VBG falling)))))")


def test_figure_2_comes_out_with_its_unary_chain_merged():
    assert [iobes_tags(level, 4) for level in to_levels(FIGURE_1.chains())] == [
        ["O", "S-NP", "O", "S-S#VP"],
        ["O", "O", "B-VP", "E-VP"],
        ["B-S", "I-S", "I-S", "E-S"],
    ]


@given(bracketings(8))
def test_tree_to_levels_to_tree_is_the_identity(chains):
    leaves = [Leaf("NN", f"w{n}") for n in range(8)]
    tree = build_tree(leaves, chains)
    assert tree.chains() == chains
    assert build_tree(leaves, ChainMap(*to_levels(chains))) == tree


@given(bracketings(8))
def test_a_bracket_is_one_level_above_the_highest_under_it(chains):
    levels = span_levels(chains)
    for span, height in levels.items():
        under = [levels[other] for other in chains if other != span and contains(span, other)]
        assert height == 1 + max(under, default=0)
        assert span in to_levels(chains)[height - 1]
