"""Trees in two schemes among one project's. A parser that learns both at once does neither well."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from parser_core.trees.labels import category
from parser_core.trees.tree import Tree

_LEAST_WORDS = 6  # Headings and fragments differ from sentences in any scheme.
_LEAST_TREES = 5
_USUAL, _RARE = 0.4, 0.03  # shares of a group's trees that have a name
_FOREIGN = 0.3  # the share of each group's labels and tags that the other must lack
_ROUNDS, _NAMED = 4, 4


@dataclass(frozen=True)
class Clash:
    minority: list[int]  # positions among the trees
    theirs: list[str]  # labels and tags that only those trees have
    others: list[str]  # and that only the rest have

    def __str__(self) -> str:
        return (
            f"The trees are in two clashing schemes: {len(self.minority):,} use {', '.join(self.theirs)}, "
            f"and the others {', '.join(self.others)}. Keep each scheme in a project of its own."
        )


class _Group:
    def __init__(self, trees: Sequence[Counter[str]]) -> None:
        self.uses = Counter(name for tree in trees for name in tree.elements())
        self.shares = {name: n / len(trees) for name, n in Counter(n for it in trees for n in it).items()}

    def fit(self, tree: Counter[str]) -> float:
        return sum(min(self.shares.get(name, 0.0), _USUAL) for name in tree)

    def own_names(self, other: "_Group") -> list[str]:
        """Its usual names that the other lacks, if those make up enough of it."""
        own = [name for name, _ in self.uses.most_common() if other.shares.get(name, 0.0) < _RARE]
        is_foreign = sum(self.uses[name] for name in own) >= _FOREIGN * self.uses.total()
        return [name for name in own if self.shares[name] >= _USUAL][:_NAMED] if is_foreign else []


def find_clash(trees: Sequence[Tree]) -> Clash | None:
    """Parts the trees in two by their labels and tags, starting from the least or the most usual."""
    names = {
        at: Counter(filter(None, [*(name for _, _, name in tree.brackets()), *map(category, tags)]))
        for at, tree in enumerate(trees)
        if len(tags := tree.tags) >= _LEAST_WORDS
    }
    names = {at: its for at, its in names.items() if its}
    if len(names) < 2 * _LEAST_TREES:
        return None
    everything = _Group(list(names.values()))
    by_fit = sorted(names, key=lambda at: everything.fit(names[at]) / len(names[at]))
    return _parted(names, set(by_fit[:_LEAST_TREES])) or _parted(names, set(by_fit[-_LEAST_TREES:]))


def _parted(names: Mapping[int, Counter[str]], odd: set[int]) -> Clash | None:
    for _ in range(_ROUNDS):
        first, second = (
            _Group([its for at, its in names.items() if (at in odd) is side]) for side in (True, False)
        )
        odd = {at for at, its in names.items() if first.fit(its) > second.fit(its)}
    sides = sorted((sorted(odd), sorted(names.keys() - odd)), key=len)
    first, second = (_Group([names[at] for at in side]) for side in sides)
    theirs, others = first.own_names(second), second.own_names(first)
    return Clash(sides[0], theirs, others) if len(sides[0]) >= _LEAST_TREES and theirs and others else None
