"""The tables of numbers that the network reads, the same in training and in use. 0 is always "unknown"."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parser_core.completion.row import TokenRow
from parser_core.completion.vocabulary import (
    Vocabulary,
    filler_of,
    function_set,
    is_wh_phrase,
    signature,
    tag_of,
)
from parser_core.edits.working_tree import Gap, Node
from parser_core.parsing.word_forms import capitals, plain_form, spelling

Ids = NDArray[np.int64]

_MOST_UP, _MOST_DOWN, _MOST_RANK = 11, 4, 7
PATHS = 1 + (_MOST_UP + 1) * (_MOST_DOWN + 1) * 2
RANKS = 2 + _MOST_RANK
FILLED_OTHERWISE, FIRST_FAMILY = 1, 2


@lru_cache(maxsize=100_000)
def _word_hashes(word: str) -> tuple[int, ...]:
    whole = zlib.crc32(plain_form(word).lower().encode("utf-8", "replace"))
    return (capitals(word), whole, *spelling(word))


def spellings(words: Sequence[str], buckets: int) -> Ids:
    return np.array([_word_hashes(word) for word in words], np.int64) % buckets


def token_table(row: TokenRow, vocabulary: Vocabulary, convention: int) -> Ids:
    """[tokens, 5]: each token's side with four categories in turn, and the convention.

    They are its own, its parent's, its grandparent's, and that of the wh-phrase whose clause it is in.
    """
    ids: dict[Node | None, int] = {
        it: vocabulary.category_ids.get(it.category, -1) + 2 for it in row.brackets
    }
    operators: dict[Node | None, int] = {}
    for bracket in row.brackets:
        operator = operators.get(bracket, 0)
        for child in bracket.children:
            operators[child] = operator
            if child in ids and is_wh_phrase(child):
                operator = ids[child]
    table = []
    for side, node in row.tokens:
        parent = node and node.parent
        names = (
            ids.get(node, 0),
            ids.get(parent, 0),
            ids.get(parent and parent.parent, 0),
            operators.get(node, 0),
        )
        table.append([*(3 * name + side for name in names), convention])
    return np.array(table, np.int64)


def given_table(row: TokenRow, vocabulary: Vocabulary, nodes: Iterable[Node]) -> Ids:
    """[tokens, 2]: the tags and function tags of those nodes whose labels are settled."""
    table = np.zeros((len(row.tokens), 2), np.int64)
    for node in nodes:
        if node in row.edges:
            first, last = row.edges[node]
            if first == last:
                table[first, 0] = vocabulary.tag_ids.get(tag_of(node), -1) + 1
            else:
                table[first, 1] = table[last, 1] = vocabulary.function_ids.get(function_set(node), -1) + 1
    return table


def settled_table(
    row: TokenRow, vocabulary: Vocabulary, gaps: Mapping[Gap, Sequence[Node]], rest: int = 0
) -> Ids:
    """[tokens]: the family in the gap after each token, for these gaps. The others get `rest`."""
    table = np.full(len(row.tokens), rest, np.int64)
    for gap, subtrees in gaps.items():
        family = vocabulary.family_of(filler_of(subtrees))
        table[row.gaps[gap]] = FILLED_OTHERWISE if family is None else FIRST_FAMILY + family
    return table


def beside_gaps(given: Ids, settled: Ids) -> Ids:
    """[tokens, ..., 4]: a token's settled labels, with the settled gaps after and before it."""
    return np.concatenate([given, np.stack([settled, np.roll(settled, 1, 0)], -1)], -1)


class Links(NamedTuple):
    """Empty elements, each with the nodes that could be its antecedent. None comes first among them."""

    candidates: dict[Node, list[Node | None]]
    tokens: Ids  # [pairs, 4]: the tokens on either side of the element, and at the ends of the candidate
    features: Ids  # [pairs, 5]: their signatures, the path between them and its summit, and the nearness


def link_table(row: TokenRow, vocabulary: Vocabulary, filled: Mapping[Gap, Sequence[Node]]) -> Links:
    edges = {bracket: row.edges[bracket] for bracket in row.brackets}
    signatures: dict[Node, int] = {}
    elements = []
    for gap, subtrees in filled.items():
        for element in (element for subtree in subtrees for element in subtree.empty_elements()):
            elements.append(element)
            node: Node | None = element.carrier
            while node and not node.has_words:
                edges[node] = (row.gaps[gap], row.gaps[gap] + 1)
                signatures[node] = vocabulary.signature_ids.get(signature(node), -1) + 1
                node = node.parent
    by_category: dict[str, list[Node]] = {}
    for node in edges:
        by_category.setdefault(node.category, []).append(node)
    candidates: dict[Node, list[Node | None]] = {}
    pairs: list[tuple[int, ...]] = []
    for element in elements:
        carrier = element.carrier
        fitting = sorted(vocabulary.antecedent_categories.get(signature(carrier), ()))
        paths = _paths(carrier, [node for name in fitting for node in by_category.get(name, ())], edges)
        candidates[element] = [None, *(path.node for path in paths)]
        own = edges[carrier]
        pairs.append((*own, 0, 0, signatures[carrier], 0, 0, 0, 0))
        for rank, (up, down, _, follows, summit, node) in enumerate(paths):
            path = 1 + 2 * (min(up, _MOST_UP) * (_MOST_DOWN + 1) + min(down, _MOST_DOWN)) + follows
            way = (path, vocabulary.category_ids.get(summit, -1) + 1, 1 + min(rank, _MOST_RANK))
            pairs.append((*own, *edges[node], signatures[carrier], signatures.get(node, 0), *way))
    table = np.array(pairs, np.int64).reshape(-1, 9)
    return Links(candidates, table[:, :4], table[:, 4:])


class _Path(NamedTuple):
    up: int
    down: int
    distance: int
    follows: bool
    summit: str
    node: Node


def _paths(source: Node, targets: Iterable[Node], edges: Mapping[Node, tuple[int, int]]) -> list[_Path]:
    """The way from the source to each target, shortest first."""
    steps_up: dict[Node, int] = {}
    above: Node | None = source
    while above:
        steps_up[above], above = len(steps_up), above.parent
    paths = []
    for target in targets:
        summit, down = target, 0
        while summit not in steps_up and summit.parent:
            summit, down = summit.parent, down + 1
        if down or target.has_words:  # No element takes its own wordless subtree for its antecedent.
            offset = edges[target][0] - edges[source][0]
            paths.append(_Path(steps_up[summit], down, abs(offset), offset > 0, summit.category, target))
    return sorted(paths, key=lambda path: path[:3])
