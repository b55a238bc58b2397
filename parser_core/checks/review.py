"""Ranking likely errors: brackets that the parser rejects, and departures from the corpus's own habits."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from math import log
from statistics import fmean
from typing import NamedTuple

from parser_core.checks.consistency import Variation
from parser_core.edits.differences import bracket_differences
from parser_core.edits.fixing import pin
from parser_core.trees.diff import tree_diff
from parser_core.trees.fixes import Fix, Forbid, Require
from parser_core.trees.tree import Span, Tree

Confidence = Mapping[Span, float]

# The scoring was chosen on errors planted in the development part of MASC.
_LEAST_CHANCE = 1e-4
_DOUBT_OF_A_MISSING_BRACKET = 0.2
_FAITH_IN_A_REMOVAL = 0.7
_WEIGHT_OF_HABIT = 0.3


class Suspicion(NamedTuple):
    """`score`, from 0 to 1, only orders the queue. `fixes` would make the suggested change."""

    score: float
    span: Span
    message: str
    fixes: tuple[Fix, ...]


def rejections(
    tree: Tree, confidence: Confidence, own: Tree, own_confidence: Confidence
) -> Iterator[Suspicion]:
    """Where the parser's `own` tree differs, scored by its doubt of one and its faith in the other."""
    differences = bracket_differences(tree_diff(tree, own))
    for difference in differences:
        given = [confidence[span] for span in difference.spans if span in confidence]
        doubt = log(max(min(given), _LEAST_CHANCE), _LEAST_CHANCE) if given else _DOUBT_OF_A_MISSING_BRACKET
        faith = [own_confidence[span] for span in difference.spans if span in own_confidence]
        # A parser that differs all over a sentence is probably the one that is lost.
        score = doubt * fmean(faith or [_FAITH_IN_A_REMOVAL]) / len(differences) ** 0.25
        message = f"{difference.describe(tree)} here, but the parser has {difference.describe(own)}"
        yield Suspicion(score, difference.span, message, tuple(difference.fixes_for(own)))


def inconsistency(variation: Variation) -> Suspicion:
    """The more often the words are bracketed the other way, the likelier it is that this one is the slip."""
    fix = pin(variation.span, variation.usual) if variation.usual else Forbid(*variation.span)
    score = _WEIGHT_OF_HABIT * variation.others / (variation.total + 1)
    return Suspicion(score, variation.span, variation.message, (fix,))


def classified(tree: Tree, suspicion: Suspicion) -> tuple[str, frozenset[str]]:
    """What is supposed to be wrong, and the categories that the change would make or remove."""
    chains = tree.chains()
    sides = [
        (chains.get(fix.span, ()), fix.categories if isinstance(fix, Require) else ())
        for fix in suspicion.fixes
    ]
    old, new = sides[0]
    kind = "attachment" if len(sides) > 1 else "label" if old and new else "extra" if old else "missing"
    return kind, frozenset(name for side in sides for chain in side for name in chain)


def merged(suspicions: Iterable[Suspicion]) -> list[Suspicion]:
    """One sentence's suspicions, strongest first. Two that ask for the same change make one stronger one."""
    kept: list[Suspicion] = []
    for suspicion in sorted(suspicions, key=lambda each: -each.score):
        same = next((at for at, each in enumerate(kept) if set(each.fixes) & set(suspicion.fixes)), None)
        if same is None:
            kept.append(suspicion)
        else:
            kept[same] = kept[same]._replace(score=1 - (1 - kept[same].score) * (1 - suspicion.score))
    return sorted(kept, key=lambda each: -each.score)
