"""The reviser's view of the candidates: shapes, labels, tags, common words, and the evidence of two heads.

It reads no model's vectors, and therefore serves every model. A change here needs a newly trained reviser.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from parser_core.gtn.revision.candidates import OPTIONS, Candidates
from parser_core.gtn.revision.surroundings import Relatives, Surroundings
from parser_core.gtn.shortlist import Scores
from parser_core.parsing.examples import Inventory
from parser_core.parsing.word_forms import plain_form
from parser_core.trees.fixes import Forbid, Require
from parser_core.trees.tree import Chain, Span

_PLACEMENTS = 13  # Allen's relations between two intervals
RELATIONS = _PLACEMENTS * 9
_ODDS_SCALE = 5.0
_EDGE_OF_SENTENCE = "edge"


class Features(NamedTuple):
    """NumPy arrays when parsing, and batches of tensors in training."""

    numbers: Any  # [spans, any]
    names: Any  # [spans, any] ids of labels, tags and words; 0 for none, 1 for one that the reviser does not know
    relations: Any  # [spans, spans]
    option_numbers: Any  # [spans, OPTIONS, any]
    option_names: Any  # [spans, OPTIONS]


def word_name(word: str) -> str:
    """In brackets, which no label or tag has."""
    return f"({plain_form(word).lower()})"


def known_names(inventory: Inventory, words: Iterable[str]) -> list[str]:
    chains = (" ".join(chain) for chain in inventory.chains)
    return list(dict.fromkeys([_EDGE_OF_SENTENCE, *chains, *inventory.tags, *map(word_name, words)]))


def describe(case: Candidates, ids: Mapping[str, int]) -> Features:
    previous, proposal, fix = case.scope.previous, case.proposal, case.scope.unmet[-1].span
    starts, ends = np.array(case.spans).T
    placements = _placements(starts, ends)
    old, new = (np.array([span in tree for span in case.spans]) for tree in (previous, proposal))
    relations = placements + _PLACEMENTS * (_links(starts, ends, old) + 3 * _links(starts, ends, new))
    beliefs, chances = case.evidence.beliefs[starts, ends - 1, 1:], case.evidence.chances[starts, ends - 1]
    # The previous tree with the fixes made and nothing else changed.
    patched = {span: chain for span, chain in previous.items() if span not in case.scope.broken} | case.forced
    patched = {span: chain for span, chain in patched.items() if chain}
    places = list(map(Surroundings(patched, len(case.odds)).place, case.spans))

    def name(chain: Chain | None) -> int:
        return ids.get(" ".join(chain), 1) if chain else 0

    tags = [ids.get(tag, 1) for tag in (_EDGE_OF_SENTENCE, *case.evidence.tags, _EDGE_OF_SENTENCE)]
    words = [0, *(ids.get(word_name(word), 1) for word in case.scope.words), 0]
    labels = {span: name(chain) for span, chain in patched.items()}

    def part(span: Span | None) -> int:
        return 0 if span is None else labels.get(span) or tags[span[1]]

    pinned, replaced, chains = proposal.get(fix), previous.get(fix), case.evidence.inventory.chains
    names = []
    for span, best, (children, *around) in zip(case.spans, beliefs.argmax(1).tolist(), places, strict=True):
        edges = (span[0], span[0] + 1, span[1], span[1] + 1)
        own = (previous.get(span), proposal.get(span), case.heirs.get(span), chains[best], pinned, replaced)
        inside = (children[0], children[1], children[-2], children[-1]) if children[1:] else (None,) * 4
        names.append(
            [
                *map(name, own),
                *(row[at] for row in (tags, words) for at in edges),
                *map(part, (*inside, *around)),
            ]
        )
    options = _option_numbers(case, beliefs, chances, [patched.get(place.parent or fix) for place in places])
    option_names = [[*map(name, each), *[0] * (OPTIONS - len(each))] for each in case.options]
    numbers = np.concatenate([_numbers(case, beliefs, placements, old, new), _support(chances, places)], 1)
    return Features(numbers, np.array(names), relations, options, np.array(option_names))


def _scaled_log(chances: Scores) -> Scores:
    scaled: Scores = np.log(chances + 1e-6) / _ODDS_SCALE
    return scaled


def _option_numbers(
    case: Candidates, beliefs: Scores, chances: Scores, parents: list[Chain | None]
) -> Scores:
    previous, proposal, fix = case.scope.previous, case.proposal, case.scope.unmet[-1].span
    lost, best = {previous[span] for span in case.scope.broken}, beliefs.argmax(1).tolist()
    flags, labels = np.zeros((len(best), OPTIONS, 7), np.float32), np.zeros((len(best), OPTIONS), np.int64)
    for at, (span, options) in enumerate(zip(case.spans, case.options, strict=True)):
        sources = [tree.get(each) for tree in (previous, proposal) for each in (span, fix)]
        sources += [case.heirs.get(span), parents[at]]
        for slot, chain in enumerate(options):
            label = case.evidence.inventory.nearest_chain(chain)
            labels[at, slot] = best[at] if label is None else label
            flags[at, slot] = (chain in lost, *(chain == source for source in sources))
    belief, chance = (np.take_along_axis(table, labels, 1) for table in (beliefs, chances))
    graded = [
        np.maximum(belief, -14) / _ODDS_SCALE,
        np.maximum(belief - beliefs.max(1, keepdims=True), -10) / _ODDS_SCALE,
        chance,
        _scaled_log(chance) - _scaled_log(chances.sum(1, keepdims=True)),
    ]
    return np.concatenate([np.stack(graded, 2), flags], 2)


def _support(chances: Scores, places: list[Relatives]) -> Scores:
    """How each span fares with the level tagger, and among the brackets that the fixes have left."""
    chance = np.minimum(chances.sum(1), 1)
    shapes = [
        (
            min(len(children), 6) / 3,
            len(children) == 1,
            len(children) == 2,
            sum(end - start > 1 for start, end in children) / len(children),
            bool(parent and before and before[0] == parent[0]),
            bool(parent and after and after[1] == parent[1]),
        )
        for children, parent, before, after in places
    ]
    graded = [chance, chance > 0, _scaled_log(chance) * (chance > 0), _scaled_log(1 - chance)]
    return np.concatenate([np.array(graded, np.float32).T, np.array(shapes, np.float32)], 1)


def _placements(starts: NDArray[Any], ends: NDArray[Any]) -> NDArray[np.int64]:
    """[i, j]: 0 to 8 by how the edges of overlapping spans compare; then touching and apart, on each side."""
    placements: NDArray[np.int64] = 4 + 3 * np.sign(starts - starts[:, None]) + np.sign(ends - ends[:, None])
    for gaps, first in ((starts - ends[:, None], 9), (starts[:, None] - ends, 11)):
        placements[gaps == 0], placements[gaps > 0] = first, first + 1
    return placements


def _links(starts: NDArray[Any], ends: NDArray[Any], in_tree: NDArray[np.bool_]) -> NDArray[np.int64]:
    """[i, j]: 1 where j is the smallest of a tree's brackets around i, and 2 the other way round."""
    sizes = ends - starts
    around = (starts <= starts[:, None]) & (ends >= ends[:, None]) & (sizes > sizes[:, None]) & in_tree
    parents = around & (sizes == np.where(around, sizes, sizes.max()).min(1, keepdims=True))
    links: NDArray[np.int64] = parents + 2 * parents.T
    return links


