import json

import pytest

from build_spec.models import calibrate
from parser_core import Require, load_parser
from parser_core.formats.brackets.reader import parse_tree
from parser_core.parsing.completion import Completion
from parser_core.trees.fixes import RequireFunctionTags, RequireTag
from parser_core.trees.wordless import NodeName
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


def test_a_wrong_tag_and_a_wrong_or_missing_function_tag_are_doubted_until_they_are_pinned(parser):
    analysis = parser.analyze(["The", "dog", "left", "yesterday", "."])
    right = parse_tree("(S (NP-SBJ (DT The) (NN dog)) (VP (VBD left) (NP-TMP (NN yesterday))) (. .))")
    wrong = parse_tree("(S (NP (DT The) (VB dog)) (VP (VBD left) (NP-LOC (NN yesterday))) (. .))")

    def doubted(tree, fixes=()):
        return {
            key for figures in analysis.label_confidence(tree, fixes) for key in figures if figures[key] < 0.5
        }

    assert doubted(right) == set()
    assert doubted(wrong) == {(1, "VB"), (0, 2, "NP"), (3, 4, "NP-LOC")}
    assert doubted(wrong, [RequireTag(1, "VB"), RequireFunctionTags(NodeName(3, 4, "NP"), ("LOC",))]) == {
        (0, 2, "NP")
    }
    analysis.completion = Completion()  # as in a model that has none
    assert doubted(wrong) == {(1, "VB"), (0, 2, "NP"), (3, 4, "NP-LOC")}
