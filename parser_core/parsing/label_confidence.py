"""The chance that a word's tag is right, and that a bracket's function tags are.

Each is a logistic regression on two opinions: the parser's own, and its joint one with completion.
"""

import math
from collections.abc import Mapping
from typing import Generic, NamedTuple, TypeVar

from parser_core.trees.labels import without_indices

Tagged = tuple[int, str]  # a word's position, and its tag
Labelled = tuple[int, int, str]  # a bracket's span, and its label without indices
Calibration = Mapping[str, Mapping[str, float]]  # for "tags" and "function_tags", the weight of each sign
_Figure = TypeVar("_Figure")

SETTING = "calibration"
SIGNS = ("constant", "together", "parser")
# Networks are surer than they should be, so one that has not been calibrated is believed less.
_UNCALIBRATED = {"constant": 0.0, "together": 0.35, "parser": 0.35}
_MOST_CERTAIN = 1 - 1e-5


class LabelFigures(NamedTuple, Generic[_Figure]):
    """A label is part of its key, so a figure is never shown for a label that has since been changed."""

    tags: dict[Tagged, _Figure]
    function_tags: dict[Labelled, _Figure]  # all of a bracket's together, or its having none


def labelled(start: int, end: int, label: str) -> Labelled:
    return start, end, without_indices(label)


def signs(together: float, parser: float) -> tuple[float, ...]:
    chances = (min(max(each, 1 - _MOST_CERTAIN), _MOST_CERTAIN) for each in (together, parser))
    return 1.0, *(math.log(chance / (1 - chance)) for chance in chances)


def calibrated(found: tuple[float, ...], weights: Mapping[str, float] | None) -> float:
    weights = weights or _UNCALIBRATED
    return 1 / (1 + math.exp(-sum(weights[name] * sign for name, sign in zip(SIGNS, found, strict=True))))
