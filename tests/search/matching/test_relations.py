"""Every relation against its definition, written out over the nodes' addresses."""

import random

import pytest

from parser_core.basics.limits import MAX_DEPTH
from parser_core.formats.brackets.reader import parse_tree
from parser_core.search.errors import PatternError
from parser_core.search.matching import matcher
from parser_core.search.matching.forest import Forest, Numbering, outline_of
from parser_core.search.matching.matcher import Matcher
from parser_core.search.patterns.tregex import Tregex
from parser_core.trees.heads import head_position
from tests.search.finding import firsts


def random_text(chance, depth=4):
    if not depth or chance.random() < 0.25:
        return f"({chance.choice(['NN', 'VB', 'CC'])} w)"
    children = [random_text(chance, depth - 1) for _ in range(chance.choice([1, 1, 2, 3]))]
    return f"({chance.choice(['NP', 'VP'])} {' '.join(children)})"


TEXTS = [f"( {random_text(random.Random(seed))})" for seed in range(12)]


class Nodes:
    def __init__(self, text):
        tree = parse_tree(text).to_nltk()
        self.all = tree.treepositions()
        self.name = {at: tree[at] if isinstance(tree[at], str) else tree[at].label() for at in self.all}
        self.children = {at: [b for b in self.all if b and b[:-1] == at] for at in self.all}
        self.leaves = [at for at in self.all if not self.children[at]]

    def under(self, a):
        return [leaf for leaf in self.leaves if leaf[: len(a)] == a]

    def gap(self, a, b):
        return self.leaves.index(self.under(b)[0]) - self.leaves.index(self.under(a)[-1])

    def head(self, a):
        names = [self.name[child] for child in self.children[a]]
        return [self.children[a][head_position(self.name[a], names)]] if names else []

    def down(self, a, step):
        return [found for child in step(a) for found in (child, *self.down(child, step))]

    def next_to(self, a):
        return [b for b in self.all if self.gap(a, b) == 1]

    def through(self, a, step):
        return [b for c in step(a) for b in (c, *(self.through(c, step) if self.name[c] == "NP" else ()))]


def sisters(a, b):
    return a and b and a[:-1] == b[:-1] and a != b


DEFINITIONS = {
    "< >": lambda n, a, b: b in n.children[a],
    "<< >>": lambda n, a, b: b in n.down(a, n.children.get),
    "<, >,": lambda n, a, b: b in n.children[a][:1],
    "<- >-": lambda n, a, b: b in n.children[a][-1:],
    "<` >`": lambda n, a, b: b in n.children[a][-1:],
    "<2 >2": lambda n, a, b: b in n.children[a][1:2],
    "<-2 >-2": lambda n, a, b: b in n.children[a][-2:-1],
    "<: >:": lambda n, a, b: [b] == n.children[a],
    "<<, >>,": lambda n, a, b: b in n.down(a, lambda c: n.children[c][:1]),
    "<<- >>-": lambda n, a, b: b in n.down(a, lambda c: n.children[c][-1:]),
    "<<: >>:": lambda n, a, b: b in n.down(a, lambda c: n.children[c] * (len(n.children[c]) == 1)),
    "<# >#": lambda n, a, b: b in n.head(a),
    "<<# >>#": lambda n, a, b: b in n.down(a, n.head),
    ". ,": lambda n, a, b: n.gap(a, b) == 1,
    ".. ,,": lambda n, a, b: n.gap(a, b) > 0,
    "$ $": lambda n, a, b: sisters(a, b),
    "$+ $-": lambda n, a, b: sisters(a, b) and b[-1] == a[-1] + 1,
    "$. $,": lambda n, a, b: sisters(a, b) and b[-1] == a[-1] + 1,
    "$++ $--": lambda n, a, b: sisters(a, b) and b > a,
    "$.. $,,": lambda n, a, b: sisters(a, b) and b > a,
    "<+(NP) >+(NP)": lambda n, a, b: b in n.through(a, n.children.get),
    ".+(NP)": lambda n, a, b: b in n.through(a, n.next_to),
    "<<<": lambda n, a, b: a != b and b in n.under(a),
    "<<<2": lambda n, a, b: b in n.under(a)[1:2],
    "<<<-1": lambda n, a, b: a != b and b in n.under(a)[-1:],
    "<=": lambda n, a, b: a == b or b in n.children[a],
    "== ==": lambda n, a, b: a == b,
    ": :": lambda n, a, b: True,
}
TREES = list(map(Nodes, TEXTS))


def ways(pattern, *wanted):
    found = Matcher(Tregex(pattern).condition, wanted).ways(TEXTS)
    return {(at, *way) for at, own in found.items() for way in own}


@pytest.mark.parametrize("symbols", DEFINITIONS)
def test_a_relation_and_its_converse_hold_as_defined(symbols):
    expected = {
        (at, first, second)
        for at, nodes in enumerate(TREES)
        for first, a in enumerate(nodes.all)
        for second, b in enumerate(nodes.all)
        if DEFINITIONS[symbols](nodes, a, b)
    }
    assert expected
    for symbol in symbols.split():
        assert ways(f"__ {symbol} __=b", "b") == expected
        assert ways(f"__ {symbol} __") == {way[:2] for way in expected}
        expected = {(at, second, first) for at, first, second in expected}


def test_unusual_leaves_are_numbered_as_in_their_trees():
    texts = [
        TEXTS[0],
        "(S (NN ice   cream) (,) (SYM \\)))",
        TEXTS[1],
        "(S (NP the gate) swung)",
        "(NN a\xa0b)",
    ]
    vocabulary = Numbering()
    quick, slow = (Forest(trees, vocabulary) for trees in (texts, [outline_of(parse_tree(t)) for t in texts]))
    assert (quick.name.tolist(), quick.parent.tolist()) == (slow.name.tolist(), slow.parent.tolist())


def test_the_deepest_tree_can_be_searched():
    text = "(A " * (MAX_DEPTH - 1) + "(B w)" + ")" * (MAX_DEPTH - 1)
    assert firsts("B >> (A !> __ <<# w)", text) == ["B"]


def test_too_many_ways_are_tried_a_tree_at_a_time_and_then_refused(monkeypatch):
    expected = ways("__ : __=b", "b")
    monkeypatch.setattr(matcher, "_MOST_WAYS", len(expected) - 1)
    assert ways("__ : __=b", "b") == expected
    monkeypatch.setattr(matcher, "_MOST_WAYS", 10)
    with pytest.raises(PatternError, match="too many ways"):
        ways("__ : __=b", "b")
