"""The default scorer (unit_scorer.py) from its stored weights, in ONNX Runtime.

A level is then one call, where torch's small operators would take most of a re-decode, and the first tree does
not wait for torch's import.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from parser_core.encoder.onnx_layers import Layers, Program, Stored, centred_bias
from parser_core.encoder.runtime import SAMPLE, Runtime
from parser_core.encoder.shape import EncoderShape
from parser_core.encoder.subwords import Subwords
from parser_core.gtn.inference import Inference, Reading
from parser_core.gtn.layout import (
    REACH,
    UNIT_TABLES,
    Indices,
    neighbour_indices,
    offsets_of,
    projected_widths,
    unit_indices,
)
from parser_core.gtn.parser import GtnParser
from parser_core.gtn.shortlist import Scores
from parser_core.models.blueprint import Blueprint
from parser_core.models.weights import expand
from parser_core.parsing.examples import Inventory

_MOST_SPANS = 20_000  # at a time, to bound the memory that a very long sentence takes


def load_parser(blueprint: Blueprint, stored: Stored) -> GtnParser:
    return GtnParser(UnitRuntime(blueprint, stored))


class UnitRuntime(Inference):
    def __init__(self, blueprint: Blueprint, stored: Stored) -> None:
        architecture, inventory, settings, files = blueprint
        self.architecture, self.inventory, self.settings = architecture, inventory, settings
        self._widths = projected_widths(settings["width"])
        _check_sizes(stored, inventory, sum(self._widths))
        shape, prefix = EncoderShape(**settings["encoder_shape"]), "encoder."
        self._subwords = Subwords(files["tokenizer.json"], shape.positions)
        weights = {name.removeprefix(prefix): it for name, it in stored.items() if name.startswith(prefix)}
        self._encoder = Runtime(shape, weights, self._subwords.windows(SAMPLE.split()))
        self.transitions = expand(stored, "transitions.scores")
        self.initial = expand(stored, "transitions.initial")
        self.conventions = [
            expand(stored, f"conventions.{at}") for at in range(len(inventory.conventions) - 1)
        ]
        self._given_tag = expand(stored, "given_tag.weight")
        tables = [expand(stored, f"{name}.weight") for name in UNIT_TABLES]
        self._table_starts = np.array(offsets_of(map(len, tables))[:-1])[:, None]
        self._tagger, self._project = (
            _linear(stored, name, self._encoder.centre) for name in ("tagger", "project")
        )
        self._level = _level_tagger(stored, np.concatenate(tables))
        self._spans, self._function_tagger = _span_head(stored), _function_tagger(stored)

    def encode(self, sentences: Sequence[Sequence[str]]) -> Scores:
        return self._encoder([window for words in sentences for window in self._subwords.windows(words)])

    def tag_scores(self, encoded: Scores, offsets: Sequence[int]) -> Scores:
        return self._tagger(states=encoded)

    def read(self, encoded: Scores, offsets: list[int], given_tags: Indices) -> Reading[Scores]:
        projected = self._project(states=encoded + self._given_tag[given_tags + 1])
        parts = [projected[:, start:end] for start, end in pairwise(offsets_of(self._widths))]
        first, last, mean, starts, before, ends, after, summary = parts
        through = np.empty(mean.shape, np.float32)
        for start, end in pairwise(offsets):
            starts[start + 1 : end] += before[start : end - 1]
            ends[start : end - 1] += after[start + 1 : end]
            mean[start:end].cumsum(0, out=through[start:end])
        words = (first, last, through - mean, through, starts, ends)
        return Reading(offsets, tuple(map(np.ascontiguousarray, words)), np.ascontiguousarray(summary))

    def level_scores(
        self, reading: Reading[Scores], features: Indices, sentences: Sequence[int], lengths: Sequence[int]
    ) -> Scores:
        indices = unit_indices(features, reading.offsets, sentences, lengths)
        first, last, before, through, _, _ = reading.words
        units = through[indices[1]] - before[indices[0]]
        units /= indices[2, :, None].astype(np.float32)
        units += first[indices[0]]
        units += last[indices[1]]
        near = neighbour_indices(lengths, REACH)
        return self._level(units=units, rows=indices[3:] + self._table_starts, near=near)

    def span_scores(self, reading: Reading[Scores], sentence: int) -> Scores:
        words = slice(*reading.offsets[sentence : sentence + 2])
        starts, ends = reading.words[4][words], reading.words[5][words]
        scores = np.zeros((len(starts), len(starts), 1 + len(self.inventory.chains)), np.float32)
        places = np.arange(len(starts))
        firsts, lasts = np.nonzero(places[:, None] <= places)
        for at in range(0, len(firsts), _MOST_SPANS):
            first, last = firsts[at : at + _MOST_SPANS], lasts[at : at + _MOST_SPANS]
            scores[first, last] = self._spans(starts=starts, ends=ends, first=first, last=last)
        return scores

    def function_scores(self, reading: Reading[Scores], brackets: Indices) -> Scores:
        words = reading.summary[brackets[:, 2:]].reshape(len(brackets), -1)
        return self._function_tagger(words=words, own=brackets[:, 0].copy(), parent=brackets[:, 1].copy())


def _check_sizes(stored: Stored, inventory: Inventory, projected: int) -> None:
    sizes = {
        "output": 1 + 4 * len(inventory.chains),
        "tagger": len(inventory.tags),
        "project": projected,
        "function_tagger.own_label": 1 + len(inventory.categories),
        "function_tagger.output": len(inventory.suffixes),
    }
    for name, size in sizes.items():
        if len(stored[f"{name}.weight"]) != size:
            raise ValueError(f"{name} has the wrong size")


def _linear(stored: Stored, name: str, centre: Scores) -> Program:
    graph = Layers({**stored, f"{name}.bias": centred_bias(stored, name, centre)})
    return graph.program(
        graph.linear(graph.node("Sub", graph.input("states", "float32"), graph.constant(centre)), name)
    )


def _level_tagger(stored: Stored, tables: Scores) -> Program:
    graph = Layers(stored)
    embedded = graph.rows(graph.constant(tables), graph.input("rows", "int64"))  # [tables, units, width]
    embedded = graph.node("ReduceSum", embedded, graph.constant(np.array([0])), keepdims=0)
    units, near = graph.node("Add", graph.input("units", "float32"), embedded), graph.input("near", "int64")
    blank = graph.constant(np.zeros((1, tables.shape[1]), np.float32))
    for block in sorted({name.rsplit(".", 2)[0] for name in stored if name.endswith(".window.bias")}):
        padded = graph.node("Concat", graph.norm(units, f"{block}.norm"), blank, axis=0)
        hidden = graph.activated(graph.node("Flatten", graph.rows(padded, near)), f"{block}.window")
        units = graph.node("Add", units, graph.linear(hidden, f"{block}.output"))
    return graph.program(graph.linear(graph.norm(units, "norm"), "output"))


def _span_head(stored: Stored) -> Program:
    graph = Layers(stored)
    starts = graph.rows(graph.input("starts", "float32"), graph.input("first", "int64"))
    ends = graph.rows(graph.input("ends", "float32"), graph.input("last", "int64"))
    hidden = graph.node("Relu", graph.norm(graph.node("Add", starts, ends), "span_norm"))
    return graph.program(graph.node("LogSoftmax", graph.linear(hidden, "span_output")))


def _function_tagger(stored: Stored) -> Program:
    graph = Layers(stored)
    labels = [
        graph.rows(graph.weight(f"function_tagger.{name}_label.weight"), graph.input(name, "int64"))
        for name in ("own", "parent")
    ]
    hidden = graph.node(
        "Sum", graph.linear(graph.input("words", "float32"), "function_tagger.hidden"), *labels
    )
    return graph.program(graph.linear(graph.node("Relu", hidden), "function_tagger.output"))
