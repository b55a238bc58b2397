"""Words to subwords, in windows that fit the encoder."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from tokenizers import Tokenizer

from parser_core.parsing.word_forms import capitals, plain_form

MOST_PIECES = 16  # of one word; the middle of a longer one (a URL, a gene sequence) says little
_CONTEXT_SHARE = 8  # a window of a long sentence reads an eighth of its width again on each side
_ATTACHED_LEFT = frozenset([*",.;:!?)]}%-/", "'s", "'re", "'ve", "'ll", "'d", "'m", "n't"])
_ATTACHED_RIGHT = frozenset("([{$-/")


def clings(before: str, form: str) -> bool:
    """Whether running text, on which encoders are pretrained, has no space between two words."""
    return form in _ATTACHED_LEFT or before in _ATTACHED_RIGHT


@dataclass(frozen=True)
class Window:
    """One input to the encoder. `first` and `last` locate the subwords of the words that it answers for."""

    pieces: list[int]
    capitals: list[int]
    first: list[int]
    last: list[int]


class Subwords:
    def __init__(self, tokenizer_json: str, most_positions: int) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # A user's "<s>" is text.
        self._marks_spaces = "ByteLevel" in str(self._tokenizer.pre_tokenizer)
        marked = self._tokenizer.encode("a").ids
        self._begin, self._end = marked[0], marked[-1]
        self._blank = self._tokenizer.encode("_", add_special_tokens=False).ids or [self._end]
        self._width = most_positions - 2
        self._split = lru_cache(maxsize=50_000)(self._split_word)

    def _split_word(self, word: str, spaced: bool) -> tuple[list[int], int]:
        text = plain_form(word)
        pieces = self._tokenizer.encode(" " * spaced + text, add_special_tokens=False).ids or self._blank
        if len(pieces) > MOST_PIECES:
            pieces = pieces[: MOST_PIECES // 2] + pieces[-MOST_PIECES // 2 :]
        return pieces, capitals(text)

    def _split_words(self, words: Sequence[str]) -> Iterator[tuple[list[int], int]]:
        before = ""
        for word in words:
            form = plain_form(word).lower()
            yield self._split(word, self._marks_spaces and not clings(before, form))
            before = form

    def windows(self, words: Sequence[str]) -> list[Window]:
        """Windows that between them answer for each word once, in order."""
        split = list(self._split_words(words))
        sizes = [len(pieces) for pieces, _ in split]
        if sum(sizes) <= self._width:
            return [self._window(split, 0, len(split))]
        context = self._width // _CONTEXT_SHARE
        windows, start = [], 0
        while start < len(split):
            end = start + max(1, _fitting(sizes[start:], self._width - 2 * context))
            left = _fitting(sizes[:start][::-1], context)
            right = _fitting(sizes[end:], context)
            windows.append(self._window(split[start - left : end + right], left, left + end - start))
            start = end
        return windows

    def _window(self, split: Sequence[tuple[list[int], int]], start: int, end: int) -> Window:
        pieces, classes, first, last = [self._begin], [0], [], []
        for word_pieces, word_class in split:
            first.append(len(pieces))
            pieces += word_pieces
            classes += [word_class] * len(word_pieces)
            last.append(len(pieces) - 1)
        return Window([*pieces, self._end], [*classes, 0], first[start:end], last[start:end])


def _fitting(sizes: Sequence[int], room: int) -> int:
    for count, size in enumerate(sizes):
        room -= size
        if room < 0:
            return count
    return len(sizes)
