"""Fits a GTN's confidence on trees that it has not learnt from, and stores the weights in its model.json.

python -m build_spec.models.calibrate MODEL TREEBANK... [--sentences N]
"""

import argparse
import random
from collections.abc import Iterator, Sequence

import numpy as np

from parser_core.gtn.analysis import GtnAnalysis
from parser_core.gtn.confidence import SETTING, SIGNS
from parser_core.gtn.lattice import Scores
from parser_core.models import format as model_format
from parser_core.models.architectures import load_parser_alone
from parser_core.training.data import read_sound_trees
from parser_core.training.simulation import needed_fixes
from parser_core.trees.fixes import Fix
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


def fit(found: Sequence[tuple[Scores, bool]]) -> dict[str, float]:
    """Logistic regression by Newton's method."""
    inputs, outcomes = (np.array(part, np.float64) for part in zip(*found, strict=True))
    weights = np.zeros(len(SIGNS))
    for _ in range(25):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        curvature = (inputs.T * chances * (1 - chances)) @ inputs + _PENALTY * np.eye(len(SIGNS))
        weights += np.linalg.solve(curvature, inputs.T @ (outcomes - chances) - _PENALTY * weights)
    return dict(zip(SIGNS, weights.round(3).tolist(), strict=True))


def main(argv: Sequence[str] | None = None) -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("model")
    arguments.add_argument("treebanks", nargs="+")
    arguments.add_argument("--sentences", type=int, default=600)
    options = arguments.parse_args(argv)
    folder, chance = model_format.find_model(options.model), random.Random(1)
    parser = load_parser_alone(folder)
    trees = [tree for tree in read_sound_trees(options.treebanks) if len(tree.words) in _LENGTHS]
    found: list[tuple[Scores, bool]] = []
    for tree in chance.sample(trees, min(options.sentences, len(trees))):
        analysis = parser.analyze(tree.words)
        if not isinstance(analysis, GtnAnalysis):
            arguments.error(f"{options.model} is not a GTN model")
        found += cases(analysis, tree, chance)
    manifest = model_format.read_manifest(folder)
    manifest["settings"][SETTING] = fit(found)
    model_format.write_folder(
        folder,
        model_format.read_files(folder) | {model_format.MANIFEST: model_format.json_bytes(manifest)},
        keep=False,
    )
    print(f"{manifest['settings'][SETTING]} from {len(found):,} brackets")


if __name__ == "__main__":
    main()
