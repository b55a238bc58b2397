"""What the search may do under a sentence's fixes, and what it gains or loses by each bracket.

A pin's span is kept by the decisions that are allowed, which never lead to a dead end. A bracket's label is
chosen long before its end is known, so labels and bans are kept by a cost instead, and `settle` mends what
a beam could not avoid.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from parser_core.basics.limits import MAX_DEPTH
from parser_core.left_corner.transitions import ATTACH, MODIFY, SHIFT, Form, Stack
from parser_core.parsing.examples import Inventory
from parser_core.trees.diff import reading_order
from parser_core.trees.fixes import Fix, Forbid, Require
from parser_core.trees.tree import Chain, Span

BREACH = 20.0
PREVIOUS_BONUS = 2.0  # half for the span, half for its labels
_MOST_DEPTH = MAX_DEPTH // 2  # leaves room for pins, and for the empty elements of the user's tree
_LAST_RESORT = "X"


class Rules:
    def __init__(
        self,
        length: int,
        inventory: Inventory,
        fixes: Sequence[Fix] = (),
        disabled: Collection[str] = (),
        previous: Mapping[Span, Chain] | None = None,
    ) -> None:
        self.length, self._inventory, self._disabled = length, inventory, frozenset(disabled)
        self._fixes: dict[Span, list[Require | Forbid]] = {}
        for fix in fixes:
            if isinstance(fix, Require | Forbid):
                self._fixes.setdefault(fix.span, []).append(fix)
        pins = [fix for fix in fixes if isinstance(fix, Require)]
        self._pinned = {(0, length), *(pin.span for pin in pins)}
        self._pinned_chains = {pin.span: pin.categories for pin in pins if pin.labels}
        self._pinned_labels = {span: inventory.nearest_chain(c) for span, c in self._pinned_chains.items()}
        self._previous = {span: inventory.nearest_chain(chain) for span, chain in (previous or {}).items()}
        self._furthest_end = [0] * (length + 1)  # of the pins that start at each position
        self._earliest_start = [length] * (length + 1)  # of those that end there
        self._labels_from: dict[int, list[tuple[int, int]]] = {}
        for start, end in self._pinned:
            self._furthest_end[start] = max(self._furthest_end[start], end)
            self._earliest_start[end] = min(self._earliest_start[end], start)
            if (label := self._pinned_labels.get((start, end))) is not None:
                self._labels_from.setdefault(start, []).append((end, label))
        enabled = [at for at, chain in enumerate(inventory.chains) if self._disabled.isdisjoint(chain)]
        self.labels = enabled or [0]  # those that may be projected anywhere
        self._enabled = frozenset(enabled)
        self._adjoinable = [len(chain) == 1 for chain in inventory.chains]
        self.is_plain = not (self._fixes or self._previous or self._disabled)  # every `gain` is zero

    def moves(self, top: Stack, position: int) -> tuple[list[int], bool]:
        """The decisions other than projections that are allowed, and whether projections are."""
        if top.form is Form.ROOT or top.form is Form.BARE:
            return [SHIFT], False
        is_word, parent = top.form is Form.WORD, top.below
        pinned = (top.start, position) in self._pinned
        may_grow = position < self.length and self._earliest_start[position] >= top.start
        moves = []
        # A bracket that has reached the end of its pin can go on only as the inner half of an adjunction.
        if may_grow and not is_word and (not pinned or self._adjoinable[top.label]):
            moves.append(SHIFT)
        if self._furthest_end[top.start] <= position and not (is_word and pinned):
            is_whole = parent.form is Form.OPEN or parent.form is Form.ADJOINED
            is_full = is_whole and (parent.start, top.start) in self._pinned
            if parent.form is not Form.ADJOINED and not is_full:
                moves.append(ATTACH)
            if is_whole and not is_word and self._adjoinable[parent.label]:
                moves.append(MODIFY)
        return moves, is_word or may_grow

    def awaited_labels(self, top: Stack, position: int) -> list[int]:
        """The labels of the pins that a projection from this node could become."""
        least_end = position + (top.form is not Form.WORD)
        return [label for end, label in self._labels_from.get(top.start, ()) if end >= least_end]

    def gain(self, span: Span, label: int) -> float:
        """What a bracket adds to the score of a derivation."""
        gain = 0.0
        if span in self._previous:
            gain = PREVIOUS_BONUS if self._previous[span] == label else PREVIOUS_BONUS / 2
        if span in self._pinned_labels:
            return gain if self._pinned_labels[span] in (None, label) else gain - BREACH
        if label in self._enabled and (
            span not in self._fixes or self.allows(span, self._inventory.chains[label])
        ):
            return gain
        return gain - BREACH

    def allows(self, span: Span, chain: Chain) -> bool:
        if span in self._pinned_chains:
            return chain == self._pinned_chains[span]
        return self._disabled.isdisjoint(chain) and all(
            fix.allows(chain) for fix in self._fixes.get(span, ())
        )

    def settle(self, labels: Mapping[Span, int]) -> dict[Span, Chain]:
        """The brackets of a derivation, changed where a fix or the limit on depth demands it."""
        chains: dict[Span, Chain] = {}
        around: list[tuple[int, int]] = []  # the end and the depth of each enclosing bracket
        for span in sorted(labels, key=reading_order):
            while around and around[-1][0] <= span[0]:
                around.pop()
            chain = self._pinned_chains.get(span) or self._mended(span, self._inventory.chains[labels[span]])
            depth = len(chain) + (around[-1][1] if around else 0)
            if chain and (depth <= _MOST_DEPTH or span in self._pinned):
                chains[span] = chain
                around.append((span[1], depth))
        return chains

    def _mended(self, span: Span, chain: Chain) -> Chain:
        chain = tuple(label for label in chain if self.allows(span, (label,)))
        if chain or span not in self._pinned or Forbid(*span) in self._fixes.get(span, ()):
            return chain
        return next((other for other in self._inventory.chains if self.allows(span, other)), (_LAST_RESORT,))
