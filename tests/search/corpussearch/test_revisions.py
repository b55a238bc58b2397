import pytest

from parser_core.basics.errors import InputError
from parser_core.search.corpussearch.command_file import read_commands
from parser_core.search.corpussearch.query import script_of
from tests.search.corpussearch.queries import MILL, revised

TREE = "( (S (A (X a) (Y b) (Z c)) (B-1 (V d)) (W-X-Y e)) (ID T-2))"


@pytest.mark.parametrize(
    ("formula", "revision", "old", "new"),
    [
        ("({1}A iDoms X|Y)", "append_label{1}:-Q", "(A ", "(A-Q "),
        ("([1]{1}X exists) OR ({1}[1]Y exists)", "prepend_label{1}: Q+", "(X a) (Y b)", "(Q+X a) (Q+Y b)"),
        ("(A iDoms !{1}Q)", "append_label{1}: -Q", "(Z ", "(Z-Q "),
        ("({1}W* exists)", "pre_crop_label{1}: -", "W-X-Y", "X-Y"),
        ("({1}W* exists)", "post_crop_label{1}: -", "W-X-Y", "W"),
        ("(X iDoms {1}a)", "add_leaf_after{1}: (CP (C 0))", "(X a)", "(X a) (CP (C 0))"),
        ("(X iDoms {1}a)", "delete_leaf{1}:", "(X a) ", ""),
        ("({1}Z exists)", "move_up_node{1}:", " (Z c))", ") (Z c)"),
        ("({1}Y iPres {2}Z)", "move_up_nodes{2,1}:", " (Y b) (Z c))", ") (Y b) (Z c)"),
        ("({1}Z iPres {2}B*)", "move_to{1, 2}:", " (Z c)) (B-1", ") (B-1 (Z c)"),
        ("({1}W* exists) AND ({2}B* exists)", "move_to{1, 2}:", ") (W-X-Y e)", " (W-X-Y e))"),
        (
            "({2}A iPres {1}B*)",
            "extend_span{1, 2}:",
            "(A (X a) (Y b) (Z c)) (B-1",
            "(B-1 (A (X a) (Y b) (Z c))",
        ),
        ("({1}X pres {2}Z)", "add_internal_node{1, 2}: Q", "(X a) (Y b) (Z c)", "(Q (X a) (Y b) (Z c))"),
        ("({1}A iPres {2}B*)", "co_index{1, 2}:", "(A ", "(A-1 "),
        ("({1}B* exists) AND ({2}X exists)", "trace_before{1, 2}: (B *T*)", "(X a)", "(B *T*-1) (X a)"),
        (
            "({1}A iDoms {2}X)",
            "delete_node{1}:\nreplace_label{2}: Q",
            "(A (X a) (Y b) (Z c))",
            "(Q a) (Y b) (Z c)",
        ),
    ],
)
def test_a_revision_changes_the_tree(formula, revision, old, new):
    assert revised(f"query: {formula}\n{revision}", TREE) == (TREE.replace(old, new), [])


@pytest.mark.parametrize(
    ("formula", "revision", "cause"),
    [
        ("({1}Y exists)", "move_up_node{1}:", "middle child"),
        ("({1}V exists)", "move_up_node{1}:", "left empty"),
        ("({1}A exists)", "move_up_node{1}:", "root"),
        ("({1}V exists)", "delete_leaf{1}:", "left empty"),
        ("({1}A exists)", "delete_leaf{1}:", "not a leaf"),
        ("({1}X exists)", "delete_node{1}:", "without its tag"),
        ("({1}S exists)", "delete_subtree{1}:", "root"),
        ("({1}X pres {2}B*)", "move_to{1, 2}:", "order of the words"),
        ("({1}X pres {2}V)", "add_internal_node{1, 2}: Q", "not sisters"),
    ],
)
def test_a_revision_that_would_break_the_tree_is_left_and_reported(formula, revision, cause):
    tree, [remark] = revised(f"query: {formula}\n{revision}", TREE)
    assert tree == TREE and remark.startswith("line 2") and cause in remark


def test_a_search_is_no_script():
    with pytest.raises(InputError, match="only searches"):
        script_of(read_commands("query: (A exists)"))


def test_columns_are_filled_kept_and_read():
    first = "node: IP* coding_query: 1:{ #1:(MILL* inID)} 3: { \\0: (IP* iDomsFirst CONJ)\n}"
    coded, _ = revised(first)
    assert coded == MILL.replace("MAT", "MAT (CODING-IP-MAT #1:_:0)").replace(
        "SUB", "SUB (CODING-IP-SUB #1:_:_)"
    )
    second = "node: IP* coding_query: 2: { a: (IP* isRoot) -: ELSE } 4: { y: (CODING* col 2 !a) n: ELSE }"
    assert revised(second, coded)[0] == coded.replace("#1:_:0", "#1:a:0:n").replace("#1:_:_", "#1:-:_:y")
