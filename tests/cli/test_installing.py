"""The commands where torch is not installed."""

import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from build_spec.packaging.smoke import practice_trees
from parser_core import cli, load_parser
from parser_core.basics.errors import InputError
from parser_core.cli.installing import ensure_torch

TREE = "(S (NP-SBJ (DT The) (NN heron)) (VP (VBD left)))\n"
WITHOUT_TORCH = """
import json, sys
sys.modules["torch"] = None
from parser_core import cli
print([cli.main(command.split()) for command in json.loads(sys.argv[1])])
"""


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_only_training_and_the_other_parsers_need_torch(tmp_path, monkeypatch):
    (tmp_path / "a.mrg").write_text(practice_trees(20))
    (tmp_path / "one.mrg").write_text(TREE)
    free = [
        *("parse one.mrg", "evaluate one.mrg"),
        *("simulate one.mrg --complete", "check one.mrg", "status one.mrg", "search NP one.mrg"),
        *("export one.mrg -o b.conllu", "diff one.mrg one.mrg", "info --model lc-generative"),
        "train a.mrg -o model --check",
    ]
    needy = ["train a.mrg -o model", "parse one.mrg --model lc-generative"]
    monkeypatch.setenv("PYTHONPATH", str(Path(cli.__file__).parents[2]))
    monkeypatch.delenv("ESPALIER_INSTALL_TORCH", raising=False)
    command = [sys.executable, "-c", WITHOUT_TORCH, json.dumps(free + needy)]
    done = subprocess.run(command, cwd=tmp_path, input="", capture_output=True, encoding="utf-8")
    assert done.stdout.splitlines()[-1] == str([0] * len(free) + [2] * len(needy)), done.stderr
    assert done.stderr.count("needs PyTorch") == len(needy) and not (tmp_path / "model").exists()


def test_the_python_interface_names_the_remedy(no_torch):
    with pytest.raises(InputError, match=r"needs PyTorch.*start\.py --install"):
        load_parser("lc-generative")


@pytest.mark.parametrize("answer", ["\n", "Y\n"])
def test_a_terminal_is_asked_and_sees_the_progress(answer, no_torch, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", Terminal(answer))
    ensure_torch("training")
    output = capsys.readouterr()
    assert no_torch.folders == {"lib", "lib/numpy", "lib/torch"}
    assert "[Y/n]" in output.err and "8.00M" in output.err and not output.out


@pytest.mark.parametrize("stdin", [Terminal("n\n"), Terminal(""), io.StringIO("y\n")])
def test_nothing_is_downloaded_without_a_yes(stdin, no_torch, monkeypatch):
    monkeypatch.setattr(sys, "stdin", stdin)
    with pytest.raises(InputError, match="training needs PyTorch"):
        ensure_torch("training")
    assert no_torch.is_untouched


def test_a_script_that_is_offline_gets_the_cause_and_no_half_of_torch(no_torch, monkeypatch):
    monkeypatch.setenv("ESPALIER_INSTALL_TORCH", "1")
    no_torch.offline.touch()
    with pytest.raises(InputError, match=r"online.*No matching distribution"):
        ensure_torch("training")
    assert no_torch.is_untouched
