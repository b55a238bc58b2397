"""Fixes: what the annotator has decided about a sentence. They are spans, so they outlive any level."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from parser_core.basics.errors import InputError
from parser_core.trees.labels import category, is_writable, split_label
from parser_core.trees.tree import METADATA, Chain, Span, Tree
from parser_core.trees.wordless import (
    NodeName,
    Wordless,
    bracket_names,
    empty_leaves,
    wordless_by_position,
    wordless_from_json,
    wordless_to_json,
)


def crosses(first: Span, second: Span) -> bool:
    return first[0] < second[0] < first[1] < second[1] or second[0] < first[0] < second[1] < first[1]


def contains(outer: Span, inner: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def _check_label(label: str) -> None:
    if not isinstance(label, str) or not is_writable(label):
        raise InputError(f"{label!r} cannot be a label: it must be text without spaces or brackets")
    if label in METADATA or label == "-NONE-":
        raise InputError(f"{label} cannot stand over words: it marks text that is not part of the sentence")


@dataclass(frozen=True, init=False)
class _SpanFix:
    start: int
    end: int
    labels: Chain

    def __init__(self, start: int, end: int, *labels: str) -> None:
        if not 0 <= start < end:
            raise InputError(f"the span from {start} to {end} holds no words")
        for label in labels:
            _check_label(label)
        object.__setattr__(self, "start", start)
        object.__setattr__(self, "end", end)
        object.__setattr__(self, "labels", labels)

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def categories(self) -> Chain:
        return tuple(category(label) for label in self.labels)

    def moved(self, start: int, end: int) -> Self:
        return type(self)(start, end, *self.labels)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, (self.start, self.end, *self.labels)))})"


class Require(_SpanFix):
    """A pin: the span's whole chain of labels, top first. With no label, any bracket will do.

    A label may carry function tags (NP-SBJ), which then replace the predicted ones.
    """

    def allows(self, chain: Chain) -> bool:
        return chain == self.categories if self.labels else bool(chain)


class Forbid(_SpanFix):
    """A ban: no bracket on the span or, with labels, none of these."""

    def allows(self, chain: Chain) -> bool:
        return not set(chain) & set(self.categories) if self.labels else not chain


@dataclass(frozen=True)
class RequireTag:
    """A pin on the tag of the word at `position`."""

    position: int
    tag: str

    def __post_init__(self) -> None:
        _check_label(self.tag)
        if self.position < 0:
            raise InputError(f"there is no word at position {self.position}")

    @property
    def span(self) -> Span:
        return self.position, self.position + 1


@dataclass(frozen=True)
class RequireEmpty:
    """A pin on all the wordless subtrees after `position` words, with their antecedents. With none, a ban."""

    position: int
    subtrees: tuple[Wordless, ...] = ()

    def __post_init__(self) -> None:
        if self.position < 0:
            raise InputError(f"there is no position {self.position}")
        for subtree in self.subtrees:
            if not 0 < len(empty_leaves(subtree.shape)) == len(subtree.antecedents):
                raise InputError(f"{subtree.shape} needs empty elements, and an antecedent or None for each")
            if subtree.position != self.position or Tree("", (subtree.shape,)).words:
                raise InputError(f"{subtree.shape} is no wordless subtree at position {self.position}")

    @property
    def span(self) -> Span:
        return self.position, self.position


@dataclass(frozen=True)
class RequireFunctionTags:
    """A pin on a bracket's whole set of function tags, which may be none. It does not hold the bracket."""

    bracket: NodeName
    tags: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        _check_label("-".join((self.bracket.category, *self.tags)))

    @property
    def span(self) -> Span:
        return self.bracket.start, self.bracket.end


# Only `Analysis.complete` reads these. They say nothing of brackets or tags, so every skeleton meets them.
CompletionFix = RequireEmpty | RequireFunctionTags
Fix = Require | Forbid | RequireTag | CompletionFix


def split_pins(fixes: Iterable[Fix]) -> list[Fix]:
    """With each pin such as NP-SBJ as one on NP and one on its function tags, which is how a sentence keeps it."""
    split: list[Fix] = []
    for fix in fixes:
        if isinstance(fix, Require) and fix.labels != fix.categories:
            spelt = bracket_names((*fix.span, label) for label in fix.labels)
            tags = {name: split_label(label).function_tags for name, label in spelt.items()}
            split.append(Require(*fix.span, *fix.categories))
            split += [RequireFunctionTags(name, each) for name, each in tags.items() if each]
        else:
            split.append(fix)
    return split


