"""Carrying an annotator's function tags, empty elements and indices over to new brackets."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter, is_

from parser_core.basics.errors import InputError
from parser_core.trees.correspondence import Correspondence
from parser_core.trees.labels import category, split_label
from parser_core.trees.tree import METADATA, Leaf, Span, Tree
from parser_core.trees.wordless import NodeName, bracket_names, named_brackets


@dataclass(eq=False, slots=True)
class _Bracket:
    """A bracket over words, in the old tree or the new. `twin` is its counterpart in the other."""

    label: str
    start: int
    end: int
    parent: _Bracket | None = None
    node: Tree | None = None
    twin: _Bracket | None = None
    children: list[Tree | Leaf] = field(default_factory=list)

    @property
    def span(self) -> Span:
        return self.start, self.end


@dataclass(eq=False, slots=True)
class _Wordless:
    """An empty element or a note, with its old parent and its nearest sisters that hold words."""

    node: Tree | Leaf
    position: int
    parent: _Bracket
    before: _Bracket | Leaf | None
    after: _Bracket | Leaf | None = None


class _OldTree:
    def __init__(self, tree: Tree) -> None:
        self.words: list[Leaf] = []
        self.brackets: list[_Bracket] = []
        self.wordless: list[_Wordless] = []
        self.wrappers = tree.wrappers()
        self.top = _Bracket("", 0, 0)
        self._visit(self.wrappers[-1].children if self.wrappers else (tree,), self.top)

    def _visit(self, children: Iterable[Tree | Leaf], parent: _Bracket) -> None:
        previous: _Bracket | Leaf | None = None
        waiting: list[_Wordless] = []
        for child in children:
            sister: _Bracket | Leaf | None = None  # the child, if it holds words
            if isinstance(child, Leaf) and child.is_word:
                self.words.append(sister := child)
            elif isinstance(child, Tree) and child.label not in METADATA:
                wordless_so_far = len(self.wordless)
                self.brackets.append(sister := _Bracket(child.label, len(self.words), 0, parent, child))
                self._visit(child.children, sister)
                if sister.end == sister.start:
                    sister = None
                    del self.brackets[-1], self.wordless[wordless_so_far:]
            if sister is None:
                waiting.append(_Wordless(child, len(self.words), parent, previous))
                self.wordless.append(waiting[-1])
            else:
                previous = sister
                while waiting:
                    waiting.pop().after = sister
        parent.end = len(self.words)


def graft(original: Tree, skeleton: Tree) -> Tree:
    """The skeleton's brackets and tags, with everything else that the original holds."""
    return rebracket(original, skeleton.labelled_brackets(), skeleton.tags)


def rebracket(original: Tree, brackets: Sequence[tuple[int, int, str]], tags: Sequence[str]) -> Tree:
    """As `graft`, from brackets listed parents first."""
    words = original.words
    if len(tags) != len(words):
        raise InputError(f"a tree over {len(tags)} words cannot replace one over {len(words)}")
    pairs = Correspondence(named_brackets(original), bracket_names(brackets), words)
    return grafted(original, pairs, tags, predicted=False) if words else original


def grafted(original: Tree, pairs: Correspondence, tags: Sequence[str], predicted: bool) -> Tree:
    """As `graft`, across a correspondence from the original's brackets to the new ones.

    Where function tags are only `predicted`, a bracket that changed takes the new ones.
    """
    old = _OldTree(original)
    top = _Bracket("", 0, len(tags), twin=old.top)
    old.top.twin = top
    new = _nest(_inherited_labels(pairs, predicted), top)
    named = dict(zip(pairs.new, new, strict=True))
    for name, bracket in zip(pairs.old, old.brackets, strict=True):
        if name in pairs.twins:
            bracket.twin = named[pairs.twins[name]]
            bracket.twin.twin = bracket
    words = [
        leaf if leaf.tag == tag else Leaf(tag, leaf.word, leaf.lemma)
        for leaf, tag in zip(old.words, tags, strict=True)
    ]
    bare = not old.wrappers and bool(new) and new[0].span == top.span
    children = _assemble(top, new, words, old.wordless, bare)
    if not bare:
        for wrapper in reversed(old.wrappers or [Tree("", ())]):
            children = [_reuse(wrapper, wrapper.label, children)]
    assert isinstance(children[0], Tree)
    return children[0]


