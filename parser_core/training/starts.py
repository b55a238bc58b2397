"""The start of a run. Where the job names none, the trees decide, and never the name of their language."""

from __future__ import annotations

import contextlib
import random
import sys
from collections import Counter
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from parser_core.basics.batching import by_words
from parser_core.basics.errors import InputError
from parser_core.encoder.fetching import cached_encoder, fetch_encoder
from parser_core.learning import storing
from parser_core.learning.heads import new_weights
from parser_core.learning.lessons import Names
from parser_core.learning.parser import HeadsParser
from parser_core.learning.scorer import HeadsScorer
from parser_core.learning.vectors import FrozenEncoder
from parser_core.models import format as model_format
from parser_core.models.architectures import load_parser
from parser_core.parsing.examples import Example
from parser_core.parsing.parser import Parser
from parser_core.training import workspace
from parser_core.training.comparison import ScoreSheet
from parser_core.training.job import Job
from parser_core.trees.tree import Tree

_SUITED_F1 = 60  # With less, the English model has too much to unlearn.
_PARSED_WORDS, _PROBED_WORDS = 400, 1200
_FOLDS = 5


class Start(NamedTuple):
    folder: Path | None  # None for a new network
    heads: Parser | None = None  # the parser, if it is one whose heads learn
    choice: str = ""  # why, where the job named no start


def start_of(job: Job, trees: Sequence[Tree]) -> Start:
    folder = job.starting_model()
    if folder and model_format.read_manifest(folder)["architecture"] == model_format.HEADS:
        return Start(folder, load_parser(folder))
    # Only the English model leaves a checkpoint, and only it has layers to freeze.
    if job.resume and workspace.can_resume(job):
        return Start(folder and workspace.start_to_resume(job, folder))
    if job.start_from or job.architecture or job.encoder or job.frozen_layers or job.paper_preprocessing:
        return Start(folder)
    return choose_start(random.Random(job.seed).sample(trees, len(trees)), job.ignore_labels)


def choose_start(trees: Sequence[Tree], ignore_labels: Sequence[str] = ()) -> Start:
    """From the first few trees. It downloads only if a person at a terminal agrees."""
    english, sample = model_format.find_model(), _first(trees, _PARSED_WORDS)
    f1 = ScoreSheet(load_parser(english), sample, ignore_labels).extend().total.f1
    if f1 >= _SUITED_F1:
        return Start(
            english, None, f"Starting from the English model, which already scores F1 {f1:.0f} here."
        )
    unsuited, encoder = f"The English model scores only F1 {f1:.0f} here.", storing.encoder_of(english)
    credits = model_format.read_card(english).get("credits", [])
    new = HeadsParser(HeadsScorer(encoder, new_weights(encoder.width), Names(), {"credits": credits}))
    if not _has_multilingual_encoder():
        advice = "For another language, the start 'multilingual' does much better; it needs a download."
        return Start(english, new, f"{unsuited} Starting from its encoder, with your labels alone. {advice}")
    other, multilingual = (
        model_format.find_model(model_format.MULTILINGUAL),
        load_parser(model_format.MULTILINGUAL),
    )
    assert isinstance(multilingual, HeadsParser) and multilingual.start.encoder
    examples = [Example.from_tree(tree, ignore_labels) for tree in _first(trees, _PROBED_WORDS)]
    ours, theirs = (_probe(each, examples) for each in (encoder, multilingual.start.encoder))
    trial = f"{unsuited} In a quick trial its encoder got {ours:.0%} right, and the multilingual one {theirs:.0%}."
    if ours > theirs:
        return Start(english, new, f"{trial} Starting from the English encoder, with your labels alone.")
    return Start(other, multilingual, f"{trial} Starting from the multilingual start.")


def _first(trees: Sequence[Tree], words: int) -> list[Tree]:
    return next(by_words(trees, lambda tree: len(tree.word_leaves()), words))


def _has_multilingual_encoder() -> bool:
    with contextlib.suppress(InputError):
        if sys.stdin and sys.stdin.isatty():
            fetch_encoder()
        return cached_encoder() is not None
    return False


def _probe(encoder: FrozenEncoder, examples: Sequence[Example]) -> float:
    """The share of tags and bracket edges that ridge regression on the vectors gets right, cross-validated."""
    vectors = np.concatenate(encoder([example.words for example in examples]))
    vectors = (vectors - vectors.mean(0)) / (vectors.std(0) + 0.1)
    likeness = vectors @ vectors.T / vectors.shape[1]
    folds = np.repeat(np.arange(len(examples)) % _FOLDS, [len(example.words) for example in examples])
    questions = zip(*(answers for example in examples for answers in _answers(example)), strict=True)
    answers = [np.unique(list(map(str, column)), return_inverse=True)[1] for column in questions]
    right = 0
    for held in (folds == fold for fold in set(folds.tolist())):
        known = likeness[~held][:, ~held]
        weights = np.linalg.solve(known + np.eye(len(known)), likeness[~held][:, held]).T
        for column in answers:
            table = np.eye(column.max() + 1)[column[~held]]
            right += ((weights @ (table - table.mean(0)) + table.mean(0)).argmax(1) == column[held]).sum()
    return float(right / len(vectors) / len(answers))


def _answers(example: Example) -> list[tuple[Hashable, ...]]:
    """For each word: its tag, the brackets that open before it, and how many close after it."""
    opening: dict[int, list[str]] = {}
    for (start, _), chain in example.chains.items():
        opening.setdefault(start, []).extend(chain)
    closing = Counter(end - 1 for _, end in example.labels)
    return [(tag, tuple(opening.get(at, ())), min(closing[at], 4)) for at, tag in enumerate(example.tags)]
