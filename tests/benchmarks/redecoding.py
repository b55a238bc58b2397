"""The fixes that re-decoding saves a simulated annotator, how long it takes, and how good confidence is.

python -m tests.benchmarks.redecoding [--set masc-wide/test]
"""

import time

import numpy as np

from parser_core.models.architectures import load_parser_alone
from parser_core.training.simulation import ORDERS, SimulatedEffort, simulate_sentence
from parser_core.trees.scoring import percent
from tests.benchmarks.corpora import CRAFT_LABELS, benchmark_options, sentences


class Timed:
    """An analysis that notes how long each re-decode takes."""

    def __init__(self, analysis, times):
        self._analysis, self._times = analysis, times

    def __getattr__(self, name):
        return getattr(self._analysis, name)

    def decode(self, *arguments, **options):
        start = time.perf_counter()
        tree = self._analysis.decode(*arguments, **options)
        if len(self.words) <= 40:
            self._times.append(1000 * (time.perf_counter() - start))
        return tree


def report_confidence(confidence, right):
    bins = np.minimum((confidence * 10).astype(int), 9)
    error = sum(abs((confidence - right)[bins == number].sum()) for number in range(10)) / len(right)
    doubtful = np.argsort(confidence, kind="stable")[: len(right) // 5]
    caught = percent((~right[doubtful]).sum(), (~right).sum())
    print(
        f"{len(right)} brackets, {(~right).sum()} wrong; calibration error (10 bins) {100 * error:.2f} points;"
    )
    print(f"{caught:.1f}% of the wrong brackets are among the least confident 20%")


def main():
    arguments = benchmark_options(__doc__)
    arguments.add_argument("--set", default="masc-wide/test")
    options = arguments.parse_args()
    parser = load_parser_alone(options.model)
    efforts = {(mode, order): SimulatedEffort() for mode in ("off", "decode", "repair") for order in ORDERS}
    times, confidence, right = [], [], []
    for gold in sentences(options, options.set):
        analysis = parser.analyze(gold.words)
        tree = analysis.decode()
        for mode, order in efforts:
            efforts[mode, order] += simulate_sentence(
                Timed(analysis, times), gold, order, mode, tree, CRAFT_LABELS
            )
        chains, wanted = tree.chains(), gold.chains()
        for span, chance in analysis.confidence(tree).items():
            confidence.append(chance)
            right.append(wanted.get(span) == chains[span])
    print("| mode | order | fixes | per 100 words | saved | re-decodes that broke a right bracket |")
    for (mode, order), effort in efforts.items():
        alone = efforts["off", order].fixes
        saved, breaking = percent(alone - effort.fixes, alone), percent(effort.breaking, effort.redecodes)
        print(
            f"| {mode} | {order} | {effort.fixes} | {effort.per_100_words:.2f} | {saved:.1f}% | {breaking:.1f}% |"
        )
    median, slow = np.percentile(times, [50, 95])
    print(f"{len(times)} re-decodes up to 40 words: median {median:.1f} ms, 95% under {slow:.1f} ms")
    report_confidence(np.array(confidence), np.array(right))


if __name__ == "__main__":
    main()
