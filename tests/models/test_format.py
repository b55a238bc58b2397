import json
import shutil
from pathlib import Path

import pytest
import torch

from parser_core import Forbid, InputError, Require, load_parser
from parser_core.formats.brackets.reader import parse_tree
from parser_core.models import format as model_format
from parser_core.models.architectures import load_network
from parser_core.parsing.examples import Example

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "models" / "v1"
SENTENCE = "(TOP (S (NP-SBJ (DT the) (NN goat)) (VP (VBD kept) (S (VP (VBG falling)))) (. .)))"


@pytest.fixture
def model(tmp_path):
    return Path(shutil.copytree(VERSION_1 / "gtn", tmp_path / "mine"))


@pytest.mark.parametrize("architecture", ["gtn", "gtn-window", "gtn-sentence"])
def test_a_model_of_format_1_parses_as_it_did(architecture):
    words = parse_tree(SENTENCE).words
    assert str(load_parser(VERSION_1 / architecture).analyze(words).decode()) == SENTENCE


@pytest.mark.parametrize("architecture", ["gtn", "gtn-window", "gtn-sentence"])
def test_new_labels_and_words_leave_a_models_parses_alone(architecture):
    torch.manual_seed(0)
    new = [Example.from_tree(parse_tree("(IP-MAT (WNP-OB1 (WPRO hvað)) (BEPI er))"))] * 3
    parser = load_network(VERSION_1 / architecture).extended(new).eval().parser()
    assert {"IP", "WNP"} <= set(parser.inventory.categories)
    assert str(parser.analyze(parse_tree(SENTENCE).words).decode()) == SENTENCE


@pytest.mark.parametrize("name", ["model.json", "weights.safetensors", "tokenizer.json"])
def test_a_damaged_model_is_refused_by_name(model, name):
    (model / name).write_bytes((model / name).read_bytes()[:-9])
    with pytest.raises(InputError, match=f"mine: the model is damaged: {name}"):
        load_parser(model)


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"format_version": 99}, "newer"), ({"architecture": "next"}, "newer"), ({"settings": {}}, "damaged")],
)
def test_a_manifest_that_this_version_cannot_use_is_refused(model, change, cause):
    manifest = model / model_format.MANIFEST
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(InputError, match=cause):
        load_parser(model)


def test_writing_a_model_keeps_other_files_and_never_replaces_another_folder(model, tmp_path):
    (model / "notes.txt").write_text("mine")
    model_format.copy_model(VERSION_1 / "gtn-window", model)
    assert model_format.read_card(model)["architecture"] == "gtn-window"
    assert (model / "notes.txt").read_text() == "mine"
    with pytest.raises(InputError, match="not a model"):
        model_format.copy_model(model, tmp_path)


def test_the_embedded_parser_does_what_the_manual_shows():
    analysis = load_parser().analyze(["But", "stocks", "kept", "falling"])
    tree = analysis.decode()
    assert {(0, 4, "S"), (1, 2, "NP"), (2, 4, "VP")} <= set(tree.brackets())
    tree = analysis.decode([Require(3, 4, "S", "VP"), Forbid(0, 2)], previous=tree)
    assert tree.brackets() == [(0, 4, "S"), (1, 2, "NP"), (2, 4, "VP"), (3, 4, "S"), (3, 4, "VP")]
    assert tree.to_nltk().leaves() == tree.words
