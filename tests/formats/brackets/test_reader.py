import pytest

from parser_core.basics.limits import MAX_DEPTH
from parser_core.formats.brackets.errors import BracketError
from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.tree import Leaf, Tree


def nested(depth):
    return "(S " * depth + "(NN word)" + ")" * depth


def test_a_tagged_leaf_keeps_its_spaces_but_words_under_a_phrase_are_apart():
    assert parse_tree("(S (NP (NN ice\n  cream)) (VP (VBD melted)))").words == ["ice cream", "melted"]
    untagged = parse_tree("(S (NP Two lambs) (VP slipped (PRT out)))")
    assert untagged.tags == ["", "", "", ""]
    assert untagged.brackets() == [(0, 4, "S"), (0, 2, "NP"), (2, 4, "VP"), (3, 4, "PRT")]


def test_white_space_is_free():
    assert parse_tree("\n((S(NP( DT\ta )(NN b))\r\n))  ") == parse_tree("( (S (NP (DT a) (NN b))))")


def test_a_backslash_is_read_in_the_way_that_balances():
    assert parse_tree(r"(NP (DT a) (SYM \))").words == ["a", "\\"]
    assert parse_tree(r"(NP (DT a) (SYM \)))").words == ["a", r"\)"]
    assert parse_tree(r"(NP (SYM \) (-LRB- \() (NN a))").words == ["\\", r"\(", "a"]


def test_a_single_bracket_is_a_tree():
    assert parse_tree("(INTJ hello)") == Tree("INTJ", (Leaf("", "hello"),))


@pytest.mark.parametrize(
    ("text", "line", "column", "cause"),
    [
        ("", 1, 1, "no tree"),
        ("(S\n  (NP (NN a)", 2, 3, "2 closing brackets are missing"),
        ("(S (NN a))\n )", 2, 2, "no opening bracket"),
        ("(S (NP (NN a))) (VP (VB b)))", 1, 15, "closes too early"),
        ("(S (NN a)) (S (NN b))", 1, 12, "outside the tree"),
        ("word (S (NN a))", 1, 1, "outside the tree"),
        ("(S (NN a)\r\n (NP ))", 2, 2, "no word"),
        ("(S (NN a) ())", 1, 11, "empty"),
    ],
)
def test_an_error_says_where_it_is(text, line, column, cause):
    with pytest.raises(BracketError, match=cause) as raised:
        parse_tree(text)
    assert (raised.value.line, raised.value.column) == (line, column)
    assert raised.value.offset == sum(map(len, text.splitlines(keepends=True)[: line - 1])) + column - 1


def test_depth_is_limited():
    assert len(parse_tree(nested(MAX_DEPTH)).brackets()) == MAX_DEPTH
    with pytest.raises(BracketError, match="limit"):
        parse_tree(nested(MAX_DEPTH + 1))
