"""A parser whose heads learn. Parsing with it needs no torch."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from typing import TYPE_CHECKING

from parser_core.basics import torch_setup
from parser_core.encoder.onnx_layers import Stored
from parser_core.gtn.lattice import Lattice
from parser_core.gtn.parser import GtnParser
from parser_core.learning import storing
from parser_core.learning.completion import completion_of
from parser_core.learning.scorer import HeadsAnalysis, HeadsScorer
from parser_core.models.blueprint import Blueprint
from parser_core.parsing.parser import Parser
from parser_core.trees.tree import Tree

if TYPE_CHECKING:
    from parser_core.learning.trainer import Trainer


def load_parser(blueprint: Blueprint, stored: Stored) -> HeadsParser:
    return HeadsParser(storing.read_model(blueprint, stored))


class HeadsParser(GtnParser):
    trains = True

    def __init__(self, start: HeadsScorer) -> None:
        super().__init__(start)
        self.completer, self.reads_forms = completion_of, True
        self.start = start
        self._trainer: Trainer | None = None

    def _analyze(self, words: list[str], tags: list[str | None]) -> HeadsAnalysis:
        # With a copy, the analysis keeps the heads that it was made with.
        return HeadsAnalysis(copy(self), words, tags, self.scorer.encode([words]))

    def parse(self, sentences: Iterable[Sequence[str]]) -> Iterator[Tree]:
        return Parser.parse(self, sentences) if self.is_blank else super().parse(sentences)

    def learn(self, tree: Tree) -> None:
        trainer = self._training()
        super().learn(tree)
        trainer.follow(self.precedents.trees())
        self._use(trainer.scorer)

    def withdraw(self, tree: Tree) -> None:
        trainer = self._training()
        super().withdraw(tree)
        trainer.follow(self.precedents.trees())
        if trainer.owes_rebuild:
            trainer.rebuild()
        self._use(trainer.scorer)

    def adopt(self, heads: bytes) -> None:
        """Takes the heads that a `Trainer` of the same model has made in another process."""
        self._use(storing.read_heads(heads, self.start))

    def _training(self) -> Trainer:
        if self._trainer is None:
            if torch_setup.is_missing():
                raise torch_setup.refusal("learning with this model")
            from parser_core.learning.trainer import Trainer

            self._trainer = Trainer(GtnParser(self.start))
        return self._trainer

    def _use(self, scorer: HeadsScorer) -> None:
        self.scorer, self.inventory = scorer, scorer.inventory
        self.lattice = Lattice(scorer.transitions, scorer.initial)
