"""Sentences and words in any language but English: Unicode's rules (UAX 29) and ICU's dictionaries, tailored.

The tailoring is for what those rules leave to their users: wrapped lines, initials, quotations and compounds.
"""

from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from unicodedata import east_asian_width

import regex
from icu4py.breakers import SentenceBreaker, WordBreaker

from parser_core.formats.text.broken_words import INVISIBLE, LINE_BREAK, UNWANTED, with_plain_entities
from parser_core.formats.text.tokenizing import ADDRESS, Word

# ICU has these languages' abbreviations, or for Greek its question mark.
_LOCALES = {"German": "de", "Spanish": "es", "French": "fr", "Italian": "it", "Portuguese": "pt"}
_LOCALES |= {"Russian": "ru", "Greek": "el"}
_ABBREVIATIONS = "@ss=standard"
_ALSO_WORDS = ("mar", "mer", "ter", "dez", "sept")  # They end a sentence more often than they name a date.
_BEFORE_STOP = regex.compile(r"\b\p{L}+(?=\.\s)")
_ELIDING = ("French", "Italian", "Catalan")
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u9fff\uff01-\uff65"
# A line may end anywhere in a script without spaces. In Thai and Khmer a zero-width space parts two words.
UNWANTED_IN_ANY_SCRIPT = rf"(?<=[{_UNSPACED}]){LINE_BREAK}(?=[{_UNSPACED}])|(?!\u200b)(?:{UNWANTED})"

_PARAGRAPH_CHARACTERS = 1 << 16
_WRAPPING_WIDTHS = range(36, 161)
_ITEM = regex.compile(r"\s*(?:[-–—*•◦▪‣·#]|\(?\d{1,3}[.)])\s")
_OPENERS_AT_END = regex.compile(r"(?:\p{Ps}|(?<=[。？！][”’」』]*)\p{Pi})+\Z")
_SPACED_CLOSER = regex.compile(r"[»›]\s+(?!\p{Ll})|[»›]\s*\Z")
_GOES_ON = regex.compile(r"(?:[»›]\s+)?(?:[-–—,;]\s*)?\p{Ll}|[,、，]")
_QUOTED = regex.compile(r"[\p{Pe}\p{Pf}\p{Pi}\"'?!…]\s*\Z")
_BEFORE_NAMES = r"[Pp]rof|Sra|Mme|Mlle|Dott|bzw|cf|[du]\. [ha]|г|ул"  # ICU's lists lack them.
_INITIAL = (
    r"(?:\p{L}{1,2}\.)*(?:[\p{Lu}--\p{Han}]|\.\p{L}|[B-DF-HJ-NP-TV-Z][b-df-hj-np-tv-xz]{1,2}|"
    rf"{_BEFORE_NAMES})"
)
_ABBREVIATION = regex.compile(
    rf"(?V1)(?:(?<![\w°'’-]){_INITIAL}|\b\p{{L}}{{1,2}}\.\p{{L}}|\A\s*\d{{1,3}})\.\s+\Z"
)
_ORDINAL = regex.compile(r"(?<![\w.,])\d{1,2}\.\s+\Z")
# Thai and Lao end a sentence with a space, which also stands around names and numbers. Tibetan has the shad.
# A dash before a capital opens a line of dialogue, and a number after a whole word's stop opens a sentence.
_OTHER_END = regex.compile(
    r"(?<=[\p{Thai}\p{Lao}]{12})[ \t]+(?=[\p{Thai}\p{Lao}]{12})|[།༎]+\s+(?![།༎])"
    r"|(?<=\p{Ll}{2}[.?!…])\s+(?=[—–]\s*[¿¡]?\p{Lu})|(?<=\p{Ll}{4}\.)\s+(?=\d)"
)
_WHOLE = regex.compile(
    rf"(?a:{ADDRESS})|-[LR][RCS]B-|\.{{2,}}|[?!]{{2,}}|-{{2,}}|…{{2,}}|—{{2,}}|\d+(?::\d\d)+"
)
_COMPOUND_HYPHEN = regex.compile(rf"(?<=[^\W{_UNSPACED}])[-‐‑־](?=[^\W\d{_UNSPACED}])")
_INNER_STOP = regex.compile(rf"(?<=[^\W{_UNSPACED}])\.(?=[\s,;:].*?\w)", regex.DOTALL)
# ICU's dictionary holds few inflected forms of Japanese, and cuts the commonest endings anywhere.
_POLITE_ENDING = regex.compile(r"(?<=[\p{Han}\p{Hiragana}])(?:(?:まし|でし)(?=た)|ませ(?=ん))")
_STEM_ENDING = regex.compile(r"(?<=\p{Han}\p{Hiragana}?)[いっん](?=[たてだで])|(?<=\p{Hiragana})っ(?=[たて])")
_NO_SPACE = regex.compile(r"[^\s\x1c-\x1f]+")
_ELISION = regex.compile(
    r"(?i)(?<![\w'’])(?:\p{L}{1,2}|\p{L}*qu|[dns]?[aeu]ll|dall|quest|quell)['’](?=\p{L})"
)


