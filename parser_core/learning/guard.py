"""The guard against worse heads. Each accepted tree is a fair test of them, until it has been learnt."""

import math
from collections.abc import Sequence
from operator import ne
from typing import Literal

from parser_core.gtn.parser import GtnParser
from parser_core.learning.lessons import Lesson
from parser_core.learning.scorer import HeadsScorer

_TRIAL = 20  # trees
_MARGIN = 2.5  # standard errors. It is wide, since the guard looks after every tree.


def mistakes(scorer: HeadsScorer, lesson: Lesson) -> int:
    (tree,) = GtnParser(scorer).parse_batch([lesson.forms])
    return len(tree.chains().items() ^ lesson.chains.items()) + sum(map(ne, tree.tags, lesson.tags))


def verdict(excess: Sequence[int]) -> Literal["worse", "sound", "open"]:
    """From the mistakes that the present heads made on each new tree, less those of the last sound ones."""
    recent = excess[-_TRIAL:]
    if sum(recent) > _MARGIN * math.hypot(*recent):
        return "worse"
    return "sound" if len(recent) == _TRIAL and sum(recent) <= 0 else "open"
