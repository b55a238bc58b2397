import pytest

from parser_core.formats.brackets.reader import parse_tree
from parser_core.search.patterns.query import PatternQuery
from parser_core.search.queries import pattern_like
from parser_core.search.words import WordQuery
from tests.edits.editing_examples import HISTORICAL, PASSIVE
from tests.search.finding import matches


@pytest.mark.parametrize("language", ["tgrep", "tregex"])
@pytest.mark.parametrize("tree", [PASSIVE, HISTORICAL, parse_tree('(S (`` ") (NN a/b) ($ $) (CD 3-))')])
def test_a_pattern_built_from_a_node_finds_it(tree, language):
    for node, address, _, _ in tree.locate():
        query = PatternQuery(pattern_like(node), language)
        assert address in [match.address for match in query.find([str(tree)])[0].matches]
        assert not query.remarks


def test_words_match_whole_in_any_case_and_across_empty_elements():
    [match] = WordQuery("PAINTED .").find([str(PASSIVE)])[0].matches
    assert (match.start, match.end) == (3, 5)
    assert matches("paint", str(PASSIVE), "words") == []
    assert matches("fly", "(IP (VBD flew-fly))", "words") == ["flew-fly"]
    assert matches("(", "(X (-LRB- -LRB-))", "words") == ["-LRB-"]


@pytest.mark.parametrize(
    ("typed", "stored"), [("1/2", r"1\/2"), (r"1\/2", "1/2"), ("[", "-LSB-"), ("a*", r"a\*")]
)
def test_words_are_found_through_escapes(typed, stored):
    assert matches(f"{typed} cup", f"(NP (CD {stored}) (NN cup))", "words") == [f"{stored} cup"]


@pytest.mark.parametrize("language", ["words", "tgrep", "tregex", "corpussearch"])
@pytest.mark.parametrize(("typed", "stored"), [("\u00e1", "a\u0301"), ("a\u0301", "\u00e1")])
def test_an_accent_matches_however_it_is_stored(language, typed, stored):
    query = f"({typed} exists)" if language == "corpussearch" else typed
    assert matches(query, f"(PP (P {stored}))", language) and not matches(query, "(PP (P a))", language)
