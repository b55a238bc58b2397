"""The GTN behind the parser interface."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from parser_core.basics.batching import map_in_batches
from parser_core.gtn.analysis import GtnAnalysis
from parser_core.gtn.decoder import Decoder
from parser_core.gtn.layout import NO_TAG, offsets_of
from parser_core.parsing.parser import check_words, finished_tree
from parser_core.trees.parentheses import with_sister_parentheses
from parser_core.trees.tree import Tree


class GtnParser(Decoder):
    def _analyze(self, words: list[str], tags: list[str | None]) -> GtnAnalysis:
        return GtnAnalysis(self, words, tags, self.scorer.encode([words]))

    def parse(self, sentences: Iterable[Sequence[str]]) -> Iterator[Tree]:
        return super().parse(sentences) if self.precedents else map_in_batches(self.parse_batch, sentences)

    def parse_batch(self, sentences: Sequence[Sequence[str]]) -> list[Tree]:
        """By the model alone, without precedents."""
        for words in sentences:
            check_words(words)
        offsets = offsets_of(map(len, sentences))
        encoded = self.in_convention(self.scorer.encode([self.forms(words) for words in sentences]))
        reading = self.scorer.read(encoded, offsets, np.full(offsets[-1], NO_TAG, np.int64))
        tag_scores = self.scorer.tag_scores(encoded, offsets)
        ascents = [
            self.ascent(reading, at, self.scorer.span_scores(reading, at), []) for at in range(len(sentences))
        ]
        labelled = self.with_function_tags(reading, self.ascend(reading, ascents))
        trees = [
            finished_tree(self.tag(words, tag_scores[start:end]), labels, [])
            for words, (start, end), labels in zip(sentences, pairwise(offsets), labelled, strict=True)
        ]
        return trees if self.inventory.parts_parentheses else list(map(with_sister_parentheses, trees))
