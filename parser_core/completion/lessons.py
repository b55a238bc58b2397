"""Complete trees as numbers, and batches of them for training."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from parser_core.completion import features
from parser_core.completion.features import Ids
from parser_core.completion.vocabulary import Annotated, Vocabulary, filler_of

IGNORED = -1

# Shares of the sentences. The network must work with all labels settled, with none, and with a few pins.
_ALL_LABELS, _SOME_LABELS, _SOME_GAPS = 0.4, 0.15, 0.3
# The encoder has learnt these very sentences, so its vectors give their tags away more than a new one's.
_HIDDEN_WORDS = 0.1


@dataclass(frozen=True, slots=True)
class EncodedTree:
    vectors: NDArray[np.float16]
    spellings: Ids
    tokens: Ids
    partners: Ids
    words: Ids  # their tokens
    brackets: Ids  # [brackets, 2]
    gaps: Ids  # the tokens that they follow
    given: Ids
    settled: Ids
    fillers: Ids  # by token
    link_tokens: Ids
    link_features: Ids
    link_counts: Ids  # each empty element's candidates
    antecedents: Ids


def make_lesson(
    tree: Annotated, vectors: NDArray[np.float16], vocabulary: Vocabulary, buckets: int
) -> EncodedTree:
    row, filled = tree.row, tree.row.filled()
    fillers = np.zeros(len(row.tokens), np.int64)
    for gap, subtrees in filled.items():
        filler = filler_of(subtrees)
        family = vocabulary.family_of(filler)
        commonest = IGNORED if family is None else int(np.argmax(vocabulary.families == family))
        fillers[row.gaps[gap]] = vocabulary.filler_ids.get(filler, commonest)
    links = features.link_table(row, vocabulary, filled)
    antecedents = [
        nodes.index(tree.antecedents[element]) if tree.antecedents[element] in nodes else IGNORED
        for element, nodes in links.candidates.items()
    ]
    return EncodedTree(
        vectors,
        features.spellings(tree.words, buckets),
        features.token_table(row, vocabulary, vocabulary.conventions.index(tree.convention)),
        np.array(row.partners()),
        np.array([row.edges[word][0] for word in row.working.words]),
        np.array([row.edges[bracket] for bracket in row.brackets]),
        np.array(list(row.gaps.values())),
        features.given_table(row, vocabulary, row.edges),
        features.settled_table(row, vocabulary, filled, features.FIRST_FAMILY),
        fillers,
        links.tokens,
        links.features,
        np.array([len(nodes) for nodes in links.candidates.values()], np.int64),
        np.array(antecedents, np.int64),
    )


class Batch(NamedTuple):
    """Token t of sentence s is row `t * sentences + s` of the states."""

    sentences: int
    vectors: Tensor
    spellings: Tensor
    tokens: Tensor
    partners: Tensor
    words: Tensor
    brackets: Tensor
    gaps: Tensor
    settled: Tensor
    link_tokens: Tensor
    link_features: Tensor
    link_places: Tensor  # [pairs, 2]: the empty element, and the candidate's place among its own
    tags: Tensor
    function_sets: Tensor
    fillers: Tensor
    antecedents: Tensor


def _padded_length(lesson: EncodedTree) -> int:
    """One of a few lengths, since a bfloat16 kernel is compiled for each shape."""
    length = len(lesson.tokens)
    return length + -length % max(4, 1 << max(length.bit_length() - 4, 0))


def group_lessons(
    lessons: Sequence[EncodedTree], tokens: int, chance: random.Random
) -> list[list[EncodedTree]]:
    """One pass over the lessons, in groups of like length that hold about this many tokens."""
    by_length: dict[int, list[EncodedTree]] = defaultdict(list)
    for lesson in chance.sample(lessons, len(lessons)):
        by_length[_padded_length(lesson)].append(lesson)
    groups: list[list[EncodedTree]] = [[]]
    for length in sorted(by_length):
        for lesson in by_length[length]:
            if groups[-1] and (len(groups[-1]) + 1) * length > tokens:
                groups.append([])
            groups[-1].append(lesson)
    return chance.sample(groups, len(groups))


def make_batch(lessons: Sequence[EncodedTree], chance: np.random.Generator, device: torch.device) -> Batch:
    count, length = len(lessons), max(map(_padded_length, lessons))

    def by_token(name: str) -> Ids:
        table = np.zeros((length, count, *getattr(lessons[0], name).shape[1:]), np.int64)
        for at, lesson in enumerate(lessons):
            table[: len(lesson.tokens), at] = getattr(lesson, name)
        return table

    def joined(name: str) -> NDArray[Any]:
        return np.concatenate([getattr(lesson, name) for lesson in lessons])

    def rows(name: str) -> Ids:
        return np.concatenate([getattr(lesson, name) * count + at for at, lesson in enumerate(lessons)])

    def shown(all_share: float, some_share: float) -> NDArray[np.bool_]:
        draws = chance.random(count)
        shares = np.where(draws < all_share, 1, chance.random(count) * (draws < all_share + some_share))
        return chance.random((length, count)) < shares

    words, brackets, gaps = rows("words"), rows("brackets"), rows("gaps")
    given, settled, partners = by_token("given"), by_token("settled"), by_token("partners")
    shown_labels = shown(_ALL_LABELS, _SOME_LABELS)
    shown_labels.flat[brackets[:, 1]] = shown_labels.flat[brackets[:, 0]]
    labels = given * shown_labels[:, :, None]
    # In use, the settled gaps are mostly those that are filled.
    shown_gaps = shown(0, _SOME_GAPS) & (
        (settled != features.FIRST_FAMILY) | (chance.random((length, count)) < 0.1)
    )
    vectors = torch.from_numpy(joined("vectors")).float()
    vectors[torch.from_numpy(chance.random(len(vectors)) < _HIDDEN_WORDS)] = 0
    counts = joined("link_counts")
    elements = np.repeat(np.arange(len(counts)), counts)
    tables = (
        joined("spellings"),
        by_token("tokens").reshape(count * length, -1),
        (partners * count + np.arange(count)).ravel(),
        words[:, None],
        brackets,
        np.stack([gaps, gaps + count], 1),
        features.beside_gaps(labels, settled * shown_gaps).reshape(count * length, -1),
        rows("link_tokens"),
        joined("link_features"),
        np.stack([elements, np.arange(len(elements)) - (counts.cumsum() - counts)[elements]], 1),
        given[:, :, 0].ravel()[words] - 1,
        given[:, :, 1].ravel()[brackets[:, 0]] - 1,
        np.where(shown_gaps, IGNORED, by_token("fillers")).ravel()[gaps],
        joined("antecedents"),
    )
    return Batch(count, vectors.to(device), *(torch.from_numpy(table).to(device) for table in tables))
