"""Every figure and plot of docs/development/left-corner.md: Henderson's experiment, and a second opinion's use.

Times are CPU seconds on one thread. The left-corner parsers' results are kept in a cache under their weights'
checksum, so that a run after a change to the GTN measures only the GTN.
"""

import argparse
import json
import os
import re
import time
import zlib
from functools import cache
from pathlib import Path

os.environ["ESPALIER_THREADS"] = "1"

import numpy as np

from parser_core import read_trees
from parser_core.models import format as model_format
from parser_core.models.architectures import load_parser_alone
from parser_core.trees.scoring import Score, score_sentence
from parser_core.trees.tree import tree_from_json, tree_to_json
from tests.benchmarks import left_corner_plots, left_corner_uses

REPOSITORY = Path(__file__).resolve().parents[2]
MASC = REPOSITORY.parent / "shared" / "treebanks" / "masc"
PAGE = REPOSITORY / "docs" / "development" / "left-corner.md"
PLOT = "![Precision and recall against beam width and against time](../images/left-corner-beams.png)"
MODELS = ("lc-generative", "lc-discriminative")
BEAMS = (1, 2, 3, 5, 10, 20, 100)
GENERATIVE, DISCRIMINATIVE = MODELS
COMPARISONS = [
    *(((GENERATIVE, beam), (DISCRIMINATIVE, beam)) for beam in (1, 2, 3, 100)),
    *(((model, wide), (model, narrow)) for model in MODELS for wide, narrow in ((20, 5), (100, 20))),
]
RESAMPLES = 2000


@cache
def load(model):
    parser = load_parser_alone(model)
    parser.convention = "masc"  # that of the gold trees
    return parser


@cache
def gtn_tags(words):
    analysis = load("gtn").analyze(words)
    return [analysis.rank_tags(at)[0][0] for at in range(len(words))]


def total(gold, trees):
    return sum(map(score_sentence, gold, trees), Score())


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def figures(score):
    return [f"{value:.1f}" for value in (score.recall, score.precision, score.f1)]


class Experiment:
    def __init__(self, arguments):
        self.arguments = arguments
        dev, self.test = (
            [tree for tree in read_trees(MASC / split) if tree.words][: arguments.sentences]
            for split in ("dev", "test")
        )
        self.dev = dev[::3]

    def parsed(self, model, gold, beam=None):
        """The trees, and the seconds that they took without tagging."""
        sentences = [tuple(tree.words) for tree in gold]
        checksum = model_format.read_manifest(model_format.find_model(model))["checksums"][
            model_format.WEIGHTS
        ]
        path = self.arguments.cache / f"{checksum}-{beam}-{zlib.crc32(json.dumps(sentences).encode())}.json"
        if self.arguments.fresh or not path.exists():
            parser, tags = load(model), [gtn_tags(words) for words in sentences]
            parser.beam, began = beam, time.process_time()
            trees = [parser.analyze(*tagged).decode() for tagged in zip(sentences, tags, strict=True)]
            seconds = time.process_time() - began
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps([list(map(tree_to_json, trees)), seconds]))
        trees, seconds = json.loads(path.read_text())
        return list(map(tree_from_json, trees)), seconds

    def beams(self):
        curves = {model: {} for model in MODELS}
        for model, curve in curves.items():
            for beam in BEAMS:
                trees, seconds = self.parsed(model, self.test, beam)
                curve[beam] = total(self.test, trees), seconds
        gtn = load("gtn")
        gtn.analyze(self.test[0].words).decode()  # warms it up
        began = time.process_time()
        trees = list(gtn.parse(tree.words for tree in self.test))
        seconds = time.process_time() - began
        point = total(self.test, trees), seconds
        if self.arguments.write_docs:
            left_corner_plots.draw(curves, point, PAGE.parents[1] / "images")
        rows = [
            [f"`{model}`", beam, *figures(score), f"{seconds:.1f}"]
            for model, curve in (curves | {"gtn": {"": point}}).items()
            for beam, (score, seconds) in curve.items()
        ]
        header = ["model", "beam", "recall", "precision", "F1", "CPU seconds"]
        return f"{describe(self.test, 'all of masc/test')}.\n\n{table(header, rows)}\n\n{PLOT}"

    def findings(self):
        """Each of the paper's comparisons, with the 95% interval of a paired bootstrap over sentences."""
        rows = []
        for pair in COMPARISONS:
            first, second = (self._counts(model, beam) for model, beam in pair)
            drawn = np.random.default_rng(1).integers(len(self.test), size=(RESAMPLES, len(self.test)))
            low, high = np.percentile(f1(first[drawn]) - f1(second[drawn]), [2.5, 97.5])
            names = [f"`{model}`, beam {beam}" for model, beam in pair]
            rows.append([*names, f"{f1(first) - f1(second):+.1f}", f"{low:+.1f} to {high:+.1f}"])
        return table(["this", "against this", "difference in F1", "95% interval"], rows)

    def _counts(self, model, beam):
        scores = map(score_sentence, self.test, self.parsed(model, self.test, beam)[0])
        return np.array([(score.matched, score.gold + score.predicted) for score in scores])

    def disagreement(self):
        opinions = {model: self.parsed(model, self.dev)[0] for model in MODELS}
        rows = left_corner_uses.disagreement(load("gtn"), self.dev, opinions)
        header = ["brackets", "count", "wrong", "share wrong"]
        return f"{describe(self.dev, 'one in 3 of masc/dev')}.\n\n{table(header, rows)}"


def f1(counts):
    """From [..., sentences, (matched, gold + predicted)]."""
    matched, brackets = np.moveaxis(counts.sum(-2), -1, 0)
    return 200 * matched / brackets


def describe(trees, source):
    return f"{len(trees):,} sentences ({sum(len(tree.words) for tree in trees):,} words): {source}"


def main():
    parts = ["beams", "findings", "disagreement"]
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--parts", nargs="+", choices=parts, default=parts)
    options.add_argument("--sentences", type=int, help="use only the first of each split")
    options.add_argument("--cache", type=Path, default=REPOSITORY / "build" / "left-corner-results")
    options.add_argument("--fresh", action="store_true", help="measure the left-corner parsers again")
    options.add_argument("--write-docs", action="store_true", help="put the tables and plots in the manual")
    arguments = options.parse_args()
    experiment = Experiment(arguments)
    for part in arguments.parts:
        text = getattr(experiment, part)()
        print(f"## {part}\n{text}\n", flush=True)
        if arguments.write_docs:
            before, _, after = re.split(f"<!-- /?{part} -->", PAGE.read_text("utf-8"))
            PAGE.write_text(f"{before}<!-- {part} -->\n{text}\n<!-- /{part} -->{after}", "utf-8")


if __name__ == "__main__":
    main()
