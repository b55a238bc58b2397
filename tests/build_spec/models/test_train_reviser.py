from build_spec.models import train_reviser
from parser_core import load_parser
from parser_core.gtn.revision.reviser import Reviser
from parser_core.parsing.examples import Example
from tests.tiny import tiny_trees, write_model


def test_a_reviser_learns_from_a_models_errors(tmp_path, capsys):
    parser, output = load_parser(write_model(tmp_path / "weak", steps=4)), tmp_path / "reviser.safetensors"
    train_reviser.train([(parser, Example.from_tree(tree)) for tree in tiny_trees(8)], output, (2, 2, 5))
    losses = [float(line.split()[-1]) for line in capsys.readouterr().err.splitlines() if "loss" in line]
    assert len(losses) == 9 and losses[-1] < losses[0] / 2
    assert "S VP" in Reviser(output).ids
