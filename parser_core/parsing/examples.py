"""What a model learns from, and the inventory of labels and tags that it can predict."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from parser_core.basics.numbering import joined, numbered
from parser_core.parsing.word_forms import without_lemmas
from parser_core.trees.labels import category, is_stray, split_label
from parser_core.trees.parentheses import are_sisters, matched_pairs
from parser_core.trees.tree import Chain, Span, Tree, categories_of

# A chain of several labels, or a set of function tags, gets an output of its own only if it is this common.
_LEAST_COUNT = 3
_LEAST_SHARE = 1 / 10_000
_MOSTLY = 0.75


@dataclass(frozen=True)
class Example:
    """A sentence without its lemmas, empty elements and indices."""

    words: tuple[str, ...]
    tags: tuple[str, ...]
    labels: dict[Span, Chain]  # with function tags
    silver: bool = False  # another parser's output, whose conventions the model must not take for its own
    convention: str = ""  # none: the model's own
    in_common: bool = False  # Its brackets would be the same in the model's own convention.

    @classmethod
    def from_tree(
        cls, tree: Tree, ignore_labels: Collection[str] = (), silver: bool = False, convention: str = ""
    ) -> Example:
        labels: dict[Span, Chain] = {}
        for start, end, text in tree.labelled_brackets():
            label = split_label(text)
            if label.category and label.category not in ignore_labels:
                name = "-".join((label.category, *label.function_tags))
                labels[start, end] = (*labels.get((start, end), ()), name)
        leaves = tree.word_leaves()
        forms = tuple(without_lemmas([leaf.word for leaf in leaves]))
        return cls(forms, tuple(leaf.tag for leaf in leaves), labels, silver, convention)

    @property
    def chains(self) -> dict[Span, Chain]:
        return categories_of(self.labels)


def function_suffix(label: str) -> str:
    """The function tags of a label as one class, such as LOC-PRD."""
    return "-".join(split_label(label).function_tags)


@dataclass(frozen=True)
class Inventory:
    """A model's outputs, commonest first. New entries go at the end, so that old weights keep their meaning."""

    chains: tuple[Chain, ...] = ()
    categories: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    suffixes: tuple[str, ...] = ("",)
    conventions: tuple[str, ...] = ()  # The first is the model's own.
    parts_parentheses: bool = False  # In its trees, matched parentheses are often not sisters.

    def extended(self, examples: Sequence[Example]) -> Inventory:
        chains: Counter[Chain] = Counter()
        categories: Counter[str] = Counter()
        tags: Counter[str] = Counter()
        suffixes: Counter[str] = Counter()
        for example in examples:
            tags.update(tag for tag in example.tags if tag)
            for labels in example.labels.values():
                chain = tuple(map(category, labels))
                chains[chain] += 1
                categories.update(chain)
                suffixes.update(map(function_suffix, labels))
        least = max(_LEAST_COUNT, chains.total() * _LEAST_SHARE)
        common = [chain for chain, count in chains.most_common() if len(chain) == 1 or count >= least]
        names = [name for name, _ in categories.most_common()]
        sisters = [
            are_sisters(pair, example.labels)
            for example in examples
            if not example.silver
            for pair in matched_pairs(example.words, example.tags)
        ]
        return Inventory(
            joined(self.chains, [*common, *((name,) for name in names)]),
            joined(self.categories, names),
            joined(self.tags, [tag for tag, _ in tags.most_common() if not is_stray(tag, tags)]) or ("XX",),
            joined(self.suffixes, [suffix for suffix, count in suffixes.most_common() if count >= least / 3]),
            joined(self.conventions, [example.convention for example in examples if example.convention]),
            sum(sisters) < _MOSTLY * len(sisters) if len(sisters) >= _LEAST_COUNT else self.parts_parentheses,
        )

    @cached_property
    def chain_ids(self) -> dict[Chain, int]:
        return numbered(self.chains)

    @cached_property
    def category_ids(self) -> dict[str, int]:
        return numbered(self.categories)

    @cached_property
    def tag_ids(self) -> dict[str, int]:
        return numbered(self.tags)

    @cached_property
    def suffix_ids(self) -> dict[str, int]:
        return numbered(self.suffixes)

    def convention_id(self, name: str) -> int:
        """0 for the model's own convention, which also stands in for any that it does not know."""
        return self.conventions.index(name) if name in self.conventions else 0

    @property
    def is_blank(self) -> bool:
        return self == BLANK

    @property
    def function_tags(self) -> list[str]:
        return list(dict.fromkeys(tag for suffix in self.suffixes if suffix for tag in suffix.split("-")))

    def nearest_chain(self, chain: Chain) -> int | None:
        """The id of the chain or, for a rare one, of the known chain that keeps most of it."""
        if chain in self.chain_ids:
            return self.chain_ids[chain]
        distinct = tuple(dict.fromkeys(chain))
        for candidate in (distinct, distinct[:1] + distinct[-1:], distinct[:2], distinct[:1]):
            if candidate in self.chain_ids:
                return self.chain_ids[candidate]
        return None

    def to_json(self) -> dict[str, Any]:
        chains = [" ".join(chain) for chain in self.chains]
        return asdict(self) | {"chains": chains}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Inventory:
        chains = tuple(tuple(chain.split(" ")) for chain in data["chains"])
        categories, tags, suffixes = (tuple(data[key]) for key in ("categories", "tags", "suffixes"))
        conventions = tuple(data.get("conventions", ()))
        return cls(chains, categories, tags, suffixes, conventions, data.get("parts_parentheses", False))


BLANK = Inventory((("X",),), ("X",), ("XX",))  # of a start that has learnt no tree yet
