"""The options and corpora that the parser's benchmarks share."""

import argparse
from pathlib import Path

from parser_core import read_trees

CRAFT_LABELS = ("TITLE", "HEADING", "CAPTION", "CIT")


def benchmark_options(description):
    parser = argparse.ArgumentParser(description=description)
    default = Path(__file__).resolve().parents[3] / "shared" / "treebanks"
    parser.add_argument(
        "--treebanks", type=Path, default=default, help="the folder of masc, craft, gum and mctb"
    )
    parser.add_argument("--model", help="default: the embedded gtn")
    return parser


def sentences(options, name):
    return [tree for tree in read_trees(options.treebanks / name) if tree.word_leaves()]
