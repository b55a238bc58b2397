"""`espalier diff`: how far two annotations of the same text agree."""

import argparse
import json
from pathlib import Path

from parser_core.agreement.comparison import FIGURES, compare, credit
from parser_core.cli.printing import printable

_LISTS = {
    "differing": "Differing sentences (numbered as in A)",
    "different_words": "Of these, with different words and so not scored",
    "only_in_a": "Only in A",
    "only_in_b": "Only in B",
}
_SHOWN_CONFUSIONS = 15


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", type=Path, metavar="A", help="a bracket file or a folder")
    parser.add_argument("second", type=Path, metavar="B", help="another annotation of the same text")
    parser.add_argument("--all", action="store_true", help="also score sentences that are not accepted")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> int:
    comparison = compare(arguments.first, arguments.second, arguments.all)
    report = comparison.report()
    if arguments.json:
        print(json.dumps(report))
    else:
        print("Sentences: {sentences_a} in A, {sentences_b} in B, {compared} compared".format(**report))
        if report["left_out"]:
            print(
                f"Left out of the figures, as not accepted by both: {report['left_out']}. --all counts them."
            )
        if not report["same_order"]:
            print("B has some of them in another order.")
        for side in "AB":
            if names := report[f"annotators_{side.lower()}"]:
                print(printable(f"Accepted in {side} by {credit(names)}"))
        for key, title in FIGURES.items():
            print(f"{title:<16}{report[key]:6.2f}%")
        for key, title in _LISTS.items():
            if report[key]:
                print(f"{title}: {', '.join(map(str, report[key]))}")
        if report["confused_labels"]:
            print(f"\nConfused labels\n{'A':<12} {'B':<12} count")
        for confusion in report["confused_labels"][:_SHOWN_CONFUSIONS]:
            print("{a:<12} {b:<12} {count:5}".format(**confusion))
    return 1 if comparison.disagreements else 0
