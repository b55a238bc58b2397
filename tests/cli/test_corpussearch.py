import csv
import json
from pathlib import Path

import pytest

from parser_core.cli import main
from parser_core.corpus.reading import read_trees
from tests.search.corpussearch.queries import MILL

SLEPT = "( (IP-MAT (NP-SBJ (PRO He)) (VBD slept))  (ID MILL,1.8))"
CODING = "node: IP* coding_query: 1: { pro: (NP-SBJ iDoms PRO) -: ELSE } 2: { \\1: (IP* isRoot) }"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("mill.psd").write_text(f"{MILL}\n\n{SLEPT}\n")

    def run(query, command="search --corpussearch a.q mill.psd", status=0):
        Path("a.q").write_text(query)
        assert main(command.split()) == status
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return run


def test_hits_are_counted(run):
    assert run("node: IP* query: (IP* iDoms VBD)", "search --corpussearch a.q mill.psd --count") == "3\n"


def test_an_output_file_has_corpussearchs_parts_and_can_be_searched_again(run):
    run(
        "node: IP* query: (IP* iDoms NP-SBJ) AND (NP-SBJ iDoms PRO)",
        "search --corpussearch a.q mill.psd -o a.out",
    )
    text = Path("a.out").read_text()
    assert "/~*\nHe slept\n(MILL,1.8)\n*~/\n/*\n1 IP-MAT:  1 IP-MAT, 2 NP-SBJ, 3 PRO\n*/\n( (IP-MAT" in text
    assert text.endswith("  mill.psd\t1/1/2\nwhole search, hits/tokens/total\n\t\t1/1/2\n*/\n")
    assert read_trees("a.out") == read_trees("mill.psd")[1:]
    assert run("node: IP* query: (VBD exists)", "search --corpussearch a.q a.out --count") == "1\n"


@pytest.mark.parametrize(
    ("commands", "words"),
    [
        ("print_complement: t", ["He slept"]),
        ("copy_corpus: t", ["and the miller ground rye and oats , that slept .", "He slept"]),
        ("nodes_only: t print_indices: t", ["rye and oats"]),
        ("remove_nodes: t", ["RMV:rye... and RMV:oats..."]),
    ],
)
def test_commands_shape_the_output(run, commands, words):
    run(f"node: NP* {commands} query: (NP* iDoms CONJP)", "search --corpussearch a.q mill.psd -o a.out")
    assert [" ".join(tree.words) for tree in read_trees("a.out")] == words
    assert ("( (15 NP-OB1 (16 NP (17 N rye))" in Path("a.out").read_text()) == ("indices" in commands)


def test_lists_take_the_place_of_sentences(run):
    assert run("make_lexicon: t\npos_labels: V*").endswith("*/\nground 1: [VBD 1]\nslept 2: [VBD 2]\n")
    assert run("local_frames: (VB* over sl*)").endswith("*/\n2: NP-SBJ (VBD slept)\n")
    assert "(VBD" not in run("ur_text_only: t query: (PRO exists)")


def test_a_revision_keeps_every_other_tree_as_it_is(run):
    run("node: IP* query: (NP* iDoms {1}D)\nappend_label{1}: -N", "rewrite mill.psd --script a.q -o new.psd")
    assert Path("new.psd").read_text() == Path("mill.psd").read_text().replace("(D ", "(D-N ")


def test_codings_are_written_read_back_and_tabled(run):
    run(CODING, "rewrite mill.psd --script a.q -o a.cod")
    assert [tree.words for tree in read_trees("a.cod")] == [tree.words for tree in read_trees("mill.psd")]
    printed = run("print_only: CODING*\nadd_IDs: t", "search --corpussearch a.q a.cod")
    assert printed == "-:1@MILL,1.7\n-:_@MILL,1.7\npro:1@MILL,1.8\n"
    rows = list(csv.reader(run(CODING, "search --corpussearch a.q mill.psd --csv").splitlines()))
    assert rows[0] == ["file", "sentence", "id", "label", "words", "column1", "column2"]
    assert rows[2] == ["mill.psd", "1", "MILL,1.7", "IP-SUB", "slept", "-", "_"]


@pytest.mark.parametrize(
    "command", ["search --corpussearch a.q mill.psd", "rewrite mill.psd --script a.q -o x.psd"]
)
def test_a_mistake_is_refused_with_its_file_and_line(run, command):
    assert "a.q, line 2: bad query at column 1: nod is not a command" in run("\nnod: IP*", command, 2)


def test_a_projects_folder_of_queries_is_among_its_checks(run):
    Path("espalier.toml").write_text('check_queries = "checks"\n')
    Path("checks").mkdir()
    Path("checks/pronoun.q").write_text(
        "node: IP* copy_corpus: t query: ({1}PRO exists) append_label{1}: -ZZZ"
    )
    Path("checks/b.q").write_text(
        "begin_remark:\nA silent\nsubject\nend_remark node: IP* query: NP* idoms \\*T*"
    )
    Path("checks/broken.q").write_text("node: IP*\nquery: (A iDoms")
    printed = json.loads(run("", "check mill.psd --json"))
    found = [(it["kind"], it["line"], it["message"][:21]) for it in printed["warnings"]]
    assert [each for each in found if each[0] in ("project", "rule")] == [
        ("project", 2, "the rule “broken” was"),
        ("rule", 1, "A silent subject"),
        ("rule", 3, "pronoun"),
    ]


def test_the_smallest_numbered_node_is_read_back(run):
    query = "node: NP* nodes_only: t print_indices: t query: (PRO exists)"
    run(query, "search --corpussearch a.q mill.psd -o a.out")
    assert [tree.words for tree in read_trees("a.out")] == [["He"]]
