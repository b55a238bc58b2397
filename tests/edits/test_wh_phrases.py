import pytest

from parser_core.edits.brackets import relabel, remove_bracket
from parser_core.edits.empty_elements import delete_empty_element, insert_empty_element
from parser_core.edits.fixing import restructured
from parser_core.edits.labels import remove_index
from parser_core.edits.wh_phrases import with_wh_partners
from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.fixes import RequireEmpty
from parser_core.trees.scheme import HISTORICAL, PENN
from tests.edits.editing_examples import find
from tests.edits.gesture_examples import tree_of

BARE = tree_of("[NP [NP soup] [SBAR [S [NP-SBJ men] [VP ate]]]]")
NULL = tree_of("[NP [NP soup] [SBAR [WHNP-1 0] [S [NP-SBJ men] [VP ate [NP *T*-1]]]]]")
OVERT = tree_of("[SBAR [WHNP-1 who] [S [NP-SBJ men] [VP saw [NP *T*-1]]]]")


def after(tree, change, *arguments, scheme=PENN, proposing=False):
    edit = with_wh_partners(tree, change(tree, (), *arguments), scheme, proposing)
    assert not any(notice.lasts for notice in edit.notices)
    return edit.tree


@pytest.mark.parametrize("part", ["WHNP-1", "*T*-1"])
def test_an_empty_wh_phrase_and_its_trace_go_together(part):
    assert after(NULL, delete_empty_element, find(NULL, part)) == BARE


def test_an_empty_wh_phrase_and_its_trace_come_together():
    assert after(BARE, insert_empty_element, find(BARE, "SBAR"), 0, "0", "WHNP") == NULL
    assert after(BARE, insert_empty_element, find(BARE, "VP"), 1, "*T*") == NULL


def test_the_trace_goes_with_a_wh_bracket_or_its_label_but_not_the_other_way_round():
    assert "*T*" not in str(after(OVERT, remove_bracket, (0,)))
    assert after(OVERT, relabel, (0,), "NP") == tree_of("[SBAR [NP who] [S [NP-SBJ men] [VP saw]]]")
    assert "(WHNP (WP who))" in str(after(OVERT, delete_empty_element, find(OVERT, "*T*-1")))
    assert "*T*" in str(after(OVERT, remove_index, (0,)))


def test_the_trace_follows_its_wh_phrases_category():
    assert "(ADVP (-NONE- *T*-1))" in str(after(OVERT, relabel, (0,), "WHADVP"))


@pytest.mark.parametrize(
    ("label", "clause", "traced"),
    [
        ("WHNP", "[VP left]", "[NP-SBJ *T*-1] [VP left]"),
        ("WHNP", "[NP men] [VP ate [PP with]]", "[NP men] [VP ate [PP with [NP *T*-1]]]"),
        ("WHADVP", "[NP men] [VP ate [NP soup]]", "[NP men] [VP ate [NP soup] [ADVP *T*-1]]"),
    ],
)
def test_a_new_wh_phrase_gets_its_trace_unless_the_parser_will_propose_one(label, clause, traced):
    tree = tree_of(f"[SBAR [X who] [S {clause}]]")
    assert after(tree, relabel, (0,), label) == tree_of(f"[SBAR [{label}-1 who] [S {traced}]]")
    assert "*T*" not in str(after(tree, relabel, (0,), label, proposing=True))


def test_a_historical_trace_stands_first_in_its_clause():
    tree = parse_tree("(NP (N bók) (CP-REL (C sem) (IP-SUB (NP-SBJ (PRO-N ég)) (VBDI las))))")
    made = after(tree, insert_empty_element, (1,), 0, "0", "WNP", scheme=HISTORICAL)
    assert "(CP-REL (WNP-1 0) (C sem) (IP-SUB (NP-OB1 *T*-1) (NP-SBJ" in str(made)


def test_a_trace_that_went_is_not_proposed_again_until_its_wh_phrase_is_back():
    gone = with_wh_partners(OVERT, relabel(OVERT, (), (0,), "NP"), PENN, proposing=True)
    assert RequireEmpty(3) in gone.fixes
    back = with_wh_partners(gone.tree, relabel(gone.tree, gone.fixes, (0,), "WHNP"), PENN, proposing=True)
    assert back.tree == OVERT and RequireEmpty(3) not in back.fixes


def test_the_traces_of_two_wh_phrases_in_one_place_each_follow_their_own():
    clause = "[SBAR [WHADVP-2 who] [S [NP-SBJ men] [VP ate [NP *T*-1] [PP *T*-2]]]]"
    tree = tree_of(f"[SBAR [WHNP-1 who] [S [NP-SBJ men] [VP saw {clause}]]]")
    edit = relabel(tree, (), (1,), "SQ")
    assert with_wh_partners(tree, edit, PENN) == edit
    assert "(ADJP (-NONE- *T*-1)) (PP (-NONE- *T*-2))" in str(after(tree, relabel, (0,), "WHADJP"))


def test_a_wh_phrase_does_not_take_the_trace_of_a_topic_with_it():
    clause = "[SBAR [WHADVP-2 who] [S [NP-SBJ men] [VP ate [NP *T*-1] [ADVP *T*-2]]]]"
    tree = tree_of(f"[S [NP-TPC-1 soup] [NP-SBJ men] [VP saw {clause}]]")
    left = str(after(tree, relabel, find(tree, "WHADVP-2"), "NP"))
    assert "NP-TPC-1" in left and "*T*-1" in left and "*T*-2" not in left


def test_the_loss_of_another_index_is_still_told_when_a_trace_goes_with_its_phrase():
    tree = tree_of("[S [SBAR-2 [WHNP-1 who] [S [NP *T*-1] [VP ate]]] [VP saw [NP *-2]]]")
    bare = tree_of("[S [NP who] [S [NP *T*-1] [VP ate]] [VP saw [NP *-2]]]")
    edit = with_wh_partners(tree, restructured(tree, bare, ()), PENN)
    assert "*T*" not in str(edit.tree)
    assert [notice.text[:15] for notice in edit.notices if notice.lasts] == ["Index 2 is gone"]
