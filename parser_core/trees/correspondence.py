"""Which bracket of a new tree is which of the old one. Nothing else decides that."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from parser_core.trees.labels import split_label
from parser_core.trees.tree import Span, Tree
from parser_core.trees.wordless import NodeName, named_brackets

_RELABELLED = 0.6  # what the same words under another category are worth, as a share of words in common
_NEIGHBOURS = 8  # how far to look among the brackets of one category; keeps the search linear


def correspond(before: Tree, after: Tree) -> Correspondence:
    """For two trees over the same words."""
    return Correspondence(named_brackets(before), named_brackets(after), after.words)


def overlap(first: NodeName, second: NodeName) -> float:
    """The share of their words that two brackets have in common."""
    common = min(first.end, second.end) - max(first.start, second.start)
    return max(common, 0) / (max(first.end, second.end) - min(first.start, second.start))


class Correspondence:
    """`old` and `new` hold each tree's brackets over words, parents first, with their whole labels.

    `twins` pairs the brackets that are one and the same, though an edge has moved or the category changed.
    `heirs` says who takes over an old bracket's function tags and index. That is its twin, or the new bracket
    that has been adjoined above the twin, or for want of a twin the bracket that stands in its place.
    """

    def __init__(
        self, old: Mapping[NodeName, str], new: Mapping[NodeName, str], words: Sequence[str]
    ) -> None:
        self.old, self.new = old, new
        self._before, self._after = _Nesting(old, words), _Nesting(new, words)
        self.twins: dict[NodeName, NodeName] = {}
        self._pair_in_place()
        gone, taken = [name for name in old if name not in self.twins], set(self.twins.values())
        claims = self._claims(gone, [name for name in new if name not in taken])
        for _, name, twin in sorted(claims, key=lambda claim: -claim[0]):
            if name not in self.twins and twin not in taken:
                self.twins[name] = twin
                taken.add(twin)
        self.gone = [name for name in gone if name not in self.twins]
        self.fresh = [name for name in new if name not in taken]

    @cached_property
    def heirs(self) -> dict[NodeName, NodeName]:
        """Where several brackets have one heir, the one that it succeeds in full comes first."""
        heirs = dict(self.twins)
        for name, twin in self.twins.items() if self.fresh else ():
            above = self._after.parents[twin]
            if above and above.category == twin.category and above in self.fresh:
                carried = _annotation(self.old[name])
                if carried & _annotation(self.new[above]) and not carried & _annotation(self.new[twin]):
                    heirs[name] = above
        for name in self.gone:
            daughters = (self.twins.get(each) for each in self._before.children[name])
            namesakes = [twin for twin in daughters if twin and twin.category == name.category]
            standing_in = self._after.chains.get(name[:2], [])[:1] or namesakes
            if len(standing_in) == 1:
                heirs[name] = standing_in[0]
        return heirs

    def _pair_in_place(self) -> None:
        """The same category over the same words, in the order of the chain."""
        for span, chain in self._before.chains.items():
            candidates = self._after.chains.get(span, [])
            for name in chain:
                for position, twin in enumerate(candidates):
                    if twin.category == name.category:
                        self.twins[name], candidates = twin, candidates[position + 1 :]
                        break

    def _claims(
        self, gone: Sequence[NodeName], fresh: Sequence[NodeName]
    ) -> Iterator[tuple[float, NodeName, NodeName]]:
        namesakes: dict[str, list[NodeName]] = defaultdict(list)
        for name in sorted(fresh):
            namesakes[name.category].append(name)
        for name in gone:
            for other in self._after.chains.get(name[:2], ()):
                yield (1.0 if other.category == name.category else _RELABELLED), name, other
            middle = bisect_left(namesakes[name.category], name)
            for other in namesakes[name.category][max(0, middle - _NEIGHBOURS) : middle + _NEIGHBOURS]:
                if (share := overlap(name, other)) and self._is_same_phrase(name, other):
                    yield share, name, other

    def _is_same_phrase(self, name: NodeName, other: NodeName) -> bool:
        """Words in common are not enough: "at noon in town" and "in town" are two phrases."""
        before, after = self._before, self._after
        shared = _annotation(self.old[name]) & _annotation(self.new[other])
        if shared or before.core(name) & after.core(other):
            return True
        return overlap(name, other) >= 0.5 and not (before.own_words(name) and after.own_words(other))


def _annotation(label: str) -> set[str]:
    parts = split_label(label)
    return {*parts.function_tags, parts.index, parts.gap_index} - {""}


class _Nesting:
    """One tree's brackets in relation to each other."""

    def __init__(self, names: Iterable[NodeName], words: Sequence[str]) -> None:
        self._words = words
        self.chains: dict[Span, list[NodeName]] = {}
        self.parents: dict[NodeName, NodeName | None] = {}
        self.children: dict[NodeName | None, list[NodeName]] = defaultdict(list)
        parent: NodeName | None = None
        for name in names:
            while parent and parent.end < name.end:
                parent = self.parents[parent]
            self.chains.setdefault(name[:2], []).append(name)
            self.children[parent].append(name)
            self.parents[name], parent = parent, name

    def own_words(self, name: NodeName) -> set[int]:
        """Those in no smaller bracket, apart from punctuation."""
        daughters = self.children[self.chains[name[:2]][-1]]
        edges = [name.start, *(edge for daughter in daughters for edge in daughter[:2]), name.end]
        bare = (at for start, end in zip(edges[::2], edges[1::2], strict=True) for at in range(start, end))
        return {at for at in bare if any(map(str.isalnum, self._words[at]))}

    def core(self, name: NodeName) -> set[int]:
        """Stands in for the head, in any language: its own words, or else its first daughter's core."""
        while not (own := self.own_words(name)) and self.children[name]:
            name = self.children[name][0]
        return own
