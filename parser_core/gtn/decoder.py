"""The steps of decoding that a batch of sentences and the analysis of one sentence share."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from parser_core.basics.interruption import give_way
from parser_core.gtn.inference import Inference, Reading
from parser_core.gtn.lattice import Lattice, Row, first_units
from parser_core.gtn.layout import Indices, offsets_of, with_suffixes
from parser_core.gtn.level_loop import Ascent, ascend
from parser_core.gtn.preferences import WEIGHTS_SETTING, SpanWeights, preferences
from parser_core.gtn.revision.scope import RevisionScope
from parser_core.gtn.shortlist import Scores
from parser_core.parsing.parser import Parser, word_leaf
from parser_core.parsing.tagging import proposable
from parser_core.trees.fixes import Fix, broken_by
from parser_core.trees.tree import Chain, Leaf, Span


class Decoder(Parser):
    def __init__(self, scorer: Inference) -> None:
        super().__init__(scorer.architecture, scorer.inventory)
        self.scorer = scorer
        self.lattice = Lattice(scorer.transitions, scorer.initial)
        self._span_weights = SpanWeights(**scorer.settings.get(WEIGHTS_SETTING, {}))

    def in_convention(self, encoded: Scores) -> Scores:
        number = self.inventory.convention_id(self.convention)
        return (
            encoded + self.scorer.conventions[number - 1] if number and self.scorer.conventions else encoded
        )

    def tag(self, words: Sequence[str], scores: Scores) -> list[Leaf]:
        tags = self.inventory.tags
        scores = proposable(words, scores, tags)
        leaves = [Leaf(tags[best], word) for word, best in zip(words, scores.argmax(1).tolist(), strict=True)]
        for at, leaf in enumerate(leaves):
            if not leaf.is_word:
                leaves[at] = word_leaf(leaf.text, (tags[tag] for tag in np.argsort(-scores[at])))
        return leaves

    def ascent(
        self,
        reading: Reading[Any],
        sentence: int,
        beliefs: Scores | None,
        fixes: Sequence[Fix],
        scope: RevisionScope | None = None,
    ) -> Ascent:
        length = reading.offsets[sentence + 1] - reading.offsets[sentence]
        trust = scope.trust if scope else 1.0
        bias, stakes = preferences(length, len(self.inventory.chains), beliefs, trust, self._span_weights)
        if scope and not scope.is_revised:
            scope.favour_previous(bias, stakes, self.inventory)
        for span in broken_by(fixes, stakes):
            del stakes[span]
        ascent = Ascent(sentence, bias, stakes, fixes, self.inventory, self.disabled_labels)
        ascent.follows_beliefs = self.scorer.follows_beliefs
        return ascent

    def score_levels(
        self, reading: Reading[Any], sentences: Sequence[int], tables: Sequence[Indices]
    ) -> list[Scores]:
        give_way()
        lengths = [len(table) for table in tables]
        scores = self.scorer.level_scores(reading, np.concatenate(tables), sentences, lengths)
        return [scores[start:end] for start, end in pairwise(offsets_of(lengths))]

    def ascend(self, reading: Reading[Any], ascents: Sequence[Ascent]) -> list[dict[Span, Chain]]:
        def score(going: Sequence[Ascent]) -> list[Scores]:
            tables = [ascent.history.features() for ascent in going]
            return self.score_levels(reading, [ascent.sentence for ascent in going], tables)

        ascend(ascents, score, self.lattice)
        return [ascent.chains() for ascent in ascents]

    def chunk_chances(self, levels: Sequence[tuple[list[int], Row]], length: int) -> Scores:
        """[first word, last word, labels]: each chunk's best marginal on the levels, and 0 if it is on none."""
        chances = np.zeros((length, length, len(self.inventory.chains)), np.float32)
        rows = [row for _, row in levels]
        for (units, _), marginals in zip(levels, self.lattice.marginals(rows) if rows else [], strict=True):
            edges = np.array(units)
            # Places before the row repeat the first unit, but come before it, so that it overwrites them.
            spans = (edges[first_units(len(edges) - 1)], edges[1:, None] - 1)
            chances[spans] = np.maximum(chances[spans], marginals)
        return chances

    def with_function_tags(
        self, reading: Reading[Any], trees: Sequence[Mapping[Span, Chain]]
    ) -> list[dict[Span, Chain]]:
        def choose(table: Indices) -> list[int]:
            best: list[int] = self.scorer.function_scores(reading, table).argmax(1).tolist()
            return best

        return with_suffixes(self.inventory, trees, reading.offsets, choose)
