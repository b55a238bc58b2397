"""One sentence as the GTN has read it: re-decoding, confidence and alternatives."""

from __future__ import annotations

import copy
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from parser_core.gtn.confidence import SETTING, calibrated, signs_of
from parser_core.gtn.decoder import Decoder
from parser_core.gtn.inference import Reading
from parser_core.gtn.lattice import Row, log_sum
from parser_core.gtn.layout import NO_TAG, bracket_indices
from parser_core.gtn.revision.candidates import Candidates, Evidence, gather
from parser_core.gtn.revision.reviser import embedded_reviser
from parser_core.gtn.revision.scope import RevisionScope
from parser_core.gtn.shortlist import Chunk, Scores
from parser_core.gtn.stand_ins import with_stand_ins
from parser_core.parsing.label_confidence import Labelled, labelled
from parser_core.parsing.parser import Analysis, finished_tree, word_leaf
from parser_core.parsing.tagging import proposable
from parser_core.trees.diff import reading_order
from parser_core.trees.fixes import Fix, Forbid, Require, RequireTag, conflict, crosses
from parser_core.trees.labels import split_label
from parser_core.trees.levels import to_levels
from parser_core.trees.tree import Chain, Leaf, Span, Tree

_LEAST_RIVAL = 1e-6
_LEAST_ABSENCE, _LEAST_CHANCE = 0.02, 1e-5  # Marginals are surer than they should be.


class _Level(NamedTuple):
    row: Row
    edges: list[int]  # of its units
    chunks: dict[Span, Chunk]  # those that were asked for


class TaggedView(NamedTuple):
    """The sentence as it is read under some given tags."""

    given: list[str | None]
    leaves: list[Leaf]
    reading: Reading[Any]
    beliefs: Scores | None


