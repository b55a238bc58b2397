"""Three minutes of `espalier train` on 500 sentences of a new domain and scheme, scored on the next 500.

python -m tests.benchmarks.adaptation ../shared/treebanks/icepahc/test
"""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

from parser_core import load_parser, read_trees
from parser_core.basics.processes import espalier_command
from parser_core.training.comparison import ScoreSheet


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("gold")
    parser.add_argument("--model", default="gtn", help="the model to adapt")
    parser.add_argument("--sentences", type=int, default=500, help="to train on, and again to score on")
    parser.add_argument("--minutes", default="3")
    arguments, options = parser.parse_known_args()
    trees, size = [tree for tree in read_trees(arguments.gold) if tree.words], arguments.sentences
    with tempfile.TemporaryDirectory() as scratch:
        source, model = Path(scratch, "train.mrg"), Path(scratch, "model")
        source.write_text("".join(f"{tree}\n" for tree in trees[:size]), encoding="utf-8")
        command = espalier_command("train", str(source), "-o", str(model), "--from", arguments.model)
        began = time.monotonic()
        subprocess.run([*command, "--minutes", arguments.minutes, *options], check=True)
        seconds = time.monotonic() - began
        before, after = (
            ScoreSheet(load_parser(each), trees[size : 2 * size]).extend().total
            for each in (arguments.model, model)
        )
    print(f"training took {seconds:.0f} s of the {60 * float(arguments.minutes):.0f} s allowed")
    print(f"F1 on the next {after.sentences} sentences: {before.f1:.2f} before, {after.f1:.2f} after")
    print(f"tags right: {before.tagging:.2f}% before, {after.tagging:.2f}% after")


if __name__ == "__main__":
    main()
