from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.correspondence import correspond
from parser_core.trees.wordless import NodeName as Name


def pairs(before, after):
    return correspond(parse_tree(before), parse_tree(after))


def test_a_phrase_stays_itself_however_far_its_edge_moves():
    found = pairs(
        "(S (PP (P in) (N a)) (N b) (N c) (N d) (N e) (N f) (N g) (N h) (N i) (N j) (N k) (V l))",
        "(S (PP (P in) (N a) (N b) (N c) (N d) (N e) (N f) (N g) (N h) (N i) (N j) (N k)) (V l))",
    )
    assert found.twins[Name(0, 2, "PP")] == Name(0, 12, "PP") and not found.gone and not found.fresh


def test_a_chain_is_paired_by_category_before_any_bracket_counts_as_relabelled():
    found = pairs("(X (S (VP (V go))) (N a))", "(X (VP (V go)) (N a))")
    assert found.gone == [Name(0, 1, "S")] and found.heirs[Name(0, 1, "S")] == Name(0, 1, "VP")


def test_a_bracket_adjoined_above_takes_over_the_function_but_is_not_the_twin():
    found = pairs("(S (NP-SBJ (N a)) (PP (P b)) (V c))", "(S (NP-SBJ (NP (N a)) (PP (P b))) (V c))")
    subject = Name(0, 1, "NP")
    assert (found.twins[subject], found.heirs[subject]) == (subject, Name(0, 2, "NP"))
    assert found.fresh == [Name(0, 2, "NP")]


def test_of_two_daughters_of_its_kind_neither_is_a_brackets_heir():
    found = pairs("(S (NP (NP (N a)) (NP (N b))) (V c))", "(S (NP (N a)) (NP (N b)) (V c))")
    assert found.gone == [Name(0, 2, "NP")] and Name(0, 2, "NP") not in found.heirs
