"""The default scorer: a pretrained encoder that runs once, and a small tagger over units that sees fixes.

This is the form that trains. A stored model parses in unit_runtime.py, which must compute the same.
"""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from parser_core.basics.files import shared_name
from parser_core.encoder.precision import Precision
from parser_core.encoder.shape import EncoderShape
from parser_core.encoder.subwords import Subwords
from parser_core.encoder.transformer import Transformer, blank_embedding, dropout
from parser_core.gtn.history import ChunkHistory
from parser_core.gtn.inference import Reading
from parser_core.gtn.layout import (
    LONGEST_COUNTED,
    NO_TAG,
    REACH,
    UNIT_TABLES,
    offsets_of,
    projected_widths,
    unit_indices,
)
from parser_core.gtn.practice_fixes import practice_history
from parser_core.gtn.preferences import WEIGHTS_SETTING, SpanWeights
from parser_core.gtn.scorers.function_tags import FunctionTagger
from parser_core.gtn.scorers.likelihood import Transitions
from parser_core.gtn.scorers.scorer import Scorer, neighbours
from parser_core.models.blueprint import Blueprint
from parser_core.models.network import NetworkOptions
from parser_core.parsing.examples import Example, Inventory
from parser_core.trees.tree import Span

DEFAULT_ENCODER = "distilbert/distilroberta-base"
_WIDTH = 256
_SPAN_WEIGHTS = SpanWeights(bonus=2.0, stake=0.9)  # chosen on the English dev sets
_PRACTICE_SHARE = 0.6
_DELAY = 0.04
_UNMARKED_SHARE = 0.5
_TAG_WEIGHT = 2.0  # A wrong tag costs an edit as a bracket does, but three heads learn brackets.


def _small_embedding(rows: int, width: int) -> nn.Embedding:
    return nn.Embedding(rows, width, _weight=0.3 * torch.randn(rows, width))


