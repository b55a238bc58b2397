"""Cases for the reviser to learn from: what it is shown at each fix of the simulated annotator, and the truth."""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parser_core.edits.fixing import add_fixes, apply_fix
from parser_core.edits.regrouping import Phrases
from parser_core.gtn.analysis import GtnAnalysis
from parser_core.gtn.parser import GtnParser
from parser_core.gtn.revision.candidates import Candidates
from parser_core.gtn.revision.features import Features, describe
from parser_core.gtn.revision.network import ABSENT, CROSSING, FIRST_OPTION, OTHER_LABEL
from parser_core.gtn.revision.reviser import Reviser
from parser_core.training.gesturing import best_gesture
from parser_core.training.simulation import ORDERS, needed_fixes
from parser_core.trees.fixes import Fix, crosses
from parser_core.trees.scheme import PENN
from parser_core.trees.tree import Chain, Span, Tree

UNJUDGED = -100
_MOST_FIXES = 14  # in one sentence; later ones are rare in use, and would outweigh the rest
_UNORDERED_SHARE = 0.15  # of sentences are also corrected in no order, as people do
_TWO_AT_ONCE_SHARE = 0.15  # of the fixes that are made in no order
_PROPOSAL_SHARE = 0.3


class Case(NamedTuple):
    features: Features
    outcomes: NDArray[np.int64]


class Rehearsal(GtnAnalysis):
    """An analysis that records its cases. With no reviser to go on with, it takes the proposal now and then."""

    def __init__(
        self,
        parser: GtnParser,
        words: list[str],
        gold: Mapping[Span, Chain],
        ids: Mapping[str, int],
        reviser: Reviser | None,
        chance: random.Random,
    ) -> None:
        super().__init__(parser, words, [None] * len(words), parser.scorer.encode([words]))
        self._gold, self._ids, self._reviser, self._chance = gold, ids, reviser, chance
        self._cases: list[Case] = []

    def cases(self) -> list[Case]:
        """Those of pins and bans in each order, and of each gesture and the fixes that follow it."""
        chance, start = self._chance, self.decode()
        seen = {}
        for order in [*ORDERS, *([""] if chance.random() < _UNORDERED_SHARE else [])]:
            tree, fixes = start, list[Fix]()
            while len(fixes) < _MOST_FIXES and (
                needed := needed_fixes(self._gold, tree.chains(), order or "up")
            ):
                count = 1 + (chance.random() < _TWO_AT_ONCE_SHARE)
                new = needed[:1] if order else chance.sample(needed, min(count, len(needed)))
                fixes += new
                if (key := tuple(fixes)) not in seen:
                    seen[key] = self.decode(fixes, tree)
                    if not self._reviser and chance.random() > _PROPOSAL_SHARE:
                        for fix in new:
                            seen[key] = tree = apply_fix(tree, fix)
                tree = seen[key]
        self._rehearse_gestures(start)
        return self._cases

    def _rehearse_gestures(self, tree: Tree) -> None:
        fixes: Sequence[Fix] = ()
        for made in range(_MOST_FIXES):
            gesture = best_gesture(Phrases(tree, PENN), self._gold, dict)
            needed = needed_fixes(self._gold, tree.chains(), "up")
            if not (gesture or (made and needed)):
                return
            edit = gesture.edit(fixes) if gesture else add_fixes(tree, fixes, needed[:1])
            fixes, decoded = edit.fixes, self.decode(edit.fixes, tree)
            tree = decoded if self._reviser or self._chance.random() < _PROPOSAL_SHARE else edit.tree

    def _revise(self, case: Candidates) -> dict[Span, Chain]:
        features = describe(case, self._ids)
        outcomes = [self._outcome(*pair) for pair in zip(case.spans, case.options, strict=True)]
        self._cases.append(Case(_compact(features), np.array(outcomes)))
        return self._reviser.choose(case, features) if self._reviser else dict(case.proposal)

    def _outcome(self, span: Span, options: list[Chain]) -> int:
        if not options:
            return UNJUDGED
        if span in self._gold:
            return (
                FIRST_OPTION + options.index(self._gold[span]) if self._gold[span] in options else OTHER_LABEL
            )
        return CROSSING if any(crosses(span, other) for other in self._gold) else ABSENT


def _compact(features: Features) -> Features:
    return Features(*(part.astype(np.float16 if part.dtype.kind == "f" else np.int16) for part in features))
