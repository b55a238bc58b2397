"""Training and dev sentences, and the order in which a run sees them."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import count, groupby, islice
from pathlib import Path

from parser_core.basics.batching import by_words, without_collection
from parser_core.basics.errors import InputError
from parser_core.basics.files import state_path
from parser_core.basics.limits import MAX_WORDS_TO_PARSE
from parser_core.corpus.reading import scan_trees
from parser_core.corpus.sentence import is_placeholder
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.parsing.examples import Example
from parser_core.parsing.latitude import latitude
from parser_core.parsing.word_forms import without_lemmas
from parser_core.training.job import Job, TrainingSource
from parser_core.training.variations import is_question
from parser_core.trees.labels import category
from parser_core.trees.tree import Tree
from parser_core.trees.wordless import writes_empty_elements

LEAST_SENTENCES = 5
_HELD_OUT_SHARE = 0.1
_MOST_HELD_OUT = 1000


@dataclass(frozen=True)
class Data:
    sources: list[list[Example]]
    weights: list[float]
    dev: list[Tree]
    too_long: int = 0
    unparsed: int = 0
    damage: tuple[str, ...] = ()
    unreviewed: int = 0
    whole_trees: Sequence[tuple[Tree, str]] = ()  # for completion, shuffled, each with its convention
    held_out: bool = False  # whether dev was taken from the training data
    overlap: int = 0  # sentences that both sides had
    overlap_left: str = "training data"  # or "dev set": the side that they were left out of
    trees: Sequence[Tree] = ()  # all that are trained on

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


def _unreviewed(file: Path) -> set[int]:
    """The places of the file's trees that are still the parser's, by the state file beside it."""
    if not state_path(file).exists():
        return set()
    with closing(StoredDocument.open(file)) as document:
        return {
            at
            for at in range(len(document))
            if document.state(at).holds_work and latitude(document[at]).owns_tree
        }


class _Reader:
    """Yields the trees that can be learnt from, and keeps count of the rest."""

    def __init__(self) -> None:
        self.damage: list[str] = []
        self.unparsed = self.unreviewed = 0

    def trees(self, path: str) -> Iterator[Tree]:
        for file, items in groupby(scan_trees(path), lambda found: found[0]):
            unreviewed = _unreviewed(file)
            for at, (_, line, item) in enumerate(items):
                if not isinstance(item, Tree):
                    self.damage.append(str(InputError(item.cause, file, line)))
                elif is_placeholder(item):
                    self.unparsed += 1
                elif at in unreviewed:
                    self.unreviewed += 1
                else:
                    yield item


def read_sound_trees(paths: Sequence[str]) -> list[Tree]:
    return [tree for path in paths for tree in _Reader().trees(path)]


@without_collection()
def read_data(job: Job) -> Data:
    reader = _Reader()
    dev = [tree for path in job.dev for tree in reader.trees(path)]
    sources: list[list[Example]] = []
    distinct: dict[tuple[str, ...], Tree] = {}
    trees = [list(reader.trees(source.path)) for source in job.sources]
    for source, its_trees in zip(job.sources, trees, strict=True):
        sources.append([])
        for tree in its_trees:
            example = Example.from_tree(tree, job.ignore_labels, source.silver, source.convention)
            if source.notation and all(map(set(source.notation).isdisjoint, example.chains.values())):
                example = replace(example, in_common=True)
            if example.words:
                sources[-1].append(paper_preprocessed(example) if job.paper_preprocessing else example)
                if not source.silver:
                    distinct[example.words] = tree
    trained = {example.words for source in sources for example in source}
    shared, side = trained.intersection(map(_forms, dev)), "training data"
    if 2 * len(shared) > len(trained):  # Too little would be left to train on.
        dev, side = [tree for tree in dev if _forms(tree) not in shared], "dev set"
    if held_out := not job.dev or bool(shared and not dev):
        size = min(_MOST_HELD_OUT, max(1, round(_HELD_OUT_SHARE * len(distinct))), len(distinct))
        dev = random.Random(job.seed).sample(list(distinct.values()), size)
    scored = set(map(_forms, dev))  # Such a sentence takes all its repeats with it.
    sources = [[example for example in source if example.words not in scored] for source in sources]
    trees = [[tree for tree in its_trees if _forms(tree) not in scored] for its_trees in trees]
    dev = [tree for tree in dev if 0 < len(tree.word_leaves()) <= MAX_WORDS_TO_PARSE]
    too_long = sum(len(example.words) > job.max_words for source in sources for example in source)
    sources = [[example for example in source if len(example.words) <= job.max_words] for source in sources]
    usable = sum(bool(example.labels) for source in sources for example in source)
    damage = f" (a damaged tree was left out: {reader.damage[0]})" if reader.damage else ""
    damage += (
        f" ({reader.unreviewed:,} predictions that are not accepted were left out)"
        if reader.unreviewed
        else ""
    )
    if usable < LEAST_SENTENCES:
        amount = f"{usable} usable to train on" + (f" once {len(dev)} is held out" if held_out else "")
        cause = f"too little data: at least {LEAST_SENTENCES} sentences with brackets are needed; {amount}"
        raise InputError(cause + damage, job.sources[0].path)
    if not any(tree.brackets() for tree in dev):
        raise InputError(
            f"the dev set has no sentence with brackets{damage}", (job.dev or [job.sources[0].path])[0]
        )
    weights = [source.weight for source in job.sources]
    left_out = (too_long, reader.unparsed, tuple(reader.damage), reader.unreviewed)
    whole = [] if job.paper_preprocessing else _whole_trees(job, trees)
    everything = [tree for tree, _ in _shares(job, list(zip(job.sources, trees, strict=True)))]
    return Data(sources, weights, dev, *left_out, whole, held_out, len(shared), side, everything)


def _forms(tree: Tree) -> tuple[str, ...]:
    return tuple(without_lemmas(tree.words))


def _whole_trees(job: Job, trees: Sequence[Sequence[Tree]]) -> list[tuple[Tree, str]]:
    """Where some sources have empty elements, the others would only teach completion to leave them out."""
    sources = [(source, its) for source, its in zip(job.sources, trees, strict=True) if not source.silver]
    return _shares(job, [each for each in sources if writes_empty_elements(each[1])] or sources)


def _shares(job: Job, sources: Sequence[tuple[TrainingSource, Sequence[Tree]]]) -> list[tuple[Tree, str]]:
    """As many of each source's trees as its weight asks for, shuffled."""
    chance, found = random.Random(job.seed), []
    for source, its_trees in sources:
        share = chance.sample(its_trees, math.ceil(min(source.weight, 1) * len(its_trees)))
        found += [(tree, source.convention) for tree in share if is_usable(tree, job.max_words)]
    return chance.sample(found, len(found))


def is_usable(tree: Tree, most_words: int) -> bool:
    return bool(tree.labelled_brackets()) and len(tree.word_leaves()) <= most_words
