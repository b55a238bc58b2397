"""How good completion is on right skeletons and from words alone, and how long it takes.

python -m tests.benchmarks.completion [--set masc-wide/test]
"""

import time

import numpy as np

from parser_core.checks.structure import structure_problems
from parser_core.models.architectures import load_parser_alone
from parser_core.training.simulation import next_fix
from parser_core.trees.completion_scores import CompletionEdits, EmptyScore, count_edits, score_empty_elements
from parser_core.trees.scoring import percent
from tests.benchmarks.corpora import benchmark_options, sentences
from tests.completion.grammar import skeleton, without_empty_elements


def main():
    arguments = benchmark_options(__doc__)
    arguments.add_argument("--set", default="masc-wide/test")
    options = arguments.parse_args()
    parser = load_parser_alone(options.model)
    scores, edits, words, problems, times = {}, CompletionEdits(), 0, 0, []
    for gold in sentences(options, options.set):
        analysis = parser.analyze(gold.words)
        parsed = analysis.decode()
        trees = {
            "right skeleton and function tags": analysis.completion.add_missing(without_empty_elements(gold)),
            "right skeleton": analysis.complete(skeleton(gold)),
            "words alone": analysis.complete(parsed),
        }
        for given, tree in trees.items():
            scores[given] = scores.get(given, EmptyScore()) + score_empty_elements(gold, tree)
        edits, words = edits + count_edits(gold, trees["right skeleton"]), words + len(gold.words)
        problems += len(structure_problems(trees["words alone"]))
        if len(gold.words) <= 40 and (fix := next_fix(gold.chains(), parsed.chains(), "up")):
            began = time.perf_counter()
            tree = analysis.decode([fix], previous=parsed)
            decoded = time.perf_counter()
            analysis.complete(tree, [fix])
            times.append(1000 * (time.perf_counter() - np.array([decoded, began])))
    print("| given | F1 of empty elements | with antecedents |")
    for given, score in scores.items():
        print("| {} | {empty_elements:.1f} | {antecedents:.1f} |".format(given, **score.figures()))
    rates = ", ".join(f"{name} {percent(number, words):.2f}" for name, number in vars(edits).items())
    print(f"Wrong per 100 words on right skeletons: {rates}. From words, {problems} problems of structure.")
    alone, both = np.percentile(times, 95, axis=0)
    print(
        f"After {len(times)} fixes, up to 40 words: 95% under {alone:.1f} ms, with the re-decode {both:.1f} ms"
    )


if __name__ == "__main__":
    main()
