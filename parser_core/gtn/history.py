"""The chunk history (Collobert 2011, section 4) as units, with the fixes that are still to be met."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from parser_core.trees.tree import Span

# A level's tags are O, and then these four for each label.
BEGIN, INSIDE, END, SINGLE = range(4)
OUTSIDE = 0

# Columns of `ChunkHistory.features`. A pin column holds 0 for no pin, and otherwise 2 + its label.
FIRST, STOP, LABEL, PIN_OPENS, PIN_CLOSES, PIN_AROUND, MARKS = range(7)
BAN_OPENS, BAN_CLOSES, PINNED = 1, 2, 4
ANY_LABEL = -1


def tag_id(role: int, label: int) -> int:
    return 1 + 4 * label + role


class ChunkHistory:
    """The units of one sentence: its outermost chunks so far, and the words outside them."""

    def __init__(
        self, length: int, pins: Mapping[Span, int] | None = None, bans: Iterable[Span] = ()
    ) -> None:
        self.length = length
        self.edges = list(range(length + 1))  # unit k holds the words from edges[k] to edges[k + 1]
        self.built: dict[Span, int] = {}
        self.pins = dict(pins or {})
        self.bans = list(bans)
        self.open_pins = sorted(self.pins, key=lambda span: span[0] - span[1])  # widest first

    def __len__(self) -> int:
        return len(self.edges) - 1

    def add(self, chunks: Mapping[Span, int]) -> None:
        self.built.update(chunks)
        swallowed = {edge for start, end in chunks for edge in range(start + 1, end)}
        self.edges = [edge for edge in self.edges if edge not in swallowed]
        self.open_pins = [span for span in self.open_pins if span not in chunks]
        self.bans = [span for span in self.bans if span[0] not in swallowed and span[1] not in swallowed]

    def features(self) -> NDArray[np.int64]:
        """[units, 7]. LABEL is 0 for a free word, and otherwise 1 + the chunk's label."""
        built, edges = self.built, self.edges
        spans = list(pairwise(edges))
        table = np.zeros((len(spans), 7), np.int64)
        table[:, FIRST], table[:, STOP] = edges[:-1], edges[1:]
        table[:, LABEL] = [built.get(span, -1) + 1 for span in spans]
        if self.pins or self.bans:
            unit_at = {edge: unit for unit, edge in enumerate(edges)}
            for span in self.open_pins:  # An inner pin overwrites an outer one: it must be built first.
                first, stop, pin = unit_at[span[0]], unit_at[span[1]], self.pins[span] + 2
                table[first, PIN_OPENS] = table[stop - 1, PIN_CLOSES] = table[first:stop, PIN_AROUND] = pin
            table[:, MARKS] = [PINNED * (span in built and span in self.pins) for span in spans]
            for start, end in self.bans:
                table[unit_at[start], MARKS] |= BAN_OPENS
                table[unit_at[end] - 1, MARKS] |= BAN_CLOSES
        return table

    def tags(self, chunks: Mapping[Span, int]) -> list[int]:
        """The tag of each unit on the level that holds these chunks."""
        unit_at = {edge: unit for unit, edge in enumerate(self.edges)}
        tags = [OUTSIDE] * len(self)
        for (start, end), label in chunks.items():
            first, last = unit_at[start], unit_at[end] - 1
            tags[first : last + 1] = [tag_id(INSIDE, label)] * (last + 1 - first)
            tags[first] = tag_id(BEGIN, label)
            tags[last] = tag_id(END if last > first else SINGLE, label)
        return tags
