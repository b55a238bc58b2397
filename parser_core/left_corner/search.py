"""The search for the best derivations (Henderson, section 4).

Between two words, every derivation that could still enter the next beam takes one step in the same call to
the network. Scores only fall, so this keeps the derivations that the paper's best-first search keeps.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn import functional

from parser_core.basics.interruption import give_way
from parser_core.left_corner.network import FIRST_DECISION, SynchronyNetwork, TaggedReading, local_states
from parser_core.left_corner.rules import Rules
from parser_core.left_corner.transitions import ATTACH, PROJECT, SHIFT, Form, Stack, advance, completed, root
from parser_core.trees.tree import Span

BRANCHING = 5
_STEP_WIDTH = 4  # beams; without it, a deep stack could unwind in exponentially many ways
_LEAST_STEP_WIDTH = 12
_MOST_STEPS = 24  # between two words, once one derivation has got through; only a run-on sentence needs more
_score = itemgetter(0)


class Partial(NamedTuple):
    """A derivation so far."""

    score: float
    top: Stack
    last_decision: int
    brackets: Any  # a linked list: (span, label, the rest), or None
    strays: tuple[int, ...]  # the starts of the open nodes that stand where a pin waits for another label

    def labels(self) -> dict[Span, int]:
        labels, rest = {}, self.brackets
        while rest:
            span, labels[span], rest = rest
        return labels


class PendingMove(NamedTuple):
    """A decision that is scored but not yet carried out, as most never are."""

    score: float
    source: Partial
    decision: int
    state: Any


class BeamSearch:
    def __init__(
        self,
        network: SynchronyNetwork,
        reading: TaggedReading,
        rules: Rules,
        beam: int,
        branching: int = BRANCHING,
    ) -> None:
        self._network, self._reading, self._rules = network, reading, rules
        self._beam, self._branching = beam, branching
        self._blank = np.zeros(network.history.width, np.float32)
        self._projections = PROJECT + torch.tensor(rules.labels)

    @torch.inference_mode()
    def run(self) -> list[Partial]:
        """The complete derivations in the last beam, best first. There is always at least one."""
        beam = [Partial(0.0, root(self._blank), FIRST_DECISION, None, ())]
        for position in range(self._rules.length + 1):
            beam = self._next_beam(beam, position)
        return beam

    def _next_beam(self, going: list[Partial], position: int) -> list[Partial]:
        """The best ways to shift the next word or, after the last, to attach to the root."""
        arrived: list[PendingMove] = []
        floor, steps = -math.inf, 0
        while going and not (arrived and steps >= _MOST_STEPS and position < self._rules.length):
            steps += 1
            waiting: list[PendingMove] = []
            for step in self._steps(going, position, floor):
                ends = step.decision == ATTACH and step.source.top.below.form is Form.ROOT
                (arrived if ends or step.decision == SHIFT else waiting).append(step)
            arrived = self._best(arrived, self._beam, position)
            if len(arrived) >= self._beam:
                floor = arrived[-1].score
            waiting = [step for step in waiting if step.score > floor]
            waiting = self._best(waiting, max(_STEP_WIDTH * self._beam, _LEAST_STEP_WIDTH), position)
            going = [self._take(step, position) for step in waiting]
        return [self._take(step, position) for step in arrived]

    def _best(self, steps: list[PendingMove], count: int, position: int) -> list[PendingMove]:
        """The best steps, and the best one on course for the pins' labels: its reward is still to come."""
        steps.sort(key=_score, reverse=True)
        if len(steps) > count and not self._rules.is_plain:
            on_course = min(range(len(steps)), key=lambda at: len(self._strays(steps[at], position)))
            if on_course >= count:
                return [*steps[:count], steps[on_course]]
        return steps[:count]

    def _steps(self, going: Sequence[Partial], position: int, floor: float) -> Iterator[PendingMove]:
        """The likeliest allowed decisions of each derivation."""
        rules = self._rules
        states, scores, words = self._estimate(going, position)
        best, places = scores[:, self._projections].topk(min(self._branching, len(self._projections)))
        columns = (scores[:, :PROJECT].tolist(), best.tolist(), self._projections[places].tolist())
        rows = zip(going, *columns, strict=True)
        for row, (source, move_scores, label_scores, projections) in enumerate(rows):
            moves, may_project = rules.moves(source.top, position)
            options = [(move_scores[move], move) for move in moves]
            if may_project:
                options = sorted([*options, *zip(label_scores, projections, strict=True)], reverse=True)
                del options[self._branching :]
                if not rules.is_plain:
                    awaited = {PROJECT + label for label in rules.awaited_labels(source.top, position)}
                    awaited = awaited.union(moves).difference(decision for _, decision in options)
                    options += [(float(scores[row, decision]), decision) for decision in sorted(awaited)]
            state = states[row]
            for score, decision in options:
                score += source.score + (words[row] if decision == SHIFT else 0.0)
                if not rules.is_plain:
                    score += sum(rules.gain(*each) for each in completed(source.top, decision, position))
                if not score <= floor:  # also when a damaged model's score is not a number
                    yield PendingMove(score, source, decision, state)

    def _estimate(self, going: Sequence[Partial], position: int) -> tuple[Any, torch.Tensor, list[float]]:
        """Each derivation's history state, its decisions' log-probabilities, and that of the next word."""
        network, reading = self._network, self._reading
        offset = reading.tokens.offsets[0]
        rows = np.array([reading.inputs(each.top, each.last_decision, offset, position) for each in going])
        linked = np.concatenate(
            [state for each in going for state in local_states(each.top, each.last_decision)]
        )
        inputs = functional.embedding(torch.from_numpy(rows), reading.table).sum(1)
        give_way()
        states = network.history.step(inputs, torch.from_numpy(linked).view(len(going), -1, len(self._blank)))
        features = network.output_features(reading, states, offset + position)
        words = [0.0] * len(going)
        if network.generative and position < self._rules.length:
            words = network.word_scores(reading, features, offset + position).tolist()
        return states.numpy(), network.decision_scores(features), words

    def _strays(self, step: PendingMove, position: int) -> tuple[int, ...]:
        top, strays = step.source.top, step.source.strays
        if step.decision == SHIFT or self._rules.is_plain:
            return strays
        if strays and strays[-1] == top.start:
            strays = strays[:-1]
        if step.decision >= PROJECT:
            awaited = self._rules.awaited_labels(top, position)
            if awaited and step.decision - PROJECT not in awaited:
                return (*strays, top.start)
        return strays

    def _take(self, step: PendingMove, position: int) -> Partial:
        score, source, decision, state = step
        brackets = source.brackets
        for span, label in completed(source.top, decision, position):
            brackets = (span, label, brackets)
        top = advance(source.top, decision, position, state, self._blank)
        return Partial(score, top, decision, brackets, self._strays(step, position))
