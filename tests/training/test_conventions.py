import random

import pytest
import torch

from parser_core import cli, load_parser
from parser_core.formats.brackets.reader import parse_tree
from parser_core.models.architectures import save_network
from parser_core.parsing.examples import Example
from parser_core.training import setup
from tests.tiny import tiny_network, tiny_trees

WORDS = ["the", "goat", "slept", "near", "a", "ferry", "."]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """Two corpora that disagree on the tag of "near"."""
    folder = tmp_path_factory.mktemp("conventions")
    examples = [
        Example.from_tree(parse_tree(str(tree).replace("(IN ", f"({tag} ")), convention=name)
        for tree in tiny_trees(30)
        for name, tag in (("ours", "IN"), ("theirs", "TO"))
    ]
    network, chance = tiny_network(folder, steps=0).extended(examples), random.Random(0)
    optimizer = torch.optim.AdamW(
        [{"params": network.tagger.parameters()}, {"params": network.conventions}], 0.1
    )
    for _ in range(50):
        network.loss(chance.sample(examples, 6), chance).backward()
        optimizer.step()
        optimizer.zero_grad()
    save_network(network, folder / "model", {})
    return folder / "model"


@pytest.mark.parametrize(("convention", "tag"), [("", "IN"), ("ours", "IN"), ("theirs", "TO")])
def test_a_model_parses_in_the_convention_that_is_asked_for(model, convention, tag):
    parser = load_parser(model)
    parser.convention = convention
    assert parser.analyze(WORDS).decode().tags[3] == next(parser.parse([WORDS])).tags[3] == tag


def test_an_unknown_convention_is_refused_with_the_known_ones(model, tmp_path, capsys):
    (tmp_path / "text.txt").write_text(" ".join(WORDS))
    assert cli.main(["parse", str(tmp_path / "text.txt"), "--model", str(model), "--convention", "odd"]) == 2
    assert "ours, theirs" in capsys.readouterr().err


def test_batches_grow_with_the_run():
    sizes = [setup.batch_words(160, 10**7, minutes) for minutes in (3, 20, 120, None)]
    assert sizes[0] == 160 < sizes[1] < sizes[2] == sizes[3]
    assert setup.batch_words(160, 20_000, 120) == 160
