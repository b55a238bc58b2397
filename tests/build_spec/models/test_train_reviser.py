from build_spec.models import train_reviser
from parser_core.gtn.revision.reviser import Reviser
from tests.tiny import write_model, write_trees


def test_a_reviser_learns_from_a_models_errors(tmp_path, capsys):
    model, trees = write_model(tmp_path / "weak", steps=4), write_trees(tmp_path / "trees.mrg", 8)
    output = tmp_path / "reviser.safetensors"
    train_reviser.main(
        ["--errors", str(model), str(trees), "-o", str(output), "--epochs", "2", "2", "5", "--gestures"]
    )
    losses = [float(line.split()[-1]) for line in capsys.readouterr().err.splitlines() if "loss" in line]
    assert len(losses) == 9 and losses[-1] < losses[0] / 2
    assert "S VP" in Reviser(output).ids
