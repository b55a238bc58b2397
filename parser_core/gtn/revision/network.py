"""The reviser's network: attention among the candidate spans, steered by how they lie to each other.

It is written once, for NumPy arrays and for torch tensors: `Operations` holds what the two spell differently.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from parser_core.gtn.revision.candidates import OPTIONS
from parser_core.gtn.revision.features import Features

# What a span is in the right tree. Its options follow these.
ABSENT, CROSSING, OTHER_LABEL = range(3)  # CROSSING is absent too, and crosses a right bracket.
FIRST_OPTION = 3
OUTCOMES = FIRST_OPTION + OPTIONS
NEVER = -1e4


class Operations(NamedTuple):
    normalize: Callable[[Any], Any]
    softmax: Callable[[Any], Any]
    relu: Callable[[Any], Any]
    rows: Callable[[Any, Any], Any]  # of a table, by indices
    join: Callable[[list[Any], int], Any]


def _normalize(states: Any) -> Any:
    centred = states - states.mean(-1, keepdims=True)
    return centred / np.sqrt((centred * centred).mean(-1, keepdims=True) + 1e-5)


def _softmax(scores: Any) -> Any:
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


NUMPY = Operations(
    _normalize, _softmax, lambda x: np.maximum(x, 0), lambda table, at: table[at], np.concatenate
)


def outcome_scores(weights: Mapping[str, Any], features: Features, do: Operations = NUMPY) -> Any:
    """[cases, spans, OUTCOMES] from features with a first axis of cases."""

    def linear(states: Any, name: str) -> Any:
        return states @ weights[f"{name}.weight"] + weights[f"{name}.bias"]

    cases, spans = features.names.shape[:2]
    names = do.rows(weights["names"], features.names).reshape(cases, spans, -1)
    states = linear(do.relu(linear(do.join([features.numbers, names], -1), "input")), "enter")
    layer = 0
    while f"{layer}.relations" in weights:
        steering = do.rows(weights[f"{layer}.relations"], features.relations).swapaxes(1, 3)
        parts = linear(do.normalize(states), f"{layer}.attend").reshape(
            cases, spans, 3, steering.shape[1], -1
        )
        queries, keys, values = (parts[:, :, part].swapaxes(1, 2) for part in range(3))
        attention = do.softmax(queries @ keys.swapaxes(2, 3) + steering)
        states = states + linear(
            (attention @ values).swapaxes(1, 2).reshape(cases, spans, -1), f"{layer}.mix"
        )
        states = states + linear(do.relu(linear(do.normalize(states), f"{layer}.expand")), f"{layer}.reduce")
        layer += 1
    states = do.normalize(states)
    options = do.join([features.option_numbers, do.rows(weights["names"], features.option_names)], -1)
    hidden = do.relu(linear(states, "span")[:, :, None] + linear(options, "option"))
    chosen = linear(do.join([hidden, features.option_numbers], -1), "choose")[:, :, :, 0]
    return do.join([linear(states, "outcome"), chosen + NEVER * (features.option_names == 0)], -1)
