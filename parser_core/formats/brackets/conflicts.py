"""The markers that git leaves in a file where it could not merge two versions."""

import re
from typing import NamedTuple

# Seven marks is git's usual length. A marker of another counts only as part of a whole conflict.
MARKER_LINE = re.compile(r"(?<![^\r\n])(?:(?:<{7,}|\|{7,}|>{7,})(?: [^\r\n]*+)?|={7}[ \t]*+)(?![^\r\n])")
_ANY_MARKER = re.compile(r"(?<![^\r\n])(<{3,}|\|{3,}|>{3,}|={3,})(?:[ \t]([^\r\n]*+))?(?>\r\n?|\n|\Z)")

Stretch = tuple[int, int]


class Conflict(NamedTuple):
    """A text as each side has it, and what the markers call the sides, such as HEAD and a branch."""

    ours: str
    theirs: str
    our_name: str
    their_name: str
    base: str | None = None  # as it was before either side changed it, where the markers say


class Hunk(NamedTuple):
    """Where one conflict stands, markers included, and where each side stands within it."""

    whole: Stretch
    ours: Stretch
    theirs: Stretch
    base: Stretch | None
    names: tuple[str, str]


def _hunk(markers: list[re.Match[str]]) -> Hunk:
    first, *between, last = markers
    base = (between[0].end(), between[1].start()) if len(between) == 2 else None
    sides = (first.end(), between[0].start()), (between[-1].end(), last.start())
    names = (first[2] or "").strip(), (last[2] or "").strip()
    return Hunk((first.start(), last.end()), *sides, base, names)


def hunks(text: str) -> list[Hunk]:
    """The outermost ones. After a criss-cross merge a conflict holds others, whose markers are longer."""
    found: list[Hunk] = []
    begun: list[list[re.Match[str]]] = []
    for marker in _ANY_MARKER.finditer(text):
        mark, length = marker[1][0], len(marker[1])
        if mark == "<":
            begun.append([marker])
            continue
        depth = next((at for at in reversed(range(len(begun))) if len(begun[at][0][1]) == length), None)
        if depth is None or begun[depth][-1][1][0] + mark not in ("<|", "<=", "|=", "=>"):
            continue
        del begun[depth + 1 :]
        begun[depth].append(marker)
        if mark == ">":
            hunk = _hunk(begun.pop())
            while found and found[-1].whole > hunk.whole:
                found.pop()
            found.append(hunk)
    return found


def conflict_in(text: str) -> Conflict | None:
    """None unless the text holds a conflict with all of its markers."""
    if "<<<" not in text or not (found := hunks(text)):
        return None

    def keeping(stretches: list[Stretch]) -> str:
        parts, position = [], 0
        for hunk, (start, end) in zip(found, stretches, strict=True):
            parts += [text[position : hunk.whole[0]], text[start:end]]
            position = hunk.whole[1]
        return "".join(parts) + text[position:]

    bases = [hunk.base for hunk in found if hunk.base]
    ours, theirs = keeping([hunk.ours for hunk in found]), keeping([hunk.theirs for hunk in found])
    return Conflict(ours, theirs, *found[0].names, keeping(bases) if len(bases) == len(found) else None)


def versions_in(text: str) -> list[str]:
    """The text itself, or each side's, ours first. A side may hold a conflict that was committed unresolved."""
    conflict = conflict_in(text)
    return [*versions_in(conflict.ours), *versions_in(conflict.theirs)] if conflict else [text]
