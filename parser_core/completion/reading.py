"""What the network believes about one skeleton: its labels, what fills its gaps, and the antecedents."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from parser_core.completion import features
from parser_core.completion.row import TokenRow
from parser_core.completion.runtime import CompletionRuntime, Floats
from parser_core.completion.vocabulary import Vocabulary, kind_of
from parser_core.edits.empty_elements import NEED_ANTECEDENTS
from parser_core.edits.working_tree import Gap, Node

Ranking = list[tuple[Node | None, float]]  # likeliest first; None is "no antecedent"


class SkeletonReading(ABC):
    """Stays true while wordless subtrees come and go in the row's working tree."""

    def __init__(self, vocabulary: Vocabulary, row: TokenRow) -> None:
        self.row, self._vocabulary = row, vocabulary

    @abstractmethod
    def tags(self) -> Floats:
        """[words, tags]"""

    @abstractmethod
    def function_sets(self, brackets: Sequence[Node]) -> Floats:
        """[brackets, sets]"""

    @abstractmethod
    def settle(self, gaps: Mapping[Gap, Sequence[Node]]) -> None:
        """`fillers` and `antecedents` follow this, and are judged given what these gaps hold."""

    @abstractmethod
    def fillers(self, gaps: Sequence[Gap]) -> Floats:
        """[gaps, fillers]"""

    @abstractmethod
    def _link_scores(self, links: features.Links) -> Floats: ...

    def antecedents(self) -> dict[Node, Ranking]:
        """For each empty element now in the working tree. It is empty for a trace that nothing could bind."""
        links = features.link_table(self.row, self._vocabulary, self.row.filled())
        if not links.candidates:
            return {}
        scores = self._link_scores(links)
        rankings, end = {}, 0
        for element, candidates in links.candidates.items():
            # Some schemes never index their traces.
            skipped = int(kind_of(element) in NEED_ANTECEDENTS & self._vocabulary.linked_kinds)
            own, end = scores[end + skipped : end + len(candidates)], end + len(candidates)
            shares = np.exp(own - own.max(initial=-np.inf))
            ranked = zip(candidates[skipped:], (shares / shares.sum()).tolist(), strict=True)
            rankings[element] = sorted(ranked, key=lambda pair: -pair[1])
        return rankings


class NetworkReading(SkeletonReading):
    def __init__(
        self,
        runtime: CompletionRuntime,
        vocabulary: Vocabulary,
        row: TokenRow,
        words: Mapping[str, Floats | features.Ids],
        convention: int,
        settled_labels: Iterable[Node],
    ) -> None:
        super().__init__(vocabulary, row)
        self._runtime = runtime
        self._given = features.given_table(row, vocabulary, settled_labels)
        self._partners = np.array(row.partners(), np.int64)
        self._words = np.array([row.edges[word][:1] for word in row.working.words], np.int64)
        tokens = features.token_table(row, vocabulary, convention)
        self._states = runtime.read(tokens=tokens, partners=self._partners, words=self._words, **words)

    def tags(self) -> Floats:
        return self._runtime.tags(states=self._states, tokens=self._words)

    def function_sets(self, brackets: Sequence[Node]) -> Floats:
        edges = np.array([self.row.edges[bracket] for bracket in brackets], np.int64)
        return self._runtime.function_sets(states=self._states, tokens=edges)

    def settle(self, gaps: Mapping[Gap, Sequence[Node]]) -> None:
        table = features.beside_gaps(self._given, features.settled_table(self.row, self._vocabulary, gaps))
        self._refined = self._runtime.refine(states=self._states, partners=self._partners, settled=table)

    def fillers(self, gaps: Sequence[Gap]) -> Floats:
        tokens = np.array([(self.row.gaps[gap], self.row.gaps[gap] + 1) for gap in gaps], np.int64)
        return self._runtime.fillers(states=self._refined, tokens=tokens)

    def _link_scores(self, links: features.Links) -> Floats:
        pairs = {"tokens": links.tokens.copy(), "features": links.features.copy()}
        return self._runtime.link_scores(states=self._refined, **pairs)[:, 0]
