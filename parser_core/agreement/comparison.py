"""Comparing two versions of a treebank: sentences aligned by their words, and how far they agree."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import groupby, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from parser_core.agreement.alignment import words_at
from parser_core.agreement.pairing import Pairing
from parser_core.agreement.sentence_pairs import Pair, align
from parser_core.basics.errors import InputError
from parser_core.basics.files import state_path
from parser_core.corpus.reading import PathName
from parser_core.corpus.sentence import Sentence, Status
from parser_core.corpus.state.record import BLANK, SentenceState
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.formats.brackets.reader import parse_tree
from parser_core.formats.brackets.scanner import describe_damage
from parser_core.project.file import find_project
from parser_core.search.files import Stored, stored_trees
from parser_core.trees.diff import changed_spans
from parser_core.trees.labels import split_trace
from parser_core.trees.scoring import Score, score_sentence
from parser_core.trees.scoring_rules import COLLINS, ScoringRules
from parser_core.trees.tree import Leaf, Span, Tree, unescape_word
from parser_core.trees.wordless import empty_leaves, shape_of

NO_BRACKET = "(none)"


class Disagreement(NamedTuple):
    """A pair that differs, with each side's bracket text ("" for none) and its place in A.

    `file` is relative to A. A sentence that only B has would go before A's sentence `number` of that file.
    """

    pair: Pair
    texts: tuple[str, str]
    file: str
    number: int
    states: tuple[SentenceState, SentenceState] = (BLANK, BLANK)

    @property
    def trees(self) -> tuple[Tree | None, Tree | None]:
        first, second = (parse_tree(text) if text else None for text in self.texts)
        return first, second

    @property
    def sentences(self) -> list[Sentence]:
        return [state.apply(Sentence(tree=tree)) for state, tree in zip(self.states, self.trees, strict=True)]


@dataclass
class Comparison:
    score: Score = field(default_factory=Score)
    lengths: tuple[int, int] = (0, 0)
    rules: ScoringRules = COLLINS
    same_order: bool = True
    disagreements: list[Disagreement] = field(default_factory=list)
    different_words: list[int] = field(default_factory=list)
    left_out: int = 0  # pairs that one side, or both, has not accepted
    # For each two labels, A's position of every sentence where they are confused, with the span.
    confusions: dict[tuple[str, str], list[tuple[int, Span]]] = field(default_factory=dict)
    shared_empty_elements: int = 0
    all_empty_elements: int = 0
    annotators: tuple[Counter[str], Counter[str]] = field(default_factory=lambda: (Counter(), Counter()))

    def report(self) -> dict[str, Any]:
        """Agreement in percent; sentence numbers count from 1, in A except for those only in B."""
        score, pairs = self.score, [each.pair for each in self.disagreements]

        def agreement(agreed: int, possible: int) -> float:
            return round(100 * agreed / possible, 2) if possible else 100.0 * bool(score.sentences)

        confusions = sorted(
            self.confusions.items(), key=lambda entry: (NO_BRACKET in entry[0], -len(entry[1]))
        )
        function_tags = score.gold_function_tags + score.predicted_function_tags
        return {
            "sentences_a": self.lengths[0],
            "sentences_b": self.lengths[1],
            "annotators_a": dict(self.annotators[0].most_common()),
            "annotators_b": dict(self.annotators[1].most_common()),
            "compared": score.sentences,
            "left_out": self.left_out,
            "same_order": self.same_order,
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
                {"a": ours, "b": theirs, "count": len(examples)} for (ours, theirs), examples in confusions
            ],
            "confusion_examples": [[[at + 1, *span] for at, span in examples] for _, examples in confusions],
        }

    def count(self, first: Tree, second: Tree) -> None:
        self.score += score_sentence(first, second, rules=self.rules)
        empties = [Counter(_empty_elements(tree)) for tree in (first, second)]
        self.shared_empty_elements += (empties[0] & empties[1]).total()
        self.all_empty_elements += empties[0].total() + empties[1].total()

    def count_confusions(self, position: int, pairing: Pairing) -> None:
        ours, theirs = (side.chains for side in pairing.sides)
        for span in sorted(changed_spans(ours, theirs)):
            left, right = Counter(ours.get(span, ())), Counter(theirs.get(span, ()))
            unshared = (left - right).elements(), (right - left).elements()
            example = position, words_at(span, pairing.sides[0].extents)
            for labels in zip_longest(*unshared, fillvalue=NO_BRACKET):
                self.confusions.setdefault(labels, []).append(example)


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


def compare(first: PathName, second: PathName, everything: bool = False) -> Comparison:
    """Two files, or two folders, whose files are paired by name where the names allow it.

    Unless `everything` is asked for, agreement counts only what both have accepted. A side with no state file has
    nothing but finished trees, and so have both if neither has accepted any. All differences are listed.
    """
    sides = [_read(first), _read(second)]
    comparison = Comparison(lengths=(len(sides[0]), len(sides[1])), rules=find_project(first).scoring_rules)
    states = [_states(side) for side in sides]
    accepted = [{at for at, state in own.items() if state.status is Status.ACCEPTED} for own in states]
    for counts, own, positions in zip(comparison.annotators, states, accepted, strict=True):
        counts.update(filter(None, (own[at].annotator for at in positions)))
    judged = [side for side in (0, 1) if states[side] and any(accepted) and not everything]
    pairs = list(_paired(sides, [Path(first), Path(second)]))
    partners = [pair.second for _, _, pair in pairs if pair.first is not None and pair.second is not None]
    comparison.same_order = partners == sorted(partners)
    for file, number, pair in pairs:
        ours, theirs = ("" if at is None else side[at].text for side, at in zip(sides, pair, strict=True))
        is_left_out = None not in pair and any(pair[side] not in accepted[side] for side in judged)
        comparison.left_out += is_left_out
        if differs(Comparison() if is_left_out else comparison, pair, ours, theirs):
            by = states[0].get(pair.first, BLANK), states[1].get(pair.second, BLANK)
            name = str(file.relative_to(first))
            comparison.disagreements.append(Disagreement(pair, (ours, theirs), name, number, by))
    return comparison


def differs(comparison: Comparison, pair: Pair, first_text: str, second_text: str) -> bool:
    """Also counts the pair in the comparison."""
    if pair.first is None or pair.second is None:
        return True
    first = parse_tree(first_text)
    second = first if second_text == first_text else parse_tree(second_text)
    same_words = [*map(unescape_word, first.words)] == [*map(unescape_word, second.words)]
    if same_words:
        comparison.count(first, second)
    else:
        comparison.different_words.append(pair.first)
    if first == second or not (first.words and second.words):
        return not same_words or _wordless_shape(first) != _wordless_shape(second)
    pairing = Pairing(first, second)
    comparison.count_confusions(pair.first, pairing)
    return bool(pairing.decisions)


def _wordless_shape(tree: Tree) -> list[Tree | Leaf]:
    tops = tree.children if tree.is_wrapper else (tree,)
    return [] if tree.words else [shape_of(top) for top in tops if empty_leaves(top)]


def _states(side: Sequence[Stored]) -> dict[int | None, SentenceState]:
    """By position, for the files that have a state file."""
    states: dict[int | None, SentenceState] = {}
    for path, own in groupby(enumerate(side), lambda entry: entry[1].path):
        if state_path(path).exists():
            with closing(StoredDocument.open(path)) as document:
                states |= {at: document.state(stored.number) for at, stored in own}
    return states


def _read(path: PathName) -> list[Stored]:
    side = list(stored_trees([path]))
    for stored in side:
        if not stored.sound:
            raise InputError(describe_damage(stored.text, stored.line).cause, stored.path, stored.line)
    if not side:
        raise InputError("the folder holds no trees", path)
    return side


def _laid_out(sides: Sequence[list[Stored]], roots: Sequence[Path]) -> list[list[int | Path]]:
    """Each side's positions. Where the files' names allow it, both list the same files, each after its name."""
    files: list[dict[Path, list[int]]] = [{}, {}]
    for side, root, named in zip(sides, roots, files, strict=True):
        for path, own in groupby(enumerate(side), lambda entry: entry[1].path):
            named[path.relative_to(root)] = [at for at, _ in own]
    ours, theirs = files
    if len(ours.keys() & theirs.keys()) < min(len(ours), len(theirs)) or not all(map(Path.is_dir, roots)):
        return [[*range(len(side))] for side in sides]
    return [[each for name in ours | theirs for each in (name, *named.get(name, ()))] for named in files]


def _paired(sides: Sequence[list[Stored]], roots: Sequence[Path]) -> Iterator[tuple[Path, int, Pair]]:
    """Each pair, with its file and number in A."""
    layouts = _laid_out(sides, roots)
    # A file's name is paired like a sentence that each side has once, and so holds its sentences together.
    headings = {name: f"(FILE \0{at})" for at, name in enumerate(layouts[0]) if isinstance(name, Path)}
    texts = (
        [side[each].text if isinstance(each, int) else headings[each] for each in layout]
        for side, layout in zip(sides, layouts, strict=True)
    )
    file, number = sides[0][0].path, 0
    for places in align(*texts):
        ours, theirs = (None if at is None else it[at] for it, at in zip(layouts, places, strict=True))
        if isinstance(ours, Path):
            file, number = roots[0] / ours, 0
        elif not isinstance(theirs, Path):
            if ours is not None:
                file, number = sides[0][ours].path, sides[0][ours].number
            yield file, number, Pair(ours, theirs)
            number += ours is not None
