"""Where a sentence ends in text as people paste it: from PDFs, web pages, Markdown and chat.

Recovery journals of version 2 count their sentences by these rules, so new ones go in `english`.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from parser_core.formats.text.abbreviations import (
    BEFORE_NUMBERS,
    RARER_BEFORE_NUMBERS,
    is_abbreviation,
    is_rarer_abbreviation,
)
from parser_core.formats.text.broken_words import INVISIBLE, SOFT_HYPHEN, with_soft_hyphens
from parser_core.formats.text.sentence_ends import OPENERS, Ending, Line, ProseRules, starts_sentence
from parser_core.formats.text.tokenizing import CLOSERS, EMOTION, NAME_ENDINGS

# The last four are Word's.
_BULLETS = "•◦▪▫‣⁃∙●○◉⚫⚪⬤■□◼◻◾◽⬛⬜◆◇◈♦❖►▶▷▸▹➢➣➤➔☐☑☒⦿\uf0a7\uf0b7\uf0d8\uf076"
_BULLET = re.compile(rf"[{_BULLETS}]")
_PLAIN_BULLET = re.compile(r"(?<!\S)[·*](?=\s++[A-Z])")
_STRAIGHT_QUOTE = re.compile(r"\"|'(?<!\w'(?=\w))")
_OPENING = {'"': "“", "'": "‘"}
_COMPANY_ENDINGS = ("Ltd", "Inc", "Corp", "Co")
_NUMBER = re.compile(r"(?<!\S)(\(?)(\d{1,2}|[a-z])(\.\)|[.)])(?=\s++[\"“‘]?[A-Z])")
_FIRST_NUMBER = re.compile(r"[:.?!]\s++\(?[1a][.)]")
_NUMBERED_THINGS = frozenset({"chapter", "figure", "page", "section", "step", "table"}) | BEFORE_NUMBERS
_MARKER = re.compile(
    r"(?:[–—+✓✔→\u25a0-\u27bf\u2b00-\u2b55\U0001f300-\U0001faff]\ufe0f?|\(?(?:\d{1,3}|[A-Za-z]|[ivx]{2,4}|[IVX]{2,4})(?:\.?\)|\.))\s"
)
_ONLY_A_NUMBER = re.compile(
    rf"[{_BULLETS}*·#+–_\s-]*+(?:\d{{1,3}}(?:\.\d{{1,2}})*|[A-Za-z]|[IVX]{{1,5}})\.[)*_]*"
)
_HEADING = re.compile(r"#{1,6} .*|(\*\*|__)[^*_]+\1")
_UNSEEN = re.compile(rf"(?:{INVISIBLE})++")
_ADDRESS = re.compile(r"[/\\@=]|www\.|\w\.[a-z]{2,}\.\w")
_CAPITAL_WORD = re.compile(r"[\"“‘(]?([^\W\d_]++)(?![\d_(])")
_OPEN_BRACKET = re.compile(r"(?<![:;-])[(\[][^()\[\]]{0,60}+\Z")
_CLOSE_BRACKET = re.compile(r"[^()\[\]]{0,60}+[)\]]")
_ENDS_IN_EMOTION = re.compile(rf"{EMOTION}\Z")


def _seen(line: str) -> str:
    """Outside a word, what does not show counts as a space. A soft hyphen at the line's end shows."""

    def mask(unseen: re.Match[str]) -> str:
        start, end = unseen.span()
        if start and line[start - 1].isalpha():
            if line[end : end + 1].isalpha():
                return unseen[0]
            if unseen[0] == SOFT_HYPHEN and line[end:].isspace():
                return "-"
        return " " * (end - start)

    return line if line.rstrip("\r\n").isprintable() else _UNSEEN.sub(mask, line)


def _with_sides(line: str, opened: set[str]) -> str:
    """The quote in `said."Go` is curled unless it closes one of the paragraph's, which `opened` keeps."""

    def side(quote: re.Match[str]) -> str:
        mark, before = quote[0], line[quote.start() - 1 : quote.start()]
        after = line[quote.end() : quote.end() + 1]
        is_glued = before in (".", "?", "!", "…") and after.isupper() and mark not in opened
        opens = is_glued or (after.strip() and (before.isspace() or before in "([—:"))
        (opened.add if opens else opened.discard)(mark)
        return _OPENING[mark] if is_glued else mark

    if line.isspace():
        opened.clear()
    return _STRAIGHT_QUOTE.sub(side, line)


