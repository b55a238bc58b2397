"""Cutting text into sentences and words, each of which knows its place in the text."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, pairwise
from typing import NamedTuple

from parser_core.basics.errors import InputError
from parser_core.basics.limits import MAX_SENTENCE_CHARACTERS
from parser_core.formats.text.broken_words import UNWANTED, visible, with_soft_hyphens
from parser_core.formats.text.sentence_ends import Ending, Line, ProseRules
from parser_core.formats.text.tokenizing import Word, place_words

ENGLISH = "English"
_NEXT_WORD = re.compile(r"\s*+(\S{0,40})")
_BEFORE_WORD = re.compile(r"[(\[\"“‘—/-]")
_ASCII_WORD = re.compile(r"\S+", re.ASCII)
_CONTEXT = 80
_SAMPLE_CHARACTERS = 1 << 17
_NOT_LATIN = re.compile(r"[^\W\d_\x00-\u02ff\u1e00-\u1eff]")


class TextSentence(NamedTuple):
    """`text` is as long as it is in the whole text, where it starts at `offset`, line ends and all."""

    line: int
    offset: int
    text: str
    language: str = ENGLISH


class EndlessSentenceError(InputError):
    """`several_lines` says that reading one sentence a line would get past it."""

    def __init__(self, line: int, several_lines: bool) -> None:
        way_out = "put a blank line after each sentence"
        if several_lines:
            way_out += ", or read one sentence a line as tokenized text"
        super().__init__(
            f"no sentence ends within {MAX_SENTENCE_CHARACTERS:,} characters: {way_out}", line=line
        )
        self.several_lines = several_lines


def _first_word(text: str, start: int = 0) -> str:
    return _NEXT_WORD.match(text, start)[1]  # type: ignore[index]


def _ending(match: re.Match[str], start: int, earlier: list[Line], next_line: str) -> Ending:
    """The sentence has the `earlier` lines, and this one from `start`."""
    line, end = match.string, match.end()
    words = line[max(start, match.start() - 40) : match.start()].split()
    first_word = _first_word(earlier[0].seen) if earlier else _first_word(line, start)
    before = (earlier[-1].seen[-_CONTEXT:] if earlier else "") + line[max(start, end - _CONTEXT) : end]
    return Ending(
        match,
        _BEFORE_WORD.split(words[-1])[-1] if words else "",
        _first_word(line, end) or _first_word(next_line),
        first_word if earlier or len(words) > 1 else None,
        before.lstrip(),
        line[end : end + _CONTEXT] + (" " + next_line[:_CONTEXT] if len(line) < end + _CONTEXT else ""),
    )


def sentences_by(rules: ProseRules, lines: Iterable[str], longest: float) -> Iterator[TextSentence]:
    parts: list[Line] = []  # of the sentence so far
    offset = line_offset = 0

    def take(line: Line, start: int, end: int) -> None:
        nonlocal offset
        if not parts:
            start = end - len(line.seen[start:end].lstrip())
            offset = line_offset + start
        parts.append(Line(line.number, line.text[start:end], line.seen[start:end]))
        if line_offset + end - offset > longest:
            raise EndlessSentenceError(parts[0].number, end - start <= longest)

    def finish() -> TextSentence:
        sentence = TextSentence(parts[0].number, offset, "".join([part.text for part in parts]).rstrip())
        parts.clear()
        return sentence

    for line, following in pairwise(chain(rules.lines(lines), [Line(0, "", "")])):
        start, next_line = 0, following.seen.strip()
        for match in rules.ending.finditer(line.seen):
            if match.end() - start > longest:
                break
            if rules.ends_sentence(_ending(match, start, parts, next_line)):
                take(line, start, match.end())
                start = match.end()
                yield finish()
        if line.seen[start:].strip():
            take(line, start, len(line.text))
            whole = len(parts) == 1 and start == 0
            if not next_line or rules.ends_at_line_end(line.seen.strip(), next_line, parts[0].seen, whole):
                yield finish()
        line_offset += len(line.text)


def line_sentences(lines: Iterable[str], longest: float) -> Iterator[TextSentence]:
    offset = 0
    for number, line in enumerate(lines, 1):
        if len(line) > longest:
            raise EndlessSentenceError(number, False)
        if line.strip():
            yield TextSentence(number, offset, line)
        offset += len(line)


def _language_of(sample: str) -> str:
    from parser_core.basics.language import UNKNOWN_LANGUAGE, foreign_language

    is_latin = 2 * len(_NOT_LATIN.findall(sample[:2000])) <= sum(map(str.isalpha, sample[:2000]))
    return foreign_language(sample) or (ENGLISH if is_latin or len(sample) > 2000 else UNKNOWN_LANGUAGE)


def _sentences_in(language: str, lines: Iterable[str]) -> Iterator[TextSentence]:
    from parser_core.formats.text import any_script

    for line, offset, text in any_script.sentences(with_soft_hyphens(lines), language):
        if len(text) > MAX_SENTENCE_CHARACTERS:
            raise EndlessSentenceError(line, max(map(len, text.splitlines())) <= MAX_SENTENCE_CHARACTERS)
        yield TextSentence(line, offset, text, language)


def sentence_texts(
    lines: Iterable[str], tokenized: bool = False, language: str = ""
) -> Iterator[TextSentence]:
    """The lines have their line ends, and are taken some pages at a time. The first pages tell the language."""
    if tokenized:
        return line_sentences(lines, MAX_SENTENCE_CHARACTERS)
    lines, first, size = iter(lines), [], 0
    while size < _SAMPLE_CHARACTERS and (line := next(lines, "")):
        first.append(line)
        size += len(line)
    if (language := language or _language_of("".join(first)[:_SAMPLE_CHARACTERS])) != ENGLISH:
        return _sentences_in(language, chain(first, lines))
    from parser_core.formats.text.english import EnglishRules  # Its patterns would slow every start.

    return sentences_by(EnglishRules(), chain(first, lines), MAX_SENTENCE_CHARACTERS)


def placed_words(
    sentence: TextSentence, tokenized: bool = False, cut: Callable[[str], Iterable[Word]] = place_words
) -> list[Word]:
    """Each word with its place in the whole text. `cut` is for English.

    In tokenized text a no-break space is part of a word.
    """
    offset, unwanted = sentence.offset, UNWANTED
    if tokenized:
        return [
            (word[0], offset + word.start(), offset + word.end())
            for word in _ASCII_WORD.finditer(sentence.text)
        ]
    if sentence.language != ENGLISH:
        from parser_core.formats.text import any_script

        cut = partial(any_script.words, language=sentence.language)
        unwanted = any_script.UNWANTED_IN_ANY_SCRIPT
    text, starts, ends = visible(sentence.text, unwanted)
    if not text.strip():
        text, starts, ends = visible(sentence.text, "(?!)")
    return [(word, offset + starts[start], offset + ends[end - 1]) for word, start, end in cut(text)]