def _numbers(
    case: Candidates,
    rows: Scores,
    placements: NDArray[np.int64],
    old: NDArray[np.bool_],
    new: NDArray[np.bool_],
) -> Scores:
    scope, fix, length = case.scope, case.scope.unmet[-1], len(case.odds)
    starts, ends = np.array(case.spans).T
    at_fix = case.spans.index(fix.span)
    sizes, fix_size = ends - starts, fix.span[1] - fix.span[0]
    odds, impossible = case.odds[starts, ends - 1], case.ruled_out[starts, ends - 1]
    chances = np.triu(1 / (1 + np.exp(-case.odds)))
    chance, refuted = chances[starts, ends - 1], chances * case.ruled_out
    crossing = (placements == 0) | (placements == 8)
    crossed = crossing & old & ~impossible
    made = [each for each in case.fixes if isinstance(each, Require | Forbid)]
    pins = {each.span for each in made if isinstance(each, Require)}
    steps = [(a.span, b.span) for a, b in pairwise(made)]
    marks = np.zeros((4, length + 1), np.float32)
    for row, spans in ((0, scope.previous), (2, scope.broken)):
        marks[row, [start for start, _ in spans]] = marks[row + 1, [end for _, end in spans]] = 1
    own = [
        odds / _ODDS_SCALE,
        chance,
        np.maximum(rows.max(1), -14) / _ODDS_SCALE,
        old,
        new,
        [scope.previous.get(span) == case.proposal.get(span) for span in case.spans],
        [span in case.heirs for span in case.spans],
        [span in pins for span in case.spans],
        impossible,
        np.log(sizes) / 2,
        sizes == 1,
        sizes == length,
        np.log1p(abs(starts - fix.span[0])) / 2,
        np.log1p(abs(ends - fix.span[1])) / 2,
        # An annotator who works upwards, or from the left, has already passed these spans.
        (sizes < fix_size) | ((sizes == fix_size) & (starts < fix.span[0])),
        (starts < fix.span[0]) | ((starts == fix.span[0]) & (sizes > fix_size)),
        # The belief that the fixes have refuted at each edge has to go somewhere.
        refuted.sum(1)[starts],
        refuted.sum(0)[ends - 1],
        np.minimum(crossed.sum(1), 4) / 2,
        np.where(crossed, odds, -_ODDS_SCALE).max(1) / _ODDS_SCALE,
        np.minimum((crossing * (chance * ~impossible)).sum(1), 3),
        np.minimum((crossing * (chance * impossible)).sum(1), 3),
        np.minimum((crossing & new).sum(1), 4) / 2,
    ]
    shared = [
        isinstance(fix, Forbid),
        fix.span in scope.previous,
        min(len(scope.broken), 4) / 2,
        len(scope.unmet) > 1,
        odds[at_fix] / _ODDS_SCALE,
        np.log(fix_size) / 2,
        min(len(steps), 4) / 2,
        bool(steps) and all((a[1] - a[0], a[0]) < (b[1] - b[0], b[0]) for a, b in steps[-3:]),
        bool(steps) and all((a[0], -a[1]) < (b[0], -b[1]) for a, b in steps[-3:]),
    ]
    columns = [
        np.array(own, np.float32).T,
        marks[:, starts].T,
        marks[:, ends].T,
        placements[at_fix, :, None] == np.arange(_PLACEMENTS),
        np.broadcast_to(np.array(shared, np.float32), (len(starts), len(shared))),
    ]
    return np.concatenate(columns, 1, dtype=np.float32)
