"""A bracket's chance of being right: a logistic regression, whose weights are stored with the model."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from parser_core.gtn.revision.candidates import ruled_out_by
from parser_core.gtn.shortlist import Scores
from parser_core.models import format as model_format
from parser_core.parsing.examples import Inventory
from parser_core.trees.fixes import Fix, Forbid, Require
from parser_core.trees.labels import category
from parser_core.trees.tree import Chain, Leaf, Span, Tree

SETTING = "calibration"
SIGNS = ("constant", "tagger", "belief", "beside_fix", "tagger_beside_fix", "belief_beside_fix", "refuted")
_MOST_CERTAIN = 1 - 1e-5


@cache
def _embedded_calibration() -> Mapping[str, float]:
    weights: Mapping[str, float] = model_format.read_manifest(model_format.find_model())["settings"][SETTING]
    return weights


def calibrated(signs: Scores, calibration: Mapping[str, float] | None) -> Scores:
    """A model that has not been calibrated borrows the embedded one's weights."""
    weights = calibration or _embedded_calibration()
    chances: Scores = 1 / (1 + np.exp(-signs @ np.array([weights[name] for name in SIGNS], np.float32)))
    return chances


def signs_of(
    tree: Tree,
    fixes: Sequence[Fix],
    marginals: Mapping[Span, Scores],
    beliefs: Scores | None,
    inventory: Inventory,
) -> Scores:
    """[spans of `marginals`, SIGNS]. The level tagger has read the fixes, and the span head has not.

    Beside a fix the span head's doubt therefore counts for less, the more of its belief the fixes have refuted.
    """
    readings = _readings(tree)
    edges = {edge for fix in fixes if isinstance(fix, Require | Forbid) for edge in fix.span}
    refuted = np.zeros((len(tree.word_leaves()),) * 2, np.float32)
    if beliefs is not None and edges:
        refuted = np.triu(-np.expm1(beliefs[:, :, 0])) * ruled_out_by(fixes, len(beliefs))
    lost_starts, lost_ends = refuted.sum(1), refuted.sum(0)
    rows = []
    for (start, end), marginal in marginals.items():
        labels = {inventory.nearest_chain(chain) for chain in readings[start, end]}
        tagger = _log_odds(marginal, labels)
        belief = tagger if beliefs is None else _log_odds(np.exp(beliefs[start, end - 1, 1:]), labels)
        lost = min(float(lost_starts[start] + lost_ends[end - 1]), 2)
        beside = start in edges or end in edges or lost > 0.5
        rows.append((1, tagger, belief, beside, beside * tagger, beside * belief, lost))
    return np.array(rows, np.float32).reshape(-1, len(SIGNS))


def _log_odds(probabilities: Scores, labels: set[int | None]) -> float:
    """A label that the model has never seen is judged by its span alone."""
    share = probabilities.sum() if None in labels else sum(probabilities[label] for label in labels)
    share = min(max(float(share), 1 - _MOST_CERTAIN), _MOST_CERTAIN)
    return float(np.log(share / (1 - share)))


def _readings(tree: Tree) -> dict[Span, set[Chain]]:
    """Each span's chain, and the chain without the upper brackets that are there to hold an empty element.

    The parser sees no empty elements, so it has no cause to expect the outer NP of (NP (NP w) (SBAR *ICH*)).
    """
    places = tree.locate()
    holders = {
        place.address[:-1]
        for place in places
        if place.start == place.end and not (isinstance(place.node, Leaf) and place.node.is_metadata)
    }
    nodes: dict[Span, list[tuple[str, bool]]] = {}
    for node, address, start, end in places:
        if isinstance(node, Tree):
            nodes.setdefault((start, end), []).append((category(node.label), address in holders))
    readings = {}
    for span, chain in tree.chains().items():
        needed = (label for label, holds in nodes[span][-len(chain) : -1] if not holds)
        readings[span] = {chain, (*needed, chain[-1])}
    return readings
