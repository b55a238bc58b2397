"""The interface that every parser offers, and the checks that they share."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from parser_core.basics.errors import InputError
from parser_core.basics.limits import MAX_WORDS_TO_PARSE
from parser_core.parsing.completion import Completion
from parser_core.parsing.examples import Inventory
from parser_core.parsing.label_confidence import LabelFigures, Labelled, calibrated, signs
from parser_core.parsing.precedents import Precedents, Recall, TagRanking
from parser_core.parsing.repair import Repair, repair
from parser_core.parsing.word_forms import without_lemmas
from parser_core.trees.fixes import (
    CompletionFix,
    Fix,
    Require,
    RequireFunctionTags,
    RequireTag,
    resolve,
    split_pins,
)
from parser_core.trees.labels import WRAPPERS, category, is_writable, without_indices
from parser_core.trees.parentheses import with_sister_parentheses
from parser_core.trees.tree import Chain, Leaf, Span, Tree, build_tree

_RIVAL_TREES = 8
_TWIN_CONFIDENCE = 0.99  # in a tree that was accepted for the same words
_GIVEN_CONFIDENCE = 0.9  # in a tag that came with the words, or from precedents


def check_words(words: Sequence[str]) -> None:
    if isinstance(words, str):
        raise InputError("give a sentence as a list of words, not as one string")
    if not words:
        raise InputError("the sentence has no words")
    if len(words) > MAX_WORDS_TO_PARSE:
        raise InputError(
            f"the sentence has {len(words):,} words; the parser takes up to {MAX_WORDS_TO_PARSE:,}"
        )
    for position, word in enumerate(words, 1):
        if not isinstance(word, str) or not word.strip(" \t\r\n"):
            raise InputError(f"word {position} of the sentence is blank or not text")


class Parser(ABC):
    trains = False  # whether `learn` also trains it, beside keeping precedents

    def __init__(self, architecture: str, inventory: Inventory) -> None:
        self.architecture = architecture
        self.inventory = inventory
        self.disabled_labels: frozenset[str] = frozenset()  # never predicted, though a pin may name one
        self.convention = ""  # one of the inventory's; any other name stands for the model's own
        self.beam: int | None = None  # None: the architecture's own default
        # None for a model that has not learnt to predict empty elements.
        self.completer: Callable[[Parser, Analysis], Completion] | None = None
        self.reads_forms = True  # False for the older models that learnt word-lemma whole
        self.precedents = Precedents()

    @property
    def is_blank(self) -> bool:
        return self.inventory.is_blank

    def learn(self, tree: Tree) -> None:
        """One accepted tree. On return, later analyses follow it. Nothing is stored."""
        check_words(tree.words)
        self.precedents.add(tree)

    def withdraw(self, tree: Tree) -> None:
        """Takes back a tree that was learnt."""
        self.precedents.remove(tree)

    def adopt(self, heads: bytes) -> None:
        """For a parser that `trains`: takes what its trainer has learnt in another process."""
        raise InputError("this model learns only precedents")

    def forms(self, words: Sequence[str]) -> list[str]:
        """The words as the model reads them."""
        return without_lemmas(words) if self.reads_forms else list(words)

    def analyze(self, words: Sequence[str], tags: Sequence[str | None] | None = None) -> Analysis:
        """Does the costly work for a sentence once. Tags that are given are kept; None leaves one open."""
        check_words(words)
        if tags is not None and len(tags) != len(words):
            raise InputError(f"{len(tags)} tags were given for {len(words)} words")
        for tag in tags or ():
            if tag and not is_writable(tag):
                raise InputError(f"{tag!r} cannot be a tag: it must be text without spaces or brackets")
        analysis = self._analyze(self.forms(words), [tag or None for tag in tags or [None] * len(words)])
        analysis.words = list(words)
        if self.precedents:
            analysis.recall = self.precedents.recall(words)
            # A model that trains has learnt its precedents, and can no longer say where it was corrected.
            consult = None if self.trains else self._rankings
            analysis.recalled_tags = analysis.recall.tags(analysis.rank_tags, consult)
        analysis.joins_parentheses = not self.inventory.parts_parentheses
        if self.completer:
            analysis.completion = self.completer(self, analysis)
        return analysis

    @abstractmethod
    def _analyze(self, words: list[str], tags: list[str | None]) -> Analysis: ...

    def _rankings(self, words: list[str]) -> list[TagRanking]:
        analysis = self._analyze(self.forms(words), [None] * len(words))
        return [analysis.rank_tags(position) for position in range(len(words))]

    def parse(self, sentences: Iterable[Sequence[str]]) -> Iterator[Tree]:
        """A tree for each sentence, in order, reading only a little ahead."""
        for words in sentences:
            yield self.analyze(words).decode()


class Analysis(ABC):
    """A sentence that a parser has read, ready to be decoded under any fixes.

    Fixes are given oldest first. Where two conflict, the later wins.
    """

    def __init__(self, words: list[str], tags: list[str | None]) -> None:
        self.words = self.forms = words  # `Parser.analyze` puts the lemmas back on the words.
        self._given_tags = tags
        self.completion = Completion()
        self.joins_parentheses = False
        self.recall: Recall | None = None
        self.recalled_tags: list[str | None] = [None] * len(words)

    def decode(self, fixes: Iterable[Fix] = (), previous: Tree | None = None) -> Tree:
        """The best tree in which the fixes hold. It departs from `previous` only on evidence."""
        standing = self._standing(fixes, previous)
        tree = self._tidied(self._decode(standing, previous), standing, previous)
        if self.recall:
            decoded = tree.chains(whole_labels=True)
            known = self.recall.brackets(decoded, standing, tree.tags, previous.chains() if previous else {})
            tree = tree if known == decoded else finished_tree(tree.word_leaves(), known, standing)
        return self._retagged(tree, standing)

    def _retagged(self, tree: Tree, fixes: list[Fix]) -> Tree:
        """Precedents change only the tags. Told to the parser, the wrong ones would cost brackets too."""
        if not any(self.recalled_tags):
            return tree
        pairs = zip(self._fixed_tags(fixes), self.recalled_tags, strict=True)
        return Completion().complete(tree, (), [None if fixed else tag for fixed, tag in pairs])

    def _tidied(self, tree: Tree, fixes: list[Fix], previous: Tree | None = None) -> Tree:
        return with_sister_parentheses(tree, fixes, previous) if self.joins_parentheses else tree

    def repair(self, tree: Tree, fixes: Iterable[Fix]) -> Tree:
        """The tree with the fixes made, and with those of a re-decode's changes that follow from them.

        Nothing changes outside the smallest bracket around a fix. Tags, function tags, empty elements and
        indices are kept.
        """
        return self.weigh_repair(tree, fixes).tree

    def weigh_repair(self, tree: Tree, fixes: Iterable[Fix]) -> Repair:
        return repair(tree, self._standing(fixes, tree), self.decode)

    def complete(self, tree: Tree, fixes: Iterable[Fix] = ()) -> Tree:
        """The same brackets, with tags, function tags, empty elements and indices as they suggest."""
        fixes = list(fixes)
        standing, known = self._standing(fixes, tree), self.recall.annotation(tree) if self.recall else []
        whole = self.completion.complete(tree, [*known, *fixes], self._fixed_tags(standing))
        return self._retagged(whole, standing)

    def confidence(self, tree: Tree, fixes: Iterable[Fix] = ()) -> dict[Span, float]:
        """For each bracketed span of the tree, the probability that it and its labels are right."""
        standing = self._standing(fixes, tree)
        pinned = {fix.span: 1.0 for fix in standing if isinstance(fix, Require) and fix.labels}
        if self.recall and self.recall.is_twin(tree):
            return dict.fromkeys(tree.chains(), _TWIN_CONFIDENCE) | pinned
        return {span: pinned.get(span, p) for span, p in self._confidence(tree, standing).items()}

    def label_confidence(self, tree: Tree, fixes: Iterable[Fix] = ()) -> LabelFigures[float]:
        """The probability that each tag is right, and each bracket's function tags. Pinned ones are left out."""
        found, weights = self.label_signs(tree, fixes), self.completion.calibration
        tags = {key: calibrated(each, weights.get("tags")) for key, each in found.tags.items()}
        given = {*enumerate(self._given_tags), *enumerate(self.recalled_tags)}
        tags |= {key: max(tags[key], _GIVEN_CONFIDENCE) for key in tags.keys() & given}
        is_twin = self.recall and self.recall.is_twin(tree)
        return LabelFigures(
            tags,
            {
                key: _TWIN_CONFIDENCE if is_twin else calibrated(each, weights.get("function_tags"))
                for key, each in found.function_tags.items()
            },
        )

    def label_signs(self, tree: Tree, fixes: Iterable[Fix] = ()) -> LabelFigures[tuple[float, ...]]:
        fixes = list(fixes)
        given = self._fixed_tags(self._standing(fixes, tree))
        together, own = self.completion.label_chances(tree, given), self.function_chances(tree, given)
        pinned = {fix.position for fix in fixes if isinstance(fix, RequireTag)}
        tags = {
            (at, tag): dict(self.rank_tags(at)).get(without_indices(tag), 0.0)
            for at, tag in enumerate(tree.tags)
            if tag and at not in pinned
        }
        settled = {fix.bracket[:3] for fix in split_pins(fixes) if isinstance(fix, RequireFunctionTags)}
        return LabelFigures(
            {key: signs(together.tags.get(key, chance), chance) for key, chance in tags.items()},
            {
                key: signs(chance, own.get(key, chance))
                for key, chance in (own | together.function_tags).items()
                if (*key[:2], category(key[2])) not in settled
            },
        )

    def function_chances(self, tree: Tree, tags: list[str | None]) -> dict[Labelled, float]:
        """The parser's own belief in each bracket's function tags, if it has one."""
        return {}

    def best_trees(self, count: int, fixes: Iterable[Fix] = ()) -> list[tuple[Tree, float]]:
        """Up to `count` different trees in which the fixes hold, best first, with log-probabilities."""
        standing, found = self._standing(fixes), dict[Tree, float]()
        for tree, score in self._best_trees(count, standing):
            found.setdefault(self._tidied(tree, standing), score)
        return list(found.items())

    def rank_labels(self, tree: Tree, span: Span, fixes: Iterable[Fix] = ()) -> list[tuple[Chain, float]]:
        """The chains that the span could have in this tree, likeliest first, with probabilities."""
        self._standing([Require(*span)], tree)
        return self._rank_labels(tree, span, self._standing(fixes))

    def rival_spans(self, tree: Tree, fixes: Iterable[Fix] = ()) -> dict[Span, float]:
        """Spans that the tree lacks and the parser has considered, each with its chance of being a bracket."""
        trees, present = self.best_trees(_RIVAL_TREES, fixes), tree.chains()
        weights = [math.exp(score - trees[0][1]) for _, score in trees]
        rivals: dict[Span, float] = {}
        for (other, _), weight in zip(trees, weights, strict=True):
            for span in other.chains().keys() - present.keys():
                rivals[span] = rivals.get(span, 0.0) + weight / sum(weights)
        return rivals

    @abstractmethod
    def rank_tags(self, position: int) -> list[tuple[str, float]]:
        """The tags that a word could have, likeliest first, with probabilities."""

    @abstractmethod
    def _decode(self, fixes: list[Fix], previous: Tree | None) -> Tree: ...

    @abstractmethod
    def _confidence(self, tree: Tree, fixes: list[Fix]) -> dict[Span, float]: ...

    @abstractmethod
    def _best_trees(self, count: int, fixes: list[Fix]) -> list[tuple[Tree, float]]: ...

    @abstractmethod
    def _rank_labels(self, tree: Tree, span: Span, fixes: list[Fix]) -> list[tuple[Chain, float]]: ...

    def _standing(self, fixes: Iterable[Fix], tree: Tree | None = None) -> list[Fix]:
        if tree is not None and len(tree.word_leaves()) != len(self.words):
            raise InputError(f"the tree has {len(tree.words)} words, and the sentence {len(self.words)}")
        standing, _ = resolve(fix for fix in fixes if not isinstance(fix, CompletionFix))
        whole = (0, len(self.words))
        for fix in standing:
            if fix.span[1] > len(self.words):
                raise InputError(f"{fix} lies outside the sentence, which has {len(self.words)} words")
            if isinstance(fix, Require) and fix.span == whole and WRAPPERS & set(fix.categories[:1]):
                raise InputError(f"{fix} cannot hold: over the whole sentence, that label is a wrapper")
            if isinstance(fix, RequireTag) and not Leaf(fix.tag, self.words[fix.position]).is_word:
                raise InputError(f"under the tag {fix.tag}, {self.words[fix.position]} would not be a word")
        return standing

    def _fixed_tags(self, fixes: Iterable[Fix]) -> list[str | None]:
        tags = list(self._given_tags)
        for fix in fixes:
            if isinstance(fix, RequireTag):
                tags[fix.position] = fix.tag
        return tags


def word_leaf(word: str, tags: Iterable[str]) -> Leaf:
    """The word under the first of the tags that does not make an empty element of it."""
    return next((leaf for tag in tags if (leaf := Leaf(tag, word)).is_word), Leaf("SYM", word))


def finished_tree(leaves: Sequence[Leaf], labels: Mapping[Span, Chain], fixes: Iterable[Fix]) -> Tree:
    """The tree in which function tags that a pin spells out replace the predicted ones."""
    labels = dict(labels)
    for fix in fixes:
        if isinstance(fix, Require) and fix.labels != fix.categories:
            parts = zip(fix.labels, fix.categories, labels[fix.span], strict=True)
            labels[fix.span] = tuple(predicted if pin == bare else pin for pin, bare, predicted in parts)
    return build_tree(leaves, labels)
