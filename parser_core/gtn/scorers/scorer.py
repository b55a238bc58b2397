"""What the level loop and the likelihood need from each of the three scorers."""

from __future__ import annotations

import random
from abc import abstractmethod
from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from parser_core.gtn.history import ChunkHistory
from parser_core.gtn.inference import Inference, Reading
from parser_core.gtn.layout import NO_TAG, Indices, neighbour_indices
from parser_core.gtn.parser import GtnParser
from parser_core.gtn.scorers.function_tags import FunctionTagger
from parser_core.gtn.scorers.likelihood import Transitions, true_levels
from parser_core.gtn.shortlist import Scores
from parser_core.models.network import Network
from parser_core.parsing.examples import Example
from parser_core.parsing.parser import Parser
from parser_core.trees.tree import Span


class Scorer(Network):
    transitions: Transitions
    function_tagger: FunctionTagger
    conventions: nn.ParameterList  # as in `Inference`; empty where the scorer knows only one

    @abstractmethod
    def encode(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        """[words, ...]: the costly part, which no fix changes."""

    @abstractmethod
    def tag_scores(self, encoded: Tensor, offsets: Sequence[int]) -> Tensor:
        """[words, tags]"""

    @abstractmethod
    def read(self, encoded: Tensor, offsets: list[int], given_tags: Tensor) -> Reading[Tensor]:
        """`given_tags` holds a tag's id, or NO_TAG, for each word."""

    @abstractmethod
    def level_scores(
        self, reading: Reading[Tensor], features: Tensor, sentences: Sequence[int], lengths: Sequence[int]
    ) -> Tensor:
        """[units, level tags], for levels laid end to end. Each has a sentence and a number of units."""

    def span_scores(self, reading: Reading[Tensor], sentence: int) -> Tensor | None:
        """[first word, last word, 1 + labels] log-probabilities, no bracket first; None without that head."""
        return None

    def parser(self) -> Parser:
        return GtnParser(_TorchInference(self))

    def gold_chunks(self, example: Example) -> dict[Span, int]:
        nearest = {span: self.inventory.nearest_chain(chain) for span, chain in example.chains.items()}
        return {span: label for span, label in nearest.items() if label is not None}

    def gold_tags(self, examples: Sequence[Example]) -> Tensor:
        ids = [self.inventory.tag_ids.get(tag, NO_TAG) for example in examples for tag in example.tags]
        return torch.tensor(ids, device=self.device)

    def tag_loss(self, scores: Tensor, gold: Tensor) -> Tensor:
        return functional.cross_entropy(scores, gold, ignore_index=NO_TAG, reduction="sum")

    def level_loss(
        self,
        reading: Reading[Tensor],
        passes: Iterable[tuple[int, ChunkHistory, dict[Span, int]]],
        chance: random.Random | None = None,
        delay: float = 0.0,
    ) -> Tensor:
        """The graph likelihood of every level of each pass: a sentence, its history and its true chunks."""
        tables, sentences, tags = [], [], []
        for sentence, history, chunks in passes:
            for level in true_levels(history, chunks, chance, delay):
                tables.append(history.features())
                sentences.append(sentence)
                tags += history.tags(level)
        if not tables:
            return torch.zeros((), device=self.device)
        features = torch.from_numpy(np.concatenate(tables)).to(self.device)
        lengths = [len(table) for table in tables]
        scores = self.level_scores(reading, features, sentences, lengths)
        return self.transitions.loss(scores, features, lengths, torch.tensor(tags, device=self.device))


def neighbours(lengths: Sequence[int], reach: int, device: torch.device) -> Tensor:
    return torch.from_numpy(neighbour_indices(lengths, reach)).to(device)


def _array(tensor: Tensor) -> Scores:
    return tensor.detach().cpu().numpy()


class _TorchInference(Inference):
    """Decoding with a scorer's own modules."""

    def __init__(self, scorer: Scorer) -> None:
        self.architecture, self.inventory, self._scorer = scorer.architecture, scorer.inventory, scorer
        self.settings = scorer.settings
        self.transitions = _array(scorer.transitions.matrix())
        self.initial = _array(scorer.transitions.initial)
        self.conventions = [_array(mark) for mark in scorer.conventions]

    def _tensor(self, array: Scores | Indices) -> Tensor:
        return torch.from_numpy(array).to(self._scorer.device)

    @torch.inference_mode()
    def encode(self, sentences: Sequence[Sequence[str]]) -> Scores:
        return _array(self._scorer.encode(sentences))

    @torch.inference_mode()
    def tag_scores(self, encoded: Scores, offsets: Sequence[int]) -> Scores:
        return _array(self._scorer.tag_scores(self._tensor(encoded), offsets))

    @torch.inference_mode()
    def read(self, encoded: Scores, offsets: list[int], given_tags: Indices) -> Reading[Tensor]:
        return self._scorer.read(self._tensor(encoded), offsets, self._tensor(given_tags))

    @torch.inference_mode()
    def level_scores(
        self, reading: Reading[Tensor], features: Indices, sentences: Sequence[int], lengths: Sequence[int]
    ) -> Scores:
        return _array(self._scorer.level_scores(reading, self._tensor(features), sentences, lengths))

    @torch.inference_mode()
    def span_scores(self, reading: Reading[Tensor], sentence: int) -> Scores | None:
        scores = self._scorer.span_scores(reading, sentence)
        return None if scores is None else _array(scores)

    @torch.inference_mode()
    def function_scores(self, reading: Reading[Tensor], brackets: Indices) -> Scores:
        return _array(self._scorer.function_tagger(reading.summary, self._tensor(brackets)))
