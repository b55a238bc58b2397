"""Comparing two annotations of one text: sentences aligned by their words, and how far they agree."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import groupby, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from parser_core.agreement.pairing import Pairing
from parser_core.basics.errors import InputError
from parser_core.corpus.document import Document
from parser_core.corpus.reading import PathName
from parser_core.corpus.state.file import state_path
from parser_core.formats.brackets.reader import parse_tree
from parser_core.formats.brackets.scanner import describe_damage
from parser_core.search.files import Stored, stored_trees
from parser_core.trees.diff import changed_spans
from parser_core.trees.labels import split_trace
from parser_core.trees.scoring import Score, score_sentence
from parser_core.trees.tree import Leaf, Tree
from parser_core.trees.wordless import empty_leaves, shape_of

NO_BRACKET = "(none)"
_SIMILAR_WORDS = 0.6
_LOOK_AHEAD = 20


class Pair(NamedTuple):
    """Sentence positions from 0 in each corpus. One is None for a sentence that only the other side has."""

    first: int | None
    second: int | None


class Disagreement(NamedTuple):
    """A pair that differs, with each side's bracket text ("" for none) and its place in A.

    `file` is relative to A. A sentence that only B has would go before A's sentence `number` of that file.
    """

    pair: Pair
    texts: tuple[str, str]
    file: str
    number: int
    annotators: tuple[str, str] = ("", "")  # who accepted each side

    @property
    def trees(self) -> tuple[Tree | None, Tree | None]:
        first, second = (parse_tree(text) if text else None for text in self.texts)
        return first, second


@dataclass
class Comparison:
    score: Score = field(default_factory=Score)
    lengths: tuple[int, int] = (0, 0)
    disagreements: list[Disagreement] = field(default_factory=list)
    different_words: list[int] = field(default_factory=list)
    confusions: Counter[tuple[str, str]] = field(default_factory=Counter)
    shared_empty_elements: int = 0
    all_empty_elements: int = 0
    annotators: tuple[Counter[str], Counter[str]] = field(default_factory=lambda: (Counter(), Counter()))

    def report(self) -> dict[str, Any]:
        """Agreement in percent; sentence numbers count from 1, in A except for those only in B."""
        score, pairs = self.score, [each.pair for each in self.disagreements]

        def agreement(agreed: int, possible: int) -> float:
            return round(100 * agreed / possible, 2) if possible else 100.0 * bool(score.sentences)

        confusions = sorted(self.confusions.most_common(), key=lambda entry: NO_BRACKET in entry[0])
        function_tags = score.gold_function_tags + score.predicted_function_tags
        return {
            "sentences_a": self.lengths[0],
            "sentences_b": self.lengths[1],
            "annotators_a": dict(self.annotators[0].most_common()),
            "annotators_b": dict(self.annotators[1].most_common()),
            "compared": score.sentences,
            "recall": agreement(score.matched, score.gold),
            "precision": agreement(score.matched, score.predicted),
            "f1": agreement(2 * score.matched, score.gold + score.predicted),
            "exact": agreement(score.exact_sentences, score.sentences),
            "tags": agreement(score.right_tags, score.words),
            "function_tags": agreement(2 * score.matched_function_tags, function_tags),
            "empty_elements": agreement(2 * self.shared_empty_elements, self.all_empty_elements),
            "differing": [first + 1 for first, second in pairs if first is not None and second is not None],
            "different_words": [first + 1 for first in self.different_words],
            "only_in_a": [first + 1 for first, second in pairs if first is not None and second is None],
            "only_in_b": [second + 1 for first, second in pairs if second is not None and first is None],
            "confused_labels": [
                {"a": ours, "b": theirs, "count": count} for (ours, theirs), count in confusions
            ],
        }

    def count(self, first: Tree, second: Tree) -> None:
        self.score += score_sentence(first, second)
        empties = [Counter(_empty_elements(tree)) for tree in (first, second)]
        self.shared_empty_elements += (empties[0] & empties[1]).total()
        self.all_empty_elements += empties[0].total() + empties[1].total()

    def count_confusions(self, pairing: Pairing) -> None:
        ours, theirs = (side.chains for side in pairing.sides)
        for span in sorted(changed_spans(ours, theirs)):
            left, right = Counter(ours.get(span, ())), Counter(theirs.get(span, ()))
            self.confusions.update(
                zip_longest((left - right).elements(), (right - left).elements(), fillvalue=NO_BRACKET)
            )


def _empty_elements(tree: Tree) -> list[tuple[int, str]]:
    """Each empty element's kind, with the number of words before it."""
    return [
        (start, split_trace(node.text)[0])
        for node, _, start, end in tree.locate()
        if start == end and isinstance(node, Leaf) and node.is_empty_element
    ]


FIGURES = {
    "f1": "Bracket F1",
    "exact": "Exact match",
    "tags": "Tags",
    "function_tags": "Function tags",
    "empty_elements": "Empty elements",
}


def credit(annotators: Mapping[str, int]) -> str:
    """Names with their numbers of accepted sentences."""
    return ", ".join(f"{name} ({count:,})" for name, count in annotators.items())


