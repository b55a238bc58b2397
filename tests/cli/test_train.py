import json
import subprocess

import pytest

from parser_core import load_parser
from parser_core.basics.processes import espalier_command
from parser_core.cli import main
from tests.tiny import write_model, write_trees
from tests.training.schemes import write_renamed

QUICK = ["--arch", "gtn-window", "--hidden", "16"]


@pytest.fixture(autouse=True)
def trees(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_trees(tmp_path / "train.mrg")


def test_results_go_to_standard_output_and_progress_to_standard_error(capsys):
    assert main(["train", "train.mrg", "-o", "model", *QUICK, "--epochs", "2", "--count-fixes"]) == 0
    out, err = capsys.readouterr()
    assert out.startswith("model: dev F1 ") and "fixes per 100 words" in out
    assert "Training data: " in err and "100%" in err
    assert load_parser("model").architecture == "gtn-window"


def test_the_check_trains_nothing(capsys, tmp_path):
    write_renamed(tmp_path / "train.mrg", PP="PLACE")
    assert main(["train", "train.mrg", "--check"]) == 0
    assert "New labels: PLACE." in capsys.readouterr().out
    assert len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.mrg", "-o", "model"], "missing.mrg: there is no such file"),
        (["train.mrg", "--dev", "missing.mrg", "-o", "model"], "missing.mrg: there is no such file"),
        (["train.mrg"], "-o MODEL"),
        (["train.mrg", "-o", "train.mrg"], "is not a model"),
        (["train.mrg", "-o", "train.mrg/model"], "cannot be written here"),
        (["train.mrg", "-o", "model", "--from", "nothing"], "no such model"),
        (["train.mrg", "-o", "model", "--encoder", "."], "has no config.json"),
        (["train.mrg", "-o", "model", "--minutes", "0"], "above 0"),
        (["train.mrg", "-o", "model", "--seed", "9" * 30], "seed"),
        (["--job", "missing.json"], "missing.json"),
    ],
)
def test_bad_input_gives_one_line_and_no_output(capsys, tmp_path, arguments, message):
    assert main(["train", *arguments]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1) and message in err
    assert [path.name for path in tmp_path.iterdir()] == ["train.mrg"]


def test_a_killed_run_resumes_and_a_stopped_one_keeps_its_model(tmp_path):
    def events(*options):
        command = espalier_command(
            "train", "train.mrg", "-o", "model", *QUICK, "--progress", "json", *options
        )
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        return process, map(json.loads, process.stdout)

    process, stream = events("--epochs", "100")
    with process:
        next(_ for _ in stream if (tmp_path / ".model.training" / "checkpoint.safetensors").exists())
        process.kill()
    assert not (tmp_path / "model").exists()
    process, stream = events("--epochs", "100000", "--resume")
    with process:
        assert next(event for event in stream if event["event"] == "started")["resumed_at_step"] > 0
        process.stdin.write(b"stop\n")
        process.stdin.flush()
        assert list(stream)[-1]["stopped"]
    assert process.returncode == 0 and load_parser("model")


def test_a_model_that_is_adapted_in_place_is_kept(tmp_path):
    write_model(tmp_path / "mine", "gtn-window")
    weights = (tmp_path / "mine" / "weights.safetensors").read_bytes()
    assert main(["train", "train.mrg", "--from", "mine", "-o", "mine", "--epochs", "1"]) == 0
    assert (tmp_path / "mine.bak" / "weights.safetensors").read_bytes() == weights