class GtnAnalysis(Analysis):
    def __init__(self, parser: Decoder, words: list[str], tags: list[str | None], encoded: Scores) -> None:
        super().__init__(words, tags)
        self._parser = parser
        self.encoded = encoded  # in no convention
        self._last_view: TaggedView | None = None

    @cached_property
    def _tag_scores(self) -> Scores:
        return self._parser.scorer.tag_scores(self._parser.in_convention(self.encoded), [0, len(self.words)])

    @cached_property
    def _proposable_scores(self) -> Scores:
        return proposable(self.words, self._tag_scores, self._parser.inventory.tags)

    def _view(self, fixes: Iterable[Fix]) -> TaggedView:
        return self._view_with(self._fixed_tags(fixes))

    def _view_with(self, given: list[str | None]) -> TaggedView:
        parser, scorer = self._parser, self._parser.scorer
        if self._last_view is None or self._last_view.given != given:
            leaves, offsets = parser.tag(self.words, self._tag_scores), [0, len(given)]
            predicted = [leaf.tag for leaf in leaves]
            read = with_stand_ins(self.forms, predicted, given) if scorer.takes_stand_ins else self.forms
            encoded = parser.in_convention(self.encoded if read == self.forms else scorer.encode([read]))
            if read != self.forms:
                leaves = parser.tag(self.words, scorer.tag_scores(encoded, offsets))
            leaves = [
                word_leaf(it.text, [tag, it.tag]) if tag else it
                for it, tag in zip(leaves, given, strict=True)
            ]
            ids = [scorer.inventory.tag_ids.get(tag or "", NO_TAG) for tag in given]
            reading = scorer.read(encoded, offsets, np.array(ids, np.int64))
            self._last_view = TaggedView(given, leaves, reading, scorer.span_scores(reading, 0))
        return self._last_view

    def rank_tags(self, position: int) -> list[tuple[str, float]]:
        scores = self._proposable_scores[position]
        ranked = zip(self._parser.inventory.tags, np.exp(scores - log_sum(scores, 0)).tolist(), strict=True)
        return sorted((pair for pair in ranked if pair[1]), key=lambda pair: -pair[1])

    def function_chances(self, tree: Tree, tags: list[str | None]) -> dict[Labelled, float]:
        chains, suffixes = tree.chains(whole_labels=True), self._parser.inventory.suffixes
        if not chains or len(suffixes) < 2:
            return {}
        sets, found = [set(filter(None, suffix.split("-"))) for suffix in suffixes], {}
        brackets = (
            labelled(*span, label) for span in sorted(chains, key=reading_order) for label in chains[span]
        )
        for bracket, scores in zip(brackets, self.suffix_scores(tree.chains(), tags), strict=True):
            own = set(split_label(bracket[2]).function_tags)
            found[bracket] = float(np.exp(scores[[each == own for each in sets]]).sum())
        return found

    def suffix_scores(self, chains: Mapping[Span, Chain], tags: list[str | None]) -> Scores:
        """[brackets, suffixes]: the function tagger's log-probabilities, parents first."""
        table, _ = bracket_indices(self._parser.inventory, [chains], [0])
        scores = self._parser.scorer.function_scores(self._view_with(tags).reading, table)
        return scores - log_sum(scores, 1)[:, None]

    def _decode(self, fixes: list[Fix], previous: Tree | None) -> Tree:
        parser, (_, leaves, reading, beliefs) = self._parser, self._view(fixes)
        scope = RevisionScope(previous, fixes) if previous else None
        ascent = parser.ascent(reading, 0, beliefs, fixes, scope)
        if scope:
            ascent.narrow(scope.settled(), scope.enclosures())
            ascent.trace = [] if scope.is_revised else None
        chains = parser.ascend(reading, [ascent])[0]
        if scope:
            chains = scope.completed(chains)
        if scope and ascent.trace is not None:
            evidence = Evidence(
                self._lattice_beliefs if beliefs is None else beliefs,
                parser.chunk_chances(ascent.trace, len(leaves)),
                parser.inventory,
                [leaf.tag for leaf in leaves],
            )
            chains = self._revise(gather(scope, fixes, chains, evidence, parser.disabled_labels))
        return finished_tree(leaves, parser.with_function_tags(reading, [chains])[0], fixes)

    @cached_property
    def _lattice_beliefs(self) -> Scores:
        """Stands in for a span head: each chunk's best marginal on the levels of the tree without fixes."""
        chains = self._decode([], None).chains()
        levels = [(level.edges, level.row) for level in self._levels(chains, [], None, chains)]
        chances = np.pad(self._parser.chunk_chances(levels, len(self.words)), ((0, 0), (0, 0), (1, 0)))
        chances[:, :, 0] = np.maximum(1 - chances.sum(2), _LEAST_ABSENCE)
        np.maximum(chances, _LEAST_CHANCE, out=chances)  # in place, since a long sentence's table is large
        chances /= chances.sum(2, keepdims=True)
        return np.log(chances, out=chances)

    def _revise(self, case: Candidates) -> dict[Span, Chain]:
        return embedded_reviser().revise(case)

    def _levels(
        self, chains: Mapping[Span, Chain], fixes: list[Fix], beliefs: Scores | None, wanted: Collection[Span]
    ) -> Iterator[_Level]:
        """The lattice of each level that has a wanted span, given the levels under it, and those spans in it."""
        parser = self._parser
        fixes = [fix for fix in fixes if not isinstance(fix, Require) or fix.span in chains]
        reading = self._view(fixes).reading
        ascent = parser.ascent(reading, 0, beliefs, fixes)
        levels = [
            {span: parser.inventory.nearest_chain(chain) or 0 for span, chain in level.items()}
            for level in to_levels(chains)
        ]
        history, tables = copy.deepcopy(ascent.history), []
        for chunks in levels:
            if any(span in wanted for span in chunks):
                tables.append(history.features())
            history.add(chunks)
        scores = iter(parser.score_levels(reading, [0] * len(tables), tables) if tables else [])
        for chunks in levels:
            if spans := [span for span in chunks if span in wanted]:
                unit_at = {edge: unit for unit, edge in enumerate(ascent.history.edges)}
                placed = {span: (unit_at[span[0]], unit_at[span[1]] - 1, chunks[span]) for span in spans}
                yield _Level(ascent.constrain(parser.lattice.row(next(scores))), ascent.history.edges, placed)
            ascent.add(chunks)

    def _marginals(
        self, chains: Mapping[Span, Chain], fixes: list[Fix], beliefs: Scores | None, wanted: Collection[Span]
    ) -> dict[Span, Scores]:
        """Each wanted span's label probabilities on its own level."""
        levels = list(self._levels(chains, fixes, beliefs, wanted))
        found = self._parser.lattice.marginals([level.row for level in levels]) if levels else []
        too_wide = np.zeros(len(self._parser.inventory.chains), np.float32)
        return {
            span: marginals[last, first - last - 1] if last - first < marginals.shape[1] else too_wide
            for level, marginals in zip(levels, found, strict=True)
            for span, (first, last, _) in level.chunks.items()
        }

    def signs(self, tree: Tree, fixes: list[Fix]) -> tuple[list[Span], Scores]:
        """The tree's spans, and what the confidence in each rests on."""
        chains = tree.chains()
        marginals = self._marginals(chains, fixes, None, chains)
        return list(marginals), signs_of(
            tree, fixes, marginals, self._view(fixes).beliefs, self._parser.inventory
        )

    def _confidence(self, tree: Tree, fixes: list[Fix]) -> dict[Span, float]:
        spans, signs = self.signs(tree, fixes)
        return dict(
            zip(spans, calibrated(signs, self._parser.scorer.settings.get(SETTING)).tolist(), strict=True)
        )

    def _rank_labels(self, tree: Tree, span: Span, fixes: list[Fix]) -> list[tuple[Chain, float]]:
        parser = self._parser
        chains = {other: chain for other, chain in tree.chains().items() if not crosses(other, span)}
        chains[span] = parser.inventory.chains[0]
        others = [fix for fix in fixes if isinstance(fix, RequireTag) or fix.span != span]
        marginals = self._marginals(chains, [*others, Require(*span)], self._view(fixes).beliefs, {span})
        shares = marginals[span].astype(np.float64) + 1e-30
        ranked = zip(parser.inventory.chains, (shares / shares.sum()).tolist(), strict=True)
        allowed = [pair for pair in ranked if parser.disabled_labels.isdisjoint(pair[0])]
        return sorted(allowed, key=lambda pair: -pair[1])

    def rival_spans(self, tree: Tree, fixes: Iterable[Fix] = ()) -> dict[Span, float]:
        standing = self._standing(fixes, tree)
        beliefs = self._view(standing).beliefs
        if beliefs is None:
            return super().rival_spans(tree, standing)
        chances, present = np.triu(-np.expm1(beliefs[:, :, 0])), tree.chains()
        spans = [(first, last + 1) for first, last in np.argwhere(chances > _LEAST_RIVAL).tolist()]
        return {span: float(chances[span[0], span[1] - 1]) for span in spans if span not in present}

    def _best_trees(self, count: int, fixes: list[Fix]) -> list[tuple[Tree, float]]:
        """The greedy tree, and those that banning each of its most doubtful brackets leads to."""
        best = self._decode(fixes, None)
        confidence, chains = self._confidence(best, fixes), best.chains()
        trees = {tuple(best.brackets()): best}
        for span in sorted(confidence, key=confidence.__getitem__)[: 2 * count]:
            for ban in (Forbid(*span), Forbid(*span, chains[span][0])):
                free = not any(conflict(fix, ban) for fix in fixes)
                if len(trees) < count and free and (ban.labels or span != (0, len(self.words))):
                    tree = self._decode([*fixes, ban], best)
                    trees.setdefault(tuple(tree.brackets()), tree)
        scored = [(tree, self._log_probability(tree, fixes)) for tree in trees.values()]
        return sorted(scored, key=lambda pair: -pair[1])

    def _log_probability(self, tree: Tree, fixes: list[Fix]) -> float:
        """Equation 7, summed over the tree's levels."""
        lattice, chains = self._parser.lattice, tree.chains()
        tag_fixes: list[Fix] = [fix for fix in fixes if isinstance(fix, RequireTag)]
        return sum(
            lattice.path_score(level.row, list(level.chunks.values())) - lattice.log_partition(level.row)
            for level in self._levels(chains, tag_fixes, None, chains)
        )
