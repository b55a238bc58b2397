import io
import json
import subprocess
import sys

import pytest

from parser_core import read_trees
from parser_core.cli import main
from tests.tiny import tiny_trees, write_model, write_trees


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return write_model(tmp_path_factory.mktemp("models") / "tiny")


@pytest.fixture
def espalier(capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capfd.readouterr()

    return run


def test_parse_reads_raw_text_tokenized_text_and_trees(espalier, model, tmp_path):
    (tmp_path / "raw.txt").write_text("The goat (a moth) slept. It didn't.")
    assert espalier("parse", "raw.txt", "-o", "out.mrg", "--model", model)[0] == 0
    words = [["The", "goat", "-LRB-", "a", "moth", "-RRB-", "slept", "."], ["It", "did", "n't", "."]]
    assert [tree.words for tree in read_trees("out.mrg")] == words
    assert espalier("parse", "out.mrg", "--model", model)[1] == (tmp_path / "out.mrg").read_text()
    status, out, _ = espalier("parse", "raw.txt", "--tokenized", "--model", model)
    assert (status, out.count("\n"), "didn't.)" in out) == (0, 1, True)


def test_a_sentence_over_the_limit_is_refused_by_line_and_no_output_is_touched(espalier, model, tmp_path):
    (tmp_path / "in.txt").write_text("a goat\n" + "goat " * 1001)
    (tmp_path / "out.mrg").write_text("kept")
    status, out, error = espalier("parse", "in.txt", "--tokenized", "-o", "out.mrg", "--model", model)
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert "in.txt, line 2" in error and "1,000" in error
    assert (tmp_path / "out.mrg").read_text() == "kept"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["parse", "missing.txt"], "missing.txt"),
        (["parse", "gold.mrg", "-o", "gold.mrg"], "replace the input"),
        (["parse", "gold.mrg", "-o", "new.mrg", "--model", "nothing"], "no such model"),
        (["parse", "gold.mrg", "--beam", "0"], "above 0"),
        (["evaluate", "gold.mrg", "short.mrg"], "2 sentences"),
        (["evaluate", "damaged.mrg", "gold.mrg"], "damaged.mrg, line 2"),
        (["info", "--model", "."], "not a model"),
    ],
)
def test_bad_input_exits_2_with_one_line(espalier, tmp_path, arguments, cause):
    gold = write_trees("gold.mrg", 3).read_text()
    write_trees("short.mrg", 2)
    (tmp_path / "damaged.mrg").write_text("(S (NN a))\n(S (NN b)\n")
    status, out, error = espalier(*arguments)
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert cause in error
    assert (tmp_path / "gold.mrg").read_text() == gold and not (tmp_path / "new.mrg").exists()


def test_evaluate_scores_a_file_and_a_model(espalier, model, tmp_path):
    gold = write_trees("gold.mrg", 10).read_text()
    (tmp_path / "found.mrg").write_text(gold.replace("(PP-LOC", "(ADVP"))
    figures = json.loads(espalier("evaluate", "gold.mrg", "found.mrg", "--json", "--per-sentence")[1])
    assert figures["gold"] - figures["matched"] == gold.count("(PP-LOC") > 0
    assert [each["exact"] == 100 for each in figures["per_sentence"]] == [
        "PP" not in t for t in gold.splitlines()
    ]
    ignoring = espalier("evaluate", "gold.mrg", "found.mrg", "--ignore-labels", "PP,ADVP")[1]
    assert "F1               100.00" in ignoring
    assert json.loads(espalier("evaluate", "gold.mrg", "--model", model, "--json")[1])["f1"] > 90


def test_simulate_counts_one_fix_for_each_wrong_label(espalier, model, tmp_path):
    gold = write_trees("gold.mrg", 10).read_text()
    (tmp_path / "draft.mrg").write_text(gold.replace("(PP-LOC", "(ADVP"))
    report = json.loads(
        espalier("simulate", "gold.mrg", "--draft", "draft.mrg", "--repair", "--model", model, "--json")[1]
    )
    assert report["fixes_with_redecoding"] == report["fixes_without_redecoding"] == gold.count("(PP-LOC")
    assert report["words"] == sum(len(tree.words) for tree in tiny_trees(10))


def test_the_embedded_model_names_its_encoder_and_credits_its_corpora(espalier):
    card = json.loads(espalier("info", "--json")[1])
    assert "/" in card["encoder"] and card["architecture"] == "gtn"
    assert "MASC" in " ".join(card["credits"])
    assert {"TITLE", "HEADING", "CAPTION", "CIT"}.isdisjoint(card["labels"])
    assert card["encoder"] in espalier("info")[1]


def test_importing_the_interface_does_not_load_torch():
    code = "import sys; from parser_core import *; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_offsets_count_the_code_points_of_the_file_with_its_line_ends(espalier, model, tmp_path):
    text = "A 🐐 didn’t\r\nsleep (much).\r\n\r\nThe moth  left."
    (tmp_path / "in.txt").write_bytes(text.encode("utf-16"))
    for options in ([], ["--tokenized"]):
        assert espalier("parse", "in.txt", "-o", "out.jsonl", "--model", model, *options)[0] == 0
        lines = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
        assert "".join(word for line in lines for word in line["words"]) == "".join(text.split())
        for line in lines:
            assert [text[start:end] for start, end in line["offsets"]] == line["words"]
            assert len(line["tags"]) == len(line["words"]) and line["tree"].startswith("(TOP ")


def test_parse_keeps_the_tags_that_it_is_given(espalier, model, tmp_path):
    (tmp_path / "in.txt").write_text("The/NN goat/DT (/ODD slept\n")
    line = json.loads(espalier("parse", "in.txt", "--format", "jsonl", "--model", model)[1])
    assert (line["words"][2], line["tags"][:3], "offsets" in line) == ("(", ["NN", "DT", "ODD"], False)


def test_the_outputs_name_chooses_its_format_and_never_misleads(espalier, model, tmp_path):
    (tmp_path / "in.txt").write_text("The goat slept.")
    assert espalier("parse", "in.txt", "-o", "a.conllu", "--model", model)[0] == 0
    assert "# text = The goat slept.\n1\tThe\t" in (tmp_path / "a.conllu").read_text()
    for options in (["-o", "b.conllu", "--format", "brackets"], ["-o", "b.pdf"]):
        status, _, error = espalier("parse", "in.txt", "--model", model, *options)
        assert (status, error.count("\n"), list(tmp_path.glob("b.*"))) == (2, 1, [])


@pytest.mark.parametrize(
    "command",
    [
        *("parse {} --model M", "export {} -o -", "check {}", "status {}", "search NP {}", "diff {} a.mrg"),
        *(
            "rewrite {} --script script -o -",
            "evaluate a.mrg {}",
            "evaluate {} --model M",
            "simulate {} --model M --json",
        ),
    ],
)
def test_a_dash_is_standard_input(espalier, model, tmp_path, monkeypatch, command):
    def result(name):
        status, out, _ = espalier(*(model if word == "M" else word for word in command.format(name).split()))
        return status, [
            line.split() for line in out.replace(name + ":", "").splitlines() if "second" not in line
        ]

    (tmp_path / "a.mrg").write_text("(TOP (S (NP (DT the) (NN goat)) (VP (VBD slept))))\n")
    (tmp_path / "script").write_text("NN=n\n\nrelabel n NNS\n")
    (tmp_path / "b").write_bytes((tmp_path / "a.mrg").read_bytes())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO((tmp_path / "b").read_bytes())))
    status, lines = result("-")
    assert status == 0 and lines
    assert lines == [["-" if word == "b" else word for word in line] for line in result("b")[1]]
