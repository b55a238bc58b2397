"""Many trees as arrays over their nodes, so that a pattern is tried on all of them at once.

Nodes are numbered in the order of the bracket text. As in tgrep and Tregex, a tag and its word are two nodes.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.heads import head_position
from parser_core.trees.tree import Leaf, Tree

Numbers = NDArray[np.intp]
Mask = NDArray[np.bool_]
Outline = list[tuple[str, int]]  # each node's name and depth, parents first

_OPEN, _CLOSE, _NAMELESS = range(3)
_head_position = lru_cache(maxsize=1 << 14)(head_position)


def outline_of(tree: Tree) -> Outline:
    outline: Outline = []
    waiting: list[tuple[Tree | Leaf, int]] = [(tree, 0)]
    while waiting:
        node, depth = waiting.pop()
        if isinstance(node, Tree):
            outline.append((node.label, depth))
            waiting += [(child, depth + 1) for child in reversed(node.children)]
        else:
            outline += [(node.tag, depth), (node.word, depth + 1)] if node.tag else [(node.text, depth)]
    return outline


class Numbering(dict[bytes, int]):
    """Numbers the labels, tags and words as they come, so that a test runs once for each, not for each node."""

    def __init__(self) -> None:
        super().__init__({b"(": _OPEN, b")": _CLOSE, b"": _NAMELESS})
        self.names = ["(", ")", ""]
        self._columns: dict[object, Numbers] = {}

    def __missing__(self, name: bytes) -> int:
        self[name] = len(self.names)
        self.names.append(name.decode(errors="surrogatepass"))
        return self[name]

    def number(self, name: str) -> int:
        return self[name.encode(errors="surrogatepass")]

    def column(self, function: Callable[[str], bool | str]) -> Numbers:
        """The function's value for every name so far, by number. A text is given as its number."""

        def values(names: list[str]) -> list[int]:
            return [self.number(it) if isinstance(it, str) else it for it in map(function, names)]

        return self.bulk_column(function, values)

    def bulk_column(self, key: object, values: Callable[[list[str]], Iterable[int]]) -> Numbers:
        """`values` is given all the names that are new since the last call with this key."""
        known = self._columns.get(key, np.empty(0, np.intp))
        if len(known) < len(self.names):
            new = np.fromiter(values(self.names[len(known) :]), np.intp)
            known = self._columns[key] = np.append(known, new)
        return known


def _read_texts(texts: Sequence[str], vocabulary: Numbering) -> tuple[Numbers, Numbers] | None:
    """Names and depths straight from sound bracket text; None unless every leaf is simply (tag word)."""
    data = "".join(texts).encode(errors="surrogatepass")
    if any(mark in data for mark in (b"\\(", b"\\)", b" 0=", b" 1=", b"(META ", b"(META\n", b"##")):
        return None
    atoms = data.replace(b"(", b" ( ").replace(b")", b" ) ").split()
    tokens = np.fromiter(map(vocabulary.__getitem__, atoms), np.intp, len(atoms))
    opens, closes = tokens == _OPEN, tokens == _CLOSE
    labels = np.roll(opens, 1) & ~opens
    words = ~(opens | closes | labels)
    if not np.array_equal(words, np.roll(labels, 1) & np.roll(closes, -1) & ~closes):
        return None
    if (labels & np.roll(closes, -1)).any():
        return None
    nodes = np.flatnonzero(opens | words)
    names = tokens[nodes + opens[nodes]]
    depths = np.cumsum(opens.view(np.int8) - closes.view(np.int8))[nodes] - opens[nodes]
    return np.where(names == _OPEN, _NAMELESS, names), depths


def _read(trees: Sequence[str | Outline], vocabulary: Numbering) -> tuple[Numbers, Numbers]:
    texts = [tree for tree in trees if isinstance(tree, str)]
    if len(texts) == len(trees) and (found := _read_texts(texts, vocabulary)):
        return found
    if len(trees) > 1:  # An unusual tree sends only itself the slow way.
        halves = [_read(half, vocabulary) for half in (trees[: len(trees) // 2], trees[len(trees) // 2 :])]
        return np.append(halves[0][0], halves[1][0]), np.append(halves[0][1], halves[1][1])
    outline = outline_of(parse_tree(trees[0])) if isinstance(trees[0], str) else trees[0]
    return np.array([vocabulary.number(name) for name, _ in outline]), np.array([at for _, at in outline])


class Forest:
    """Each attribute has one value for each node. A root's `parent` is negative, and shared with no other."""

    def __init__(self, trees: Sequence[str | Outline], vocabulary: Numbering) -> None:
        self.trees, self.vocabulary = trees, vocabulary
        self.name, depth = _read(trees, vocabulary)
        self.node = np.arange(len(depth))
        self.is_root = depth == 0
        self.tree = np.cumsum(self.is_root) - 1
        self.root = np.flatnonzero(self.is_root)[self.tree]
        self.is_leaf = np.append(depth[1:] <= depth[:-1], True)
        # Level by level, sisters stand together, and the first of them comes just after its parent.
        levels = np.argsort(depth.astype(np.int16), kind="stable")
        is_first = self.is_root | np.append(True, ~self.is_leaf[:-1])
        first = np.maximum.accumulate(self.node * is_first[levels])
        self.position, self.parent = np.empty_like(levels), np.empty_like(levels)
        self.position[levels], self.parent[levels] = self.node - first, levels[first] - 1
        self.parent[self.is_root] = -1 - self.node[self.is_root]

    @cached_property
    def position_from_end(self) -> Numbers:
        """-1 for a last child."""
        family = self.parent + len(self.node)
        return self.position - np.bincount(family)[family]

    @cached_property
    def is_only_child(self) -> Mask:
        return (self.position == 0) & (self.position_from_end == -1) & ~self.is_root

    @cached_property
    def end(self) -> Numbers:
        """The number after the node's last descendant."""
        return self.last_through(self.position_from_end == -1) + 1

    @cached_property
    def left_edge(self) -> Numbers:
        """Edges count the leaves, and leave a gap between two trees."""
        return np.cumsum(self.is_leaf) - self.is_leaf + self.tree

    @cached_property
    def right_edge(self) -> Numbers:
        return self.left_edge[self.end - 1] + 1

    @cached_property
    def unary_top(self) -> Numbers:
        """The highest node from which only children lead down to this one."""
        return np.maximum.accumulate(self.node * ~self.is_only_child)

    @cached_property
    def is_head(self) -> Mask:
        names = [self.vocabulary.names[number] for number in self.name.tolist()]
        families: dict[int, list[int]] = {}
        sisters = np.flatnonzero(~self.is_only_child & ~self.is_root)
        for node, parent in zip(sisters.tolist(), self.parent[sisters].tolist(), strict=True):
            families.setdefault(parent, []).append(node)
        heads = self.is_only_child.copy()
        for parent, children in families.items():
            heads[children[_head_position(names[parent], tuple([names[at] for at in children]))]] = True
        return heads

    @cached_property
    def head_leaf(self) -> Numbers:
        return self.last_through(self.is_head)

    def last_through(self, chosen: Mask) -> Numbers:
        """Where each node gets to by always taking its chosen child. Each round doubles the stride."""
        children = np.flatnonzero(chosen & ~self.is_root)
        reached = self.node.copy()
        reached[self.parent[children]] = children
        while not np.array_equal(reached, further := reached[reached]):
            reached = further
        return reached
