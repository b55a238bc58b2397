"""What typesetting leaves in text: words broken at line ends, and characters that do not show."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property

SOFT_HYPHEN = "\xad"
# Terminal colours, controls, zero-width spaces and direction marks. Joiners count only where they join nothing.
INVISIBLE = (
    r"\x1b\[[\d;]{0,20}m|"
    r"[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff\ufffe]"
    r"|(?<![^\s.?!A-Za-z])[\u200c\u200d]++"
)
_BREAK = r"[ \t]*+(?>\r\n?|\n)[ \t\f]*+"
_SUSPENDED = r"(?!(?:and|or|to)\s+\S+[-‐]\w)"  # pre- and post-war
_DROPPED = re.compile(rf"{SOFT_HYPHEN}{_BREAK}|(?<=\w[-‐‑]){_BREAK}(?=\w){_SUSPENDED}|{INVISIBLE}")
_BROKEN_WORD = re.compile(
    rf"(?<![^\W\d_])(?P<head>[^\W\d_]{{1,40}}+)[-‐](?P<gap>{_BREAK}){_SUSPENDED}(?=(?P<tail>[^\W\d_]++))"
)
_ENDS_IN_HYPHEN = re.compile(r"[-‐]\s*+\Z")
_WORD = re.compile(r"[^\W\d_]++(?:[-‐][^\W\d_]++)*+")
_SUFFIXES = frozenset(
    "able age al ally ance ant ary ate ed en ence ent er ers es est ful ic ing ion ish ism ist ive ize less "  # noqa: SIM905
    "ling ly ment ness or ous ship ted ter ting ward".split()
)
_PREFIXES = frozenset(
    "auto be bio com con de dis electro en geo hydro hyper im in inter micro mis mono neuro over photo "  # noqa: SIM905
    "poly pro psycho re sub tele thermo trans un under".split()
)
_BLOCK_CHARACTERS = 1 << 18


def visible(text: str) -> tuple[str, Sequence[int]]:
    """The text with broken words made whole and nothing invisible, and where each character stood."""
    kept: list[str] = []
    places: list[int] = []
    start = 0
    for dropped in _DROPPED.finditer(text):
        kept.append(text[start : dropped.start()])
        places += range(start, dropped.start())
        start = dropped.end()
    if not start:
        return text, range(len(text))
    return "".join(kept) + text[start:], [*places, *range(start, len(text))]


@cache
def _english_words() -> frozenset[str]:
    """The words that the embedded model's tokenizer knows whole: those that it marks as following a space."""
    from importlib.resources import files

    stored = json.loads(files("resources").joinpath("models", "gtn", "tokenizer.json").read_bytes())
    return frozenset(piece[1:].lower() for piece in stored["model"]["vocab"] if piece.startswith("Ġ"))


class _Block:
    """Some pages of text, whose own spelling is the best evidence about a word that is broken in them."""

    def __init__(self, lines: list[str]) -> None:
        self.lines, self.text = lines, "".join(lines)

    @cached_property
    def words(self) -> set[str]:
        return set(_WORD.findall(self.text.lower()))

    def is_one_word(self, broken: re.Match[str]) -> bool:
        head, tail = broken["head"].lower(), broken["tail"].lower()
        if broken["tail"][0].isupper() != (len(head) > 1 and broken["head"].isupper()):
            return False
        if head + tail in self.words or f"{head}-{tail}" in self.words:
            return head + tail in self.words
        english = _english_words()
        end = broken.end("tail")
        # Typesetters break a compound only at its own hyphens, as in mother-in-law.
        in_compound = "-" in self.text[broken.start() - 1 : broken.start()] + self.text[end : end + 1]
        if head + tail in english or (head in _PREFIXES and not in_compound) or tail in _SUFFIXES:
            return len(head) > 1
        return not (in_compound or len(head) == 1 or (head in english and tail in english))

    def softened(self) -> Iterator[str]:
        def soften(broken: re.Match[str]) -> str:
            return broken["head"] + SOFT_HYPHEN + broken["gap"] if self.is_one_word(broken) else broken[0]

        has_breaks = any(_ENDS_IN_HYPHEN.search(line[-20:]) for line in self.lines)
        text, start = _BROKEN_WORD.sub(soften, self.text) if has_breaks else self.text, 0
        for line in self.lines:
            yield text[start : start + len(line)]
            start += len(line)


def with_soft_hyphens(lines: Iterable[str]) -> Iterator[str]:
    """The same lines, with a soft hyphen in the place of each hyphen that only breaks a word."""
    block: list[str] = []
    size = 0
    for line in lines:
        block.append(line)
        size += len(line)
        if size > _BLOCK_CHARACTERS * (2 if _ENDS_IN_HYPHEN.search(line[-20:]) else 1):
            yield from _Block(block).softened()
            block, size = [], 0
    yield from _Block(block).softened()