def empty_pins(tree: Tree, positions: Iterable[int]) -> list[RequireEmpty]:
    """Pins on what the tree has at these positions, and at those of their wordless antecedents."""
    present, waiting = wordless_by_position(tree), list(positions)
    pins: dict[int, RequireEmpty] = {}
    for position in waiting:
        if position not in pins:
            here = present.get(position, ())
            pins[position] = RequireEmpty(position, here)
            waiting += [n.start for subtree in here for n in subtree.antecedents if n and n.start == n.end]
    return list(pins.values())


def changed_positions(before: Tree, after: Tree) -> list[int]:
    """Where two trees over the same words differ in their wordless subtrees."""
    old, new = wordless_by_position(before), wordless_by_position(after)
    return [at for at in sorted(old.keys() | new.keys()) if old.get(at) != new.get(at)]


def holds(fix: Fix, chains: Mapping[Span, Chain], tags: Sequence[str]) -> bool:
    """Whether a tree with these `Tree.chains()` and tags meets the fix."""
    if isinstance(fix, CompletionFix):
        return True
    if isinstance(fix, RequireTag):
        return tags[fix.position] == fix.tag
    return fix.allows(chains.get(fix.span, ()))


def unmet(fixes: Iterable[Fix], tree: Tree) -> list[Fix]:
    chains, tags = tree.chains(), tree.tags
    return [fix for fix in fixes if not holds(fix, chains, tags)]


def broken_by(fixes: Iterable[Fix], spans: Iterable[Span]) -> list[Span]:
    """The spans that a pin among the fixes crosses."""
    pins = [fix.span for fix in fixes if isinstance(fix, Require)]
    return [span for span in spans if any(crosses(span, pin) for pin in pins)]


def conflict(first: Fix, second: Fix) -> bool:
    """Whether no tree can meet both fixes."""
    if isinstance(first, RequireFunctionTags) and isinstance(second, RequireFunctionTags):
        return first.bracket == second.bracket and first != second
    if not (isinstance(first, _SpanFix) and isinstance(second, _SpanFix)):
        return type(first) is type(second) and first.span == second.span and first != second
    if isinstance(first, Forbid):
        first, second = second, first
    if isinstance(first, Forbid):
        return False
    if first.span != second.span:
        return isinstance(second, Require) and crosses(first.span, second.span)
    if isinstance(second, Forbid) and not second.labels:
        return True
    return bool(first.labels) and not second.allows(first.categories)


def resolve(fixes: Iterable[Fix]) -> tuple[list[Fix], list[Fix]]:
    """Split fixes, oldest first, into those that stand and those that a later one overrules."""
    standing: list[Fix] = []
    overruled: list[Fix] = []
    for fix in fixes:
        span = fix.span
        lost = [
            old for old in standing if (old.span == span or crosses(old.span, span)) and conflict(old, fix)
        ]
        if lost or fix in standing:
            standing = [old for old in standing if old not in lost and old != fix]
        overruled += lost
        standing.append(fix)
    return standing, overruled


def fix_to_json(fix: Fix) -> list[Any]:
    if isinstance(fix, RequireTag):
        return ["tag", fix.position, fix.tag]
    if isinstance(fix, RequireEmpty):
        return ["empty", fix.position, *map(wordless_to_json, fix.subtrees)]
    if isinstance(fix, RequireFunctionTags):
        return ["function", *fix.bracket, *fix.tags]
    return ["pin" if isinstance(fix, Require) else "ban", fix.start, fix.end, *fix.labels]


def fix_from_json(data: Sequence[Any]) -> Fix:
    if data[0] == "empty":
        return RequireEmpty(data[1], tuple(wordless_from_json(data[1], subtree) for subtree in data[2:]))
    if data[0] == "function":
        return RequireFunctionTags(NodeName(*data[1:5]), tuple(data[5:]))
    kinds: dict[str, Any] = {"pin": Require, "ban": Forbid, "tag": RequireTag}
    return kinds[data[0]](*data[1:])
