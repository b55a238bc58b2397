import random

from parser_core.formats.brackets.reader import parse_tree
from parser_core.parsing.examples import Example
from parser_core.training.variations import fragment, lower_case, with_whole_hyphens, without_final_stop


def example(text):
    return Example.from_tree(parse_tree(text))


SPLIT = example("(S (NP-SBJ (DT A) (ADJP (RB well) (HYPH -) (VBN fed)) (NN goat)) (VP (VBD slept)) (. .))")


def test_a_hyphenated_modifier_becomes_one_adjective():
    assert with_whole_hyphens(SPLIT) == example(
        "(S (NP-SBJ (DT A) (JJ well-fed) (NN goat)) (VP (VBD slept)) (. .))"
    )


def test_a_hyphen_stays_split_where_a_bracket_runs_into_it():
    crossing = example("(ADJP (NML (NNP New) (NNP York)) (HYPH -) (VBN based))")
    assert with_whole_hyphens(crossing) == crossing


def test_dropping_the_stop_merges_brackets_that_then_share_a_span():
    assert without_final_stop(example("(S (VP (VB Go)) (. !))")) == example("(S (VP (VB Go)))")


def test_lower_case_keeps_escapes_and_a_fragment_loses_its_function():
    assert lower_case(example("(X (-LRB- -LRB-) (NN Goat))")).words == ("-LRB-", "goat")
    assert fragment(example("(S (VB Go) (NP-TMP (DT this) (NN week)))"), random.Random(0)) == example(
        "(NP (DT this) (NN week))"
    )
