"""The GTN behind the parser interface."""

from __future__ import annotations

import copy
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from parser_core.batching import map_in_batches
from parser_core.examples import Example
from parser_core.gtn.evidence import Change, describe, proposed_changes, worth_keeping
from parser_core.gtn.history import History
from parser_core.gtn.lattice import Lattice, Scores
from parser_core.gtn.level_loop import Ascent, ascend
from parser_core.gtn.preferences import Weights, calibrated, preferences
from parser_core.gtn.scope import Scope
from parser_core.gtn.scorer import NO_TAG, Reading, Scorer, offsets_of
from parser_core.parser import Analysis, Parser, check_words, finished_tree, word_leaf
from parser_core.trees.fixes import Fix, Forbid, Require, RequireTag, conflict, crosses
from parser_core.trees.levels import to_levels
from parser_core.trees.tree import Chain, Leaf, Span, Tree

_LEAST_RIVAL = 1e-6


class GtnParser(Parser):
    def __init__(self, scorer: Scorer) -> None:
        super().__init__(scorer.architecture, scorer.inventory)
        self.scorer = scorer
        self.weights = Weights()
        transitions = scorer.transitions
        self.lattice = Lattice(
            *(part.detach().cpu().numpy() for part in (transitions.matrix(), transitions.initial))
        )

    @torch.inference_mode()
    def _analyze(self, words: list[str], tags: list[str | None]) -> GtnAnalysis:
        return GtnAnalysis(self, words, tags, self.scorer.encode([words]))

    def parse(self, sentences: Iterable[Sequence[str]]) -> Iterator[Tree]:
        return map_in_batches(self._parse_batch, sentences)

    @torch.inference_mode()
    def _parse_batch(self, sentences: Sequence[Sequence[str]]) -> list[Tree]:
        for words in sentences:
            check_words(words)
        offsets = offsets_of(map(len, sentences))
        encoded = self.scorer.encode(sentences)
        reading = self.scorer.read(encoded, offsets, torch.full((offsets[-1],), NO_TAG))
        leaves = self.tag(
            [word for words in sentences for word in words], self.scorer.tag_scores(encoded, offsets)
        )
        ascents = [self.ascent(reading, at, self.beliefs(reading, at), []) for at in range(len(sentences))]
        labels = self.scorer.function_tagger.predict(reading.summary, self.ascend(reading, ascents), offsets)
        return [
            finished_tree(leaves[offsets[at] : offsets[at + 1]], labels[at], []) for at in range(len(labels))
        ]

    def tag(self, words: Sequence[str], scores: Tensor) -> list[Leaf]:
        tags = self.inventory.tags
        leaves = [Leaf(tags[best], word) for word, best in zip(words, scores.argmax(1).tolist(), strict=True)]
        for at, leaf in enumerate(leaves):
            if not leaf.is_word:
                leaves[at] = word_leaf(leaf.text, (tags[tag] for tag in scores[at].argsort(descending=True)))
        return leaves

    def beliefs(self, reading: Reading, sentence: int) -> Scores | None:
        scores = self.scorer.span_scores(reading, sentence)
        return None if scores is None else scores.numpy()

    def ascent(
        self,
        reading: Reading,
        sentence: int,
        beliefs: Scores | None,
        fixes: Sequence[Fix],
        scope: Scope | None = None,
    ) -> Ascent:
        length = reading.offsets[sentence + 1] - reading.offsets[sentence]
        bias, stakes = preferences(length, beliefs, scope, fixes, self.inventory, self.weights)
        return Ascent(sentence, bias, stakes, fixes, self.inventory, self.disabled_labels)

    def score_levels(
        self, reading: Reading, sentences: Sequence[int], tables: Sequence[np.ndarray]
    ) -> list[Scores]:
        lengths = [len(table) for table in tables]
        features = torch.from_numpy(np.concatenate(tables))
        scores = self.scorer.level_scores(reading, features, sentences, lengths).numpy()
        offsets = offsets_of(lengths)
        return [scores[start:end] for start, end in pairwise(offsets)]

    def ascend(self, reading: Reading, ascents: Sequence[Ascent]) -> list[dict[Span, Chain]]:
        def score(going: Sequence[Ascent]) -> list[Scores]:
            tables = [ascent.history.features() for ascent in going]
            return self.score_levels(reading, [ascent.sentence for ascent in going], tables)

        ascend(ascents, score, self.lattice)
        return [ascent.chains() for ascent in ascents]


