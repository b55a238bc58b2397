"""The GTN behind the parser interface."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from parser_core.batching import map_in_batches
from parser_core.examples import Example
from parser_core.gtn.history import History
from parser_core.gtn.lattice import Lattice, Scores
from parser_core.gtn.level_loop import Ascent, ascend
from parser_core.gtn.preferences import Weights, calibrated, preferences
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
        ascents = [
            self.ascent(reading, at, self.beliefs(reading, at), [], {}) for at in range(len(sentences))
        ]
        labels = self.label(reading, ascents)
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
        previous: Mapping[Span, Chain],
    ) -> Ascent:
        length = reading.offsets[sentence + 1] - reading.offsets[sentence]
        bias, stakes = preferences(length, beliefs, previous, fixes, self.inventory, self.weights)
        return Ascent(sentence, bias, stakes, fixes, self.inventory, self.disabled_labels)

    def score_levels(
        self, reading: Reading, sentences: Sequence[int], tables: Sequence[np.ndarray]
    ) -> list[Scores]:
        lengths = [len(table) for table in tables]
        features = torch.from_numpy(np.concatenate(tables))
        scores = self.scorer.level_scores(reading, features, sentences, lengths).numpy()
        offsets = offsets_of(lengths)
        return [scores[start:end] for start, end in pairwise(offsets)]

    def label(self, reading: Reading, ascents: Sequence[Ascent]) -> list[dict[Span, Chain]]:
        """Runs the level loop, and then the function tagger."""

        def score(going: Sequence[Ascent]) -> list[Scores]:
            tables = [ascent.history.features() for ascent in going]
            return self.score_levels(reading, [ascent.sentence for ascent in going], tables)

        ascend(ascents, score, self.lattice)
        offsets = [reading.offsets[ascent.sentence] for ascent in ascents]
        return self.scorer.function_tagger.predict(
            reading.summary, [each.chains() for each in ascents], offsets
        )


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
        tags = self._fixed_tags(fixes)
        reading, beliefs = self._read(tags)
        ascent = self._parser.ascent(reading, 0, beliefs, fixes, previous.chains() if previous else {})
        predicted = self._parser.tag(self.words, self._tag_scores)
        leaves = [
            word_leaf(leaf.text, [tag, leaf.tag]) if tag else leaf
            for leaf, tag in zip(predicted, tags, strict=True)
        ]
        return finished_tree(leaves, self._parser.label(reading, [ascent])[0], fixes)

    @torch.inference_mode()
    def _marginals(self, chains: Mapping[Span, Chain], fixes: list[Fix]) -> dict[Span, Scores]:
        """Each span's label probabilities on its own level, given the levels under it."""
        parser = self._parser
        fixes = [fix for fix in fixes if not isinstance(fix, Require) or fix.span in chains]
        reading, beliefs = self._read(self._fixed_tags(fixes))
        levels = to_levels(chains)
        if not levels:
            return {}
        built = [
            {span: parser.inventory.nearest_chain(chain) or 0 for span, chain in level.items()}
            for level in levels
        ]
        ascent = parser.ascent(reading, 0, beliefs, fixes, {})
        history, tables = copy.deepcopy(ascent.history), []
        for chunks in built:
            tables.append(history.features())
            history.add(chunks)
        found: dict[Span, Scores] = {}
        rows, wanted = [], []
        for chunks, scores in zip(
            built, parser.score_levels(reading, [0] * len(tables), tables), strict=True
        ):
            unit_at = {edge: unit for unit, edge in enumerate(ascent.history.edges)}
            rows.append(ascent.constrain(parser.lattice.row(scores)))
            wanted.append([(unit_at[start], unit_at[end] - 1) for start, end in chunks])
            ascent.add(chunks)
        for chunks, marginals in zip(built, parser.lattice.marginals(rows, wanted), strict=True):
            found.update(zip(chunks, marginals, strict=True))
        return found

    @torch.inference_mode()
    def _confidence(self, tree: Tree, fixes: list[Fix]) -> dict[Span, float]:
        chains, inventory = tree.chains(), self._parser.inventory
        marginals = self._marginals(chains, fixes)
        _, beliefs = self._read(self._fixed_tags(fixes))
        confidence = {}
        for (start, end), chain in chains.items():
            label = inventory.nearest_chain(chain)
            # A label that the model has never seen is judged by its span alone.
            labels = slice(None) if label is None else slice(label, label + 1)
            marginal = float(marginals[start, end][labels].sum())
            belief = marginal if beliefs is None else float(np.exp(beliefs[start, end - 1, 1:][labels]).sum())
            confidence[start, end] = calibrated(marginal, belief)
        return confidence

    @torch.inference_mode()
    def _rank_labels(self, tree: Tree, span: Span, fixes: list[Fix]) -> list[tuple[Chain, float]]:
        parser = self._parser
        chains = {other: chain for other, chain in tree.chains().items() if not crosses(other, span)}
        chains[span] = parser.inventory.chains[0]
        others = [fix for fix in fixes if isinstance(fix, RequireTag) or fix.span != span]
        shares = self._marginals(chains, [*others, Require(*span)])[span].astype(np.float64) + 1e-30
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
