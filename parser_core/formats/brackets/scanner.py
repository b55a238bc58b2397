"""Cutting a file into trees and damaged stretches, and saying what is wrong with the latter."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from parser_core.formats.brackets.balance import Extent, balanced_extents
from parser_core.formats.brackets.conflicts import MARKER_LINE, Conflict, Hunk, Stretch, conflict_in, hunks
from parser_core.formats.brackets.errors import BracketError, DiscontinuousError, TooDeepError
from parser_core.formats.brackets.reader import parse_tree
from parser_core.formats.brackets.spelling import NUMBERED_TREE, TREE_BEFORE_TAB

_EARLY = 1 << 18
_NUMBERED = re.compile(NUMBERED_TREE.encode())
_TAIL = re.compile(rb"(?<![^\r\n])[ \t]*+%b(\t[^\r\n]*\S)" % TREE_BEFORE_TAB.encode())
_POSITION = re.compile(rb"=(?<= [01]=)")
# The Chinese Treebank's <DATE>1998-05-11</DATE>: tags around text that is no tree, or before it on its line.
_HEADER_FIELD = re.compile(
    rb"<(?<![^\r\n>]<)[A-Za-z][^<>()\r\n]*+>[ \t]*+"
    rb"(?:\s*+[^\s<(][^<>()]{0,400}+(?=</)|[^\s<(][^<\r\n]*+(?=</\w+>[ \t]*+(?![^\r\n]))"
    rb"|[^\s<(][^()\r\n]*+(?![^\r\n]))"
)
_BLANKS = bytes(byte if byte in b"\r\n" else ord(" ") for byte in range(256))


@dataclass(frozen=True)
class Damage:
    """Text that stands where a tree should, kept as it is. `line` is its first line in the file."""

    text: str
    line: int
    cause: str
    too_deep: bool = False
    conflict: Conflict | None = None
    words: tuple[str, ...] = ()  # of a discontinuous tree

    def __str__(self) -> str:
        return f"line {self.line}: {self.cause}"


def _blanked(data: bytes, stretches: Iterable[Stretch]) -> bytes:
    blanked = bytearray(data)
    for start, end in stretches:
        blanked[start:end] = data[start:end].translate(_BLANKS)
    return bytes(blanked)


def verified(extents: Iterable[Extent], data: bytes) -> Iterator[Extent]:
    for start, end, sound in extents:
        try:
            if sound:
                parse_tree(data[start:end].decode("latin-1"))
        except BracketError:
            sound = False
        yield Extent(start, end, sound)


def _with_positions(data: bytes) -> Iterator[Extent]:
    """Numbered words must be in order, and those that follow a tree after a tab belong to it."""
    tails = dict(found.span(1) for found in _TAIL.finditer(data)) if b")\t" in data else {}
    for extent in balanced_extents(_blanked(data, tails.items()) if tails else data):
        if extent.end in tails or _NUMBERED.fullmatch(data, extent.start, extent.end):
            yield from verified([extent._replace(end=tails.get(extent.end, extent.end))], data)
        else:
            yield extent


def may_have_positions(data: bytes) -> bool:
    return bool(_POSITION.search(data)) or (b"\t" in data and b")\t" in data)


def may_have_markers(data: bytes) -> bool:
    """Seven marks in a row put one among every seventh byte, and few files have many of those."""
    sample = data[::7]
    return any(
        data.find(found[0] * 7, max(7 * found.start() - 6, 0), 7 * found.start() + 7) >= 0
        for mark in (b"<", b"=", b">")
        for found in re.finditer(mark, sample)
    )


def _trees(data: bytes) -> Iterator[Extent]:
    return _with_positions(data) if may_have_positions(data) else balanced_extents(data)


def _around_conflicts(data: bytes, markers: list[Stretch], found: list[Hunk]) -> Iterator[Extent]:
    """Each side is scanned without the other. A conflict and every tree that it touches are one stretch."""

    def trees_with(sides: Iterable[Stretch]) -> list[Extent]:
        around = [
            ((hunk.whole[0], start), (end, hunk.whole[1]))
            for hunk, (start, end) in zip(found, sides, strict=True)
        ]
        return list(_trees(_blanked(data, chain(markers, *around))))

    ours, theirs = trees_with(hunk.ours for hunk in found), trees_with(hunk.theirs for hunk in found)
    marked = [(start, end, True) for start, end in [*markers, *(hunk.whole for hunk in found)]]
    trees = [(start, end, False) for start, end, _ in [*ours, *theirs]]
    groups: list[tuple[int, int, bool]] = []
    for start, end, is_marked in sorted(marked + trees):
        if groups and start < groups[-1][1]:
            first, last, was_marked = groups.pop()
            start, end, is_marked = first, max(last, end), was_marked or is_marked
        groups.append((start, end, is_marked))
    ours.reverse()
    for start, end, is_marked in groups:
        inside = []
        while ours and ours[-1].start < end:
            inside.append(ours.pop())
        yield from [Extent(start, start + len(data[start:end].rstrip()), False)] if is_marked else inside


def scan(data: bytes) -> Iterator[Extent]:
    """The trees and the damaged stretches of a file, in order. Between them lie white space and comments."""
    if b"<" in data[:_EARLY] and (fields := [found.span() for found in _HEADER_FIELD.finditer(data)]):
        data = _blanked(data, fields)
    return scan_without_headers(data)


def scan_without_headers(data: bytes) -> Iterator[Extent]:
    if may_have_markers(data) or (b"<" in data and b"<<<" in data):
        text = data.decode("latin-1")
        markers, found = [marker.span() for marker in MARKER_LINE.finditer(text)], hunks(text)
        if markers or found:
            return _around_conflicts(data, markers, found)
    return _trees(data)


def _raise_if_too_deep(text: str) -> None:
    try:
        parse_tree(text)
    except BracketError as error:
        if isinstance(error, TooDeepError):
            raise


def describe_damage(text: str, line: int) -> Damage:
    if conflict := conflict_in(text):
        sides = " and ".join(filter(None, (conflict.our_name, conflict.their_name))) or "two branches"
        return Damage(text, line, f"a merge conflict between {sides} is not resolved", conflict=conflict)
    if MARKER_LINE.search(text):
        return Damage(text, line, "a marker of a merge conflict has been left here")
    if not text.startswith("("):
        return Damage(text, line, "this text is neither a tree nor a comment")
    try:
        if len(text) > _EARLY:  # A hostile depth shows early.
            _raise_if_too_deep(text[:_EARLY])
        parse_tree(text)
    except DiscontinuousError as error:
        return Damage(text, line, error.cause, words=error.words)
    except BracketError as error:
        where = f" (see line {line + error.line - 1})" if error.line > 1 else ""
        return Damage(text, line, error.cause + where, isinstance(error, TooDeepError))
    return Damage(text, line, "the tree runs into the next one")
