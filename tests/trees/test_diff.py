from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.diff import tree_diff

BEFORE = parse_tree("( (S (NP (DT the) (NN goat)) (VP (VBD saw) (NP (NN heron)) (ADVP (RB today)))))")


def test_function_tags_and_empty_elements_make_no_difference():
    after = "( (S (NP-SBJ-1 (DT the) (NN goat)) (VP (VBD saw) (-NONE- *) (NP (NN heron)) (ADVP (RB today)))))"
    diff = tree_diff(BEFORE, parse_tree(after))
    assert (diff.spans, diff.retagged) == ([], frozenset())


def test_a_moved_edge_is_one_decision_and_a_relabelling_another():
    after = "( (S (NML (DT the) (NN goat)) (VP (VBD saw) (NP (NN heron) (NN today)))))"
    diff = tree_diff(BEFORE, parse_tree(after))
    assert diff.spans == [(0, 2), (3, 5), (3, 4), (4, 5)]
    assert (diff.made, diff.retagged) == ({(0, 2), (3, 5)}, {4})
    assert diff.groups() == [[(0, 2)], [(3, 5), (3, 4)], [(4, 5)]]
