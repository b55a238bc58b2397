"""What the gestures share: a tree as a list of brackets whose edges move, and the edit that comes of it."""

from collections.abc import Iterable, Sequence
from copy import copy
from typing import NamedTuple

from parser_core.edits.fixing import Edit, chain_addresses, restructured
from parser_core.edits.graft import rebracket
from parser_core.trees.fixes import Fix, Require, contains
from parser_core.trees.labels import category
from parser_core.trees.scheme import Scheme, bare_tag
from parser_core.trees.tree import Span, Tree


class Bracket(NamedTuple):
    start: int
    end: int
    label: str

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def category(self) -> str:
        return category(self.label)


class Phrases:
    """A tree's brackets over words, parents first, as its scheme sees them."""

    def __init__(self, tree: Tree, scheme: Scheme) -> None:
        self.tree, self.scheme, self.words = tree, scheme, tree.words
        self.tags = [bare_tag(tag) for tag in tree.tags]
        self.brackets = [Bracket(*each) for each in tree.labelled_brackets()]
        self.tops = {bracket.span: bracket for bracket in reversed(self.brackets)}

    def with_brackets(self, brackets: list[Bracket]) -> "Phrases":
        other = copy(self)
        other.brackets, other.tops = brackets, {bracket.span: bracket for bracket in reversed(brackets)}
        return other

    def is_punctuation(self, position: int) -> bool:
        return 0 <= position < len(self.tags) and self.tags[position] in self.scheme.punctuation

    def is_conjunction(self, unit: Bracket) -> bool:
        return unit.category in self.scheme.conjunctions

    def is_phrase(self, unit: Bracket) -> bool:
        return unit.span in self.tops

    def without_punctuation(self, units: Iterable[Bracket]) -> list[Bracket]:
        return [unit for unit in units if self.is_phrase(unit) or not self.is_punctuation(unit.start)]

    def units(self, span: Span, whole: bool = True) -> list[Bracket]:
        """The largest brackets in the span, and each word that none holds, under its tag.

        Unless the span may be one `whole`, they are the daughters of a bracket over it.
        """
        units, (start, end) = [], span
        while start < end:
            ends = range(end - (not whole and start == span[0]), start, -1)
            unit = next((self.tops[start, at] for at in ends if (start, at) in self.tops), None)
            units.append(unit or Bracket(start, start + 1, self.tags[start]))
            start = units[-1].end
        return units

    def around(self, span: Span) -> list[int]:
        """The numbers of the brackets that hold the span and more, the lowest last."""
        return [
            at for at, each in enumerate(self.brackets) if contains(each.span, span) and each.span != span
        ]

    def parent_span(self, span: Span) -> Span:
        """That of the lowest bracket around it, or else the whole sentence."""
        around = self.around(span)
        return self.brackets[around[-1]].span if around else (0, len(self.words))


def tidied(brackets: Iterable[tuple[Bracket, Span]]) -> list[Bracket]:
    """Each bracket on its new span, parents first. One that a move leaves with nothing of its own goes."""
    kept: list[tuple[Bracket, Span]] = []
    for old, span in sorted(brackets, key=lambda each: (each[1][0], -each[1][1])):
        above, its_span = kept[-1] if kept else (old, None)
        is_repeat = its_span == span and above.category == old.category and above.span != old.span
        if span[0] < span[1] and not is_repeat:
            kept.append((old, span))
    return [Bracket(*span, old.label) for old, span in kept]


def regrouped(
    tree: Tree, fixes: Sequence[Fix], brackets: Sequence[Bracket], decided: Span, focus: Span
) -> Edit:
    """The edit that gives the tree these brackets. That over `decided` is pinned even if it was there."""
    after = rebracket(tree, brackets, tree.tags)
    selected = next(iter(chain_addresses(after, focus)), None)
    edit = restructured(tree, after, fixes, selected, chain_addresses(after, decided), redecode=True)
    # A re-decode works outwards from the last fix, so the smallest new pin comes last.
    new = [fix for fix in edit.fixes if fix not in fixes]
    new.sort(key=lambda fix: (isinstance(fix, Require), fix.span[0] - fix.span[1]))
    old = [fix for fix in edit.fixes if fix in fixes]
    # That earlier fixes on the brackets which moved have given way is the very point of the gesture.
    return edit._replace(fixes=(*old, *new), notices=tuple(each for each in edit.notices if each.lasts))
