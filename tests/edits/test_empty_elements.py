import pytest

from parser_core.basics.errors import InputError
from parser_core.edits.empty_elements import (
    change_empty_element,
    delete_empty_element,
    insert_empty_element,
    shift_empty_element,
)
from parser_core.edits.notices import told
from parser_core.trees import scheme
from tests.edits.editing_examples import HISTORICAL, PASSIVE, RELATIVE, find


@pytest.mark.parametrize(
    ("tree", "kind"),
    [(PASSIVE, kind) for kind in scheme.PENN.empty_elements]
    + [(HISTORICAL, kind) for kind in scheme.HISTORICAL.empty_elements],
)
def test_every_kind_is_inserted_in_the_trees_own_style_and_deleted(tree, kind):
    edit = insert_empty_element(tree, [], find(tree, "VBD")[:-1], 1, kind)
    assert edit.tree.words == tree.words
    assert f" {kind})" in str(edit.tree.at(edit.focus))
    assert ("-NONE-" in str(edit.tree)) == (tree is PASSIVE)
    assert delete_empty_element(edit.tree, edit.fixes, edit.focus).tree == tree


def test_a_trace_and_its_antecedent_get_a_fresh_index_in_one_step():
    edit = insert_empty_element(
        RELATIVE, [], find(RELATIVE, "VP"), 1, "*T*", antecedent=find(RELATIVE, "WHNP")
    )
    assert "(WHNP-1 (WDT that)) (S (NP-SBJ (PRP we)) (VP (VBD picked) (NP (-NONE- *T*-1))))" in str(edit.tree)
    assert delete_empty_element(edit.tree, edit.fixes, find(edit.tree, "*T*-1")).tree == RELATIVE


def test_an_antecedent_after_the_trace_keeps_its_index():
    edit = insert_empty_element(
        PASSIVE, [], find(PASSIVE, "S"), 0, "*ICH*", antecedent=find(PASSIVE, "NP-SBJ-1")
    )
    assert str(edit.tree).startswith("( (S (NP (-NONE- *ICH*-1)) (NP-SBJ-1 ")


def test_changing_the_kind_keeps_the_index():
    assert "(NP (-NONE- *T*-1))" in str(change_empty_element(PASSIVE, [], find(PASSIVE, "NP"), "*T*").tree)


def test_deleting_an_antecedent_is_flagged():
    edit = delete_empty_element(HISTORICAL, [], find(HISTORICAL, "WNP-1"))
    assert told(edit.notices) == "Index 1 is gone from (WNP-1 0)."


def test_an_empty_element_shifts_out_of_a_bracket_and_back():
    out = shift_empty_element(PASSIVE, [], find(PASSIVE, "*-1"), 1)
    assert "(VP (VBN painted)) (NP (-NONE- *-1)))" in str(out.tree)
    assert shift_empty_element(out.tree, out.fixes, out.focus, -1).tree == PASSIVE


def test_words_cannot_be_deleted_as_empty_elements():
    with pytest.raises(InputError, match="holds words"):
        delete_empty_element(PASSIVE, [], find(PASSIVE, "VP"))
