"""The spans around a fix that a re-decode may keep, add or drop, and the labels that each could take."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from parser_core.gtn.revision.scope import RevisionScope
from parser_core.gtn.shortlist import Scores
from parser_core.parsing.examples import Inventory
from parser_core.trees.diff import reading_order
from parser_core.trees.fixes import Fix, Forbid, Require, contains, crosses
from parser_core.trees.tree import Chain, Span

OPTIONS = 4  # labels weighed for one span
_NEW_SPANS = 13  # beside those of the two trees
_TAGGERS_WEIGHT = 8.0  # in log-odds, for a chunk that the level tagger is sure of
_LEAST_PROMISE = -7.0
_SHARED_EDGE = 2.0  # in log-odds, for each way in which a span's edges fit the fix and the tree


class Evidence(NamedTuple):
    beliefs: Scores  # [first word, last word, 1 + labels]: the span head's, which reads the words alone
    chances: Scores  # [first word, last word, labels]: the level tagger's, which reads the fixes too
    inventory: Inventory
    tags: list[str]  # the parser's under the fixes, as in training: a tree's may come from elsewhere


@dataclass(frozen=True)
class Candidates:
    evidence: Evidence
    scope: RevisionScope
    fixes: Sequence[Fix]
    proposal: Mapping[Span, Chain]
    spans: list[Span]
    options: list[list[Chain]]  # empty where the span cannot be a bracket
    forced: dict[Span, Chain]  # the spans of fixes, which the reviser does not judge
    # A lost bracket's label, at the spans where it would live on with one edge moved.
    heirs: dict[Span, Chain]
    odds: Scores  # [first word, last word]: the span head's log-odds on a bracket
    ruled_out: np.ndarray  # [first word, last word]


def gather(
    scope: RevisionScope,
    fixes: Sequence[Fix],
    proposal: Mapping[Span, Chain],
    evidence: Evidence,
    disabled: Collection[str] = (),
) -> Candidates:
    beliefs, chances, inventory, _ = evidence
    length, previous, fix = len(beliefs), scope.previous, scope.unmet[-1].span
    absent = np.clip(beliefs[:, :, 0], -14, -1e-6)
    odds = np.log(-np.expm1(absent)) - absent
    ruled_out = ruled_out_by(fixes, length)
    heirs = _heirs(scope)
    fixed = {each.span for each in fixes if isinstance(each, Require | Forbid)}
    promise = odds + _TAGGERS_WEIGHT * np.sqrt(chances.sum(2))
    new = _promising(scope, promise, ruled_out, heirs) | (proposal.keys() - previous.keys())
    old = {span for span in previous if scope.touches(span) or previous[span] != proposal.get(span)}
    old |= {span for span in previous if any(crosses(span, other) for other in new)}
    old |= _children(previous, [fix, *scope.broken])
    old.update(sorted((span for span in previous if contains(span, scope.hull)), key=_size)[:2])
    spans = sorted(new | old | {each.span for each in scope.unmet}, key=reading_order)
    # Where an older fix leaves a choice, as a ban on one label does, the choice has been made.
    renewed = {*(each.span for each in scope.unmet), *scope.broken}
    forced = {
        span: (proposal if span in renewed else previous).get(span, ()) for span in spans if span in fixed
    }
    if (0, length) in spans and (0, length) not in proposal:
        forced[0, length] = ()
    options: list[list[Chain]] = []
    for span in spans:
        if span in forced or ruled_out[span[0], span[1] - 1]:
            options.append([])
            continue
        at = span[0], span[1] - 1
        likeliest = np.argsort(-beliefs[at][1:] - np.log(chances[at] + 1e-4))[:OPTIONS].tolist()
        offered = [proposal.get(span), heirs.get(span), *(inventory.chains[label] for label in likeliest)]
        allowed = [chain for chain in offered if chain and not any(name in disabled for name in chain)]
        options.append(
            list(dict.fromkeys([previous[span], *allowed] if span in previous else allowed))[:OPTIONS]
        )
    return Candidates(evidence, scope, fixes, proposal, spans, options, forced, heirs, odds, ruled_out)


def _size(span: Span) -> int:
    return span[1] - span[0]


def ruled_out_by(fixes: Sequence[Fix], length: int) -> np.ndarray:
    places = np.arange(length)
    ruled_out = places[:, None] > places
    for fix in fixes:
        if isinstance(fix, Require):
            ruled_out[: fix.start, fix.start : fix.end - 1] = True
            ruled_out[fix.start + 1 : fix.end, fix.end :] = True
        elif isinstance(fix, Forbid) and not fix.labels:
            ruled_out[fix.start, fix.end - 1] = True
    return ruled_out


def _heirs(scope: RevisionScope) -> dict[Span, Chain]:
    heirs: dict[Span, Chain] = {}
    for pin in (fix for fix in scope.unmet if isinstance(fix, Require)):
        for start, end in scope.broken:
            if crosses((start, end), pin.span):
                moved = [(start, edge) if start < pin.start else (edge, end) for edge in pin.span]
                heirs |= dict.fromkeys(moved, scope.previous[start, end])
    return heirs


def _promising(
    scope: RevisionScope, odds: Scores, ruled_out: np.ndarray, heirs: Collection[Span]
) -> set[Span]:
    """The best spans that the tree lacks and that reach into the part in question."""
    length, previous, (low, high) = len(odds), scope.previous, scope.hull
    fits = np.zeros((2, length + 1), np.float32)
    fits[0, [start for start, _ in previous]] = fits[1, [end for _, end in previous]] = _SHARED_EDGE / 2
    fits[:, list(scope.edges)] = 1.5 * _SHARED_EDGE
    promise = odds + fits[0, :-1, None] + fits[1, 1:]
    for start, end in heirs:
        promise[start, end - 1] += 2 * _SHARED_EDGE
    promise[ruled_out] = promise[high + 1 :] = promise[:, : max(low - 1, 0)] = -np.inf
    for start, end in previous:
        promise[start, end - 1] = -np.inf
    found = np.flatnonzero(promise > _LEAST_PROMISE)
    best = found[np.argsort(-promise.take(found), kind="stable")[:_NEW_SPANS]].tolist()
    return {(place // length, place % length + 1) for place in best}


def _children(tree: Collection[Span], parents: Sequence[Span]) -> set[Span]:
    ordered, children = sorted(tree, key=reading_order), set()
    for parent in parents:
        reached = parent[0]
        for span in ordered:
            if span[0] >= reached and span != parent and contains(parent, span):
                children.add(span)
                reached = span[1]
    return children
