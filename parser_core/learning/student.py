"""The heads while they train: their loss, and one step of gradient descent.

The rate never falls, since there is always another tree to come. Parsing uses a running average of the weights,
which does what a falling rate would.
"""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from parser_core.gtn.layout import Indices, offsets_of
from parser_core.gtn.shortlist import Scores
from parser_core.learning.bracketings import bracket_chances
from parser_core.learning.clues import Places
from parser_core.learning.heads import STANDARD, WIDTH, Heads
from parser_core.learning.lessons import Lesson, Names

_IGNORED = -100
_NOISE = 1 << 21  # numbers, from which dropout's masks are cut
_RATE, _TABLE_RATE, _SPARSE_RATE, _DECAY = 2e-3, 4e-3, 1.2e-2, 0.05
_TAG_WEIGHT, _LEVEL_WEIGHT, _CHOICE_WEIGHT = 0.75, 0.5, 0.5  # in the loss, where the brackets have 1
_MARGIN = 0.7  # in log-odds, by which each right decision on a span must lead
_MEMORY, _LONGEST_MEMORY = 0.25, 100  # of the running average: a share of the steps so far, up to so many
_WARM_UP = 10  # steps
_LEAST_WORDS = 100  # A smaller batch takes a smaller step.
_SPARSE = ("letters.table", "clues.table", "links.table")  # Each row is seldom used, and must learn quickly.


@cache
def _noise(share: float) -> Tensor:
    kept = np.random.default_rng(0).random(_NOISE, np.float32) >= share
    return torch.from_numpy(kept / np.float32(1 - share))