def _numbered_items(line: str) -> list[int]:
    """Where the items start in a list that has lost its line ends: 1. Rinse them 2. Dry them"""
    runs: list[list[int]] = []
    awaited = None
    may_have_list = _NUMBER.match(line.lstrip()) or _FIRST_NUMBER.search(line)
    for number in _NUMBER.finditer(line) if may_have_list else ():
        before = line[max(number.start() - 20, 0) : number.start()].rstrip()
        opener, value, closer = number.groups()
        if number[0] == awaited and before.rpartition(" ")[2].lower().rstrip(".") not in _NUMBERED_THINGS:
            runs[-1].append(number.start())
        elif not before or (before[-1] in ":.?!" and value in ("1", "a")):
            runs.append([number.start()])
        else:
            continue
        awaited = opener + (str(int(value) + 1) if value.isdecimal() else chr(ord(value) + 1)) + closer
    return [start for run in runs if len(run) > 1 for start in run]


def _bulleted_items(line: str) -> list[int]:
    """A bullet between two letters or numbers is a sign, as in 3•4. So is a star, unless one starts the line."""
    if _PLAIN_BULLET.match(line.lstrip()) and len(items := list(_PLAIN_BULLET.finditer(line))) > 1:
        return [item.start() for item in items]
    places = (bullet.start() for bullet in _BULLET.finditer(line))
    return [at for at in places if not at or line[at - 1] in " \t.:;?!" or line[at + 1 : at + 2].isspace()]


def _is_glued_start(ending: Ending) -> bool:
    """Whether a sentence follows with no space, and not the rest of a name such as Amazon.com or U.S.A."""
    if _ADDRESS.search(ending.before.rsplit(None, 1)[-1] + ending.following):
        return False
    if ending.match["marks"] != "." or ending.match["closers"]:
        return len(ending.word) != 1  # O?Connell has lost its apostrophe.
    word, following = ending.word, _CAPITAL_WORD.match(ending.following)
    if following is None or not word[-1:].isalnum() or following[1].lower() in NAME_ENDINGS:
        return False
    if len(following[1]) == 1:
        return following[1] in "IA" and len(word) > 1 and word.islower() and not is_abbreviation(word)
    return following[1].istitle() or (following[1].isupper() and not word[0].isupper())


def _is_in_short_bracket(ending: Ending) -> bool:
    """A bracket that is a sentence of its own, or several, has a final mark before it closes."""
    opened, closed = _OPEN_BRACKET.search(ending.before), _CLOSE_BRACKET.match(ending.after)
    return bool(opened and closed and (opened.start() or closed[0][-2:-1] not in ".?!"))


class PastedTextRules(ProseRules):
    ending = re.compile(
        r"(?![ a-z])(?:"  # for speed alone
        rf"(?<![.?!…])(?P<marks>[.?!…।؟]++)(?P<closers>{CLOSERS})(?=\s|$|[“‘(]?[A-ZÀ-Þ]|(?<=[?!])[a-z])"
        rf"|[。？！]++[」』”）]*+|(?P<emotion>{EMOTION})(?=\s))"
    )

    def lines(self, lines: Iterable[str]) -> Iterator[Line]:
        """Each item of a list starts a paragraph, wherever it stands."""
        opened: set[str] = set()
        for number, line in enumerate(with_soft_hyphens(lines), 1):
            seen = _with_sides(_seen(line), opened)
            items = _bulleted_items(seen) or _numbered_items(seen)
            for start, end in pairwise([0, *items, len(line)]):
                yield Line(number, line[start:end], seen[start:end])
                if end < len(line):
                    yield Line(number, "", "")

    def ends_sentence(self, ending: Ending) -> bool:
        word, bare = ending.word, ending.following.lstrip(OPENERS)
        if ending.match["emotion"]:
            return starts_sentence(bare) and bool(ending.first_word or word)
        if ending.match["marks"] and ending.following:
            if (ending.after[:1].strip() and not _is_glued_start(ending)) or _is_in_short_bracket(ending):
                return False
            if ending.following == "&" or _ONLY_A_NUMBER.fullmatch(ending.before):
                return False
        if ending.match["marks"] == "." and ending.following:
            counts = word.lower() in BEFORE_NUMBERS | RARER_BEFORE_NUMBERS
            if ending.match["closers"][:1].isdecimal() and (counts or is_abbreviation(word)):
                return False
            if word.istitle() and bare.rstrip(".,") in _COMPANY_ENDINGS:
                return False
            if (counts and bare[:1].isdigit()) or (is_rarer_abbreviation(word) and not starts_sentence(bare)):
                return False
        return super().ends_sentence(ending)

    def ends_at_line_end(self, line: str, following: str, opening: str, whole: bool) -> bool:
        if _MARKER.match(following) and (_MARKER.match(opening) or line.endswith(":")):
            return True
        if (whole and _HEADING.fullmatch(line)) or (
            following[0].isupper() and _ENDS_IN_EMOTION.search(line[-12:])
        ):
            return True
        return super().ends_at_line_end(line, following, opening, whole)
