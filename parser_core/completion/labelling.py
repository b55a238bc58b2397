"""Tags and function tags for a skeleton. The parser's own taggers have a vote."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from parser_core.completion.reading import SkeletonReading
from parser_core.completion.runtime import Floats
from parser_core.completion.vocabulary import Vocabulary, function_set
from parser_core.edits.working_tree import Node
from parser_core.gtn.analysis import GtnAnalysis
from parser_core.parsing.examples import Inventory
from parser_core.parsing.label_confidence import LabelFigures, labelled
from parser_core.parsing.parser import Analysis, word_leaf
from parser_core.parsing.tagging import proposable
from parser_core.trees.labels import without_indices
from parser_core.trees.tree import Chain, Span

_LEAST_CHANCE = 1e-7


def _logs(chances: Floats) -> Floats:
    return np.log(chances + _LEAST_CHANCE)


def _share(scores: Floats, chosen: int | None) -> float:
    weights = np.exp(scores - scores.max())
    return 0.0 if chosen is None else float(weights[chosen] / weights.sum())


class Labeller:
    def __init__(self, vocabulary: Vocabulary, inventory: Inventory, analysis: Analysis) -> None:
        self._vocabulary, self._inventory, self._analysis = vocabulary, inventory, analysis

    @cached_property
    def _parser_tags(self) -> Floats:
        """[words, the parser's tags]"""
        ranked = [dict(self._analysis.rank_tags(at)) for at in range(len(self._analysis.words))]
        return _logs(
            np.array([[it.get(tag, 0) for tag in self._inventory.tags] for it in ranked], np.float32)
        )

    def _tag_scores(self, reading: SkeletonReading, parser_weight: float) -> Floats:
        """[words, the parser's tags]. The parser alone speaks for one that completion has not learnt."""
        tags, scores = self._inventory.tags, self._parser_tags
        ids = np.array([self._vocabulary.tag_ids.get(tag, -1) for tag in tags])
        scores = scores + (ids >= 0) * (1 - parser_weight) * (_logs(reading.tags()[:, ids]) - scores)
        return proposable(self._analysis.words, scores, tags)

    def tags(self, reading: SkeletonReading, parser_weight: float) -> list[str]:
        words, tags = self._analysis.words, self._inventory.tags
        ranked = np.argsort(-self._tag_scores(reading, parser_weight))
        return [
            word_leaf(word, (tags[n] for n in best)).tag for word, best in zip(words, ranked, strict=True)
        ]

    def function_tags(
        self, reading: SkeletonReading, parser_weight: float, fixed_tags: list[str | None]
    ) -> dict[Node, tuple[str, ...]]:
        """For each bracket of a category that completion knows."""
        scores = self._function_scores(reading, parser_weight, fixed_tags)
        return {bracket: self._vocabulary.function_sets[each.argmax()] for bracket, each in scores.items()}

    def chances(
        self, reading: SkeletonReading, votes: Mapping[str, float], fixed_tags: list[str | None]
    ) -> LabelFigures[float]:
        """Of the tags and function tags that the reading's working tree has."""
        found, ids = LabelFigures[float]({}, {}), self._inventory.tag_ids
        for word, scores in zip(
            reading.row.working.words, self._tag_scores(reading, votes["tags"]), strict=True
        ):
            found.tags[word.start, word.label] = _share(scores, ids.get(without_indices(word.label)))
        for bracket, scores in self._function_scores(reading, votes["function_tags"], fixed_tags).items():
            own = self._vocabulary.function_ids.get(frozenset(function_set(bracket)))
            found.function_tags[labelled(bracket.start, bracket.end, bracket.label)] = _share(scores, own)
        return found

    def _function_scores(
        self, reading: SkeletonReading, parser_weight: float, fixed_tags: list[str | None]
    ) -> dict[Node, Floats]:
        vocabulary, brackets, ids = self._vocabulary, reading.row.brackets, self._vocabulary.category_ids
        if not brackets:
            return {}
        scores = _logs(reading.function_sets(brackets))
        if isinstance(self._analysis, GtnAnalysis):
            chains: dict[Span, Chain] = {}
            for bracket in brackets:
                span = bracket.start, bracket.end
                chains[span] = (*chains.get(span, ()), bracket.category)
            votes = np.zeros((len(vocabulary.function_sets) + 1, len(brackets)), np.float32)
            sets = [frozenset(filter(None, suffix.split("-"))) for suffix in self._inventory.suffixes]
            places = [vocabulary.function_ids.get(each, -1) for each in sets]
            np.add.at(votes, places, np.exp(self._analysis.suffix_scores(chains, fixed_tags)).T)
            known = np.isin(np.arange(len(votes) - 1), places)
            scores += known * parser_weight * (_logs(votes[:-1].T) - scores)
        allowed = vocabulary.allowed_functions[[ids.get(bracket.category, 0) for bracket in brackets]]
        rows = zip(brackets, np.where(allowed, scores, -np.inf), strict=True)
        return {bracket: row for bracket, row in rows if bracket.category in ids}
