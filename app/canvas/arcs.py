"""Leads index arcs around everything else: out from a trace, along a free lane, and back in to its antecedent."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from app.canvas.scene import Arc, Box

_BADGE_REACH = 12.0
_INSET = 30.0
_STEP = 5.0


class Shore(NamedTuple):
    """A stretch of a drawing's edge, and how far out the drawing comes there."""

    start: float
    end: float
    depth: float


def deepest(shores: Iterable[Shore], start: float, end: float) -> float:
    return max((shore.depth for shore in shores if shore.start <= end and start <= shore.end), default=0.0)


def stacked(feet: dict[Box, Shore]) -> dict[Box, Shore]:
    """A foot lies under those inside it, so that their lines do not run together."""
    placed: dict[Box, Shore] = {}
    for box, foot in sorted(feet.items(), key=lambda each: each[1].end - each[1].start):
        inner = [
            each.depth + _STEP for each in placed.values() if each.start < foot.end and foot.start < each.end
        ]
        placed[box] = foot._replace(depth=max([foot.depth, *inner]))
    return placed


def route(
    arcs: Sequence[Arc], foot: Callable[[Box], Shore], taken: list[Shore], lane: float, sideways: bool = False
) -> None:
    """Arcs run under the drawing or, if `sideways`, to its right. They are added to `taken`.

    `foot` is where an arc may touch a box. The layout leaves the way out from there clear.
    """
    ends = []
    for arc in arcs:
        source, target = foot(arc.source), foot(arc.target)
        start, inset = (source.start + source.end) / 2, min((target.end - target.start) / 2, _INSET)
        # At the near end of a long antecedent, it crosses none of the arcs inside that.
        end = target.end - inset if start >= target.end else target.start + inset
        ends.append((arc, start, source.depth, end, target.depth))
    legs = [along for _, start, _, end, _ in ends for along in (start, end)]
    for arc, start, start_depth, end, end_depth in sorted(ends, key=lambda each: abs(each[3] - each[1])):
        low, high = sorted((start, end))
        depth = max(deepest(taken, low - _BADGE_REACH, high + _BADGE_REACH), start_depth, end_depth) + lane
        taken.append(Shore(low - _STEP, high + _STEP, depth))
        points = [(start, start_depth), (start, depth), (end, depth), (end, end_depth)]
        *arc.points, arc.badge = [
            (out, along) if sideways else (along, out)
            for along, out in (*points, (_between(legs, low, high), depth))
        ]


def _between(legs: list[float], low: float, high: float) -> float:
    """The place nearest the middle of a lane where no arc passes through it."""
    stops = sorted(leg for leg in legs if low <= leg <= high)
    gaps = list(pairwise(stops))
    middle = (low + high) / 2
    places = [
        min(max(middle, start + _BADGE_REACH), end - _BADGE_REACH)
        for start, end in gaps
        if end - start >= 2 * _BADGE_REACH
    ]
    widest = max(gaps, key=lambda gap: gap[1] - gap[0])
    return min(places, key=lambda place: abs(place - middle), default=sum(widest) / 2)
