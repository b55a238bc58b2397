import pytest

from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.completion_scores import CompletionEdits, EmptyScore, count_edits, score_empty_elements

GOLD = "(S (NP-SBJ-1 (NN goat)) (VP (VBN fed) (NP (-NONE- *-1)) (NP-TMP-LOC (NN noon))))"


@pytest.mark.parametrize(
    ("old", "new", "score"),
    [
        ("-1", "-5", EmptyScore(1, 1, 1, 1, 0)),
        ("(NP (-NONE-", "(NP-PRD (-NONE-", EmptyScore(1, 1, 1, 1, 0)),
        ("*-1", "*", EmptyScore(1, 1, 1, 0, 1)),
        ("*-1", "*T*-1", EmptyScore(1, 1, 0, 0, 1)),
        ("(NP (-NONE-", "(PP (-NONE-", EmptyScore(1, 1, 0, 0, 1)),
        ("(NP (-NONE- *-1))", "", EmptyScore(1, 0, 0, 0, 1)),
        ("(VBN fed) (NP (-NONE- *-1))", "(NP (-NONE- *-1)) (VBN fed)", EmptyScore(1, 1, 0, 0, 2)),
        ("(NP (-NONE- *-1))", "(NP-1 (-NONE- *))", EmptyScore(1, 1, 1, 1, 0)),
        ("(NP (-NONE- *-1))", "(NP *-1)", EmptyScore(1, 1, 1, 1, 0)),
        ("(NP (-NONE- *-1))", "(SBAR (-NONE- 0) (S (-NONE- *T*-1)))", EmptyScore(1, 2, 0, 0, 2)),
    ],
)
def test_an_empty_element_is_judged_by_kind_place_category_and_antecedent(old, new, score):
    assert score_empty_elements(parse_tree(GOLD), parse_tree(GOLD.replace(old, new))) == score


def test_a_bracket_with_the_wrong_set_of_function_tags_is_one_edit():
    found = "(S-A-B (NP-SBJ (NNS goat)) (VP (VBN fed) (NP-LOC-TMP (NN noon))))"
    assert count_edits(parse_tree(GOLD), parse_tree(found)) == CompletionEdits(1, 1, 1)
    assert count_edits(parse_tree(GOLD), parse_tree(found), ["S"]) == CompletionEdits(1, 0, 1)
