"""Index tables for sentences laid end to end. The networks that train and the runtime both read them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from parser_core.parsing.examples import Inventory
from parser_core.trees.diff import reading_order
from parser_core.trees.labels import category
from parser_core.trees.tree import Chain, Span

Indices = NDArray[np.int64]

NO_TAG = -1
REACH = 2  # of the default scorer's convolutions, in units on each side
LONGEST_COUNTED = 12
# The default scorer's embeddings of a unit, in the order of `unit_indices`.
UNIT_TABLES = ("label", "length", "pin_opens", "pin_closes", "pin_around", "marks")


def offsets_of(lengths: Iterable[int]) -> list[int]:
    return [0, *accumulate(lengths)]


def neighbour_indices(lengths: Sequence[int], reach: int) -> Indices:
    """[positions, 2 * reach + 1] indices into rows laid end to end; beyond a row's ends, one past the last."""
    row = np.repeat(np.arange(len(lengths)), lengths)
    near = np.arange(len(row))[:, None] + np.arange(-reach, reach + 1)
    same_row = np.concatenate([row, np.full(reach, -1)])[near] == row[:, None]
    return np.where(same_row, near, len(row))


def projected_widths(width: int) -> list[int]:
    """A word as a unit's first, last and mean; as a span's first, before, last and after; and its summary."""
    return [*[width] * 3, *[5 * width // 8] * 4, width // 2]


def unit_indices(
    features: Indices, offsets: Sequence[int], sentences: Sequence[int], lengths: Sequence[int]
) -> Indices:
    """[3 + tables, units]: each unit's first word, last word and size, then its row in each of UNIT_TABLES."""
    shift = np.repeat([offsets[sentence] for sentence in sentences], lengths)
    start, stop, label, *fixes = features.T
    size = stop - start
    return np.stack([start + shift, stop + shift - 1, size, label, np.minimum(size, LONGEST_COUNTED), *fixes])


def bracket_indices(
    inventory: Inventory, trees: Sequence[Mapping[Span, Chain]], offsets: Sequence[int]
) -> tuple[Indices, list[tuple[int, Span, int]]]:
    """[brackets, 7]: own and parent's category, and five words. Then each one's sentence, span and place."""
    rows, brackets = [], []
    for sentence, (chains, offset) in enumerate(zip(trees, offsets, strict=False)):
        around: list[tuple[int, int, int]] = []
        for start, end in sorted(chains, key=reading_order):
            while around and around[-1][1] < end:
                around.pop()
            for place, label in enumerate(chains[start, end]):
                own = inventory.category_ids.get(category(label), -1) + 1
                outer_start, _, outer = around[-1] if around else (start, end, 0)
                edges = (start, min(start + 1, end - 1), end - 1, max(start - 1, 0), outer_start)
                rows.append([own, outer, *(offset + edge for edge in edges)])
                brackets.append((sentence, (start, end), place))
                around.append((start, end, own))
    return np.array(rows, np.int64).reshape(-1, 7), brackets


def with_suffixes(
    inventory: Inventory,
    trees: Sequence[Mapping[Span, Chain]],
    offsets: Sequence[int],
    choose: Callable[[Indices], list[int]],
) -> list[dict[Span, Chain]]:
    """The trees, with function tags on every label of a known category. `choose` reads `bracket_indices`."""
    table, brackets = bracket_indices(inventory, trees, offsets)
    tagged: list[dict[Span, Chain]] = [{} for _ in trees]
    for (at, span, place), best in zip(brackets, choose(table) if brackets else [], strict=True):
        label, suffix = trees[at][span][place], inventory.suffixes[best]
        if suffix and label in inventory.category_ids:
            label = f"{label}-{suffix}"
        tagged[at][span] = (*tagged[at].get(span, ()), label)
    return tagged
