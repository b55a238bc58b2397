import json

from parser_core.cli import main
from tests.learning.test_parser import historical


def test_simulate_learns_each_finished_tree(tmp_path, capsys):
    def edits(copies):
        (gold := tmp_path / "gold.psd").write_text(f"{historical('', 'moth')}\n" * copies)
        assert main(["simulate", str(gold), "--model", "scratch", "--learn", "--complete", "--json"]) == 0
        return json.loads(capsys.readouterr().out)["edits"]["total"]

    assert edits(1) == edits(2) > 0


def test_a_start_that_has_learnt_nothing_does_not_parse(tmp_path, capsys):
    (tmp_path / "a.txt").write_text("Geitin svaf.")
    assert main(["parse", str(tmp_path / "a.txt"), "--model", "multilingual"]) == 2
    assert "espalier train TREES --from multilingual" in capsys.readouterr().err
