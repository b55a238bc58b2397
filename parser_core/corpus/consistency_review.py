"""Ranking likely errors: brackets that the parser rejects, and departures from the corpus's own habits."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from statistics import fmean
from typing import NamedTuple

from parser_core.corpus.comparison_differences import bracket_differences
from parser_core.corpus.consistency import Variation
from parser_core.trees.editing import pin
from parser_core.trees.fixes import Fix, Forbid
from parser_core.trees.tree import Span, Tree

Confidence = Mapping[Span, float]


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
    for difference in bracket_differences(tree, own):
        evidence = [1 - confidence[span] for span in difference.spans if span in confidence]
        evidence += [own_confidence[span] for span in difference.spans if span in own_confidence]
        message = f"{difference.describe(tree)} here, but the parser has {difference.describe(own)}"
        yield Suspicion(fmean(evidence or [0]), difference.span, message, tuple(difference.fixes_for(own)))


def inconsistency(variation: Variation) -> Suspicion:
    """The more often the words are bracketed the other way, the likelier it is that this one is the slip."""
    fix = pin(variation.span, variation.usual) if variation.usual else Forbid(*variation.span)
    return Suspicion(variation.others / (variation.total + 1), variation.span, variation.message, (fix,))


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