class _TorchHeads(Heads):
    def __init__(self, weights: Mapping[str, Tensor], chance: random.Random | None) -> None:
        """Without `chance` there is no dropout."""
        super().__init__(weights)
        self._chance = chance

    def _linear(self, states: Tensor, name: str) -> Tensor:
        return functional.linear(states, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def _bag(self, name: str, hashes: Indices, dropped: float = 0.0) -> Tensor:
        table = self.weights[f"{name}.table"]
        kept = self._drop(torch.ones(hashes.shape), dropped) if dropped else None
        rows = torch.from_numpy(hashes % len(table))
        return functional.embedding_bag(rows, table, mode="sum", per_sample_weights=kept)

    def _rows(self, states: Tensor, indices: Indices) -> Tensor:
        return states.index_select(0, torch.from_numpy(indices.flatten())).view(len(indices), -1)

    def _join(self, parts: list[Tensor], axis: int) -> Tensor:
        return torch.cat(parts, axis)

    def _floats(self, numbers: Indices) -> Tensor:
        return torch.from_numpy(numbers).float()

    def _relu(self, states: Tensor) -> Tensor:
        return states.relu()

    def _norm(self, states: Tensor) -> Tensor:
        return functional.layer_norm(states, states.shape[1:])

    def _drop(self, states: Tensor, share: float) -> Tensor:
        """Drawing new random numbers would take longer than the layers do."""
        if self._chance is None or states.numel() >= _NOISE:
            return states
        start = self._chance.randrange(_NOISE - states.numel())
        return states * _noise(share)[start : start + states.numel()].view(states.shape)

    def _read(self, words: Tensor, lengths: Sequence[int]) -> Tensor:
        sizes, steps = np.array(lengths), np.arange(max(lengths))[:, None]
        starts, filled = sizes.cumsum() - sizes, steps < sizes
        blank, halves = [torch.zeros(1, len(sizes), WIDTH // 2)] * 2, []
        for way, order in (("forward", starts + steps), ("backward", starts + sizes - 1 - steps)):
            names = [f"{way}.{part}.{kind}" for kind in ("weight", "bias") for part in ("input", "memory")]
            inputs = self._rows(words, (order * filled).reshape(-1, 1)).view(*order.shape, -1)
            weights = [self.weights[name] for name in names]
            read = torch.lstm(inputs, blank, weights, True, 1, 0.0, True, False, False)[0]
            places = np.empty((len(words), 1), np.int64)
            places[order[filled], 0] = np.flatnonzero(filled)
            halves.append(self._rows(read.flatten(0, 1), places))
        return torch.cat(halves, 1)


class Student:
    def __init__(self, weights: Mapping[str, Scores], rate: float = 1.0) -> None:
        self.steps, self._warmth, self._rate = 0, 0, rate
        self._weights = {name: torch.tensor(array) for name, array in weights.items()}
        self._average = {name: it.clone() for name, it in self._weights.items() if name not in STANDARD}
        groups: dict[float, list[Tensor]] = {}
        for name in self._average:
            peak = _SPARSE_RATE if name in _SPARSE else _TABLE_RATE if name.endswith(".table") else _RATE
            groups.setdefault(rate * peak, []).append(self._weights[name].requires_grad_())
        self._optimizer = torch.optim.AdamW(
            [{"params": weights, "peak": peak} for peak, weights in groups.items()],
            betas=(0.9, 0.98),
            eps=1e-6,
            weight_decay=_DECAY,
            fused=True,
        )

    def copy(self) -> Student:
        twin = Student(self.weights(), self._rate)
        twin.restore(self.state(), self.steps)
        return twin

    def weights(self) -> dict[str, Scores]:
        """A copy of those to parse with."""
        return {name: tensor.numpy().copy() for name, tensor in (self._weights | self._average).items()}

    def state(self) -> dict[str, Scores]:
        """The optimizer's own is left out: it is large, and a few steps bring it back."""
        return self.weights() | {
            f"{name}.now": self._weights[name].detach().numpy() for name in self._average
        }

    @torch.no_grad()
    def restore(self, state: Mapping[str, Scores], steps: int) -> None:
        self.steps = steps
        self.standardize(*(state[name] for name in STANDARD))
        for name, average in self._average.items():
            average.copy_(torch.from_numpy(state[name]))
            self._weights[name].copy_(torch.from_numpy(state[f"{name}.now"]))

    def standardize(self, centre: Scores, spread: Scores) -> None:
        self._weights |= zip(STANDARD, map(torch.tensor, (centre, spread)), strict=True)

    def step(self, lessons: Sequence[Lesson], names: Names, chance: random.Random) -> float:
        """Returns the loss a word."""
        self.steps, self._warmth = self.steps + 1, min(self._warmth + 1, _WARM_UP)
        for group in self._optimizer.param_groups:
            group["lr"] = group["peak"] * self._warmth / _WARM_UP
        with torch.enable_grad():
            loss = _loss(_TorchHeads(self._weights, chance), lessons, names, chance)
            (loss / max(sum(map(len, lessons)), _LEAST_WORDS)).backward()
        if loss.isfinite():
            self._optimizer.step()
        self._optimizer.zero_grad()
        with torch.no_grad():
            for name, average in self._average.items():
                average.lerp_(self._weights[name], 1 / min(1 + _MEMORY * self.steps, _LONGEST_MEMORY))
        return loss.item() / sum(map(len, lessons))


def _entropy(scores: Tensor, right: Any) -> Tensor:
    return functional.cross_entropy(scores, torch.as_tensor(right), reduction="sum")


def _loss(heads: Heads, lessons: Sequence[Lesson], names: Names, chance: random.Random) -> Tensor:
    """Its gradient is that of the negative log-likelihood of tags, brackets, levels and completion."""
    inventory, vocabulary, parts = names.inventory, names.vocabulary, names.parts
    lengths = [len(lesson) for lesson in lessons]
    offsets = offsets_of(lengths)
    vectors = torch.from_numpy(np.concatenate([lesson.vectors for lesson in lessons])).float()
    own = heads.words(vectors, np.concatenate([lesson.letters for lesson in lessons]))
    tags = [inventory.tag_ids.get(tag, _IGNORED) for lesson in lessons for tag in lesson.tags]
    first_scores = heads.first_tag_scores(own, parts["tag"])
    states = heads.states(own, first_scores.detach().softmax(1), parts["tag"], lengths)
    loss = _TAG_WEIGHT * (
        _entropy(first_scores, tags) + _entropy(heads.tag_scores(states, parts["tag"]), tags)
    )
    chains = [[inventory.nearest_chain(chain) or 0 for chain in it.chains.values()] for it in lessons]
    loss += _span_loss(heads, states, lessons, chains, parts["chain"])
    loss += _LEVEL_WEIGHT * _level_loss(heads, states, lessons, chains, parts["chain"])
    right = {
        "tag": tags,
        "suffix": [inventory.suffix_ids[suffix] for it in lessons for suffix in it.suffixes],
        "function": [
            vocabulary.function_ids.get(each, _IGNORED) for it in lessons for each in it.function_sets
        ],
        "filler": [vocabulary.filler_ids.get(filler, _IGNORED) for it in lessons for filler in it.fillers],
    }
    summary = heads.summary(states)
    for chooser, choices in right.items():
        if len(parts[chooser]) > 1:
            places = [lesson.places[chooser] for lesson in lessons]
            words = np.concatenate([it.words + offset for it, offset in zip(places, offsets, strict=False)])
            joined = Places(words, np.concatenate([it.clues for it in places]))
            loss += _CHOICE_WEIGHT * _entropy(
                heads.choice_scores(chooser, summary, joined, parts[chooser]), choices
            )
    if links := [link for lesson in lessons for link in lesson.links]:
        scores = heads.link_scores(np.concatenate([clues for clues, _ in links]))
        rows = list(scores.split([len(clues) for clues, _ in links]))
        table = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1e4)
        loss += _entropy(table, [antecedent for _, antecedent in links])
    return loss


def _span_loss(
    heads: Heads, states: Tensor, lessons: Sequence[Lesson], chains: Sequence[list[int]], parts: Indices
) -> Tensor:
    """Its value is the expected number of wrong brackets, and its gradient that of the likelihood."""
    lengths = np.array([len(lesson) for lesson in lessons])
    reach = np.arange(lengths.max())[:, None] + np.arange(lengths.max() + 1)
    inside = reach <= lengths[:, None, None]  # [sentences, first word, width]
    inside[:, :, 0] = False
    sentence, first, width = inside.nonzero()
    first = first + (lengths.cumsum() - lengths)[sentence]
    scores = heads.span_scores(heads.span_ends(states, lengths.tolist()), first, first + width - 1, parts)
    numbers = inside.cumsum().reshape(inside.shape) - 1
    spans = [numbers[at, start, end - start] for at, it in enumerate(lessons) for start, end in it.chains]
    right = torch.zeros(scores.shape)
    right[spans, [chain for each in chains for chain in each]] = 1
    with torch.no_grad():
        raised = scores + _MARGIN * (1 - 2 * right)
        table = np.zeros(inside.shape)
        table[inside] = raised.logsumexp(1).numpy()
        chances = torch.from_numpy(bracket_chances(table, lengths.tolist())[inside]).float()
        gradient = chances[:, None] * raised.softmax(1) - right
    return ((scores - scores.detach()) * gradient).sum() + gradient.abs().sum()


def _level_loss(
    heads: Heads, states: Tensor, lessons: Sequence[Lesson], chains: Sequence[list[int]], parts: Indices
) -> Tensor:
    units, tags = [], []
    for lesson, own, offset in zip(lessons, chains, offsets_of(map(len, lessons)), strict=False):
        labels = np.array(own)
        units.append(np.c_[lesson.units[:, :2] + offset, np.r_[0, 1 + labels][lesson.units[:, 2]]])
        tags.append(np.r_[0, (1 + 4 * labels[:, None] + np.arange(4)).ravel()][lesson.level_tags])
    lengths = [length for lesson in lessons for length in lesson.level_lengths]
    scores = heads.level_scores(heads.unit_parts(states), np.concatenate(units), lengths, parts)
    return _entropy(scores, np.concatenate(tags))
