"""What typesetting and the web leave in text: words broken at line ends, entities, characters that do not show."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence

SOFT_HYPHEN = "\xad"
# Terminal colours, controls, zero-width spaces and direction marks. Joiners count only where they join nothing.
INVISIBLE = (
    r"\x1b\[[\d;]{0,20}m|"
    r"[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff\ufffe]"
    r"|(?<![^\s.?!A-Za-z])[\u200c\u200d]++"
)
LINE_BREAK = r"[ \t]*+(?>\r\n?|\n)[ \t\f]*+"
ENTITY = re.compile(r"&(?:[A-Za-z][A-Za-z\d]{1,8}|#\d{2,7}|#[xX][\da-fA-F]{2,6});")
_SUSPENDED = r"(?!(?:and|or|to)\s+\S+[-‐]\w)"  # pre- and post-war
UNWANTED = (
    rf"{SOFT_HYPHEN}{LINE_BREAK}|(?<=\w[-‐‑]){LINE_BREAK}(?=\w){_SUSPENDED}|{INVISIBLE}|{ENTITY.pattern}"
)
_BROKEN_WORD = re.compile(
    rf"(?<![^\W\d_])(?P<head>[^\W\d_]{{1,40}}+)[-‐](?P<gap>{LINE_BREAK}){_SUSPENDED}(?=(?P<tail>[^\W\d_]++))"
)
_ENDS_IN_HYPHEN = re.compile(r"[-‐]\s*+\Z")
_WORD = re.compile(r"[^\W\d_]++(?:[-‐][^\W\d_]++)*+")
_COMPOUND_HEADS = frozenset("well self long short high low half full cross large small".split())  # noqa: SIM905
_BLOCK_CHARACTERS = 1 << 18


def character_of(entity: str) -> str:
    """One that stands for no one character stays as it is."""
    return character if len(character := html.unescape(entity)) == 1 else entity


def visible(text: str, unwanted: str = UNWANTED) -> tuple[str, Sequence[int], Sequence[int]]:
    """The text as it reads, and where each of its characters starts and ends in the given one."""
    kept: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    done = 0
    for found in re.finditer(unwanted, text):
        shown = character_of(found[0]) if found[0][0] == "&" else ""
        if shown != found[0]:
            kept += [text[done : found.start()], shown]
            starts += range(done, found.start() + len(shown))
            ends += [*range(done + 1, found.start() + 1), *[found.end()] * len(shown)]
            done = found.end()
    if not done:
        return text, range(len(text)), range(1, len(text) + 1)
    rest = range(done, len(text))
    return "".join(kept) + text[done:], [*starts, *rest], [*ends, *(at + 1 for at in rest)]


def _is_one_word(broken: re.Match[str], words: set[str]) -> bool:
    """The text's own spelling decides. Failing that, most hyphens at line ends are the typesetter's."""
    head, tail, text, end = broken["head"].lower(), broken["tail"].lower(), broken.string, broken.end("tail")
    if broken["tail"][0].isupper() != (len(head) > 1 and broken["head"].isupper()):
        return False
    if head + tail in words or f"{head}-{tail}" in words:
        return head + tail in words
    # Typesetters break a compound only at its own hyphens, as in mother-in-law.
    in_compound = text.endswith("-", 0, broken.start()) or re.match(r"-\w", text[end : end + 2])
    stand_alone = head in _COMPOUND_HEADS or (head in words and tail in words)
    return not (in_compound or len(head) == 1 or head == tail or (stand_alone and len(tail) > 3))


def _softened(lines: list[str]) -> Iterator[str]:
    if not any(_ENDS_IN_HYPHEN.search(line[-20:]) for line in lines):
        yield from lines
        return
    text, start = "".join(lines), 0
    words = set(_WORD.findall(re.sub(rf"(?<!\S)\S*[-‐]{LINE_BREAK}\S*", " ", text).lower()))

    def soften(broken: re.Match[str]) -> str:
        return broken["head"] + SOFT_HYPHEN + broken["gap"] if _is_one_word(broken, words) else broken[0]

    text = _BROKEN_WORD.sub(soften, text)
    for line in lines:
        yield text[start : start + len(line)]
        start += len(line)


def with_soft_hyphens(lines: Iterable[str]) -> Iterator[str]:
    """The same lines, some pages at a time, with a soft hyphen for each hyphen that only breaks a word."""
    block: list[str] = []
    size = 0
    for line in lines:
        block.append(line)
        size += len(line)
        if size > _BLOCK_CHARACTERS * (2 if _ENDS_IN_HYPHEN.search(line[-20:]) else 1):
            yield from _softened(block)
            block, size = [], 0
    yield from _softened(block)


def with_plain_entities(line: str) -> str:
    """As long as the line, with each entity's character repeated to fill its place."""
    return ENTITY.sub(lambda found: (character_of(found[0]).replace("\n", " ") * 12)[: len(found[0])], line)
