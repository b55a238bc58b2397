import random
from dataclasses import replace

import pytest
import torch

from parser_core import cli, load_parser
from parser_core.formats.brackets.reader import parse_tree
from parser_core.models.architectures import save_network
from parser_core.parsing.examples import Example
from parser_core.training import setup
from parser_core.training.data import read_data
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


def test_only_sentences_free_of_a_sources_notation_are_in_common(job):
    theirs = replace(job.sources[0], convention="theirs", notation=("PP",))
    plain, marked = read_data(replace(job, sources=(job.sources[0], theirs))).sources
    assert not any(example.in_common for example in plain)
    found = {(example.in_common, ("PP",) in example.chains.values()) for example in marked}
    assert found == {(True, False), (False, True)}


@pytest.mark.parametrize(("in_common", "expected"), [(False, {True}), (True, {True, False})])
def test_a_sentence_in_common_sometimes_teaches_its_brackets_unmarked(tmp_path, in_common, expected):
    ours = Example.from_tree(tiny_trees(1)[0], convention="ours")
    theirs = replace(ours, convention="theirs", in_common=in_common)
    network, marked = (
        tiny_network(tmp_path, steps=0).extended([ours, theirs]),
        {"tagger": set(), "project": set()},
    )
    network.conventions[-1].data.fill_(1000)
    for name, seen in marked.items():
        watch = network.get_submodule(name).register_forward_pre_hook
        watch(lambda _, given, seen=seen: seen.add(given[0].mean().item() > 500))
    for seed in range(12):
        network.loss([theirs], random.Random(seed))
    assert marked == {"tagger": {True}, "project": expected}