def compare(first: PathName, second: PathName) -> Comparison:
    """Two files, or two folders, whose files are paired by name where the names allow it."""
    sides = [_read(first), _read(second)]
    words = [[tuple(parse_tree(stored.text).words) for stored in side] for side in sides]
    comparison = Comparison(lengths=(len(sides[0]), len(sides[1])))
    names = [_annotators(side) for side in sides]
    for counts, own_names in zip(comparison.annotators, names, strict=True):
        counts.update(own_names.values())
    for file, ours, theirs in _paired_files(sides, Path(first), Path(second)):
        number = 0
        for left, right in align([words[0][at] for at in ours], [words[1][at] for at in theirs]):
            pair = Pair(None if left is None else ours[left], None if right is None else theirs[right])
            own, other = (None if at is None else side[at] for side, at in zip(sides, pair, strict=True))
            texts = (own.text if own else "", other.text if other else "")
            if own:
                file, number = own.path, own.number
            if differs(comparison, pair, *texts):
                by = names[0].get(pair.first, ""), names[1].get(pair.second, "")
                comparison.disagreements.append(
                    Disagreement(pair, texts, str(file.relative_to(first)), number, by)
                )
            number += own is not None
    return comparison


def differs(comparison: Comparison, pair: Pair, first_text: str, second_text: str) -> bool:
    """Also counts the pair in the comparison."""
    if pair.first is None or pair.second is None:
        return True
    first = parse_tree(first_text)
    second = first if second_text == first_text else parse_tree(second_text)
    same_words = first.words == second.words
    if same_words:
        comparison.count(first, second)
    else:
        comparison.different_words.append(pair.first)
    if first == second or not (first.words and second.words):
        return not same_words or _wordless_shape(first) != _wordless_shape(second)
    pairing = Pairing(first, second)
    comparison.count_confusions(pairing)
    return bool(pairing.decisions)


def _wordless_shape(tree: Tree) -> list[Tree | Leaf]:
    tops = tree.children if tree.is_wrapper else (tree,)
    return [] if tree.words else [shape_of(top) for top in tops if empty_leaves(top)]


def _annotators(side: Sequence[Stored]) -> dict[int | None, str]:
    """Who accepted each sentence, by its position, where the state files say."""
    names: dict[int | None, str] = {}
    for path, own in groupby(enumerate(side), lambda entry: entry[1].path):
        if state_path(path).exists():
            with closing(Document.open(path)) as document:
                names |= {
                    at: name for at, stored in own if (name := document.annotation(stored.number).annotator)
                }
    return names


def _read(path: PathName) -> list[Stored]:
    side = list(stored_trees([path]))
    for stored in side:
        if not stored.sound:
            raise InputError(describe_damage(stored.text, stored.line).cause, stored.path, stored.line)
    if not side:
        raise InputError("the folder holds no trees", path)
    return side


def _paired_files(sides: Sequence[list[Stored]], *roots: Path) -> list[tuple[Path, list[int], list[int]]]:
    """The runs of sentences to align, each with the file of A in which it starts."""
    files: list[dict[Path, list[int]]] = [{}, {}]
    for side, root, named in zip(sides, roots, files, strict=True):
        for at, stored in enumerate(side):
            named.setdefault(stored.path, []).append(at)
        for path in list(named):
            named[path.relative_to(root)] = named.pop(path)
    ours, theirs = files
    common = ours.keys() & theirs.keys()
    if len(common) < min(len(ours), len(theirs)) or not all(root.is_dir() for root in roots):
        return [(sides[0][0].path, list(range(len(sides[0]))), list(range(len(sides[1]))))]
    return [(roots[0] / name, ours.get(name, []), theirs.get(name, [])) for name in ours | theirs]


def align(first: Sequence[tuple[str, ...]], second: Sequence[tuple[str, ...]]) -> Iterator[Pair]:
    """Pairs in order: sentences with the same words, then those between them that are nearly the same."""
    for same, start, end, other_start, other_end in _blocks(first, second):
        if same:
            yield from map(Pair, range(start, end), range(other_start, other_end))
            continue
        for at in range(start, end):
            near = range(other_start, min(other_end, other_start + _LOOK_AHEAD))
            twin = next((other for other in near if _similar(first[at], second[other])), None)
            if twin is not None:
                yield from (Pair(None, other) for other in range(other_start, twin))
                other_start = twin + 1
            yield Pair(at, twin)
        yield from (Pair(None, other) for other in range(other_start, other_end))


def _blocks(
    first: Sequence[Hashable], second: Sequence[Hashable]
) -> Iterator[tuple[bool, int, int, int, int]]:
    """The common beginning and end are set aside first: difflib is slow on sentences that repeat."""
    shorter = min(len(first), len(second))
    head = next((at for at in range(shorter) if first[at] != second[at]), shorter)
    tail = next((at for at in range(shorter - head) if first[-1 - at] != second[-1 - at]), shorter - head)
    end, other_end = len(first) - tail, len(second) - tail
    yield True, 0, head, 0, head
    matcher = SequenceMatcher(None, first[head:end], second[head:other_end], autojunk=end - head > 2000)
    for operation, *edges in matcher.get_opcodes():
        yield operation == "equal", head + edges[0], head + edges[1], head + edges[2], head + edges[3]
    yield True, end, len(first), other_end, len(second)


def _similar(first: tuple[str, ...], second: tuple[str, ...]) -> bool:
    if "".join(first) == "".join(second):
        return True
    matcher = SequenceMatcher(None, first, second, autojunk=False)
    return matcher.quick_ratio() >= _SIMILAR_WORDS and matcher.ratio() >= _SIMILAR_WORDS
