"""Word vectors from a frozen encoder. They never change, so each sentence is encoded once."""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Sequence

import numpy as np
import regex

from parser_core.encoder.onnx_layers import Stored, Vectors
from parser_core.encoder.runtime import SAMPLE, Runtime
from parser_core.encoder.shape import EncoderShape
from parser_core.encoder.subwords import MOST_PIECES, Subwords, clings
from parser_core.parsing.word_forms import capitals, plain_form

_MIXED_LAYERS = 5  # Syntax and morphology are clearest in the middle layers, which are the last ones kept.
_UNSPACED = regex.compile(r"[\p{Han}\p{Line_Break=Complex_Context}\u3000-\u30ff\uff00-\uffef]")
_SPLIT_MARKS = "$@"  # on the parts of a written word, in the historical treebanks


class _RunningText(Subwords):
    """Cuts words as they stood in the text. SentencePiece would put a space before each, even in Japanese."""

    def _split_words(self, words: Sequence[str]) -> Iterator[tuple[list[int], int]]:
        if "Metaspace" not in str(self._tokenizer.pre_tokenizer):
            yield from super()._split_words(words)
            return
        before, normalizer = "", self._tokenizer.normalizer
        for word in words:
            form = plain_form(word)
            text = form.strip(_SPLIT_MARKS) or form
            is_part = not form.startswith(text)
            if before and (is_part or clings(before, form) or _UNSPACED.match(text)):
                tokens = self._tokenizer.model.tokenize(
                    normalizer.normalize_str(text) if normalizer else text
                )
                yield [token.id for token in tokens[:MOST_PIECES]] or self._blank, capitals(text)
            else:
                yield self._split(text, False)
            before = form


class FrozenEncoder:
    def __init__(self, name: str, shape: EncoderShape, weights: Stored, tokenizer_json: str) -> None:
        self.name, self.shape, self.weights, self.tokenizer_json = name, shape, weights, tokenizer_json
        self.width = 2 * shape.width
        # Heads suit only the weights that they were trained on, whatever those are called.
        self.fingerprint = zlib.crc32(weights[f"layers.{shape.layers - 1}.reduce.bias"].tobytes())
        self._subwords = _RunningText(tokenizer_json, shape.positions)
        sample = self._subwords.windows(SAMPLE.split())
        self._runtime = Runtime(shape, weights, sample, min(_MIXED_LAYERS, shape.layers))

    def __call__(self, sentences: Sequence[Sequence[str]]) -> list[Vectors]:
        """For each sentence [words, width]: a word's first subword, and beside it its last."""
        edges = self._runtime.edges([each for words in sentences for each in self._subwords.windows(words)])
        return np.split(np.concatenate(edges, 1), np.cumsum([len(words) for words in sentences])[:-1])


def word_vectors(encoder: FrozenEncoder | None, sentences: Sequence[Sequence[str]]) -> list[Vectors]:
    """Without an encoder, the heads know a word by its letters alone."""
    return encoder(sentences) if encoder else [np.zeros((len(words), 1), np.float32) for words in sentences]
