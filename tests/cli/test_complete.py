import json
import shutil

import pytest

from parser_core import read_trees
from parser_core.cli import main
from tests.completion import grammar
from tests.completion.grammar import MODEL, sentence, without_empty_elements

GOLD = [sentence(pattern) for pattern in grammar.PENN]
WITHOUT_COMPLETION = MODEL.parents[1] / "v1" / "gtn"


@pytest.fixture
def espalier(capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    grammar.write(tmp_path / "gold.mrg", GOLD)

    def run(*arguments, model=MODEL):
        status = main([*arguments, *(["--model", str(model)] if model else [])])
        return status, *capfd.readouterr()

    return run


def test_parse_gives_empty_elements_only_when_asked(espalier):
    assert "-NONE-" not in espalier("parse", "gold.mrg")[1]
    assert espalier("parse", "gold.mrg", "--empty-elements", "-o", "out.mrg")[0] == 0
    assert read_trees("out.mrg") == GOLD


def test_complete_changes_only_the_trees_that_have_no_empty_elements(espalier, tmp_path):
    partial = str(GOLD[0]).replace("(NP (-NONE- *-1))", "")
    text = "# mine\r\n{}\r\n\r\n" + partial + "\r\n(TOP (S (NP (DT a)\r\n(TOP   (NP (NN goat)))\r\n"
    (tmp_path / "in.mrg").write_bytes(text.format(without_empty_elements(GOLD[2])).encode())
    status, _, error = espalier("complete", "in.mrg", "-o", "out.mrg")
    assert status == 1 and "line 5" in error
    assert (tmp_path / "out.mrg").read_bytes() == text.format(GOLD[2]).encode()


@pytest.mark.parametrize("command", [["complete"], ["parse", "--empty-elements"]])
def test_a_model_without_completion_is_refused_and_nothing_is_written(espalier, tmp_path, command):
    status, _, error = espalier(*command, "gold.mrg", "-o", "out.mrg", model=WITHOUT_COMPLETION)
    assert (status, error.count("\n")) == (2, 1) and "not learnt empty elements" in error
    assert not (tmp_path / "out.mrg").exists()


@pytest.mark.parametrize("command", [["complete"], ["parse", "--empty-elements"]])
def test_the_1995_scheme_writes_a_controlled_subject_as_a_star(espalier, tmp_path, command):
    grammar.write(tmp_path / "in.mrg", [without_empty_elements(GOLD[2])])
    printed = espalier(*command, "in.mrg", "-o", "-", "--scheme", "ptb1995")[1]
    assert printed == f"{GOLD[2]}\n".replace("*PRO*", "*")


def test_a_damaged_completion_is_refused_by_name(espalier, tmp_path):
    model = shutil.copytree(MODEL, tmp_path / "mine")
    (model / "completion.safetensors").write_bytes(b"half a file")
    status, _, error = espalier("parse", "gold.mrg", model=model)
    assert status == 2 and "damaged: completion.safetensors" in error


def test_evaluate_scores_empty_elements_of_a_model_and_of_a_file(espalier, tmp_path):
    figures = json.loads(espalier("evaluate", "gold.mrg", "--json")[1])
    assert (figures["empty_elements"], figures["antecedents"]) == (100, 100)
    (tmp_path / "other.mrg").write_text((tmp_path / "gold.mrg").read_text().replace("*PRO*-1", "*PRO*"))
    figures = json.loads(espalier("evaluate", "gold.mrg", "other.mrg", "--json", model=None)[1])
    assert (figures["empty_elements"], figures["antecedents"]) == (100, 87.5)


def test_simulate_counts_the_four_parts(espalier, tmp_path):
    text = str(GOLD[2]).replace("*PRO*", "*").replace("VBG", "VBX").replace("(VP (VBD", "(VP-A (VBD")
    (tmp_path / "gold.mrg").write_text(text)
    figures = json.loads(espalier("simulate", "gold.mrg", "--complete", "--json")[1])
    assert figures["edits"] == {"brackets": 0, "tags": 1, "function_tags": 1, "empty_elements": 1, "total": 3}
    assert figures["edits_per_100_words"]["total"] == round(300 / 7, 2)
    assert "42.86" in espalier("simulate", "gold.mrg", "--complete")[1]
