"""Fits the weights of parser_core/gtn/evidence.py and the calibration of confidence, on dev data.

python -m tests.benchmarks.fit_evidence

The simulated annotator corrects each sentence in both orders with re-decoding off. At each fix, the changes
that a re-decode would propose are noted, with whether they are right.
"""

import random

import numpy as np

from parser_core.architectures import load_parser_alone
from parser_core.examples import Example
from parser_core.gtn.preferences import log_odds
from parser_core.gtn.scope import Scope
from parser_core.training.simulation import ORDERS, next_fix
from parser_core.trees.editing import apply_fix
from tests.benchmarks.corpora import CRAFT_LABELS, benchmark_options, sentences

CRAFT_SENTENCES = 300


def fit(cases, penalty=2.0):
    """Logistic regression by Newton's method. A case is its features and its outcome."""
    names = list(cases[0][0])
    inputs = np.array([[features[name] for name in names] for features, _ in cases])
    outcomes, weights = np.array([outcome for _, outcome in cases]), np.zeros(len(names))
    for _ in range(25):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        curvature = (inputs.T * chances * (1 - chances)) @ inputs + penalty * np.eye(len(names))
        weights += np.linalg.solve(curvature, inputs.T @ (outcomes - chances) - penalty * weights)
    return {name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True)}


def proposals(analysis, start, gold):
    seen = set()
    for order in ORDERS:
        tree, fixes = start, []
        while fix := next_fix(gold, tree.chains(), order):
            fixes.append(fix)
            if tuple(fixes) not in seen:
                seen.add(tuple(fixes))
                for change in analysis.propose(Scope(tree, fixes), fixes)[1]:
                    yield change, gold.get(change.span, ()) == change.chain
            tree = apply_fix(tree, fix)


def main():
    options = benchmark_options(__doc__).parse_args()
    parser = load_parser_alone(options.model)
    craft = [tree for tree in sentences(options, "craft/dev") if len(tree.words) <= 40]
    adding, dropping, brackets = [], [], []
    for tree in sentences(options, "masc/dev") + random.Random(0).sample(craft, CRAFT_SENTENCES):
        analysis, gold = parser.analyze(tree.words), Example.from_tree(tree, CRAFT_LABELS).chains
        start = analysis.decode()
        for change, right in proposals(analysis, start, gold):
            (adding if change.chain else dropping).append((change.features, right))
        chains = start.chains()
        for span, (marginal, belief) in analysis.support(start, []).items():
            features = {"constant": 1, "marginal": log_odds(marginal), "belief": log_odds(belief)}
            brackets.append((features, gold.get(span) == chains[span]))
    for name, cases in (("_ADDING", adding), ("_DROPPING", dropping), ("_CALIBRATION", brackets)):
        print(f"{name} = {fit(cases)}  # {len(cases)} cases")


if __name__ == "__main__":
    main()
