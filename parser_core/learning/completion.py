"""Completion by the heads: tags, then function tags given those, then empty elements given both."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType

from parser_core.completion.completer import LearntCompletion
from parser_core.completion.features import Links
from parser_core.completion.reading import SkeletonReading
from parser_core.completion.row import TokenRow
from parser_core.completion.runtime import Floats
from parser_core.edits.working_tree import Gap, Node
from parser_core.learning import clues
from parser_core.learning.scorer import HeadsAnalysis, softmax
from parser_core.parsing.completion import Completion
from parser_core.parsing.parser import Analysis, Parser

_VOTES = {"tags": 0.45, "function_tags": 0.25}  # of the heads that have not seen the skeleton


class _HeadsReading(SkeletonReading):
    """Each answer rests on the labels that the row's working tree has when it is asked for."""

    def __init__(self, analysis: HeadsAnalysis, row: TokenRow, settled_labels: Iterable[Node]) -> None:
        super().__init__(analysis.scorer.names.vocabulary, row)
        settled, self._scorer = set(settled_labels), analysis.scorer
        self._summary = analysis.summary(
            [word.label if word in settled else None for word in row.working.words]
        )
        self._skeleton = clues.Skeleton(analysis.forms)

    def _choose(self, chooser: str, places: clues.Places) -> Floats:
        names = self._scorer.names.parts[chooser]
        return softmax(self._scorer.heads.choice_scores(chooser, self._summary, places, names))

    def tags(self) -> Floats:
        ids = self._scorer.inventory.tag_ids
        shares = self._choose("tag", self._skeleton.words(self.row.working.words))
        return shares[:, [ids.get(tag, 0) for tag in self._vocabulary.tags]]

    def function_sets(self, brackets: Sequence[Node]) -> Floats:
        return self._choose("function", self._skeleton.brackets(brackets))

    def settle(self, gaps: Mapping[Gap, Sequence[Node]]) -> None:
        """The heads judge each gap alone."""

    def fillers(self, gaps: Sequence[Gap]) -> Floats:
        return self._choose("filler", self._skeleton.gaps(gaps))

    def _link_scores(self, links: Links) -> Floats:
        scores: Floats = self._scorer.heads.link_scores(clues.links(links))
        return scores


class _HeadsCompletion(LearntCompletion):
    # Fitted on the dev files of three languages, after 20 and 200 trees.
    calibration = MappingProxyType(
        {
            "tags": {"constant": -1.28, "together": 0.35, "parser": 0.01},
            "function_tags": {"constant": -0.64, "together": 0.09, "parser": 0.35},
        }
    )

    def __init__(self, analysis: HeadsAnalysis) -> None:
        super().__init__(analysis.scorer.names.vocabulary, _VOTES, analysis.scorer.inventory, analysis)
        self._read = analysis

    def _reading(self, row: TokenRow, settled_labels: Iterable[Node]) -> SkeletonReading:
        return _HeadsReading(self._read, row, settled_labels)


def completion_of(parser: Parser, analysis: Analysis) -> Completion:
    assert isinstance(analysis, HeadsAnalysis)
    return Completion() if parser.is_blank else _HeadsCompletion(analysis)
