import csv
import json

import pytest

from parser_core.cli import main
from tests.edits.editing_examples import ATTACHMENT, PASSIVE


@pytest.fixture
def treebank(tmp_path):
    path = tmp_path / "a.mrg"
    path.write_text(f"{PASSIVE}\n{ATTACHMENT}\n")
    return str(path)


def test_search_prints_each_match_with_its_place(treebank, capsys):
    assert main(["search", "PP < IN", treebank]) == 0
    assert capsys.readouterr().out == f"{treebank}:2: (PP (IN with) (NP (NNS spoons)))\n"


def test_search_counts_over_several_files(treebank, capsys):
    assert main(["search", "/^NP/", "--count", treebank, treebank]) == 0
    assert capsys.readouterr().out == "12\n"


def test_a_pattern_may_start_with_a_hyphen(treebank, capsys):
    assert main(["search", "-NONE-", treebank, "--count"]) == 0
    assert capsys.readouterr().out == "1\n"


def test_search_by_words_gives_json(treebank, capsys):
    main(["search", "ate soup", treebank, "--words", "--json"])
    assert json.loads(capsys.readouterr().out) == {
        "file": treebank, "line": 2, "sentence": 2, "start": 1, "end": 3, "match": "ate soup"
    }  # fmt: skip


def test_a_bad_pattern_is_one_line(treebank, capsys):
    assert main(["search", "NP <", treebank]) == 2
    assert capsys.readouterr() == ("", "espalier: bad pattern at column 4: a label or word must follow\n")


def test_search_takes_tregex_when_told(treebank, capsys):
    assert main(["search", "--tregex", "@NP <# /^NN/", treebank, "--count"]) == 0
    assert capsys.readouterr() == ("3\n", "")
    assert main(["search", "@NP", treebank]) == 2
    assert "--tregex" in capsys.readouterr().err


def test_a_doubtful_pattern_runs_with_a_warning(treebank, capsys):
    assert main(["search", "NP*", treebank, "--count"]) == 0
    out, err = capsys.readouterr()
    assert out == "0\n" and err.startswith("espalier: warning at column 1: NP* is taken letter for letter")


def test_a_named_node_is_counted_by_its_label(treebank, capsys):
    main(["search", "--tregex", "@NP < /^NN/=noun", treebank, "--node", "noun", "--frequencies", "label"])
    assert capsys.readouterr().out.splitlines() == ["label,count", "NN,2", "NNS,1"]


def test_matches_as_csv_have_their_named_nodes_and_no_formula(tmp_path, capsys):
    (tmp_path / "a.mrg").write_text("(S (VB type) (NP (SYM =1+1)))")
    main(["search", "--tregex", "NP $- VB=verb", str(tmp_path / "a.mrg"), "--csv"])
    [row] = csv.DictReader(capsys.readouterr().out.splitlines())
    assert (row["before"], row["words"], row["tree"]) == ("type", "'=1+1", "(NP (SYM =1+1))")
    assert (row["verb label"], row["verb words"]) == ("VB", "type")


def test_diff_exits_1_only_where_the_files_differ(treebank, tmp_path, capsys):
    assert main(["diff", treebank, treebank]) == 0
    assert "100.00%" in capsys.readouterr().out
    (tmp_path / "b.mrg").write_text(f"{PASSIVE}\n{str(ATTACHMENT).replace('-SBJ', '')}\n")
    assert main(["diff", treebank, str(tmp_path / "b.mrg"), "--json"]) == 1
    report = json.loads(capsys.readouterr().out)
    assert (report["differing"], report["f1"], report["function_tags"]) == ([2], 100, 66.67)


@pytest.mark.parametrize("pattern", ["/^caf\u00e9$/", "/^cafe\u0301$/", "/^caf.$/"])
@pytest.mark.parametrize("language", [[], ["--tregex"]])
def test_an_expression_finds_an_accent_however_it_is_stored(tmp_path, capsys, pattern, language):
    (path := tmp_path / "a.mrg").write_text("(NP (NN caf\u00e9) (NN cafe\u0301) (NN cab))", encoding="utf-8")
    assert main(["search", pattern, str(path), "--count", *language]) == 0
    assert capsys.readouterr().out == "2\n"


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_saved_matches_name_no_folder(treebank, tmp_path, options):
    assert main(["search", "NP", treebank, "-o", str(tmp_path / "found"), *options]) == 0
    text = (tmp_path / "found").read_text()
    assert "a.mrg" in text and tmp_path.name not in text
