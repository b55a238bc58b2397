"""Against the results that CorpusSearch 2.003 gave."""

import json

import pytest

from parser_core.formats.brackets.reader import parse_tree
from parser_core.search.corpussearch.command_file import read_commands
from parser_core.search.corpussearch.query import CorpusSearch, script_of
from parser_core.search.files import search, stored_trees


@pytest.fixture
def recorded(shared):
    return json.loads((shared / "queries" / "corpussearch.json").read_text(encoding="utf-8"))


@pytest.fixture
def trees(shared):
    return list(enumerate((it.text for it in stored_trees([shared / "treebanks" / "icepahc" / "dev"])), 1))


def test_searches_give_the_same_hits_and_sentences(recorded, trees, tmp_path):
    for name, text in recorded["definitions"].items():
        (tmp_path / name).write_text(text)
    found = []
    for case in recorded["searches"]:
        query = CorpusSearch(read_commands(case["query"], tmp_path / "a.q"))
        counts = [each.count for _, each in search(query, trees)]
        found.append({"query": case["query"], "hits": sum(counts), "sentences": len(counts)})
        assert not query.remarks
    assert [each for each in found if each not in recorded["searches"]] == []


def test_revisions_give_the_same_trees(recorded, trees):
    for case in recorded["revisions"]:
        changed = script_of(read_commands(case["query"])).rewrite(trees[:20])
        assert {str(at): str(each.after) for at, each in changed} == case["changed"], case["query"]


def test_codings_give_the_same_trees(recorded, trees):
    for case in recorded["codings"]:
        coded = {at: each.after for at, each in script_of(read_commands(case["query"])).rewrite(trees[:20])}
        assert [str(coded.get(at) or parse_tree(text)) for at, text in trees[:20]] == case["trees"]
