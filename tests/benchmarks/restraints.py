"""The fixes that re-decoding saves with each of the things that keep it near the previous tree switched off.

python -m tests.benchmarks.restraints [--set masc-wide/dev] [--every 3]
"""

import time
from contextlib import ExitStack
from unittest.mock import patch

from parser_core.gtn.analysis import GtnAnalysis
from parser_core.gtn.revision import reviser, scope
from parser_core.models.architectures import load_parser_alone
from parser_core.training.simulation import ORDERS, SimulatedEffort, simulate_sentence
from parser_core.trees.diff import changed_spans
from parser_core.trees.scoring import percent
from tests.benchmarks.corpora import benchmark_options, sentences

SWITCHES = {
    "nothing": [],
    "the scope": [
        patch.object(scope.RevisionScope, "settled", lambda _: {}),
        patch.object(scope.RevisionScope, "enclosures", lambda _: set()),
    ],
    "the reviser": [patch.object(GtnAnalysis, "_revise", lambda _, case: dict(case.proposal))],
    "the link to the fix": [
        patch.object(reviser, "consequences", lambda before, after, _: set(changed_spans(before, after)))
    ],
}


def main():
    arguments = benchmark_options(__doc__)
    arguments.add_argument("--set", default="masc-wide/dev")
    arguments.add_argument("--every", type=int, default=3, help="take one sentence in so many")
    options = arguments.parse_args()
    parser = load_parser_alone(options.model)
    golds = sentences(options, options.set)[:: options.every]
    cases = [(analysis := parser.analyze(gold.words), gold, analysis.decode()) for gold in golds]

    def effort(order, mode):
        return sum(
            (simulate_sentence(it, gold, order, mode, tree) for it, gold, tree in cases), SimulatedEffort()
        )

    alone = effort("up", "off").fixes
    print(f"{len(cases)} sentences, {alone} fixes without re-decoding")
    print(
        "| switched off | saved, up | broke a right bracket | saved, down | broke a right bracket | CPU ms a fix |"
    )
    for name, patches in SWITCHES.items():
        began = time.process_time()
        with ExitStack() as stack:
            for each in patches:
                stack.enter_context(each)
            efforts = [effort(order, "decode") for order in ORDERS]
        figures = [(percent(alone - it.fixes, alone), percent(it.breaking, it.redecodes)) for it in efforts]
        pace = 1000 * (time.process_time() - began) / sum(it.redecodes for it in efforts)
        shares = (f"{saved:.1f}% | {broke:.1f}% |" for saved, broke in figures)
        print(f"| {name} |", *shares, f"{pace:.1f} |", flush=True)


if __name__ == "__main__":
    main()
