"""Training and dev sentences, and the order in which a run sees them."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice

from parser_core.batching import by_words
from parser_core.corpus.reading import read_trees
from parser_core.errors import InputError
from parser_core.examples import Example
from parser_core.limits import MAX_WORDS_TO_PARSE
from parser_core.training.job import Job
from parser_core.training.variations import is_question
from parser_core.trees.labels import category
from parser_core.trees.tree import Tree

LEAST_SENTENCES = 5
_HELD_OUT_SHARE = 0.1
_MOST_HELD_OUT = 1000


@dataclass(frozen=True)
class Data:
    sources: list[list[Example]]
    weights: list[float]
    dev: list[Tree]
    too_long: int = 0

    @property
    def examples(self) -> list[Example]:
        return [example for source in self.sources for example in source]

    @property
    def epoch_words(self) -> float:
        pairs = zip(self.sources, self.weights, strict=True)
        return sum(weight * sum(len(example.words) for example in source) for source, weight in pairs)

    def with_more_questions(self) -> Data:
        """Corpora hold few questions, so each is seen twice."""
        return replace(self, sources=[[*source, *filter(is_question, source)] for source in self.sources])

    def batches(self, words: int, seed: int) -> Iterator[list[Example]]:
        """Endless batches, the same for the same seed. A source weighted under 1 goes on where it stopped."""
        streams = [_shuffled_forever(source, seed + number) for number, source in enumerate(self.sources)]
        shares = [
            round(weight * len(source)) for source, weight in zip(self.sources, self.weights, strict=True)
        ]
        for epoch in count():
            examples = [
                e for stream, share in zip(streams, shares, strict=True) for e in islice(stream, share or 1)
            ]
            random.Random(f"{seed} {epoch}").shuffle(examples)
            yield from by_words(examples, lambda example: len(example.words), words)


def _shuffled_forever(examples: Sequence[Example], seed: int) -> Iterator[Example]:
    chance = random.Random(seed)
    while examples:
        yield from chance.sample(examples, len(examples))


def paper_preprocessed(example: Example) -> Example:
    """Collobert's section 2: no function tags, PRT made ADVP, and no bracket repeated over itself."""
    labels = {
        span: tuple(dict.fromkeys("ADVP" if category(label) == "PRT" else category(label) for label in chain))
        for span, chain in example.labels.items()
    }
    return replace(example, labels=labels)


def read_data(job: Job) -> Data:
    trees = [[tree for tree in read_trees(source.path) if tree.words] for source in job.sources]
    dev = [tree for path in job.dev for tree in read_trees(path)] if job.dev else _hold_out(trees, job)
    dev = [tree for tree in dev if 0 < len(tree.words) <= MAX_WORDS_TO_PARSE]
    sources, too_long = [], 0
    for source, its_trees in zip(job.sources, trees, strict=True):
        examples = [Example.from_tree(tree, job.ignore_labels, source.silver) for tree in its_trees]
        too_long += sum(len(example.words) > job.max_words for example in examples)
        examples = [example for example in examples if len(example.words) <= job.max_words]
        sources.append(list(map(paper_preprocessed, examples)) if job.paper_preprocessing else examples)
    usable = sum(bool(example.labels) for source in sources for example in source)
    if usable < LEAST_SENTENCES:
        cause = (
            f"too little data: {usable} usable training sentences, and at least {LEAST_SENTENCES} are needed"
        )
        raise InputError(cause, job.sources[0].path)
    if not any(tree.brackets() for tree in dev):
        raise InputError("the dev set has no sentence with brackets", (job.dev or [job.sources[0].path])[0])
    return Data(sources, [source.weight for source in job.sources], dev, too_long)


def _hold_out(trees: list[list[Tree]], job: Job) -> list[Tree]:
    """Moves a tenth of the sentences, with all their repeats, out of the training trees."""
    gold = [tree for source, its in zip(job.sources, trees, strict=True) if not source.silver for tree in its]
    distinct = list({tuple(tree.words): tree for tree in gold}.items())
    size = min(_MOST_HELD_OUT, max(1, round(_HELD_OUT_SHARE * len(distinct))), len(distinct))
    held = dict(random.Random(job.seed).sample(distinct, size))
    for its in trees:
        its[:] = [tree for tree in its if tuple(tree.words) not in held]
    return list(held.values())