class GtnAnalysis(Analysis):
    def __init__(self, parser: GtnParser, words: list[str], tags: list[str | None], encoded: Tensor) -> None:
        super().__init__(words, tags)
        self._parser = parser
        self._encoded = encoded
        self._read_with: tuple[list[str | None], Reading, Scores | None] | None = None

    @cached_property
    @torch.inference_mode()
    def _tag_scores(self) -> Tensor:
        return self._parser.scorer.tag_scores(self._encoded, [0, len(self.words)])

    @cached_property
    def _predicted_leaves(self) -> list[Leaf]:
        return self._parser.tag(self.words, self._tag_scores)

    def _read(self, tags: list[str | None]) -> tuple[Reading, Scores | None]:
        if self._read_with is None or self._read_with[0] != tags:
            ids = [self._parser.inventory.tag_ids.get(tag or "", NO_TAG) for tag in tags]
            reading = self._parser.scorer.read(self._encoded, [0, len(tags)], torch.tensor(ids))
            self._read_with = (tags, reading, self._parser.beliefs(reading, 0))
        return self._read_with[1:]

    def rank_tags(self, position: int) -> list[tuple[str, float]]:
        ranked = zip(self._parser.inventory.tags, self._tag_scores[position].softmax(0).tolist(), strict=True)
        return sorted(ranked, key=lambda pair: -pair[1])

    @torch.inference_mode()
    def _decode(self, fixes: list[Fix], previous: Tree | None) -> Tree:
        parser, tags = self._parser, self._fixed_tags(fixes)
        reading, beliefs = self._read(tags)
        if previous is None:
            chains = parser.ascend(reading, [parser.ascent(reading, 0, beliefs, fixes)])[0]
        else:
            scope = Scope(previous, fixes)
            chains, changes = self.propose(scope, fixes)
            chains = worth_keeping(chains, scope.previous, changes)
        leaves = [
            word_leaf(leaf.text, [tag, leaf.tag]) if tag else leaf
            for leaf, tag in zip(self._predicted_leaves, tags, strict=True)
        ]
        return finished_tree(
            leaves, parser.scorer.function_tagger.predict(reading.summary, [chains], [0])[0], fixes
        )

    @torch.inference_mode()
    def propose(self, scope: Scope, fixes: list[Fix]) -> tuple[dict[Span, Chain], list[Change]]:
        """The best brackets under the fixes, and those of their changes that need evidence."""
        parser = self._parser
        reading, beliefs = self._read(self._fixed_tags(fixes))
        ascent = parser.ascent(reading, 0, beliefs, fixes, scope)
        ascent.narrow(scope.settled(), scope.enclosures())
        chains = scope.completed(parser.ascend(reading, [ascent])[0])
        changes = proposed_changes(scope, chains, len(self.words)) if scope.unmet else []
        if not changes:
            return chains, []
        marginals = self._marginals(chains, fixes, None, {span for span, chain in changes if chain})

        def marginal(span: Span, chain: Chain) -> float:
            return self._share(marginals[span], chain) if span in marginals else 0.5

        def belief(span: Span, chain: Chain) -> float:
            return marginal(span, chain) if beliefs is None else self._belief(beliefs, span, chain)

        return chains, describe(changes, scope, marginal, belief)

    def _share(self, probabilities: Scores, chain: Chain) -> float:
        """A label that the model has never seen is judged by its span alone."""
        label = self._parser.inventory.nearest_chain(chain)
        return float(probabilities.sum() if label is None else probabilities[label])

    def _belief(self, beliefs: Scores, span: Span, chain: Chain) -> float:
        return self._share(np.exp(beliefs[span[0], span[1] - 1, 1:]), chain)

    def _marginals(
        self, chains: Mapping[Span, Chain], fixes: list[Fix], beliefs: Scores | None, wanted: Collection[Span]
    ) -> dict[Span, Scores]:
        """Each wanted span's label probabilities on its own level, given the levels under it."""
        if not wanted:
            return {}
        parser = self._parser
        fixes = [fix for fix in fixes if not isinstance(fix, Require) or fix.span in chains]
        reading, _ = self._read(self._fixed_tags(fixes))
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
        scores = iter(parser.score_levels(reading, [0] * len(tables), tables))
        rows, asked, units = [], [], []
        for chunks in levels:
            if spans := [span for span in chunks if span in wanted]:
                unit_at = {edge: unit for unit, edge in enumerate(ascent.history.edges)}
                rows.append(ascent.constrain(parser.lattice.row(next(scores))))
                asked += spans
                units.append([(unit_at[start], unit_at[end] - 1) for start, end in spans])
            ascent.add(chunks)
        return dict(zip(asked, np.concatenate(parser.lattice.marginals(rows, units)), strict=True))

    @torch.inference_mode()
    def support(self, tree: Tree, fixes: list[Fix]) -> dict[Span, tuple[float, float]]:
        """Each bracket's marginal in the lattice, and the span head's belief in it."""
        chains, (_, beliefs) = tree.chains(), self._read(self._fixed_tags(fixes))
        support = {}
        for span, marginals in self._marginals(chains, fixes, beliefs, chains).items():
            marginal = self._share(marginals, chains[span])
            support[span] = (
                marginal,
                marginal if beliefs is None else self._belief(beliefs, span, chains[span]),
            )
        return support

    def _confidence(self, tree: Tree, fixes: list[Fix]) -> dict[Span, float]:
        return {span: calibrated(*support) for span, support in self.support(tree, fixes).items()}

    @torch.inference_mode()
    def _rank_labels(self, tree: Tree, span: Span, fixes: list[Fix]) -> list[tuple[Chain, float]]:
        parser = self._parser
        chains = {other: chain for other, chain in tree.chains().items() if not crosses(other, span)}
        chains[span] = parser.inventory.chains[0]
        others = [fix for fix in fixes if isinstance(fix, RequireTag) or fix.span != span]
        _, beliefs = self._read(self._fixed_tags(fixes))
        marginals = self._marginals(chains, [*others, Require(*span)], beliefs, {span})
        shares = marginals[span].astype(np.float64) + 1e-30
        ranked = zip(parser.inventory.chains, (shares / shares.sum()).tolist(), strict=True)
        allowed = [pair for pair in ranked if parser.disabled_labels.isdisjoint(pair[0])]
        return sorted(allowed, key=lambda pair: -pair[1])

    @torch.inference_mode()
    def rival_spans(self, tree: Tree, fixes: Iterable[Fix] = ()) -> dict[Span, float]:
        standing = self._standing(fixes, tree)
        _, beliefs = self._read(self._fixed_tags(standing))
        if beliefs is None:
            return super().rival_spans(tree, standing)
        chances, present = np.triu(-np.expm1(beliefs[:, :, 0])), tree.chains()
        spans = [(first, last + 1) for first, last in np.argwhere(chances > _LEAST_RIVAL).tolist()]
        return {span: float(chances[span[0], span[1] - 1]) for span in spans if span not in present}

    @torch.inference_mode()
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
        scorer = self._parser.scorer
        reading, _ = self._read(self._fixed_tags(fixes))
        chunks = scorer.gold_chunks(Example.from_tree(tree))
        return -float(scorer.level_loss(reading, [(0, History(len(self.words)), chunks)]))
