"""Fits a GTN's confidence on trees that it has not learnt from, and stores the weights with the model.

Those for brackets go in model.json, and those for tags and function tags in completion.json.

python -m build_spec.models.calibrate MODEL TREEBANK... [--sentences N] [--labels-only]
"""

import argparse
import json
import random
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from parser_core.completion.completer import Completer
from parser_core.gtn.analysis import GtnAnalysis
from parser_core.gtn.confidence import SETTING, SIGNS
from parser_core.gtn.shortlist import Scores
from parser_core.models import format as model_format
from parser_core.models.architectures import load_parser
from parser_core.parsing import label_confidence
from parser_core.parsing.parser import Analysis
from parser_core.parsing.route import predicted
from parser_core.training.data import read_sound_trees
from parser_core.training.simulation import needed_fixes
from parser_core.trees.fixes import Fix
from parser_core.trees.labels import split_label
from parser_core.trees.tree import Tree

_LENGTHS = range(1, 61)
_MOST_FIXES = 3
_PENALTY = 2.0


def cases(analysis: GtnAnalysis, gold: Tree, chance: random.Random) -> Iterator[tuple[Scores, bool]]:
    """The signs of each bracket, and whether it is right: in the first tree, and beside each of a few fixes."""
    tree, wanted, fixes = analysis.decode(), gold.chains(), list[Fix]()
    while True:
        chains, fixed = tree.chains(), {fix.span for fix in fixes}
        for span, signs in zip(*analysis.signs(tree, fixes), strict=True):
            if span not in fixed and (not fixes or signs[SIGNS.index("beside_fix")]):
                yield signs, wanted.get(span) == chains[span]
        if len(fixes) == _MOST_FIXES or not (needed := needed_fixes(wanted, chains, "up")):
            return
        fixes.append(chance.choice(needed))
        tree = analysis.decode(fixes, tree)


def label_cases(analysis: Analysis, gold: Tree) -> Iterator[tuple[str, tuple[float, ...], bool]]:
    """The kind and the signs of each label of the first tree, and whether it is right.

    Function tags count only where their bracket is right.
    """
    found = analysis.label_signs(predicted(analysis, complete=True))
    tags, wanted = gold.tags, dict[tuple[int, int, str], list[set[str]]]()
    for (at, tag), signs in found.tags.items():
        yield "tags", signs, tag == tags[at]
    for span, chain in gold.chains(whole_labels=True).items():
        for label in map(split_label, chain):
            wanted.setdefault((*span, label.category), []).append(set(label.function_tags))
    for (start, end, text), signs in found.function_tags.items():
        label = split_label(text)
        if sets := wanted.get((start, end, label.category)):
            yield "function_tags", signs, set(label.function_tags) in sets


def fit(found: Sequence[tuple[Any, bool]], names: Sequence[str] = SIGNS) -> dict[str, float]:
    """Logistic regression by Newton's method."""
    inputs, outcomes = (np.array(part, np.float64) for part in zip(*found, strict=True))
    weights = np.zeros(len(names))
    for _ in range(25):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        curvature = (inputs.T * chances * (1 - chances)) @ inputs + _PENALTY * np.eye(len(names))
        weights += np.linalg.solve(curvature, inputs.T @ (outcomes - chances) - _PENALTY * weights)
    return dict(zip(names, weights.round(3).tolist(), strict=True))


def fitting_sample(trees: Sequence[Tree], count: int) -> list[Tree]:
    """Only every other tree is drawn on, so that the rest can measure the result."""
    usable = [tree for tree in trees[::2] if len(tree.words) in _LENGTHS]
    return random.Random(1).sample(usable, min(count, len(usable)))


def main(argv: Sequence[str] | None = None) -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("model")
    arguments.add_argument("treebanks", nargs="+")
    arguments.add_argument("--sentences", type=int, default=600)
    arguments.add_argument("--labels-only", action="store_true")
    options = arguments.parse_args(argv)
    folder, chance = model_format.find_model(options.model), random.Random(1)
    parser, files = load_parser(folder), model_format.read_files(folder)
    brackets: list[tuple[Scores, bool]] = []
    labels: dict[str, list[tuple[tuple[float, ...], bool]]] = {}
    for tree in fitting_sample(
        [tree for tree in read_sound_trees(options.treebanks) if tree.words], options.sentences
    ):
        analysis = parser.analyze(tree.words)
        if not isinstance(analysis, GtnAnalysis):
            arguments.error(f"{options.model} is not a GTN model")
        for kind, signs, is_right in label_cases(analysis, tree) if parser.completer else ():
            labels.setdefault(kind, []).append((signs, is_right))
        brackets += () if options.labels_only else cases(analysis, tree, chance)

    if labels:
        completer = Completer.from_files(files)
        weights = {kind: fit(found, label_confidence.SIGNS) for kind, found in labels.items()}
        completer.settings[label_confidence.SETTING] = weights
        files = model_format.with_completion(folder, completer.to_files())
        print(f"{weights} from {sum(map(len, labels.values())):,} labels")
    if brackets:
        manifest = json.loads(
            files.get(model_format.MANIFEST) or (folder / model_format.MANIFEST).read_bytes()
        )
        manifest["settings"][SETTING] = fit(brackets)
        files[model_format.MANIFEST] = model_format.json_bytes(manifest)
        print(f"{manifest['settings'][SETTING]} from {len(brackets):,} brackets")
    model_format.write_folder(folder, files, keep=False)


if __name__ == "__main__":
    main()
