"""The heads as a GTN's scorer, and a sentence as they have read it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from parser_core.gtn.analysis import GtnAnalysis
from parser_core.gtn.confidence import SETTING, SIGNS
from parser_core.gtn.history import LABEL
from parser_core.gtn.inference import Inference, Reading
from parser_core.gtn.lattice import log_sum
from parser_core.gtn.layout import NO_TAG, Indices
from parser_core.gtn.parser import GtnParser
from parser_core.gtn.shortlist import Scores
from parser_core.learning import clues
from parser_core.learning.bracketings import bracket_chances
from parser_core.learning.heads import Heads
from parser_core.learning.lessons import Names, suffix_places
from parser_core.learning.vectors import FrozenEncoder, word_vectors
from parser_core.models.format import HEADS
from parser_core.parsing.parser import finished_tree
from parser_core.trees.fixes import Fix, Forbid, Require, broken_by, holds
from parser_core.trees.tree import Tree

_MOST_SPANS = 20_000  # at a time, to bound the memory that a very long sentence takes
_TRUST = 0.3  # in the level tagger, beside the span head
# Fitted on the dev files of three languages, after 20 and 200 trees.
_CALIBRATION = dict(zip(SIGNS, (-0.06, 0.16, 0.24, 0.5, 0.04, -0.06, -0.04), strict=True))


def softmax(scores: Scores) -> Scores:
    shares: Scores = np.exp(scores - log_sum(scores, -1)[..., None])
    return shares


class HeadsScorer(Inference):
    architecture = HEADS
    conventions = ()
    takes_stand_ins, follows_beliefs = False, True

    def __init__(
        self,
        encoder: FrozenEncoder | None,
        weights: Mapping[str, Scores],
        names: Names,
        settings: Mapping[str, Any],
    ) -> None:
        self.encoder, self.heads, self.names = encoder, Heads(weights), names
        self.settings = {SETTING: _CALIBRATION, **settings}
        self.inventory, self._parts = names.inventory, names.parts
        # A few hundred trees are too few to learn transitions from. The lattice still allows only whole chunks.
        self.initial = np.zeros(1 + 4 * len(self.inventory.chains), np.float32)
        self.transitions = np.zeros((len(self.initial),) * 2, np.float32)

    def having(self, weights: Mapping[str, Scores], names: Names) -> HeadsScorer:
        return HeadsScorer(self.encoder, weights, names, self.settings)

    def encode(self, sentences: Sequence[Sequence[str]]) -> Scores:
        letters = clues.letters(sentences)
        own: Scores = self.heads.words(np.concatenate(word_vectors(self.encoder, sentences)), letters)
        return own

    def _states(self, encoded: Scores, offsets: Sequence[int], given_tags: Indices) -> tuple[Scores, Scores]:
        first_scores = self.heads.first_tag_scores(encoded, self._parts["tag"])
        shares, given = softmax(first_scores), np.flatnonzero(given_tags != NO_TAG)
        shares[given] = np.arange(shares.shape[1]) == given_tags[given, None]
        return self.heads.states(encoded, shares, self._parts["tag"], np.diff(offsets).tolist()), first_scores

    def tag_scores(self, encoded: Scores, offsets: Sequence[int]) -> Scores:
        states, first_scores = self._states(encoded, offsets, np.full(len(encoded), NO_TAG))
        scores: Scores = (first_scores + self.heads.tag_scores(states, self._parts["tag"])) / 2
        return scores

    def read(self, encoded: Scores, offsets: list[int], given_tags: Indices) -> Reading[Scores]:
        heads, states = self.heads, self._states(encoded, offsets, given_tags)[0]
        words = (*heads.span_ends(states, np.diff(offsets).tolist()), *heads.unit_parts(states))
        return Reading(offsets, words, heads.summary(states))

    def level_scores(
        self, reading: Reading[Scores], features: Indices, sentences: Sequence[int], lengths: Sequence[int]
    ) -> Scores:
        units = features[:, : LABEL + 1].copy()
        units[:, :LABEL] += np.repeat([reading.offsets[sentence] for sentence in sentences], lengths)[:, None]
        scores: Scores = self.heads.level_scores(reading.words[2:], units, lengths, self._parts["chain"])
        return _TRUST * scores

    def span_scores(self, reading: Reading[Scores], sentence: int) -> Scores:
        start, end = reading.offsets[sentence : sentence + 2]
        weights = np.zeros((end - start, end - start, len(self.inventory.chains)), np.float32)
        firsts, lasts = np.triu_indices(end - start)
        for at in range(0, len(firsts), _MOST_SPANS):
            first, last = firsts[at : at + _MOST_SPANS], lasts[at : at + _MOST_SPANS]
            weights[first, last] = self.heads.span_scores(
                reading.words[:2], start + first, start + last, self._parts["chain"]
            )
        return _beliefs(weights)

    def function_scores(self, reading: Reading[Scores], brackets: Indices) -> Scores:
        places = suffix_places(self.inventory, brackets)
        scores: Scores = self.heads.choice_scores("suffix", reading.summary, places, self._parts["suffix"])
        return scores


def _beliefs(weights: Scores) -> Scores:
    """Each span's log-probabilities among whole trees, from its labels' log-weights against no bracket."""
    length, totals = len(weights), log_sum(weights, 2)
    first, last = np.triu_indices(length)
    by_width = np.zeros((1, length, length + 1))
    by_width[0, first, last + 1 - first] = totals[first, last]
    chances = np.full((length, length, 1), 1e-12)
    found = bracket_chances(by_width, [length])[0, first, last + 1 - first]
    chances[first, last, 0] = found.clip(1e-12, 1 - 1e-6)
    labelled = weights - (totals[:, :, None] - np.log(chances)).astype(np.float32)
    return np.concatenate([np.log1p(-chances).astype(np.float32), labelled], 2)


class HeadsAnalysis(GtnAnalysis):
    def __init__(self, parser: GtnParser, words: list[str], tags: list[str | None], encoded: Scores) -> None:
        super().__init__(parser, words, tags, encoded)
        assert isinstance(parser.scorer, HeadsScorer)
        self.scorer = parser.scorer

    def summary(self, tags: list[str | None]) -> Scores:
        summary: Scores = self._view_with(tags).reading.summary
        return summary

    def _decode(self, fixes: list[Fix], previous: Tree | None) -> Tree:
        return (self._flat if self.scorer.inventory.is_blank else super()._decode)(fixes, previous)

    def _flat(self, fixes: list[Fix], previous: Tree | None) -> Tree:
        """Before anything is learnt, any bracket that is not the annotator's would only have to be undone."""
        (unknown,), leaves = self.scorer.inventory.chains, self._view_with(self._fixed_tags(fixes)).leaves
        chains = previous.chains() if previous else {(0, len(leaves)): unknown}
        gone = {
            *broken_by(fixes, chains),
            *(fix.span for fix in fixes if isinstance(fix, Forbid) and not holds(fix, chains, ())),
        }
        kept = {span: chain for span, chain in chains.items() if span not in gone}
        pinned = {
            fix.span: fix.categories or kept.get(fix.span, unknown)
            for fix in fixes
            if isinstance(fix, Require)
        }
        return finished_tree(leaves, kept | pinned, fixes)
