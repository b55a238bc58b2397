"""The small network that learns on top of frozen word vectors.

It is written once. Parsing runs it on NumPy arrays, so that new weights are in use at once and without torch;
training (student.py) runs it on tensors, by replacing the few operations that the two spell differently.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from parser_core.gtn.layout import LONGEST_COUNTED, Indices, neighbour_indices, offsets_of
from parser_core.gtn.shortlist import Scores
from parser_core.learning.clues import Places

WIDTH = 256
_LETTERS, _SPAN, _UNIT, _SUMMARY, _HIDDEN = 48, 160, 96, 96, 96
_BLOCKS = 2
CHOOSERS = {"tag": 512, "function": 256, "filler": 256, "suffix": 256}  # each with the rows for its names
STANDARD = ("centre", "spread")  # of the encoder's vectors. They are measured, not trained.
_BLANK_TABLES = ("tags", "spans", "levels", "names", "links", "letters")
_BLANK_AT_FIRST = ("bias", "centre", *(f"{name}.table" for name in _BLANK_TABLES))
# The shares that dropout takes. They are large, since there may be only a few trees.
_VECTORS_DROPPED, _WORDS_DROPPED, _LETTERS_DROPPED = 0.45, 0.3, 0.2
_STATES_DROPPED, _CLUES_DROPPED, _HIDDEN_DROPPED = 0.25, 0.15, 0.1
_RARITY = 4  # in log-odds: most spans are no bracket


def shapes(vector_width: int) -> dict[str, tuple[int, ...]]:
    """Of all the weights. A table's rows are found by hashing, and a table of names ends in their biases."""
    layers = {
        "vectors": (vector_width, WIDTH),
        "spelt": (_LETTERS, WIDTH),
        "starts": (2 * WIDTH, _SPAN),
        "ends": (2 * WIDTH, _SPAN),
        "units": (WIDTH, 3 * _UNIT),
        "summary": (WIDTH, _SUMMARY),
        **{f"window.{block}": (3 * _UNIT, _UNIT) for block in range(_BLOCKS)},
        **{f"mix.{block}": (_UNIT, _UNIT) for block in range(_BLOCKS)},
        **{f"{name}.hidden": (4 * _SUMMARY, _HIDDEN) for name in CHOOSERS},
        **{f"{way}.input": (WIDTH, 2 * WIDTH) for way in ("forward", "backward")},
        **{f"{way}.memory": (WIDTH // 2, 2 * WIDTH) for way in ("forward", "backward")},
    }
    tables = {
        "letters": (8192, _LETTERS),
        "clues": (4096, _HIDDEN),
        "links": (2048, 1),
        "tag_inputs": (512, WIDTH),
        "span_lengths": (LONGEST_COUNTED + 1, _SPAN),
        "unit_lengths": (LONGEST_COUNTED + 1, _UNIT),
        "unit_labels": (256, _UNIT),
        "categories": (256, _HIDDEN),
        "first_tags": (512, WIDTH + 1),
        "tags": (512, WIDTH + 1),
        "spans": (256, _SPAN + 1),
        "levels": (256, 4 * (_UNIT + 1)),
        **{f"{name}.names": (rows, _HIDDEN + 1) for name, rows in CHOOSERS.items()},
    }
    return {
        **dict.fromkeys(STANDARD, (vector_width,)),
        **{f"{name}.weight": shape[::-1] for name, shape in layers.items()},
        **{f"{name}.bias": shape[1:] for name, shape in layers.items()},
        **{f"{name}.table": shape for name, shape in tables.items()},
    }


def new_weights(vector_width: int, seed: int = 1) -> dict[str, Scores]:
    chance, weights = np.random.default_rng(seed), {}
    for name, shape in shapes(vector_width).items():
        scale = 0.05 if name.endswith(".table") else (2 * shape[-1]) ** -0.5
        weights[name] = (
            (not name.endswith(_BLANK_AT_FIRST)) * scale * chance.standard_normal(shape, np.float32)
        )
    return weights | {"spread": np.ones(vector_width, np.float32)}


class Heads:
    """States are [words, width], with sentences end to end. Names are given as their parts, from clues.py."""

    def __init__(self, weights: Mapping[str, Any]) -> None:
        self.weights = weights

    def words(self, vectors: Any, letters: Indices) -> Any:
        """Each word's own state, which no fix changes."""
        vectors = (vectors - self.weights["centre"]) / self.weights["spread"]
        spelt = self._linear(self._drop(self._bag("letters", letters), _LETTERS_DROPPED), "spelt")
        return self._linear(self._drop(vectors, _VECTORS_DROPPED), "vectors") + spelt

    def first_tag_scores(self, own: Any, tags: Indices) -> Any:
        return self._named(self._drop(own, _WORDS_DROPPED), self._bag("first_tags", tags))

    def states(self, own: Any, tag_shares: Any, tags: Indices, lengths: Sequence[int]) -> Any:
        """The words in their sentence, read together with their likely or given tags."""
        words = self._norm(own) + tag_shares @ self._bag("tag_inputs", tags)
        return self._drop(
            0.5 * words + 2 * self._read(self._drop(words, _WORDS_DROPPED), lengths), _STATES_DROPPED
        )

    def tag_scores(self, states: Any, tags: Indices) -> Any:
        return self._named(states, self._bag("tags", tags))

    def span_ends(self, states: Any, lengths: Sequence[int]) -> tuple[Any, Any]:
        near, padded = neighbour_indices(lengths, 1), self._padded(states)
        return (
            self._linear(self._rows(padded, near[:, :2]), "starts"),
            self._linear(self._rows(padded, near[:, 1:]), "ends"),
        )

    def span_scores(self, ends: Sequence[Any], first: Indices, last: Indices, chains: Indices) -> Any:
        """[spans, chains]: log-weights, against 0 for no bracket."""
        hidden = self._rows(ends[0], first[:, None]) + self._rows(ends[1], last[:, None])
        hidden = hidden + self._bag("span_lengths", np.minimum(last - first, LONGEST_COUNTED)[:, None])
        return self._named(self._relu(hidden), self._bag("spans", chains)) - _RARITY

    def unit_parts(self, states: Any) -> tuple[Any, Any]:
        """A word as the first of a unit and as its last. Each ends in a running sum, for the unit's mean."""
        parts = self._linear(states, "units")
        mean = parts[:, 2 * _UNIT :]
        through = mean.cumsum(0)
        first, last = parts[:, :_UNIT], parts[:, _UNIT : 2 * _UNIT]
        return self._join([first, through - mean], 1), self._join([last, through], 1)

    def level_scores(
        self, parts: Sequence[Any], units: Indices, lengths: Sequence[int], chains: Indices
    ) -> Any:
        """[units, level tags]. `units` gives each one's first word, its end, and 0 or 1 + its chain."""
        first, last = self._rows(parts[0], units[:, :1]), self._rows(parts[1], units[:, 1:2] - 1)
        sizes = units[:, 1:2] - units[:, :1]
        states = first[:, :_UNIT] + last[:, :_UNIT] + (last - first)[:, _UNIT:] / self._floats(sizes)
        states = states + self._bag("unit_lengths", np.minimum(sizes, LONGEST_COUNTED))
        labels = self._bag("unit_labels", chains)
        states = states + self._rows(self._join([0 * labels[:1], labels], 0), units[:, 2:])
        near = neighbour_indices(lengths, 1)
        for block in range(_BLOCKS):
            window = self._linear(self._rows(self._padded(self._norm(states)), near), f"window.{block}")
            states = states + self._linear(self._drop(self._relu(window), _HIDDEN_DROPPED), f"mix.{block}")
        roles = self._bag("levels", chains).reshape(4 * len(chains), -1)
        return self._named(self._norm(states), self._join([0 * roles[:1], roles], 0))

    def summary(self, states: Any) -> Any:
        return self._linear(states, "summary")

    def choice_scores(self, chooser: str, summary: Any, places: Places, names: Indices) -> Any:
        """[places, names], from one of CHOOSERS."""
        words = self._drop(self._rows(summary, places.words), _STATES_DROPPED)
        clues = self._bag("categories" if chooser == "suffix" else "clues", places.clues, _CLUES_DROPPED)
        hidden = self._relu(self._linear(words, f"{chooser}.hidden") + clues)
        return self._named(self._drop(hidden, _HIDDEN_DROPPED), self._bag(f"{chooser}.names", names))

    def link_scores(self, clues: Indices) -> Any:
        return 4 * self._bag("links", clues)[:, 0]

    def _named(self, states: Any, names: Any) -> Any:
        return states @ names[:, :-1].T + names[:, -1]

    def _padded(self, states: Any) -> Any:
        return self._join([states, 0 * states[:1]], 0)

    # What torch spells differently.

    def _linear(self, states: Any, name: str) -> Any:
        return states @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def _bag(self, name: str, hashes: Indices, dropped: float = 0.0) -> Any:
        """The sum of a table's rows for each line of hashes."""
        table = self.weights[f"{name}.table"]
        return table[hashes % len(table)].sum(1)

    def _rows(self, states: Any, indices: Indices) -> Any:
        """The rows that each line of indices names, side by side."""
        return states[indices].reshape(len(indices), -1)

    def _join(self, parts: list[Any], axis: int) -> Any:
        return np.concatenate(parts, axis)

    def _floats(self, numbers: Indices) -> Any:
        return numbers.astype(np.float32)

    def _relu(self, states: Any) -> Any:
        return np.maximum(states, 0)

    def _norm(self, states: Any) -> Any:
        centred = states - states.mean(1, keepdims=True)
        return centred / np.sqrt((centred * centred).mean(1, keepdims=True) + 1e-5)

    def _drop(self, states: Any, share: float) -> Any:
        return states

    def _read(self, words: Any, lengths: Sequence[int]) -> Any:
        """A BiLSTM, with its gates in torch's order."""
        half, read = WIDTH // 2, np.empty_like(words)
        for way, columns in (("forward", slice(half)), ("backward", slice(half, None))):
            inputs = self._linear(words, f"{way}.input")
            for start, end in pairwise(offsets_of(lengths)):
                state = cell = np.zeros(half, np.float32)
                for at in range(start, end)[:: 1 if way == "forward" else -1]:
                    gates = (inputs[at] + self._linear(state, f"{way}.memory")).reshape(4, half)
                    enter, keep, _, leave = 0.5 + 0.5 * np.tanh(0.5 * gates)
                    cell = keep * cell + enter * np.tanh(gates[2])
                    state = read[at, columns] = leave * np.tanh(cell)
        return read
