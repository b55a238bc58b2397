"""The white space of bracket text. A file's layout is learned from its trees, so any house style is kept."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from parser_core.formats.brackets.errors import LINE_END
from parser_core.formats.brackets.reader import ESCAPED_WORD, PLAIN_WORD, parse_stored
from parser_core.trees.tree import Leaf, Tree

TAB = 8
_MARGIN = 70  # Pretty-printers keep a bracket on one line if it ends before this column.
_TOKENS = {
    escapes: re.compile(rf"(\s*+)([()]|{word})", re.ASCII)
    for escapes, word in ((False, PLAIN_WORD), (True, ESCAPED_WORD))
}


def advance(column: int, text: str) -> int:
    """The column at which text ends."""
    line_start = max(text.rfind("\n"), text.rfind("\r")) + 1
    if line_start:
        column, text = 0, text[line_start:]
    if "\t" not in text:
        return column + len(text)
    return column - column % TAB + len((" " * (column % TAB) + text).expandtabs(TAB))


def breaks_line(text: str) -> bool:
    return "\n" in text or "\r" in text


@dataclass(eq=False, slots=True)
class Spelled:
    """A node with its white space. `first` and `last` number the leaves under it."""

    node: Tree | Leaf
    children: list[Spelled] = field(default_factory=list)
    first: int = 0
    last: int = 0
    width: int = 0  # on one line
    parent: Spelled | None = None
    position: int = 0
    column: int = 0
    before: str = ""
    text: str = ""  # a leaf whole; a bracket up to the end of its label
    before_closer: str = ""

    def walk(self) -> Iterator[Spelled]:
        waiting = [self]
        while waiting:
            spelled = waiting.pop()
            yield spelled
            waiting.extend(reversed(spelled.children))


def measure(node: Tree | Leaf, first: int = 0) -> Spelled:
    """The nodes of a tree, with no white space yet."""
    spelled = Spelled(node, first=first, last=first)
    if isinstance(node, Leaf):
        spelled.text = str(node)
        spelled.width = len(spelled.text)
        return spelled
    spelled.text = "(" + node.label
    spelled.width = len(node.label) + 2
    for position, child in enumerate(node.children):
        below = measure(child, first)
        below.parent, below.position = spelled, position
        spelled.children.append(below)
        spelled.width += below.width + 1
        spelled.last, first = below.last, below.last + 1
    return spelled


def spell(text: str, column: int = 0) -> Spelled:
    """The nodes of a tree's text, each with its column and the white space that it has there."""
    tree, escapes, _ = parse_stored(text)
    tokens = iter(_TOKENS[escapes].findall(text))

    def visit(spelled: Spelled, column: int) -> int:
        node = spelled.node
        spelled.before, spelled.text = next(tokens)
        spelled.column = advance(column, spelled.before)
        if isinstance(node, Tree):
            spelled.text += "".join(next(tokens)) if node.label else ""
        elif node.tag:
            for space, token in tokens:
                spelled.text += space + token
                if token == ")":
                    break
        column = advance(spelled.column, spelled.text)
        for child in spelled.children:
            column = visit(child, column)
        if spelled.children:
            spelled.before_closer = next(tokens)[0]
            column = advance(column, spelled.before_closer) + 1
        return column

    root = measure(tree)
    visit(root, column)
    return root


class Spacing(NamedTuple):
    """White space before a child or a closer: `spaces`, and then perhaps a new line.

    The line is indented by `offset` from the bracket's column or, if `aligned`, from its first child's.
    """

    spaces: str = " "
    offset: int | None = None
    aligned: bool = False


class Place(NamedTuple):
    """What decides a gap, weightiest first. A kind is "label", "leaf", "bracket", "note" or "closer"."""

    closing: bool
    wrapper: str
    first: bool
    following: str
    preceding: str
    flat: bool
    fits: bool


def _kind(spelled: Spelled) -> str:
    node = spelled.node
    if isinstance(node, Tree) or (node.is_empty_element and node.tag != "-NONE-"):
        return "bracket"
    return "note" if node.tag == "ID" else "leaf"


def places(bracket: Spelled) -> Iterator[Place]:
    """The place before each child, and then the one before the closer."""
    assert isinstance(bracket.node, Tree)
    wrapper = ""
    if bracket.parent is None and bracket.node.is_wrapper:
        wrapper = "labelled" if bracket.node.label else "bare"
    kinds = [_kind(child) for child in bracket.children]
    flat, fits = "bracket" not in kinds, bracket.column + bracket.width < _MARGIN
    for preceding, following in zip(["label", *kinds], [*kinds, "closer"], strict=True):
        yield Place(following == "closer", wrapper, preceding == "label", following, preceding, flat, fits)


def observe(bracket: Spelled, space: str) -> Spacing:
    """The gap that white space inside a bracket stands for."""
    if not breaks_line(space):
        return Spacing(space)
    spaces, column, first = LINE_END.split(space)[0], advance(0, space), bracket.children[0]
    if column == first.column and not breaks_line(first.before):
        return Spacing(spaces, 0, True)
    return Spacing(spaces, column - bracket.column)


class Layout:
    """One tree a line, unless examples say otherwise."""

    def __init__(self, examples: Iterable[Spelled] = (), line_end: str = "\n") -> None:
        self.line_end = line_end
        self.tabs = False
        self._seen: dict[tuple[object, ...], Counter[Spacing]] = defaultdict(Counter)
        self._chosen: dict[Place, Spacing] = {}
        seen: Counter[tuple[Place, Spacing]] = Counter()
        for bracket in (node for example in examples for node in example.walk() if node.children):
            spaces = [child.before for child in bracket.children] + [bracket.before_closer]
            for place, space in zip(places(bracket), spaces, strict=True):
                self.tabs = self.tabs or "\t" in space
                seen[place, observe(bracket, space)] += 1
        for (place, gap), count in seen.items():
            for key in self._keys(place):
                self._seen[key][gap] += count

    @staticmethod
    def _keys(place: Place) -> list[tuple[object, ...]]:
        return [place[:length] for length in range(len(place), 2, -1)]

    def _choose(self, place: Place) -> Spacing:
        inner = place._replace(wrapper="")
        for key in self._keys(place) + (self._keys(inner) if not place.first else []):
            if key in self._seen:
                # First whether to break the line, since breaks of several depths would split that vote.
                gaps = self._seen[key]
                breaks = 2 * sum(n for gap, n in gaps.items() if gap.offset is not None) > gaps.total()
                return max((gap for gap in gaps if (gap.offset is not None) == breaks), key=gaps.__getitem__)
        return Spacing("") if place.closing else Spacing()

    def gap(self, place: Place) -> Spacing:
        if place not in self._chosen:
            self._chosen[place] = self._choose(place)
        return self._chosen[place]


class PennLayout(Layout):
    """As the Penn Treebank of 1995: each bracket starts a line, and a run of words shares one."""

    def _choose(self, place: Place) -> Spacing:
        if place.closing:
            return Spacing("") if place.preceding == "bracket" else Spacing()
        if place.first and place.wrapper == "bare":
            return Spacing()
        return Spacing("", 2) if "bracket" in (place.preceding, place.following) else Spacing()
