"""A search that the matcher carries out, over the trees as stored."""

from collections.abc import Sequence
from functools import partial

from parser_core.search.found import Found, Match, Query
from parser_core.search.matching.conditions import Condition
from parser_core.search.matching.forest import Forest, Numbering
from parser_core.search.matching.matcher import UNBOUND, Matcher, Way
from parser_core.trees.tree import Address, Leaf, Tree


class MatcherQuery(Query):
    """Finds each node once, in however many ways it matches: the condition's own node, or the one named `node`.

    A match also says what each of the `columns` stands for in its first way.
    """

    def __init__(self, condition: Condition, node: str, columns: Sequence[str]) -> None:
        wanted = list(dict.fromkeys([*columns, node] if node else columns))
        self.columns, self._focus = columns, 1 + wanted.index(node) if node else 0
        self._matcher, self._vocabulary = Matcher(condition, wanted), Numbering()

    def find(self, texts: Sequence[str]) -> dict[int, Found]:
        return self.find_in(Forest(texts, self._vocabulary)) if texts else {}

    def find_in(self, forest: Forest) -> dict[int, Found]:
        """For a forest of texts that several queries share."""
        found = {at: self._one_for_each_node(ways) for at, ways in self._matcher.ways_in(forest).items()}
        return {
            at: Found(str(forest.trees[at]), len(ways), partial(self._locate, ways))
            for at, ways in found.items()
            if ways
        }

    def _one_for_each_node(self, ways: list[Way]) -> list[Way]:
        if not (self.columns or self._focus):
            return ways
        first = {way[self._focus]: way for way in reversed(ways)}
        return [first[node] for node in sorted(first) if node != UNBOUND]

    def _locate(self, ways: list[Way], tree: Tree) -> list[Match]:
        nodes = numbered_nodes(tree)
        return [
            Match(
                *nodes[way[self._focus]],
                tuple(None if at == UNBOUND else Match(*nodes[at]) for at in way[1 : 1 + len(self.columns)]),
            )
            for way in ways
        ]


def numbered_nodes(tree: Tree) -> list[tuple[Address, int, int, bool]]:
    """The nodes as the matcher numbers them, where a tag and its word are two."""
    nodes = []
    for node, address, start, end in tree.locate():
        if isinstance(node, Tree) or node.tag:
            nodes.append((address, start, end, False))
        if isinstance(node, Leaf):
            nodes.append((address, start, end, True))
    return nodes
