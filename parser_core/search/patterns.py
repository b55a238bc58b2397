"""Searching by a tgrep or Tregex pattern, over the trees as stored."""

from collections.abc import Sequence
from functools import partial

from parser_core.basics.errors import InputError
from parser_core.search.conditions import PatternError
from parser_core.search.forest import outline_of
from parser_core.search.found import Found, Match
from parser_core.search.grammar import Pattern
from parser_core.search.matcher import UNBOUND, Matcher, Way
from parser_core.search.tgrep import Tgrep
from parser_core.search.tregex import Tregex
from parser_core.trees.tree import Address, Leaf, Tree


def _read(text: str, language: str) -> Pattern:
    """A pattern that only the other language can read is refused with that language's name."""
    own, other = (Tregex, Tgrep) if language == "tregex" else (Tgrep, Tregex)
    try:
        return own(text).read()
    except PatternError as error:
        try:
            other(text).read()
        except PatternError:
            raise error from None
        raise PatternError(f"{error.fault}. {other.HOW_TO_CHOOSE}", error.column) from None


class PatternQuery:
    """Finds each node once, in however many ways it matches: the pattern's first node, or the one named `node`.

    With `with_names`, a match also says what each name stands for in its first way.
    """

    def __init__(self, text: str, language: str = "tgrep", node: str = "", with_names: bool = False) -> None:
        pattern = _read(text, language)
        self.names, self.remarks = pattern.names, pattern.remarks
        if node and node not in self.names:
            raise InputError(f"the pattern names no node {node}: write ={node} after one, as in NP={node}")
        self.columns = self.names if with_names else [node] if node else []
        self._focus = 1 + self.columns.index(node) if node else 0
        self._matcher = Matcher(pattern.condition, self.columns)

    def find(self, texts: Sequence[str]) -> dict[int, Found]:
        """The sound trees that match, by their places among the texts."""
        found = {at: self._one_for_each_node(ways) for at, ways in self._matcher.ways(texts).items()}
        return {
            at: Found(texts[at], len(ways), partial(self._locate, ways)) for at, ways in found.items() if ways
        }

    def matches(self, tree: Tree) -> list[Match]:
        return self._locate(self._one_for_each_node(self._matcher.ways([outline_of(tree)]).get(0, [])), tree)

    def _one_for_each_node(self, ways: list[Way]) -> list[Way]:
        if not self.columns:
            return ways
        first = {way[self._focus]: way for way in reversed(ways)}
        return [first[node] for node in sorted(first) if node != UNBOUND]

    def _locate(self, ways: list[Way], tree: Tree) -> list[Match]:
        nodes = _numbered_nodes(tree) if ways else []
        return [
            Match(
                *nodes[way[self._focus]],
                tuple(None if at == UNBOUND else Match(*nodes[at]) for at in way[1:]),
            )
            for way in ways
        ]


def _numbered_nodes(tree: Tree) -> list[tuple[Address, int, int, bool]]:
    """The nodes as the matcher numbers them, where a tag and its word are two."""
    nodes = []
    for node, address, start, end in tree.locate():
        if isinstance(node, Tree) or node.tag:
            nodes.append((address, start, end, False))
        if isinstance(node, Leaf):
            nodes.append((address, start, end, True))
    return nodes
