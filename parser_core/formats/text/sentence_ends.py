"""Where a sentence of clean English prose ends.

Recovery journals of version 1 count their sentences by these rules, so new ones go in `english`.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from parser_core.formats.text.abbreviations import BEFORE_NUMBERS, TITLES, is_common_abbreviation

# With a capital, these words are far likelier to start a sentence than to be part of a name.
_STARTERS = frozenset(
    "The A An This That These Those There Here He She It We They You His Her Its Our Their My Your But "  # noqa: SIM905
    "And Or So Yet However Then Now Thus If When While Although After Before As In On At For By With To "
    "What Who Why How Where Is Are Was Were Do Does Did Some Many Most All Each Both No Not Nobody "
    "Everyone One Please".split()
)
_PRONOUNS = frozenset({"i", "he", "she", "it", "we", "they", "you", "there"})
_JOINERS = frozenset(
    "a an the of in on at to for by with from and or but that as is are was were has have had said".split()  # noqa: SIM905
)
OPENERS = "\"'“‘«([{¿¡`*_"
_LETTERS = re.compile(r"[^\W\d_]*")
_ITEM = re.compile(r"(?:[•◦▪‣*·-]|#{1,6}|\d{1,2}[.)]|[a-z]\))\s")
_ITEM_NUMBER = re.compile(r"\d{1,3}(?:\.\d{1,2})*|[A-Za-z]|[IVX]{1,5}")
_SMILEY = re.compile(r"[:;]-?[()DP]")
_LONGEST_WRAPPED_LINE = 160


class Line(NamedTuple):
    """A line of the text with its line end, or part of one. `seen` is as long, and is what the rules read."""

    number: int
    text: str
    seen: str


class Ending(NamedTuple):
    """A place where a sentence may end."""

    match: re.Match[str]  # the marks and their closers
    word: str  # before the marks
    following: str  # the next word
    first_word: str | None  # of the sentence; None if that is `word`
    before: str  # the sentence's last few words, up to this place
    after: str  # the next few


def starts_sentence(word: str) -> bool:
    letters = _LETTERS.match(word)[0]  # type: ignore[index]
    return word == "I" or (letters in _STARTERS and not word.startswith(".", len(letters)))


class ProseRules:
    # The look-behind makes a long run of marks one attempt. A citation such as [3] stays with its sentence.
    ending = re.compile(
        r"(?<![.?!…])(?P<marks>[.?!…।؟]++)(?P<closers>(?:[\"'”’»)\]}]|\[\d{1,3}\]|\s[”»](?!\S))*+)(?=\s|$)"
        r"|[。？！]++[」』”）]*+"
    )

    def lines(self, lines: Iterable[str]) -> Iterator[Line]:
        return (Line(number, line, line) for number, line in enumerate(lines, 1))

    def ends_sentence(self, ending: Ending) -> bool:
        word, following, first_word = ending.word, ending.following, ending.first_word
        marks, closers, bare = ending.match["marks"], ending.match["closers"], following.lstrip(OPENERS)
        if marks is None or not following:
            return True
        if following[0] in ".,;:?!)]}" and not _SMILEY.fullmatch(following):
            return False
        if marks == ".":
            if first_word is None and _ITEM_NUMBER.fullmatch(word):
                return False
            if word.lower() in TITLES and word != "ms":
                return False
            if word.lower() in BEFORE_NUMBERS and any(letter.isdigit() for letter in bare[:2]):
                return False
            if is_common_abbreviation(word) or (len(word) == 1 and word.isalpha()):
                return starts_sentence(bare) or (word in ("I", "etc") and bare[:1].isupper())
        elif marks[-1] in ".…" and not closers:
            return starts_sentence(bare)
        if bare[:1].islower():
            # mRNA and p53 start sentences, and so does any word where the writer uses no capitals.
            writes_lower_case = (first_word or word).islower() or bare in _PRONOUNS
            name = any(letter.isupper() or letter.isdigit() for letter in bare[:5])
            return not closers and (writes_lower_case or name)
        return not _SMILEY.fullmatch(following)

    def ends_at_line_end(self, line: str, following: str, opening: str, whole: bool) -> bool:
        """Whether a line with no final mark is a heading or an item, and not just wrapped.

        `opening` is the sentence's first line, and `whole` says that this line is all of it so far.
        """
        last = line.rsplit(None, 1)[-1]
        if _ITEM.match(following) and (not following[0].isdigit() or _ITEM.match(line) or last[-1] == ":"):
            return True
        if not any(map(str.isalnum, following)) or not any(map(str.isalnum, line)) or line.startswith("# "):
            return len(following) > 2  # A rule of dashes, or the title above one.
        start = following.lstrip(OPENERS)
        if not start[:1].isupper() or last in _JOINERS or last[-1] in ",;-–—.":
            return False
        if len(line) > _LONGEST_WRAPPED_LINE or (
            starts_sentence(start) and start != "I" and last[-1] != ":" and start == following
        ):
            return True
        words = line.split()
        is_short = len(line) < 0.6 * len(following) and len(words) <= 10
        is_title = all(not word[0].islower() or word in _JOINERS for word in words)
        is_heading = whole and is_short and (is_title or words[0].lower() not in _PRONOUNS)
        return is_heading and not start.startswith("I ")
