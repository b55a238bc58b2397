"""Cutting text into sentences and words, each of which knows its place in the text."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from parser_core.basics.errors import InputError
from parser_core.basics.limits import MAX_SENTENCE_CHARACTERS
from parser_core.formats.text.broken_words import visible
from parser_core.formats.text.sentence_ends import Ending, Line, ProseRules
from parser_core.formats.text.tokenizing import Word, place_words

_NEXT_WORD = re.compile(r"\s*+(\S{0,40})")
_BEFORE_WORD = re.compile(r"[(\[\"“‘—/-]")
_ASCII_WORD = re.compile(r"\S+", re.ASCII)
_CONTEXT = 80


class TextSentence(NamedTuple):
    """`text` is as long as it is in the whole text, where it starts at `offset`, line ends and all."""

    line: int
    offset: int
    text: str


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


def _raw_sentences(lines: Iterable[str], rules: ProseRules, longest: float) -> Iterator[TextSentence]:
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


def _line_sentences(lines: Iterable[str], longest: float) -> Iterator[TextSentence]:
    offset = 0
    for number, line in enumerate(lines, 1):
        if len(line) > longest:
            raise EndlessSentenceError(number, False)
        if line.strip():
            yield TextSentence(number, offset, line)
        offset += len(line)


def sentence_texts(lines: Iterable[str], tokenized: bool = False) -> Iterator[TextSentence]:
    """The lines have their line ends, and are taken some pages at a time, as they are needed."""
    if tokenized:
        return _line_sentences(lines, MAX_SENTENCE_CHARACTERS)
    from parser_core.formats.text.pasted_text import PastedTextRules  # Its patterns would slow every start.

    return _raw_sentences(lines, PastedTextRules(), MAX_SENTENCE_CHARACTERS)


def sentences_as_first_released(lines: Iterable[str], tokenized: bool) -> Iterator[TextSentence]:
    """The sentences that a recovery journal of version 1 counts."""
    unlimited = float("inf")
    return _line_sentences(lines, unlimited) if tokenized else _raw_sentences(lines, ProseRules(), unlimited)


def placed_words(
    sentence: TextSentence, tokenized: bool = False, cut: Callable[[str], Iterable[Word]] = place_words
) -> list[Word]:
    """Each word with its place in the whole text. In tokenized text a no-break space is part of a word."""
    offset = sentence.offset
    if tokenized:
        return [
            (word[0], offset + word.start(), offset + word.end())
            for word in _ASCII_WORD.finditer(sentence.text)
        ]
    text, places = visible(sentence.text)
    if not text.strip():
        text, places = sentence.text, range(len(sentence.text))
    return [(word, offset + places[start], offset + places[end - 1] + 1) for word, start, end in cut(text)]