def with_category(label: str, new_category: str) -> str:
    """The label under another category, with its function tags and indices as they were written."""
    renamed = new_category + label[len(category(label)) :]
    return renamed if category(renamed) == new_category else new_category


def _nest(labels: Mapping[NodeName, str], top: _Bracket) -> list[_Bracket]:
    nested = []
    parent = top
    for (start, end, *_), label in labels.items():
        while parent.end <= start and parent.parent:
            parent = parent.parent
        parent = _Bracket(label, start, end, parent)
        nested.append(parent)
    return nested


def _inherited_labels(pairs: Correspondence, predicted: bool) -> dict[NodeName, str]:
    labels, succeeded = dict(pairs.new), set()
    for name, heir in pairs.heirs.items():
        if heir in succeeded:
            labels[heir] = inherited(labels[heir], pairs.old[name], function_tags=not predicted)
            continue
        succeeded.add(heir)
        labels[heir] = with_category(pairs.old[name], heir.category)
        if predicted and name[:3] != heir[:3]:
            tags = split_label(pairs.new[heir]).function_tags
            labels[heir] = str(split_label(labels[heir])._replace(function_tags=tags))
    return labels


def inherited(label: str, gone: str, function_tags: bool = True) -> str:
    """The label with the indices that it lacks and, within one category, the function tags of another."""
    own, estate = split_label(label), split_label(gone)
    merged = own._replace(index=own.index or estate.index, gap_index=own.gap_index or estate.gap_index)
    if function_tags and own.category == estate.category and not own.function_tags:
        merged = merged._replace(function_tags=estate.function_tags)
    return str(merged) if merged != own and category(str(merged)) == own.category else label


def _reuse(node: Tree | None, label: str, children: list[Tree | Leaf]) -> Tree:
    if node and node.label == label and len(children) == len(node.children):
        return node if all(map(is_, children, node.children)) else Tree(label, tuple(children))
    return Tree(label, tuple(children))


def _assemble(
    top: _Bracket, new: list[_Bracket], words: list[Leaf], wordless: list[_Wordless], bare: bool
) -> list[Tree | Leaf]:
    """The children of the wrapper, built from left to right."""
    starting = {start: list(found) for start, found in groupby(new, attrgetter("start"))}
    gaps = {position: list(found) for position, found in groupby(wordless, attrgetter("position"))}
    current = top
    for position in range(len(words) + 1):
        # The brackets that can hold something between two words, in the order of the bracket text.
        places = [current]
        while places[-1].end == position and places[-1].parent:
            places.append(places[-1].parent)
        closing = len(places) - 1
        places += starting.get(position, ())
        chosen = _choose_places(gaps[position], places, closing, bare) if position in gaps else {}
        for number, current in enumerate(places):
            if number in chosen:
                current.children += chosen[number]
            if number < closing:
                node = _reuse(current.twin.node if current.twin else None, current.label, current.children)
                places[number + 1].children.append(node)
        if position < len(words):
            current.children.append(words[position])
    return top.children


def _choose_places(
    wordless: list[_Wordless], places: list[_Bracket], spanning: int, bare: bool
) -> dict[int, list[Tree | Leaf]]:
    """Which of `places` takes each node of one gap. The choices never go backwards, so order is kept."""
    numbers = {place: number for number, place in enumerate(places)}
    first = int(bare and places[0].parent is None)
    last = len(places) - 1 - int(bare and places[-1].parent is None)
    wishes: list[int] = []
    for item in reversed(wordless):
        if item.parent.twin in numbers:
            wishes.append(min(last, numbers[item.parent.twin]))
        else:
            # A guess gives way to a later node whose parent is known.
            wishes.append(min(last, *wishes[-1:], _beside_sister(item, numbers, spanning)))
    chosen: dict[int, list[Tree | Leaf]] = defaultdict(list)
    for item, wish in zip(wordless, reversed(wishes), strict=True):
        first = max(first, wish)
        chosen[first].append(item.node)
    return chosen


def _beside_sister(item: _Wordless, numbers: dict[_Bracket, int], spanning: int) -> int:
    """An object's trace stays with the verb before it, and a subject's with the phrase after it."""
    for sister, beside_the_word in ((item.before, 0), (item.after, len(numbers) - 1)):
        if isinstance(sister, Leaf):
            return beside_the_word
        if sister:
            stand_in = sister.twin or next((place for place in numbers if place.span == sister.span), None)
            if stand_in and stand_in.parent in numbers:
                return numbers[stand_in.parent]
    return spanning
