"""Model-labelled trees in today's Penn scheme, over sentences that were written for these tests."""

from pathlib import Path

from parser_core import read_trees

TREES = read_trees(Path(__file__).with_suffix(".mrg"))
