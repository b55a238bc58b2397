import pytest

from parser_core.basics.errors import InputError
from parser_core.edits.fixing import with_pinned_labels
from parser_core.edits.labels import coindex, gap_coindex, remove_index, set_index, toggle_function_tag
from parser_core.edits.links import links
from parser_core.formats.brackets.reader import parse_tree
from tests.edits.editing_examples import ATTACHMENT, GAPPED, PASSIVE, find


def test_a_function_tag_toggles_before_the_indices():
    subject = find(GAPPED, "NP-SBJ=1-3")
    edit = toggle_function_tag(GAPPED, [], subject, "TPC")
    assert edit.tree.at(subject).label == "NP-SBJ-TPC=1-3"
    again = toggle_function_tag(edit.tree, edit.fixes, subject, "TPC")
    assert with_pinned_labels(again.tree, again.fixes) == GAPPED


@pytest.mark.parametrize("tag", ["", "A B", "1", "A-B", "A)"])
def test_a_function_tag_that_would_not_read_back_is_refused(tag):
    with pytest.raises(InputError, match="cannot be a function tag"):
        toggle_function_tag(PASSIVE, [], find(PASSIVE, "VP"), tag)


def test_an_index_is_removed_from_both_ends_and_restored():
    cleared = remove_index(PASSIVE, [], find(PASSIVE, "*-1")).tree
    assert "1" not in str(cleared)
    assert coindex(cleared, [], find(cleared, "NP-SBJ"), find(cleared, "*")).tree == PASSIVE


def test_a_treebank_that_indexes_labels_is_followed():
    tree = parse_tree("(S (NP-1 (N a)) (NP-1 (-NONE- *)) (PP (P b)) (PP (-NONE- *T*)))")
    assert str(coindex(tree, [], (2,), (3, 0)).tree).endswith("(PP-2 (P b)) (PP-2 (-NONE- *T*)))")


def test_a_gap_index_follows_an_equals_sign():
    edit = gap_coindex(ATTACHMENT, [], find(ATTACHMENT, "NP-SBJ"), find(ATTACHMENT, "PP"))
    [link] = links(edit.tree)
    assert (link.kind, link.source.node.label, link.target.node.label) == ("gap", "PP=1", "NP-SBJ-1")


def test_links_name_traces_gaps_and_missing_antecedents():
    tree = set_index(GAPPED, [], find(GAPPED, "*-3"), "7").tree
    found = [(link.kind, link.index, link.target and link.target.start) for link in links(tree)]
    assert found == [("trace", "1", 0), ("gap", "1", 0), ("trace", "7", None)]


def test_a_function_tag_takes_the_place_of_its_rivals_and_leaves_the_others():
    tree = parse_tree("(S (ADVP-MNR-TPC-1 (RB so)) (VB go))")
    assert toggle_function_tag(tree, [], (0,), "TMP", {"MNR", "LOC"}).tree.at((0,)).label == "ADVP-TMP-TPC-1"
