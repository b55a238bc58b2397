"""Finding where the brackets of each tree balance, without building it.

The scanner reads bytes in any encoding that extends ASCII. A sound tree costs one regular expression match.
Everything else takes the careful route, which remembers what it has searched so that time stays linear.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from parser_core.basics.limits import MAX_DEPTH
from parser_core.formats.brackets.errors import BracketError
from parser_core.formats.brackets.reader import ESCAPED_WORD, parse_stored


class Extent(NamedTuple):
    start: int
    end: int
    sound: bool


_QUICK_DEPTH = 48
_BULK_BYTES = 1 << 18
_MAX_INDENT = 16
_OVERLAP = 1 << 12  # more than any pattern needs to see
_BOM = rb"\xef\xbb\xbf"
_LINE_COMMENT = rb"(?:[#%;]|\*x\*|//|<[A-Za-z/!?+])"
# Between trees: white space, comments, the SGML lines of the Chinese Treebank, a name before a tab, and the
# byte order marks and end-of-file marks that joining files leaves behind.
GAP = rb"[\s\x1a]++|%b|<[A-Za-z/!?+][^>\r\n]*+>|%b[^\r\n]*+|[^\s()]++\t(?=\()" % (_BOM, _LINE_COMMENT)
# A numbered name on a line of its own: A1, wsj_0001.3 or Tree 12. Floresta puts && between two analyses.
_NAME_LINE = rb"(?<![^\r\n])(?:[A-Za-z]++ ++#?(?=\d))?(?=[^\s()]*\d|&&)[^\s()]++[ \t]*+(?![^\r\n])"
_LABEL = re.compile(rb"\(\s*+[^\s()]*+")
_BLOCK_COMMENTS = {b"/*": re.compile(rb"\*/"), b"/~*": re.compile(rb"\*~/")}
_WRAPPER = rb"\((?:\s*+\(|(?:ROOT|TOP|VROOT)\s*+\()"
_PHRASE = rb"\([^()]*+\("
_ANY_WRAPPER = re.compile(rb"\)\s*+(" + _WRAPPER + rb")")
_COMMENT_LINE = re.compile(rb"[\r\n](" + _LINE_COMMENT + rb"|/~?\*)")
_STARTS_PHRASE = re.compile(b"(" + _PHRASE + b")")
_ESCAPE = re.compile(rb"\\[()]")
_BRACKETS = re.compile(rb"[()]")
_BRACKETS_AND_WORDS = re.compile(rb"[()]|" + ESCAPED_WORD.encode())


@cache
def _sound_tree() -> re.Pattern[bytes]:
    opener = rb"\((?!\s*+(?:[A-Za-z0-9][^\s()]*+\s*+)?\))[^()]*+"
    pattern = opener + rb"\)"
    for _ in range(_QUICK_DEPTH):
        pattern = opener + rb"(?>(?:" + pattern + rb"[^()]*+)*)\)"
    return re.compile(pattern)


@cache
def _line_start(line_end: bytes, indent: int) -> re.Pattern[bytes]:
    """A bracket that may start a tree: first on its line, not a leaf, and indented no further."""
    return re.compile(line_end + rb"(?:%b)?[ \t]{0,%d}(%b)" % (_BOM, indent, _PHRASE))


@cache
def _sure_start(indent: int) -> re.Pattern[bytes]:
    """A line that starts a tree even if the one before is open: a wrapper, or a phrase after a full stop or
    a blank line. Without it, a missing bracket and a later extra one would join all the trees between."""
    margin = rb"[ \t]{0,%d}" % indent
    line_end = rb"(?>\r\n?|\n)"
    after_stop = rb"\(\. [^()]*+\)[ )]*+" + line_end
    after_blank = rb"\)[ \t]*+" + line_end + rb"(?>(?:[ \t]*+" + line_end + rb")+)"
    wrapper = rb"(?<=[\r\n])" + margin + _WRAPPER
    return re.compile(rb"(?:%b|%b|[\r\n](?=%b))%b(%b)" % (after_stop, after_blank, wrapper, margin, _PHRASE))


@cache
def _comment_line(line_end: bytes, indent: int) -> re.Pattern[bytes]:
    """Not a line that starts with the last word of a bracket, such as `%)`."""
    return re.compile(
        line_end + rb"[ \t]{0,%d}(?=[#%%;*/<])(%b|/~?\*)(?![ \t]*+\))" % (indent, _LINE_COMMENT)
    )


def line_end_of(content: bytes) -> bytes:
    """The byte by which lines are counted."""
    return b"\n" if b"\n" in content or b"\r" not in content else b"\r"


class Scanner:
    gap = re.compile(rb"(?>(?:%b|%b)*)" % (GAP, _NAME_LINE))

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.line_end = line_end_of(data)
        self.indent, self.comment = 0, -1
        self.found: dict[re.Pattern[bytes], tuple[int, int, int]] = {}
        self.unclosed: dict[bool, set[int]] = {False: set(), True: set()}
        self.no_stray_before = 0
        self.careful_before = 0
        self.matched: dict[int, tuple[int, int]] = {}
        self.bulk_before = self.bulk_indent = 0

    def next(self, pattern: re.Pattern[bytes], position: int) -> int:
        """Where the pattern's group (or its end) next matches, or the end of the data."""
        searched_from, valid_to, place = self.found.get(pattern, (0, -1, 0))
        if position < searched_from and not pattern.search(self.data, position, searched_from + _OVERLAP):
            return place
        if not searched_from <= position <= valid_to:
            match = pattern.search(self.data, position)
            valid_to = match.start() if match else len(self.data)
            place = len(self.data) if not match else match.start(1) if pattern.groups else match.end()
            self.found[pattern] = (position, valid_to, place)
        return place

    def skip_gap(self, position: int) -> int:
        while True:
            position = self.gap.match(self.data, position).end()  # type: ignore[union-attr]
            if not self.data.startswith(b"/", position):
                return position
            for opener, closer in _BLOCK_COMMENTS.items():
                if self.data.startswith(opener, position):
                    end = self.next(closer, position + len(opener))
                    if end < len(self.data) or self.data.endswith(opener[::-1]):
                        position = end
                        break
            else:
                return position

    def indent_at(self, gap_start: int, position: int) -> int | None:
        """None for something that shares its line with the tree before."""
        line_start = self.data.rfind(self.line_end, gap_start, position) + 1
        if gap_start and not line_start:
            return None
        margin = self.data[line_start:position]
        return min(len(margin) - len(margin.lstrip(b" \t")), _MAX_INDENT)

    def next_start(self, position: int) -> int:
        """Where to pick up again after damage."""
        patterns = (_line_start(self.line_end, self.indent), _ANY_WRAPPER, _COMMENT_LINE)
        return min(self.next(pattern, position) for pattern in patterns)

    def next_comment(self, position: int) -> int:
        """Where the next comment stands that no tree can reach past."""
        while self.comment <= position:
            self.comment = self.next(_comment_line(self.line_end, self.indent), position)
            following = self.skip_gap(self.comment)
            if following < len(self.data) and not self.starts_tree(self.comment, following):
                position = following
            elif self.comment == len(self.data):
                break
        return self.comment

    def starts_tree(self, gap_start: int, position: int) -> bool:
        indent = self.indent_at(gap_start, position)
        return (indent or 0) <= self.indent and _STARTS_PHRASE.match(self.data, position) is not None

    def swallows_trees(self, start: int, end: int) -> bool:
        """Whether a whole tree stands at the margin inside this one, with its label or the next tree's."""
        data = self.data
        starts = [
            line.start(1) for line in _line_start(self.line_end, self.indent).finditer(data, start, end)
        ]
        if not starts or _LABEL.fullmatch(data[start : starts[0]].rstrip()):  # No line of it is indented.
            return False
        roots = [root[0] for at in (start, self.skip_gap(end)) if (root := _LABEL.match(data, at))]
        return any(
            _LABEL.match(data, first)[0] in roots  # type: ignore[index]
            and data.count(b"(", first, last) == data.count(b")", first, last)
            for first, last in pairwise(starts)
        )

    def closer_of(self, start: int, limit: int, escapes: bool) -> int | None:
        if start in self.unclosed[escapes]:
            return None
        openers = []
        for token in (_BRACKETS_AND_WORDS if escapes else _BRACKETS).finditer(self.data, start, limit):
            if token[0] == b"(":
                openers.append(token.start())
                if len(openers) > 2 * MAX_DEPTH:
                    del openers[MAX_DEPTH:]  # The rest are too deep if they ever close; these may be sound.
                    break
            elif token[0] == b")":
                openers.pop()
                if not openers:
                    return token.end()
        self.unclosed[escapes].update(openers)
        return None

    def stray_closer_follows(self, end: int) -> bool:
        """Whether the tree that seems to end here was closed early by a bracket too many."""
        if end < self.no_stray_before:
            return False
        limit = self.next_start(end - 1)
        position = self.skip_gap(end)
        rest = self.data[position:limit]
        if _ESCAPE.sub(b"", rest).count(b")") > rest.count(b"("):
            return True
        self.no_stray_before = limit
        return False

    def damage(self, start: int, end: int) -> Extent:
        return Extent(start, start + len(self.data[start:end].rstrip()), False)

    def examine(self, start: int) -> Extent:
        """The careful route: escapes, very deep trees, children at the start of a line, and damage."""
        first_child = self.data.find(b"(", start + 1)
        limit = self.next(_sure_start(self.indent), first_child) if first_child > 0 else len(self.data)
        limit, end = min(limit, self.next_comment(start)), None
        for escapes in (True, False) if self.next(_ESCAPE, start) <= limit else (False,):
            closer = self.closer_of(start, limit, escapes)
            if closer is None or self.swallows_trees(start, closer):
                continue
            if self.stray_closer_follows(closer):
                end = self.next_start(closer - 1)
                continue
            try:
                parse_stored(self.data[start:closer].decode("latin-1"))
                return Extent(start, closer, True)
            except BracketError:
                end = closer
        return self.damage(start, end or min(limit, self.next_start(start)))

    def stray_text(self, start: int) -> Extent:
        end = self.next_start(start)
        # With a closer too many, this is a tree that has lost its start. Otherwise a tree may follow.
        if not self.stray_closer_follows(start + 1) and self.data[start] != ord(")"):
            end = min(end, self.next(_STARTS_PHRASE, start))
        return self.damage(start, max(end, start + 1))

    def match_in_bulk(self, start: int) -> None:
        from parser_core.formats.brackets.bulk_scanner import match_brackets

        self.bulk_before = start + _BULK_BYTES
        starts = _line_start(self.line_end, self.indent).finditer(self.data, start, self.bulk_before)
        bounds = [start, *(found.start(1) for found in starts)]
        self.matched = match_brackets(self.data, bounds) if len(bounds) > 1 else {}
        self.bulk_before = max(bounds[-1], start + _BULK_BYTES // 2)
        self.bulk_indent = self.indent

    def tree_at(self, start: int) -> Extent:
        limit = self.next(_line_start(self.line_end, self.indent), start)
        end = self.matched.get(start, (0, 0))[0]
        if not start < end <= limit:
            # After a failure the pattern would read the same long stretch again for each tree in it.
            match = _sound_tree().match(self.data, start, limit) if start >= self.careful_before else None
            if match is None:
                self.careful_before = max(self.careful_before, limit)
                return self.examine(start)
            end = match.end()
        if min(self.next(_ESCAPE, start), self.next_comment(start) + 1) <= end or (
            self.skip_gap(end) != limit and self.stray_closer_follows(end)
        ):
            return self.examine(start)
        return Extent(start, end, True)

    def extents(self) -> Iterator[Extent]:
        data, end, start = self.data, 0, self.skip_gap(0)
        while start < len(data):
            indent = self.indent_at(end, start)
            self.indent = self.indent if indent is None else indent
            if data[start] == ord("(") and start >= self.bulk_before and len(data) > _BULK_BYTES * 4:
                self.match_in_bulk(start)
            if self.indent == self.bulk_indent == 0:
                stop = min(self.next(_ESCAPE, start), self.next_comment(start))
                while (found := self.matched.get(start)) and found[0] < found[1] < stop:
                    yield Extent(start, found[0], True)
                    end, start = found
            extent = self.tree_at(start) if data[start] == ord("(") else self.stray_text(start)
            yield extent
            end, start = extent.end, self.skip_gap(extent.end)


def balanced_extents(data: bytes) -> Iterator[Extent]:
    return Scanner(data).extents()
