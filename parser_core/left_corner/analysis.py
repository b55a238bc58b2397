"""The left-corner parsers behind the parser interface."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch

from parser_core.basics.batching import by_words
from parser_core.left_corner.network import SynchronyNetwork, TaggedReading
from parser_core.left_corner.rules import Rules
from parser_core.left_corner.search import BeamSearch
from parser_core.left_corner.tagging import gtn_for
from parser_core.parsing.parser import Analysis, Parser, finished_tree, word_leaf
from parser_core.trees.fixes import Fix, Require, crosses
from parser_core.trees.tree import Chain, Leaf, Span, Tree

Chains = Mapping[Span, Chain]

_GENERATIVE_BEAM = 20
_DISCRIMINATIVE_BEAM = 10
_LONG_SENTENCE = 150
# A beam holds only some of the rivals of a bracket, so those that it holds count for more.
_TEMPERATURE = 1.5
_DOUBT = 0.03  # the share of the probability that is taken to lie outside the beam
_SCORED_WORDS = 3000  # in one batch


class LeftCornerNetwork(SynchronyNetwork):
    """The network together with the search over it, as the model format knows it."""

    def parser(self) -> Parser:
        return LeftCornerParser(self)


class LeftCornerParser(Parser):
    def __init__(self, network: SynchronyNetwork) -> None:
        super().__init__(network.architecture, network.inventory)
        self.network = network

    @cached_property
    def tagger(self) -> Parser | None:
        """The parser whose tags this one reads; None for the network's own small tagger."""
        return gtn_for(self.inventory.tags)

    def beam_for(self, length: int) -> int:
        """The default narrows on very long sentences, whose deep stacks make each word dearer."""
        usual = _GENERATIVE_BEAM if self.network.generative else _DISCRIMINATIVE_BEAM
        return max(1, self.beam or min(usual, usual * _LONG_SENTENCE // length))

    def _analyze(self, words: list[str], tags: list[str | None]) -> LeftCornerAnalysis:
        return LeftCornerAnalysis(self, words, tags)


class LeftCornerAnalysis(Analysis):
    @torch.inference_mode()
    def __init__(self, parser: LeftCornerParser, words: list[str], tags: list[str | None]) -> None:
        super().__init__(words, tags)
        self._parser, self._network = parser, parser.network
        self._tokens = parser.network.embed([words])
        self._last_search: tuple[Any, list[Chains]] = (None, [])

    @cached_property
    @torch.inference_mode()
    def _ranked_tags(self) -> list[list[tuple[str, float]]]:
        inventory, tagger = self._parser.inventory, self._parser.tagger
        if tagger is None:
            rows = self._network.tag_scores(self._tokens).softmax(1).tolist()
            return [sorted(zip(inventory.tags, row, strict=True), key=lambda pair: -pair[1]) for row in rows]
        analysis = tagger.analyze(self.forms)
        ranked = map(analysis.rank_tags, range(len(self.words)))
        return [[pair for pair in pairs if pair[0] in inventory.tag_ids] for pairs in ranked]

    def rank_tags(self, position: int) -> list[tuple[str, float]]:
        return list(self._ranked_tags[position])

    def log_probabilities(self, trees: Sequence[Tree], fixes: Sequence[Fix] = ()) -> list[float]:
        """The model's score for each tree's brackets, under this analysis's tags.

        A generative model gives log P(tree, words), and a discriminative one log P(tree | words).
        """
        for tree in trees:
            self._standing((), tree)
        return self._scored([tree.chains() for tree in trees], self._standing(fixes))

    def _leaf(self, position: int, tag: str | None) -> Leaf:
        word = self.words[position]
        if tag and Leaf(tag, word).is_word:
            return Leaf(tag, word)
        return word_leaf(word, (tag for tag, _ in self._ranked_tags[position]))

    @torch.inference_mode()
    def _read(self, fixes: list[Fix]) -> tuple[list[Leaf], TaggedReading]:
        """Where a given tag is one that the model has never seen, the network reads the predicted one."""
        ids = self._parser.inventory.tag_ids
        leaves = [self._leaf(position, tag) for position, tag in enumerate(self._fixed_tags(fixes))]
        tags = [
            leaf.tag if leaf.tag in ids else self._ranked_tags[at][0][0] for at, leaf in enumerate(leaves)
        ]
        return leaves, self._network.read(self._tokens, [[ids[tag] for tag in tags]])

    def _rules(self, fixes: list[Fix], previous: Chains | None = None) -> Rules:
        return Rules(len(self.words), self._parser.inventory, fixes, self._parser.disabled_labels, previous)

    def _search(self, fixes: list[Fix], previous: Chains | None = None, least_width: int = 1) -> list[Chains]:
        """The different trees in the last beam, best first."""
        width = max(self._parser.beam_for(len(self.words)), least_width)
        key = (fixes, previous, width, self._parser.disabled_labels)
        if self._last_search[0] != key:
            rules = self._rules(fixes, previous)
            found: dict[Any, Chains] = {}
            for derivation in BeamSearch(self._network, self._read(fixes)[1], rules, width).run():
                chains = rules.settle(derivation.labels())
                found.setdefault(tuple(chains.items()), chains)
            self._last_search = (key, list(found.values()))
        return self._last_search[1]

    @torch.inference_mode()
    def _finished(self, trees: Sequence[Chains], fixes: list[Fix]) -> list[Tree]:
        leaves, reading = self._read(fixes)
        labelled = self._network.function_tagger.predict(
            reading.vectors, trees, self._tokens.offsets * len(trees)
        )
        return [finished_tree(leaves, labels, fixes) for labels in labelled]

    @torch.inference_mode()
    def _scored(self, trees: Sequence[Chains], fixes: list[Fix]) -> list[float]:
        network, length, reading = self._network, len(self.words), self._read(fixes)[1]
        batches = by_words(
            ((0, network.derivation(length, tree)) for tree in trees), lambda _: length, _SCORED_WORDS
        )
        return [score for batch in batches for score in network.log_probabilities(reading, batch).tolist()]

    def _decode(self, fixes: list[Fix], previous: Tree | None) -> Tree:
        best = self._search(fixes, previous.chains() if previous else None)[0]
        return self._finished([best], fixes)[0]

    def _best_trees(self, count: int, fixes: list[Fix]) -> list[tuple[Tree, float]]:
        """The beam is wider than `count`, since two derivations can give the same tree."""
        trees = self._search(fixes, least_width=2 * count)
        ranked = sorted(zip(trees, self._scored(trees, fixes), strict=True), key=lambda pair: -pair[1])
        del ranked[max(count, 0) :]
        finished = self._finished([chains for chains, _ in ranked], fixes)
        return [(tree, score) for tree, (_, score) in zip(finished, ranked, strict=True)]

    def _confidence(self, tree: Tree, fixes: list[Fix]) -> dict[Span, float]:
        """Each bracket's share of the last beam, to which the tree itself is added."""
        own = tree.chains()
        trees = [own, *(chains for chains in self._search(fixes) if chains != own)]
        beam = list(zip(trees, _shares(self._scored(trees, fixes), _TEMPERATURE), strict=True))
        return {
            span: _DOUBT / 2 + (1 - _DOUBT) * sum(share for other, share in beam if other.get(span) == chain)
            for span, chain in own.items()
        }

    def _rank_labels(self, tree: Tree, span: Span, fixes: list[Fix]) -> list[tuple[Chain, float]]:
        """Scores the whole tree with each chain in turn, whatever is pinned on the span."""
        rules = self._rules([fix for fix in fixes if not isinstance(fix, Require)])
        chains = [chain for chain in self._parser.inventory.chains if rules.allows(span, chain)]
        if not chains:
            return []
        others = {other: chain for other, chain in tree.chains().items() if not crosses(other, span)}
        scores = self._scored([others | {span: chain} for chain in chains], fixes)
        return sorted(zip(chains, _shares(scores), strict=True), key=lambda pair: -pair[1])


def _shares(scores: Sequence[float], temperature: float = 1.0) -> list[float]:
    weights = np.exp((np.array(scores) - max(scores)) / temperature)
    return list(map(float, weights / weights.sum()))
