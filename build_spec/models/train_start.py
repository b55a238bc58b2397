"""Trains the multilingual start by recipes/multilingual.json.

    python -m build_spec.models.train_start CORPORA -o FOLDER [--without-icelandic FOLDER]

The heads first learn English alone, and then all the corpora. They are stored without any label.
"""

import argparse
import random
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from parser_core.learning import storing
from parser_core.learning.heads import new_weights
from parser_core.learning.lessons import Lesson, Names, Syllabus, is_teachable
from parser_core.learning.scorer import HeadsScorer
from parser_core.learning.student import Student
from parser_core.learning.vectors import FrozenEncoder
from parser_core.training.data import read_sound_trees
from parser_core.training.job import Job, read_job
from parser_core.version import VERSION

RECIPE = Path(__file__).with_name("recipes") / "multilingual.json"
_BATCH_WORDS = 300
_SPREAD = 1.6  # the usual one of the encoder's vectors, for a project's very first words


def read_language(job: Job, convention: str, encoder: FrozenEncoder) -> Syllabus:
    """A seeded sample of the sources of one convention, with its vectors standardized as a project's are."""
    lessons = []
    for source in (source for source in job.sources if source.convention == convention):
        trees = read_sound_trees([source.path])
        lessons += [
            Lesson(tree)
            for tree in random.Random(job.seed).sample(trees, round(source.weight * len(trees)))
            if is_teachable(tree) and len(tree.words) <= job.max_words
            if all(name not in job.ignore_labels for _, _, name in tree.brackets())
        ]
    vectors = encoder([lesson.forms for lesson in lessons])
    sample = np.concatenate(vectors[::5], dtype=np.float32)
    centre, spread = sample.mean(0), sample.std(0) + 0.1
    for lesson, its in zip(lessons, vectors, strict=True):
        lesson.vectors = ((its - centre) / spread).astype(np.float16)
        lesson.letters = 0 * lesson.letters  # What letters mean is for each language to learn.
    syllabus = Syllabus(Names())
    syllabus.add(lessons)
    return syllabus


def train(student: Student, languages: Sequence[Syllabus], words: float, chance: random.Random) -> None:
    """The languages take turns."""
    for language in chain.from_iterable([languages] * round(words / _BATCH_WORDS / len(languages))):
        student.step(language.batch(chance, _BATCH_WORDS), language.names, chance)


def write(
    student: Student, encoder: FrozenEncoder, job: Job, conventions: Sequence[str], folder: Path
) -> None:
    weights = student.weights()
    weights["letters.table"][:], weights["spread"][:] = 0, _SPREAD
    corpora = [
        {"corpus": "/".join(Path(it.path).parts[-2:]), "weight": it.weight, "parser_output": it.silver}
        for it in job.sources
        if it.convention in conventions
    ]
    card = {"espalier_version": VERSION, "training_data": corpora, "training": {"seed": job.seed}, **job.card}
    scorer = HeadsScorer(encoder, weights, Names(), {"credits": job.card["credits"]})
    storing.write_model(scorer, folder, card, with_encoder=False)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Trains the multilingual start.")
    parser.add_argument("corpora", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--without-icelandic", type=Path, help="also keep the start that knows only English")
    options = parser.parse_args(arguments)
    job, encoder = read_job(RECIPE).under(options.corpora), storing.multilingual_encoder()
    student, chance = Student(new_weights(encoder.width, job.seed)), random.Random(job.seed)
    languages: dict[str, Syllabus] = {}
    for convention, folder in (("", options.without_icelandic), ("icepahc", options.output)):
        languages[convention] = new = read_language(job, convention, encoder)
        train(student, list(languages.values()), (job.epochs or 1) * sum(map(len, new.lessons)), chance)
        if folder:
            write(student, encoder, job, list(languages), folder)


if __name__ == "__main__":
    main()
