"""One annotator's tree, taken apart and laid on the axis that it shares with the other's."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from parser_core.agreement.alignment import Extents, span_over
from parser_core.trees.labels import category, split_label
from parser_core.trees.tree import Address, Leaf, Located, Span, Tree
from parser_core.trees.wordless import NodeName, empty_leaves, shape_of

_WORD_RANK = -1  # A word is named by its extent alone, whatever its tag.


def unindexed(label: str) -> str:
    parts = split_label(label)
    gap = "" if parts.gap_index.isdecimal() else parts.gap_index
    return (
        label if (parts.index, parts.gap_index) == ("", gap) else str(parts._replace(index="", gap_index=gap))
    )


def plain(label: str) -> tuple[str, ...]:
    """What two labels must share to be the same."""
    parts = split_label(label)
    return parts.category, *sorted(parts.function_tags)


def word_name(extent: Span) -> NodeName:
    return NodeName(*extent, "", _WORD_RANK)


class Insert(NamedTuple):
    """A largest subtree without words: empty elements, or a note such as (ID x)."""

    place: Located
    point: int
    ancestors: tuple[NodeName, ...]  # its parent first, and no wrapper

    @property
    def is_note(self) -> bool:
        return not empty_leaves(self.place.node)

    @property
    def shape(self) -> Tree | Leaf:
        return self.place.node if self.is_note else shape_of(self.place.node)


class Side:
    def __init__(self, tree: Tree, extents: Extents) -> None:
        self.tree, self.extents = tree, extents
        leaves = (replace(leaf, tag=unindexed(leaf.tag)) for leaf in tree.word_leaves())
        self.leaves = dict(zip(extents, leaves, strict=True))
        self.labels = {
            span_over(words, extents): tuple(map(unindexed, chain))
            for words, chain in tree.chains(whole_labels=True).items()
        }
        self.chains = {span: tuple(map(category, chain)) for span, chain in self.labels.items()}
        self.wrappers: list[str] = []
        self.names: dict[Address, NodeName] = {}  # of the nodes that hold words
        self.inserts: list[Insert] = []
        self._take_apart()

    def _take_apart(self) -> None:
        ranks: Counter[tuple[int, int, str]] = Counter()
        ancestors: dict[Address, tuple[NodeName, ...]] = {}
        next_wrapper: Address | None = ()
        for place in self.tree.locate():
            node, address, start, end = place
            above = ancestors.get(address[:-1]) if address else ()
            if above is None:
                continue
            if start == end:
                # After an extra word of the other side, if that is where its parent starts.
                opens = start == 0 or (above and above[0].start > self.extents[start - 1][1])
                point = self.extents[start][0] if opens else self.extents[start - 1][1]
                self.inserts.append(Insert(place, point, above))
            elif isinstance(node, Leaf):
                self.names[address] = word_name(self.extents[start])
            elif address == next_wrapper and node.is_wrapper:
                self.wrappers.append(node.label)
                ancestors[address], next_wrapper = (), (*address, 0) if len(node.children) == 1 else None
            else:
                key = (*span_over((start, end), self.extents), category(node.label))
                self.names[address] = NodeName(*key, ranks[key])
                ancestors[address] = (self.names[address], *above)
                ranks[key] += 1
