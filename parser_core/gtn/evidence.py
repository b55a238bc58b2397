"""Which of a re-decode's changes to keep.

A right change saves the annotator a fix and a wrong one costs a fix, so a change is worth making only if it is
more likely right than wrong. The best tree under the fixes is no such judge: it fills the place of a banned
bracket with the next best, however unlikely. Two logistic regressions, fitted on dev data with the simulated
annotator (tests/benchmarks/fit_evidence.py), judge each new and each dropped bracket.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from parser_core.gtn.preferences import log_odds
from parser_core.gtn.scope import Scope
from parser_core.trees.fixes import Forbid, RequireTag, contains, crosses
from parser_core.trees.tree import Chain, Span

Chance = Callable[[Span, Chain], float]

_ADDING = {
    "constant": -0.22,
    "belief": 0.27,
    "after a ban": -0.99,
    "after a relabelling": -1.17,
    "inside the fix": 0.56,
    "around the fix": 0.59,
    "starts with the fix": -0.28,
    "ends with the fix": 1.48,
    "beside the fix": 0.66,
    "starts before the fix": -0.25,
    "shorter than the fix": -0.71,
    "has a rival": 0.01,
    "rival's belief": -0.32,
    "marginal": 0.24,
    "marginal after a ban": 0.09,
    "relabels": -0.59,
    "old label's belief": 0.63,
    "heir": 0.62,
}
_DROPPING = {
    "constant": 0.78,
    "belief": -0.42,
    "after a ban": -0.69,
    "after a relabelling": -0.77,
    "inside the fix": 0.18,
    "around the fix": 1.1,
    "starts with the fix": 0.55,
    "ends with the fix": -0.2,
    "beside the fix": -0.05,
    "starts before the fix": -0.31,
    "shorter than the fix": -0.82,
    "has a rival": 0.09,
    "rival's belief": 0.35,
    "rival's marginal": 0.22,
}


class Change(NamedTuple):
    span: Span
    chain: Chain  # empty where the bracket is dropped
    features: dict[str, float]

    @property
    def log_odds(self) -> float:
        weights = _ADDING if self.chain else _DROPPING
        return sum(weights.get(name, 0.0) * value for name, value in self.features.items())


def proposed_changes(scope: Scope, decoded: Mapping[Span, Chain], length: int) -> list[tuple[Span, Chain]]:
    """The differences from the previous tree that neither a fix nor the need for a root demands."""
    previous = scope.previous
    demanded = {*scope.broken, *(fix.span for fix in scope.unmet if not isinstance(fix, RequireTag))}
    if (0, length) not in previous:
        demanded.add((0, length))
    spans = sorted((previous.keys() | decoded.keys()) - demanded)
    return [(span, decoded.get(span, ())) for span in spans if previous.get(span) != decoded.get(span)]


def describe(
    changes: Sequence[tuple[Span, Chain]], scope: Scope, marginal: Chance, belief: Chance
) -> list[Change]:
    """`marginal` is the tagger's view of a new bracket under the fixes; `belief`, the span head's without them."""
    previous, fix = scope.previous, scope.unmet[-1]
    lost = [*scope.broken, *([fix.span] if fix.span in previous else [])]
    banning = isinstance(fix, Forbid)
    described = []
    for span, chain in changes:
        own = chain or previous[span]
        rivals = [(other, new or previous[other]) for other, new in changes if crosses(span, other)]
        features = {
            "constant": 1,
            "belief": log_odds(belief(span, own)),
            "after a ban": banning,
            "after a relabelling": not banning and fix.span in previous,
            "inside the fix": contains(fix.span, span),
            "around the fix": contains(span, fix.span),
            "starts with the fix": span[0] == fix.span[0],
            "ends with the fix": span[1] == fix.span[1],
            "beside the fix": span[0] == fix.span[1] or span[1] == fix.span[0],
            "starts before the fix": span[0] < fix.span[0],
            "shorter than the fix": span[1] - span[0] < fix.span[1] - fix.span[0],
            "has a rival": bool(rivals),
            "rival's belief": max((log_odds(belief(*rival)) for rival in rivals), default=0),
        }
        if chain:
            features |= {
                "marginal": log_odds(marginal(span, chain)),
                "marginal after a ban": banning * log_odds(marginal(span, chain)),
                "relabels": span in previous,
                "old label's belief": log_odds(belief(span, previous[span])) if span in previous else 0,
                "heir": any(previous[old] == chain and not set(old).isdisjoint(span) for old in lost),
            }
        else:
            features["rival's marginal"] = max((log_odds(marginal(*rival)) for rival in rivals), default=0)
        described.append(Change(span, chain, {name: float(value) for name, value in features.items()}))
    return described


def worth_keeping(
    decoded: Mapping[Span, Chain], previous: Mapping[Span, Chain], changes: Sequence[Change]
) -> dict[Span, Chain]:
    """The decoded tree with its doubtful changes taken back."""
    chains = dict(decoded)
    doubtful = [change for change in changes if change.log_odds < 0]
    for change in doubtful:
        chains.pop(change.span, None)
    for change in doubtful:
        if change.span in previous and not any(crosses(change.span, span) for span in chains):
            chains[change.span] = previous[change.span]
    return chains
