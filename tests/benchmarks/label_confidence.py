"""How well the confidence in tags and function tags finds the wrong ones, and how well it is calibrated.

python -m tests.benchmarks.label_confidence [--corpus masc-wide/test] [--every 1] [--learn N]

Of masc-wide/dev it takes only the half that the calibration is not fitted on. Function tags count on the predicted
brackets that are right. The calibration error is the mean gap between confidence and accuracy in ten bins.
With --learn, a start first learns the first N trees, and the weights that would suit the rest are printed too.
"""

import numpy as np

from app.canvas.look import DOUBTFUL_BELOW
from build_spec.models.calibrate import fit, label_cases
from parser_core import load_parser
from parser_core.parsing.label_confidence import SIGNS, calibrated
from tests.benchmarks.corpora import benchmark_options, sentences

LEAST_CONFIDENT = {"tags": 0.1, "function_tags": 0.2}


def main():
    parser = benchmark_options(__doc__)
    parser.add_argument("--corpus", default="masc-wide/test")
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--learn", type=int, default=0)
    options, found = parser.parse_args(), {kind: [] for kind in LEAST_CONFIDENT}
    model, trees = load_parser(options.model), sentences(options, options.corpus)
    for tree in trees[: options.learn]:
        model.learn(tree)
    trees = trees[1::2] if options.corpus == "masc-wide/dev" else trees
    for gold in trees[options.learn :: options.every]:
        analysis = model.analyze(gold.words)
        for kind, signs, is_right in label_cases(analysis, gold):
            found[kind].append(
                (calibrated(signs, analysis.completion.calibration.get(kind)), is_right, signs)
            )
    for kind, share in LEAST_CONFIDENT.items():
        if options.learn:
            print(kind, fit([(signs, is_right) for _, is_right, signs in found[kind]], SIGNS))
        chances, right = np.array([case[:2] for case in sorted(found[kind], key=lambda case: case[0])]).T
        wrong, bins, marked = 1 - right, np.minimum(chances * 10, 9).astype(int), chances < DOUBTFUL_BELOW
        error = np.abs(np.bincount(bins, chances - right)).sum() / len(right)
        print(
            f"{kind}: {len(right):,}, {wrong.mean():.1%} wrong. The least confident {share:.0%} hold "
            f"{wrong[: round(share * len(wrong))].sum() / wrong.sum():.1%} of them. "
            f"Calibration error {100 * error:.2f} points. "
            f"Marked: {marked.mean():.1%}, with {wrong[marked].sum() / wrong.sum():.1%} of the wrong ones."
        )


if __name__ == "__main__":
    main()
