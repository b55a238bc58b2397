"""What the heads are told beside the encoder's vectors, and the parts of the names that they choose among.

All of it is hashed, so no weight depends on which labels or words a project has. A new label needs no new
weights, and it starts out with what its parts have learnt. A stored model depends on every string here.
"""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from parser_core.completion.features import Ids, Links
from parser_core.completion.vocabulary import Filler, bare, is_wh_phrase, signature, tag_of
from parser_core.edits.working_tree import Gap, Node
from parser_core.parsing.word_forms import capitals, plain_form
from parser_core.trees.labels import split_label
from parser_core.trees.tree import Chain

_TAG_MARKS = re.compile(r"(?<=\w)[-+^_.:|#](?=\w)")


class Places(NamedTuple):
    """Words, brackets or gaps of a skeleton, as a head reads them."""

    words: Ids  # [places, 4]: the words whose states speak for each
    clues: Ids  # [places, clues]


def _hashed(kind: str, clues: Iterable[object]) -> list[int]:
    texts = (f"{kind} {number} {clue}" for number, clue in enumerate(clues))
    return [zlib.crc32(text.encode("utf-8", "replace")) for text in texts]


def table(rows: Iterable[Sequence[int]]) -> Ids:
    return np.array(list(rows), np.int64, ndmin=2)


def letters(sentences: Iterable[Sequence[str]]) -> Ids:
    """[words, clues]: each word's own spelling, and a little of its neighbours'."""
    rows = []
    for words in sentences:
        forms = [*(word.lower() for word in words), ""]
        for at, word in enumerate(words):
            before, after = forms[at - 1], forms[at + 1]
            rows.append(_spelling(word) + _hashed("beside", [before, after, before[-2:], after[-2:]]))
    return table(rows)


@lru_cache(maxsize=50_000)
def _spelling(word: str) -> list[int]:
    text = plain_form(word)
    form = text.lower()
    look = "".join(
        kind for kind, _ in groupby("9" if c.isdigit() else "a" if c.isalpha() else c for c in form)
    )
    ends = [*(form[:n] for n in (1, 2, 3)), *(form[-n:] for n in (1, 2, 3, 4))]
    return _hashed("word", [form, form, form[:5], capitals(text), look[:4], *ends])


@lru_cache(maxsize=8192)
def tag_parts(tag: str) -> list[int]:
    """ADJR-D shares its class with ADJ-N, and its case with N-D. VBDI shares its ending with BEDI."""
    stem, *features = _TAG_MARKS.split(tag)
    first, *others = features or [""]
    return _hashed("tag", [tag, stem, stem[:2], stem[2:] or stem, first, others or tag])


@lru_cache(maxsize=8192)
def chain_parts(chain: Chain) -> list[int]:
    return _hashed("chain", [chain, chain[0], chain[-1], ""])


def function_parts(tags: Sequence[str]) -> list[int]:
    return _hashed("function", [sorted(tags), tags[0] if tags else "", tags[-1] if tags else ""])


@lru_cache(maxsize=8192)
def filler_parts(filler: Filler) -> list[int]:
    whole = [str(shape) for shape in filler]
    return _hashed(
        "filler", [whole, [str(bare(shape)) for shape in filler], whole[:1], whole[-1:], bool(whole)]
    )


