"""Labelled bracket scores, by the rules of EVALB."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import accumulate, compress
from operator import eq

from parser_core.basics.counts import Counts
from parser_core.basics.errors import InputError
from parser_core.trees.fixes import crosses
from parser_core.trees.labels import split_label
from parser_core.trees.scoring_rules import COLLINS, ScoringRules
from parser_core.trees.tree import Tree, build_tree


def percent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0


@dataclass(frozen=True)
class Score(Counts):
    """Counts, which add up over sentences. Function tags are scored on the brackets that match."""

    sentences: int = 0
    exact_sentences: int = 0
    matched: int = 0
    gold: int = 0
    predicted: int = 0
    crossing: int = 0
    words: int = 0
    right_tags: int = 0
    matched_function_tags: int = 0
    gold_function_tags: int = 0
    predicted_function_tags: int = 0

    @property
    def recall(self) -> float:
        return percent(self.matched, self.gold)

    @property
    def precision(self) -> float:
        return percent(self.matched, self.predicted)

    @property
    def f1(self) -> float:
        return percent(2 * self.matched, self.gold + self.predicted)

    @property
    def exact(self) -> float:
        return percent(self.exact_sentences, self.sentences)

    @property
    def tagging(self) -> float:
        return percent(self.right_tags, self.words)

    @property
    def function_tag_f1(self) -> float:
        return percent(2 * self.matched_function_tags, self.gold_function_tags + self.predicted_function_tags)

    def figures(self) -> dict[str, float]:
        names = ("recall", "precision", "f1", "exact", "tagging", "function_tag_f1")
        counts = ("sentences", "matched", "gold", "predicted", "crossing", "words", "right_tags")
        return {name: round(getattr(self, name), 2) for name in (*names, *counts)}


Bracket = tuple[int, int, str]


def scored_words(gold: Tree, predicted: Tree, rules: ScoringRules) -> tuple[list[bool], list[bool]]:
    """Which of each tree's words count. The gold tags say, unless one tree lacks some punctuation."""
    wanted, found = ([tag not in rules.deleted for tag in tree.tags] for tree in (gold, predicted))
    if len(wanted) == len(found):
        return wanted, wanted
    if sum(wanted) != sum(found):
        raise InputError(f"the gold tree has {len(wanted)} words, and the other tree {len(found)}")
    return wanted, found


def _scored_brackets(
    gold: Tree, predicted: Tree, ignore_labels: Collection[str], rules: ScoringRules
) -> list[tuple[Counter[Bracket], Counter[tuple[Bracket, str]], list[str]]]:
    """Each tree's brackets, function tags and tags, over the words that count."""
    sides = []
    for tree, kept in zip((gold, predicted), scored_words(gold, predicted, rules), strict=True):
        kept_before = [0, *accumulate(kept)]
        brackets: Counter[Bracket] = Counter()
        function_tags: Counter[tuple[Bracket, str]] = Counter()
        for start, end, text in tree.labelled_brackets():
            label = split_label(text.partition("##")[0])  # SPMRL's features
            name, first, stop = label.category, kept_before[start], kept_before[end]
            if first < stop and name not in rules.deleted and name not in ignore_labels:
                bracket = (first, stop, rules.label(name) if rules.is_labelled else "")
                brackets[bracket] += 1
                function_tags.update((bracket, tag) for tag in label.function_tags)
        sides.append((brackets, function_tags, list(map(rules.label, compress(tree.tags, kept)))))
    return sides


def score_sentence(
    gold: Tree, predicted: Tree, ignore_labels: Collection[str] = (), rules: ScoringRules = COLLINS
) -> Score:
    (wanted, wanted_tags, gold_tags), (found, found_tags, tags) = _scored_brackets(
        gold, predicted, ignore_labels, rules
    )
    matched = wanted & found
    unmatched = found - matched
    return Score(
        sentences=1,
        exact_sentences=int(wanted == found),
        matched=matched.total(),
        gold=wanted.total(),
        predicted=found.total(),
        crossing=sum(n for ours, n in unmatched.items() if any(crosses(ours[:2], it[:2]) for it in wanted)),
        words=len(tags),
        right_tags=sum(map(eq, gold_tags, tags)),
        matched_function_tags=(wanted_tags & found_tags).total(),
        gold_function_tags=sum(n for (bracket, _), n in wanted_tags.items() if bracket in matched),
        predicted_function_tags=sum(n for (bracket, _), n in found_tags.items() if bracket in matched),
    )


def score_labels(gold: Tree, predicted: Tree, ignore_labels: Collection[str] = ()) -> dict[str, Score]:
    """The bracket counts of each label on its own."""
    (wanted, *_), (found, *_) = _scored_brackets(gold, predicted, ignore_labels, COLLINS)
    sides = [Counter(label for _, _, label in side.elements()) for side in (wanted & found, wanted, found)]
    return {
        label: Score(matched=sides[0][label], gold=sides[1][label], predicted=sides[2][label])
        for label in sides[1] | sides[2]
    }


def without_repeats(tree: Tree) -> Tree:
    """The tree as Collobert (2011) scores it: a bracket repeated over itself counts once."""
    chains = {span: tuple(dict.fromkeys(chain)) for span, chain in tree.chains().items()}
    return build_tree(tree.word_leaves(), chains)
