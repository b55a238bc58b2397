import random

import pytest

from parser_core import Forbid, Require, load_parser
from parser_core.formats.brackets.reader import parse_tree
from parser_core.parsing.examples import Example, Inventory
from parser_core.trees.fixes import crosses, unmet
from parser_core.trees.parentheses import are_sisters, matched_pairs, with_sister_parentheses
from parser_core.trees.tree import Leaf, build_tree

PARTED = parse_tree(
    "(TOP (S (NP-SBJ (NP (NN tea)) (-LRB- -LRB-) (ADJP (JJ green))) (-RRB- -RRB-) (VP (VBZ helps))))"
)
SENTENCES = [
    "The museum ( closed on Mondays ) has a fine garden .",
    "She wrote to the council ( see the letter below ) .",
    "We sold the old van ( a Ford ) and bought a bicycle ( a red one ) .",
    "Bring a coat ( it may rain ) , a map and some water .",
    "Take the second road on the left ( past the church [ now a school ] ) .",
    "The fee is $ 20 ( $ 10 for children ) .",
]


def parted_pairs(tree):
    return [pair for pair in matched_pairs(tree.words, tree.tags) if not are_sisters(pair, tree.chains())]


def test_a_closing_parenthesis_joins_its_opening_one():
    assert with_sister_parentheses(PARTED).labelled_brackets()[1] == (0, 4, "NP-SBJ")


def test_a_pin_or_the_previous_tree_may_part_a_pair():
    assert with_sister_parentheses(PARTED, [Require(0, 3, "NP")]) == PARTED
    assert with_sister_parentheses(PARTED, previous=PARTED) == PARTED


def test_a_scheme_with_other_tags_for_parentheses_is_left_alone():
    tree = parse_tree(str(PARTED).replace("(-LRB- ", "(PUNC ").replace("(-RRB- ", "(PUNC "))
    assert with_sister_parentheses(tree) == tree


def test_any_tree_gets_sisters_and_keeps_its_fixes():
    chance = random.Random(5)
    leaves = [Leaf({"(": "-LRB-", ")": "-RRB-"}.get(word, "NN"), word) for word in "a(bc(d)e)f(g)"]
    for _ in range(300):
        chains, spans = {}, [tuple(sorted(chance.sample(range(14), 2))) for _ in range(12)]
        for span in spans[:9]:
            if not any(crosses(span, other) for other in chains):
                chains[span] = ("NP",)
        tree = build_tree(leaves, chains)
        bans = [Forbid(*span) for span in spans if span not in chains]
        fixes = [*bans, Require(*spans[0], "NP")]
        joined = with_sister_parentheses(tree, bans)
        assert joined.words == tree.words and not parted_pairs(joined) and not unmet(bans, joined)
        assert not unmet(fixes, with_sister_parentheses(tree, fixes))


@pytest.fixture(scope="module")
def parser():
    return load_parser()


def test_the_parsers_pairs_are_sisters_unless_a_fix_parts_them(parser):
    sentences = [sentence.split() for sentence in SENTENCES]
    trees = [*parser.parse(sentences), *(parser.analyze(words).decode() for words in sentences)]
    assert all(matched_pairs(tree.words, tree.tags) and not parted_pairs(tree) for tree in trees)
    assert parted_pairs(parser.analyze(sentences[0]).decode([Require(0, 6, "NP")])) == [(2, 6)]


def test_a_model_whose_trees_part_their_parentheses_keeps_doing_so(parser, monkeypatch):
    taught = Inventory().extended([Example.from_tree(PARTED)] * 3)
    assert Inventory.from_json(taught.to_json()).extended([]).parts_parentheses
    assert not taught.extended([Example.from_tree(with_sister_parentheses(PARTED))] * 3).parts_parentheses
    monkeypatch.setattr(parser, "inventory", taught)
    analysis = parser.analyze(PARTED.words)
    monkeypatch.setattr(analysis, "_decode", lambda fixes, previous: PARTED)
    assert analysis.decode() == PARTED
