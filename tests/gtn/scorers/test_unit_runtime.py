"""The runtime that parses computes what the network that trained does."""

import subprocess
import sys

import numpy as np
import pytest

from parser_core import load_parser
from parser_core.gtn.history import ChunkHistory
from parser_core.gtn.layout import bracket_indices, offsets_of
from parser_core.models.architectures import load_network
from tests.tiny import tiny_trees, write_model


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return write_model(tmp_path_factory.mktemp("models") / "tiny")


def outputs(scorer, trees):
    sentences = [tree.words for tree in trees]
    offsets = offsets_of(map(len, sentences))
    encoded = scorer.encode(sentences)
    reading = scorer.read(encoded, offsets, np.arange(offsets[-1]) % 3 - 1)
    histories = [ChunkHistory(len(words), {(1, 4): 0}, [(2, 4)]) for words in sentences]
    histories[-1].add({(2, 4): 1})
    tables = [history.features() for history in histories]
    brackets, _ = bracket_indices(scorer.inventory, [tree.chains() for tree in trees], offsets)
    return [
        scorer.tag_scores(encoded, offsets),
        scorer.level_scores(reading, np.concatenate(tables), range(len(trees)), list(map(len, tables))),
        scorer.span_scores(reading, 1)[np.triu_indices(len(sentences[1]))],
        scorer.function_scores(reading, brackets),
        scorer.transitions,
    ]


def test_every_head_gives_the_scores_of_its_torch_module(model):
    trees = tiny_trees(3, seed=2)
    fast, trained = load_parser(model).scorer, load_network(model).eval().parser().scorer
    assert type(fast) is not type(trained)
    for ours, theirs in zip(outputs(fast, trees), outputs(trained, trees), strict=True):
        np.testing.assert_allclose(ours, theirs, atol=2e-3)


def test_parsing_and_fixing_never_load_torch(model):
    program = f"""
import sys
from parser_core import Require, load_parser
analysis = load_parser({str(model)!r}).analyze("the goat saw a heron".split())
analysis.confidence(analysis.decode([Require(1, 3, "NP")], previous=analysis.decode()))
print("torch" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"