def _paragraphs(lines: Iterable[str]) -> Iterator[list[str]]:
    """Each with the blank line after it. A very long one is taken in parts, at sentence ends."""
    block: list[str] = []
    size = 0
    for line in lines:
        block.append(line)
        size += len(line)
        limit = _PARAGRAPH_CHARACTERS * (1 if line.rstrip().endswith(tuple(".。!！?？।")) else 2)
        if line.isspace() or size > limit:
            yield block
            block, size = [], 0
    if block:
        yield block


def _width(line: str) -> int:
    line = line.rstrip()[: _WRAPPING_WIDTHS.stop]
    return len(line) + sum(east_asian_width(character) in "WF" for character in line)


def _unwrapped(lines: list[str]) -> str:
    """As long as the lines, with spaces for the line ends that only wrap. The others end a sentence."""
    widths = [_width(line) for line in lines if not line.isspace()]
    widest = max(widths, default=0)
    is_full = [width >= 0.75 * widest and widest in _WRAPPING_WIDTHS for width in widths]
    is_wrapped = 2 * sum(is_full[:-1]) >= len(widths) - 1
    parts = []
    for line, following, full in zip(lines, lines[1:], is_full, strict=False):
        goes_on = following.lstrip()[:1].islower() or line.rstrip().endswith((",", "、", "，", "،", "\xad"))
        wraps = following.strip() and not _ITEM.match(following) and (goes_on or (is_wrapped and full))
        parts.append(line.rstrip("\r\n").ljust(len(line), " ") if wraps else line)
    text = "".join([*parts, *lines[len(parts) :]])
    return with_plain_entities(regex.sub(INVISIBLE, lambda found: " " * len(found[0]), text))


def _unicode_ends(text: str, locale: str) -> list[int]:
    """ICU also finds an abbreviation at the end of a longer word, such as German's "r." in "Keller."

    So one counts only if ICU no longer finds it once the word has another first letter.
    """

    def ends(text: str, options: str = "") -> set[int]:
        return set(accumulate(map(len, SentenceBreaker(text, locale + options))))

    def disguised(word: regex.Match[str]) -> str:
        return word[0] if word[0] in _ALSO_WORDS else ("Ŋ" if word[0][0].isupper() else "ŋ") + word[0][1:]

    found = ends(text)
    if locale in _LOCALES.values() and (hidden := found - ends(text, _ABBREVIATIONS)):
        found -= hidden & ends(_BEFORE_STOP.sub(disguised, text), _ABBREVIATIONS)
    return sorted(found)


def _ends(text: str, language: str) -> Iterator[int]:
    start = 0
    for end in _unicode_ends(text, _LOCALES.get(language, "und")):
        before = text[max(start, end - 40) : end]
        if end < len(text) and not before.endswith(("\n", "\r")):
            if _ABBREVIATION.search(before) or (language == "German" and _ORDINAL.search(before)):
                continue
            is_reported = before.endswith(("」", "』")) and text.startswith(("と", "って"), end)
            if is_reported or (_QUOTED.search(before) and _GOES_ON.match(text, end)):
                continue
            if opener := _OPENERS_AT_END.search(before):
                end -= len(opener[0])
            elif closer := _SPACED_CLOSER.match(text, end):
                end = closer.end()
        yield from (found.end() for found in _OTHER_END.finditer(text, start, end))
        yield (start := max(start, end))


def sentences(lines: Iterable[str], language: str) -> Iterator[tuple[int, int, str]]:
    """Each sentence's first line, its offset in the whole text, and its text."""
    number, offset = 1, 0
    for paragraph in _paragraphs(lines):
        text, seen = "".join(paragraph), _unwrapped(paragraph)
        line_ends, passed = list(accumulate(map(len, paragraph))), 0
        for start, end in pairwise([0, *_ends(seen, language)]):
            if words := seen[start:end].strip():
                start = seen.index(words, start)
                while line_ends[passed] <= start:
                    passed += 1
                yield number + passed, offset + start, text[start : start + len(words)]
        number, offset = number + len(paragraph), offset + len(text)


def words(sentence: str, language: str) -> list[Word]:
    """A stop inside a sentence is an abbreviation's, and stays with it."""
    sentence = sentence.replace("\u200b", " ")
    edges = set(accumulate(map(len, WordBreaker(sentence, "und")), initial=0))
    if language in _ELIDING:
        edges.update(found.end() for found in _ELISION.finditer(sentence))
    for found in (*_WHOLE.finditer(sentence), *_POLITE_ENDING.finditer(sentence)):
        edges.difference_update(range(*found.span()))
        edges.update(found.span())
    edges.difference_update(
        found.start() for found in _STEM_ENDING.finditer(sentence) if found.end() in edges
    )
    for found in _COMPOUND_HYPHEN.finditer(sentence):
        edges.difference_update(found.span())
    edges.difference_update(found.start() for found in _INNER_STOP.finditer(sentence))
    return [
        (word[0], word.start(), word.end())
        for start, end in pairwise(sorted(edges))
        for word in _NO_SPACE.finditer(sentence, start, end)
    ]