class _Block(nn.Module):
    """A residual convolution over five units."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.window = nn.Linear((2 * REACH + 1) * width, width)
        self.output = nn.Linear(width, width)

    def forward(self, units: Tensor, near: Tensor) -> Tensor:
        precision = Precision(units.device, self.training)
        padded = functional.pad(self.norm(units), (0, 0, 0, 1)).to(precision.dtype)
        windows = functional.embedding(precision.padded(near), padded).flatten(1)
        with precision.products():
            return units + self.output(functional.gelu(self.window(windows)))[: len(units)]


class UnitScorer(Scorer):
    batch_words = 450
    default_epochs = 8.0

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        _, inventory, settings, files = blueprint
        shape = EncoderShape(**settings["encoder_shape"])
        labels, width = len(inventory.chains), settings["width"]
        self._parts = projected_widths(width)
        span_width, summary_width = self._parts[-2:]
        self.subwords = Subwords(files["tokenizer.json"], shape.positions)
        self.encoder = Transformer(shape)
        self.silver = nn.Parameter(torch.zeros(shape.width))
        # What each further convention adds to a word's vector.
        self.conventions = nn.ParameterList(torch.zeros(shape.width) for _ in inventory.conventions[1:])
        self.tagger = nn.Linear(shape.width, len(inventory.tags))
        self.given_tag = blank_embedding(1 + len(inventory.tags), shape.width)
        self.project = nn.Linear(shape.width, sum(self._parts))
        self.label = _small_embedding(1 + labels, width)
        self.length = _small_embedding(LONGEST_COUNTED + 1, width)
        self.pin_opens = _small_embedding(2 + labels, width)
        self.pin_closes = _small_embedding(2 + labels, width)
        self.pin_around = _small_embedding(2 + labels, width)
        self.marks = _small_embedding(8, width)
        self.blocks = nn.ModuleList(_Block(width) for _ in range(2))
        self.norm = nn.LayerNorm(width)
        self.output = nn.Linear(width, 1 + 4 * labels)
        self.transitions = Transitions(labels)
        self.span_norm = nn.LayerNorm(span_width)
        self.span_output = nn.Linear(span_width, 1 + labels)
        self.function_tagger = FunctionTagger(inventory, summary_width, 3 * width // 4)

    @classmethod
    def create(cls, architecture: str, examples: Sequence[Example], options: NetworkOptions) -> Self:
        from parser_core.encoder.pretrained import read_pretrained

        name = options.encoder or DEFAULT_ENCODER
        pretrained = read_pretrained(name, options.encoder_layers)
        settings = {
            "encoder": shared_name(name) if Path(name).is_dir() else name,
            "encoder_shape": asdict(pretrained.shape),
            "width": options.hidden or _WIDTH,
            WEIGHTS_SETTING: _SPAN_WEIGHTS._asdict(),
        }
        files = {"tokenizer.json": pretrained.tokenizer_json}
        scorer = cls(Blueprint(architecture, Inventory().extended(examples), settings, files))
        scorer.get_submodule("encoder").load_state_dict(pretrained.weights)
        scorer.span_output.bias.data[0] = 6.0  # Most spans are no bracket.
        return scorer

    def parameter_groups(self) -> list[dict[str, Any]]:
        named = dict(self.named_parameters())
        encoder = [named.pop(name) for name in list(named) if name.startswith("encoder.layers.")]
        width = self.settings["encoder_shape"]["width"]
        return [
            {"params": encoder, "lr": 2.5e-4 if width < 512 else 1e-4},
            {"params": [named.pop(name) for name in list(named) if name.startswith("encoder.")], "lr": 3e-4},
            {"params": list(named.values()), "lr": 1.5e-3},
        ]

    def encode(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        return self.encoder([window for words in sentences for window in self.subwords.windows(words)])

    def tag_scores(self, encoded: Tensor, offsets: Sequence[int]) -> Tensor:
        return self.tagger(encoded)

    def read(self, encoded: Tensor, offsets: list[int], given_tags: Tensor) -> Reading[Tensor]:
        projected = self.project(encoded + self.given_tag(given_tags + 1))
        first, last, mean, starts, before, ends, after, summary = projected.split(self._parts, 1)
        near = neighbours(np.diff(offsets).tolist(), 1, encoded.device)
        starts = starts + functional.pad(before, (0, 0, 0, 1)).index_select(0, near[:, 0])
        ends = ends + functional.pad(after, (0, 0, 0, 1)).index_select(0, near[:, 2])
        # With running sums, a unit's mean is one subtraction. They restart with each sentence, so that
        # rounding does not depend on the rest of the batch.
        through = torch.cat([part.cumsum(0) for part in mean.split(np.diff(offsets).tolist())])
        opening, closing = torch.cat([first, through - mean], 1), torch.cat([last, through], 1)
        return Reading(offsets, (opening, closing, starts, ends), summary)

    def level_scores(
        self, reading: Reading[Tensor], features: Tensor, sentences: Sequence[int], lengths: Sequence[int]
    ) -> Tensor:
        table = unit_indices(features.cpu().numpy(), reading.offsets, sentences, lengths)
        indices = torch.from_numpy(table).to(features.device)
        first, before = reading.words[0].index_select(0, indices[0]).chunk(2, 1)
        last, through = reading.words[1].index_select(0, indices[1]).chunk(2, 1)
        units = torch.addcdiv(first + last, through - before, indices[2, :, None].float())
        for name, index in zip(UNIT_TABLES, indices[3:], strict=True):
            units += self.get_parameter(f"{name}.weight").index_select(0, index)
        near = neighbours(lengths, REACH, features.device)
        for block in self.blocks:
            units = block(units, near)
        return self.output(self.norm(units))

    def span_scores(self, reading: Reading[Tensor], sentence: int) -> Tensor:
        words = slice(*reading.offsets[sentence : sentence + 2])
        starts, ends = reading.words[2][words], reading.words[3][words]
        blocks = [  # in blocks of first words, to bound the memory that a very long sentence takes
            self.span_output(functional.relu(self.span_norm(block[:, None] + ends))).log_softmax(2)
            for block in starts.split(64)
        ]
        return blocks[0] if len(blocks) == 1 else torch.cat(blocks)

    def _mark(self, example: Example) -> Tensor:
        """Tells the heads whose tree this is, so that corpora which disagree can share a model."""
        number = self.inventory.convention_id(example.convention)
        return self.silver * example.silver + (self.conventions[number - 1] if number else 0)

    def loss(self, examples: Sequence[Example], chance: random.Random) -> Tensor:
        lengths = [len(example.words) for example in examples]
        offsets = offsets_of(lengths)
        encoded = dropout(self.encode([example.words for example in examples]), self.training)
        owners = np.repeat(range(len(lengths)), lengths)
        marks = torch.stack([self._mark(example) for example in examples])
        # Tags differ between conventions in almost any sentence, so the tagger is always told.
        told = [not (example.in_common and chance.random() < _UNMARKED_SHARE) for example in examples]
        bracket_marks = marks * marks.new_tensor(told)[:, None]
        gold_tags = self.gold_tags(examples)
        tag_scores = self.tag_scores(encoded + marks[owners], offsets)
        given_tags = _practice_tags(gold_tags, tag_scores, lengths, chance)
        reading = self.read(encoded + bracket_marks[owners], offsets, given_tags)
        loss = _TAG_WEIGHT * self.tag_loss(tag_scores, gold_tags)
        loss = loss + 0.5 * self.function_tagger.loss(reading.summary, examples, offsets)
        passes = []
        for sentence, example in enumerate(examples):
            gold = self.gold_chunks(example)
            beliefs = self.span_scores(reading, sentence)
            loss = loss + 0.5 * _span_loss(beliefs, gold)
            passes.append((sentence, ChunkHistory(lengths[sentence]), gold))
            if gold and chance.random() < _PRACTICE_SHARE:
                passes.append(
                    (sentence, practice_history(gold, beliefs.detach().cpu().numpy(), chance), gold)
                )
        return loss + 0.7 * self.level_loss(reading, passes, chance, _DELAY)


def _span_loss(beliefs: Tensor, gold: dict[Span, int]) -> Tensor:
    targets = np.tril(np.full(beliefs.shape[:2], -100), -1)
    for (start, end), label in gold.items():
        targets[start, end - 1] = 1 + label
    flat = torch.from_numpy(targets).to(beliefs.device).flatten()
    return functional.nll_loss(beliefs.flatten(0, 1), flat, reduction="sum")


def _practice_tags(gold: Tensor, scores: Tensor, lengths: Sequence[int], chance: random.Random) -> Tensor:
    """Shows some sentences all their tags, as a loaded tree does, and some the tags that a user would correct."""
    doubt = 1 - scores.detach().softmax(1).gather(1, gold.clamp(min=0)[:, None])[:, 0]
    modes = torch.from_numpy(np.repeat([chance.random() for _ in lengths], lengths)).to(gold.device)
    shown = (modes < 0.1) | ((modes < 0.3) & (torch.rand_like(doubt) < doubt + 0.02))
    return torch.where(shown, gold, NO_TAG)
