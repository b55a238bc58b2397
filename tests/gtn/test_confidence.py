import json

import pytest

from build_spec.models import calibrate
from parser_core import Require, load_parser
from parser_core.formats.brackets.reader import parse_tree
from tests.tiny import tiny_trees, write_model, write_trees


@pytest.fixture(scope="module")
def parser():
    return load_parser()


def test_a_bracket_that_a_pin_forces_is_no_longer_doubted(parser):
    analysis = parser.analyze(["She", "tied", "the", "goat", "to", "the", "wall", "with", "twine", "."])
    pin = Require(5, 9, "NP")
    tree = analysis.decode([pin], previous=analysis.decode())
    assert analysis.confidence(tree, [pin])[4, 9] > 0.7 > analysis.confidence(tree)[4, 9]


def test_a_bracket_that_is_there_to_hold_an_empty_element_is_not_doubted(parser):
    text = "(S (NP (NP (DT The) (NN dog)) {}) (VP (VBD left)) (. .))"
    analysis = parser.analyze(["The", "dog", "left", "."])
    assert analysis.confidence(parse_tree(text.format("(SBAR (-NONE- *ICH*-1))")))[0, 2] > 0.9
    assert analysis.confidence(parse_tree(text.format("")))[0, 2] < 0.3


def test_a_calibration_is_stored_with_its_model_and_used(tmp_path):
    model, trees = write_model(tmp_path / "weak", steps=6), tiny_trees(15, seed=3)

    def squared_error():
        parser, error = load_parser(model), 0
        for gold in trees:
            analysis = parser.analyze(gold.words)
            tree = analysis.decode()
            for span, chance in analysis.confidence(tree).items():
                error += (chance - (gold.chains().get(span) == tree.chains()[span])) ** 2
        return error

    borrowed = squared_error()
    calibrate.main([str(model), str(write_trees(tmp_path / "dev.mrg", 15, seed=3))])
    assert "belief" in json.loads((model / "model.json").read_text())["settings"]["calibration"]
    assert squared_error() < borrowed
