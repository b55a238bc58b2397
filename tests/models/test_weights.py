import shutil
from pathlib import Path

from parser_core import load_parser
from parser_core.models import format as model_format
from parser_core.models import library, weights
from parser_core.models.architectures import load_network, save_network

MODELS = Path(__file__).parents[1] / "fixtures" / "models"
WORDS = ["the", "goat", "kept", "falling", "."]
TREE = "(TOP (S (NP-SBJ (DT the) (NN goat)) (VP (VBD kept) (S (VP (VBG falling)))) (. .)))"


def sizes(folder):
    return [path.stat().st_size for path in folder.iterdir() if model_format.holds_weights(path.name)]


def test_large_weights_are_stored_in_several_files_and_travel_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(weights, "_MOST_PART_BYTES", 60_000)
    save_network(load_network(MODELS / "v1" / "gtn"), tmp_path / "mine", {})
    assert len(sizes(tmp_path / "mine")) > 1 and max(sizes(tmp_path / "mine")) < 66_000
    library.export_model(tmp_path / "mine", tmp_path / "mine.espalier-model")
    imported = library.import_model(tmp_path / "mine.espalier-model")
    assert str(load_parser(imported).analyze(WORDS).decode()) == TREE


def test_a_model_of_format_3_parses_as_it_did():
    assert str(load_parser(MODELS / "v3" / "gtn").analyze(WORDS).decode()) == TREE


def test_a_smaller_model_leaves_no_weights_of_the_one_that_it_replaces(tmp_path):
    folder = shutil.copytree(MODELS / "v3" / "gtn", tmp_path / "mine")
    model_format.copy_model(MODELS / "v1" / "gtn", folder)
    assert len(sizes(folder)) == 1 < len(sizes(MODELS / "v3" / "gtn"))
