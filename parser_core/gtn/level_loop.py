"""The level loop (Collobert 2011, section 2.2) under Constraint 1 and the user's fixes."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

import numpy as np

from parser_core.gtn.history import ANY_LABEL, ChunkHistory
from parser_core.gtn.lattice import Lattice, Row, first_units
from parser_core.gtn.shortlist import Chunk, Scores
from parser_core.parsing.examples import Inventory
from parser_core.trees.fixes import Fix, Forbid, Require
from parser_core.trees.tree import Chain, Span

# Keeps a tree over the longest sentence within the depth that the reader takes.
MOST_LEVELS = 120

LevelScorer = Callable[[Sequence["Ascent"]], Sequence[Scores]]


class Ascent:
    """One sentence on its way up the levels.

    `bias` is added to a chunk's score, by first word, last word and label. A chunk also pays the `stakes` of
    the unbuilt spans that it makes impossible: the loop is greedy, and this is its view of what lies ahead.
    """

    def __init__(
        self,
        sentence: int,
        bias: Scores,
        stakes: Mapping[Span, float],
        fixes: Sequence[Fix],
        inventory: Inventory,
        disabled: Collection[str] = (),
    ) -> None:
        self.sentence = sentence
        self._inventory = inventory
        self._bias = bias
        self._stakes = dict(stakes)
        self._pinned: dict[Span, Chain] = {}
        pins = {fix.span: ANY_LABEL for fix in fixes if isinstance(fix, Require)}
        if disabled:
            bias[:, :, [any(name in disabled for name in chain) for chain in inventory.chains]] = -np.inf
        for fix in fixes:
            if isinstance(fix, Forbid):
                bias[fix.start, fix.end - 1, [not fix.allows(chain) for chain in inventory.chains]] = -np.inf
                if not fix.labels:
                    self._stakes.pop(fix.span, None)
            elif isinstance(fix, Require) and fix.labels:
                self._pinned[fix.span] = fix.categories
        for (start, end), chain in self._pinned.items():
            nearest = inventory.nearest_chain(chain)
            # A label that the model has never seen is built as whichever one it finds closest.
            bias[start, end - 1] = 0 if nearest is None else -np.inf
            if nearest is not None:
                pins[start, end] = nearest
                bias[start, end - 1, nearest] = 0
        bans = [fix.span for fix in fixes if isinstance(fix, Forbid) and not fix.labels]
        self.history = ChunkHistory(len(bias), pins, bans)
        self._wants_root = bool(np.isfinite(bias[0, -1]).any())
        self._levels = 0
        self._ends = {(0, len(bias))}
        self.finished = False
        self.follows_beliefs = False  # as in `Inference`
        # If a list is put here, each level joins it: its units' edges, and its row before the bias and stakes.
        self.trace: list[tuple[list[int], Row]] | None = None

    def narrow(self, settled: Mapping[Span, Chain], ends: Iterable[Span]) -> None:
        """Starts from brackets that are settled, and stops at any of `ends` as it does at the root."""
        self._pinned |= settled
        self.add({span: self._inventory.nearest_chain(chain) or 0 for span, chain in settled.items()})
        self._ends.update(ends)

    def constrain(self, row: Row) -> Row:
        edges = np.array(self.history.edges)
        firsts = first_units(len(row.outside))
        chunks = row.chunks
        unbiased = None if self.trace is None else chunks.copy()
        chunks += self._bias[edges[firsts], edges[1:, None] - 1]
        if self._stakes or self.history.open_pins:
            # What it costs to swallow each edge between units. The edge of an open pin is a wall.
            unit_at = {edge: unit for unit, edge in enumerate(self.history.edges)}
            self._stakes = {s: v for s, v in self._stakes.items() if s[0] in unit_at and s[1] in unit_at}
            costs, walls = [0.0] * len(edges), [0] * len(edges)
            for (start, end), stake in self._stakes.items():
                costs[unit_at[start]] += stake
                costs[unit_at[end]] += stake
            passed = np.cumsum(costs[:-1], dtype=np.float32)
            toll = passed[:, None] - passed[firsts]
            if self.history.open_pins:
                for start, end in self.history.open_pins:
                    walls[unit_at[start]] = walls[unit_at[end]] = 1
                passed = np.cumsum(walls[:-1])
                toll[passed[:, None] > passed[firsts]] = np.inf
            chunks -= toll[:, :, None]
        if self.trace is not None and unbiased is not None:
            unbiased[chunks == -np.inf] = -np.inf
            self.trace.append((self.history.edges, Row(row.outside, unbiased)))
        return row

    def add(self, chunks: Mapping[Span, int]) -> None:
        self.history.add(chunks)
        for start, end in chunks:
            self._bias[start, end - 1] = -np.inf  # Constraint 1: the next chunk here must be larger.
            self._stakes.pop((start, end), None)

    def climb(self, path: Sequence[Chunk], row: Row, lattice: Lattice) -> None:
        """Takes a level's best path, or its best chunk where the path has none and the tree is unfinished."""
        history = self.history
        if not path and (self._wants_root or history.open_pins):
            lone = self._narrowest_due() if self.follows_beliefs else lattice.best_lone_chunk(row)
            path = [lone] if lone else []
        self.add({(history.edges[first], history.edges[last + 1]): label for first, last, label in path})
        self._levels += 1
        if not path or self._levels >= MOST_LEVELS:
            self._close()
        self.finished = self.finished or not self._ends.isdisjoint(history.built)

    def _narrowest_due(self) -> Chunk | None:
        """Of the open pins and the spans at stake."""
        edges, spans = self.history.edges, [*self.history.open_pins, *self._stakes]
        for start, end in sorted(spans, key=lambda span: span[1] - span[0]):
            if np.isfinite(biases := self._bias[start, end - 1]).any():
                return edges.index(start), edges.index(end) - 1, int(biases.argmax())
        return None

    def _close(self) -> None:
        """Builds the open pins and the root without the tagger, which has no way or no levels left to do it."""
        root = [(0, self.history.length)] if self._wants_root else []
        for start, end in [*self.history.open_pins[::-1], *root]:
            if (start, end) not in self.history.built:
                biases = self._bias[start, end - 1]
                if not np.isfinite(biases).any():
                    self._pinned[start, end] = ("X",)  # A pin with no label, and every known one banned.
                self.add({(start, end): int(biases.argmax())})
        self.finished = True

    def chains(self) -> dict[Span, Chain]:
        built = self.history.built
        return {
            span: self._pinned.get(span) or self._inventory.chains[label] for span, label in built.items()
        }


def ascend(ascents: Sequence[Ascent], score_levels: LevelScorer, lattice: Lattice) -> None:
    """Runs the loop for all the sentences at once, until each has its pins and its root."""
    while ascents := [ascent for ascent in ascents if not ascent.finished]:
        for ascent, scores in zip(ascents, score_levels(ascents), strict=True):
            row = ascent.constrain(lattice.row(scores))
            ascent.climb(lattice.best_path(row), row, lattice)
