"""The markers that git leaves in a file where it could not merge two versions."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_MARKER = r"(?:(?:<{7,}|\|{7,}|>{7,})(?: [^\r\n]*+)?|={7}[ \t]*+)(?![^\r\n])"
MARKER_LINE = re.compile(rf"(?<![^\r\n]){_MARKER}")
_NAME = r"(?: ([^\r\n]*+))?"
_LINE_END = r"(?>\r\n?|\n)"
_LINES = rf"((?:(?!{_MARKER})[^\r\n]*+{_LINE_END})*+)"
_HUNK = re.compile(
    rf"(?<![^\r\n])<{{7,}}{_NAME}{_LINE_END}{_LINES}(?:\|{{7,}}[^\r\n]*+{_LINE_END}{_LINES})?"
    rf"={{7}}[ \t]*+{_LINE_END}{_LINES}>{{7,}}{_NAME}(?:{_LINE_END}|\Z)"
)
_OUR_NAME, _OURS, _BASE, _THEIRS, _THEIR_NAME = range(1, 6)


class Conflict(NamedTuple):
    """A text as each side has it, and what the markers call the sides, such as HEAD and a branch."""

    ours: str
    theirs: str
    our_name: str
    their_name: str


class Hunk(NamedTuple):
    """Where one conflict stands, markers included, and where each side stands within it."""

    whole: tuple[int, int]
    ours: tuple[int, int]
    theirs: tuple[int, int]


def hunks(text: str) -> Iterator[Hunk]:
    return (Hunk(found.span(), found.span(_OURS), found.span(_THEIRS)) for found in _HUNK.finditer(text))


def conflict_in(text: str) -> Conflict | None:
    """None unless the text holds a conflict with all of its markers."""
    first = _HUNK.search(text)
    if first is None:
        return None
    ours, theirs = (_HUNK.sub(rf"\{side}", text) for side in (_OURS, _THEIRS))
    return Conflict(ours, theirs, (first[_OUR_NAME] or "").strip(), (first[_THEIR_NAME] or "").strip())