class Skeleton:
    """Clues to each part of a tree, from the labels that its nodes have at the time of asking."""

    def __init__(self, forms: Sequence[str]) -> None:
        # The blank after the last word is also before the first.
        self._forms = [*(plain_form(form).lower() for form in forms), ""]

    def _places(self, kind: str, found: Iterable[tuple[Sequence[int], Sequence[object]]]) -> Places:
        words, clues = zip(*found, strict=True)
        return Places(table(words).clip(0, len(self._forms) - 2), table(_hashed(kind, it) for it in clues))

    def words(self, words: Sequence[Node]) -> Places:
        """No tag is among the clues, since all are chosen at once."""
        return self._places("tag", map(self._word, words))

    def _word(self, word: Node) -> tuple[Sequence[int], Sequence[object]]:
        parent = word.parent or word
        above = parent.parent or parent
        left, right = (it and (it.category if it.text is None else "word") for it in _neighbours(word))
        own, form = _category(parent), self._forms[word.start]
        clues = [
            own,
            (own, _category(above)),
            (own, left),
            (own, right),
            (own, left, right),
            (own, form),
            (own, form[-2:]),
            form,
            form[-3:],
            (own, _category(above), self._forms[above.start]),
            (own, _category(above), parent.start == above.start, parent.end == above.end),
        ]
        return (word.start, parent.start, parent.end - 1, above.start), clues

    def brackets(self, brackets: Sequence[Node]) -> Places:
        """Tags are clues here, and function tags are not."""
        return self._places("function", map(self._bracket, brackets))

    def _bracket(self, node: Node) -> tuple[Sequence[int], Sequence[object]]:
        forms, own, parent = self._forms, node.category, node.parent or node
        above, daughters, sisters = _category(node.parent), _daughters(node), _daughters(parent)
        left, right = map(_category, _neighbours(node))
        case, rivals = _features(node), [it for it in sisters if it.category == own]
        verbs = [it for it in sisters if it.text is not None and it.category[:1].isalpha()]
        rank = rivals.index(node) if node in rivals else 0
        clues = [
            "",
            above,
            (above, _category(parent.parent)),
            (above, left),
            (above, right),
            (above, case),
            (above, case, min(rank, 2), [_features(it) for it in rivals[:3]]),
            (above, case, sorted({it.category[:2] for it in verbs})),
            (above, case, any(it.start < node.start for it in verbs)),
            (above, case, forms[verbs[-1].start][:4] if verbs else ""),
            daughters[0].category,
            daughters[-1].category,
            [it.category for it in daughters[:3]],
            sorted({it.category for it in daughters if it.text is not None}),
            forms[node.start],
            forms[node.end - 1],
            (above, forms[node.start - 1]),
            (above, forms[node.end]),
            (forms[: node.start].count('"') % 2, '"' in forms[node.start :]),
            (above, sorted({it.category[2:] for it in daughters if it.text is not None and it.category[2:]})),
        ]
        return (node.start, node.end - 1, node.start - 1, node.end), [(own, clue) for clue in clues]

    def gaps(self, gaps: Sequence[Gap]) -> Places:
        """Both tags and function tags are clues here."""
        return self._places("gap", map(self._gap, gaps))

    def _gap(self, gap: Gap) -> tuple[Sequence[int], Sequence[object]]:
        node, at = gap
        daughters, own = _daughters(node), _label(node)
        before, after = [it for it in daughters if it.end <= at], [it for it in daughters if it.end > at]
        left, right = _label(before[-1] if before else None), _label(after[0] if after else None)
        side = (bool(before), bool(after))
        roles = sorted({tag for it in daughters if it.text is None for tag in split_label(it.label)[1]})
        elders = [it for it in _daughters(node.parent or node) if it.end <= node.start]
        clues = [
            (own, side),
            (node.category, left),
            (node.category, right),
            (own, left, right),
            (own, side, _label(node.parent)),
            (own, side, _label(node.parent), "SBJ" in roles),
            (own, side, roles),
            (node.category, side, "SBJ" in roles, any(map(is_wh_phrase, elders))),
            (own, side, roles[-1:], _label(elders[0] if elders else None)),
            (node.category, left, "SBJ" in roles),
            (node.category, left, self._forms[at - 1]),
            (node.category, left, self._forms[at - 1], sum(_label(it) == left for it in before)),
            (node.category, side, self._forms[at]),
            (own, side, [it.category for it in daughters[:2]]),
        ]
        return (at - 1, at, node.start, node.end - 1), clues


def links(found: Links) -> Ids:
    """[pairs of an empty element and a possible antecedent, clues]"""
    pairs = [(element, node) for element, nodes in found.candidates.items() for node in nodes]
    rows = []
    for (element, node), (_, _, path, _, rank) in zip(pairs, found.features.tolist(), strict=True):
        own, other = signature(element.carrier), _label(node)
        kind = node and not node.has_words and bool(node.empty_elements()) and signature(node)[1]
        clues = [(own, other), (own[1], path), (own[1], rank), (own, other, path), (own[1], other, kind)]
        rows.append(_hashed("link", clues))
    return table(rows)


def _daughters(node: Node) -> list[Node]:
    return [child for child in node.children if child.has_words]


def _neighbours(node: Node) -> tuple[Node | None, Node | None]:
    sisters = [None, *(_daughters(node.parent) if node.parent else [node]), None]
    at = sisters.index(node)
    return sisters[at - 1], sisters[at + 1]


def _category(node: Node | None) -> str:
    return "" if node is None or node.is_wrapper else node.category


def _label(node: Node | None) -> str:
    return "" if node is None or node.is_wrapper else tag_of(node)


def _features(node: Node) -> list[str]:
    """Of the phrase's first inflected word, such as its case. A phrase of phrases has those of the first."""
    while node.text is None:
        daughters = _daughters(node)
        inflected = (it for it in daughters if it.text is not None and _TAG_MARKS.search(tag_of(it)))
        node = next(inflected, daughters[0])
    return _TAG_MARKS.split(tag_of(node))[1:]
