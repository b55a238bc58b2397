import pytest

from parser_core.basics.errors import InputError
from parser_core.edits.fixing import accept_level, add_fixes, apply_fix
from parser_core.edits.losses import losses
from parser_core.edits.notices import Notice
from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.fixes import Forbid, Require, RequireTag
from tests.edits.editing_examples import ATTACHMENT, PASSIVE


def test_a_pin_removes_only_what_crosses_it():
    assert apply_fix(ATTACHMENT, Require(1, 3, "VP")).chains().keys() == ATTACHMENT.chains().keys() - {
        (2, 5)
    } | {(1, 3)}


@pytest.mark.parametrize(("pinned", "label"), [("NX", "NX-SBJ-1"), ("NP-TMP", "NP-TMP-1")])
def test_a_pin_keeps_the_index_and_replaces_function_tags_only_if_it_names_some(pinned, label):
    assert apply_fix(PASSIVE, Require(0, 2, pinned)).chains(whole_labels=True)[0, 2] == (label,)


def test_a_ban_on_a_label_leaves_the_rest_of_the_chain():
    assert (
        str(apply_fix(parse_tree("(X (S-1 (VP (V go))) (. .))"), Forbid(0, 1, "S")))
        == "(X (VP-1 (V go)) (. .))"
    )


def test_a_tag_that_would_hide_a_word_is_refused():
    with pytest.raises(InputError, match="not as a word"):
        apply_fix(parse_tree("(NP (CD 0))"), RequireTag(0, "C"))


def test_a_fix_beyond_the_sentence_is_refused():
    with pytest.raises(InputError, match="has 5"):
        apply_fix(PASSIVE, Require(4, 6, "NP"))


def test_a_lost_antecedent_and_function_tag_are_flagged():
    assert [notice.text for notice in losses(PASSIVE, apply_fix(PASSIVE, Forbid(0, 2)))] == [
        "Index 1 is gone from NP “The fence”, so (-NONE- *-1) has no antecedent.",
        "The function tag SBJ is gone from NP “The fence”.",
    ]


def test_a_relabelling_loses_nothing():
    assert losses(PASSIVE, apply_fix(PASSIVE, Require(3, 4, "ADJP"))) == []


def test_a_later_fix_lifts_the_one_that_it_contradicts():
    edit = add_fixes(ATTACHMENT, [Require(2, 5, "NP")], [Require(1, 3, "VP")])
    assert edit.fixes == (Require(1, 3, "VP"),)
    assert edit.notices == (Notice("The pin NP on “soup with spoons” was lifted.", lasts=False),)


def test_accepting_a_level_pins_it_and_what_is_under_it():
    assert {fix.span for fix in accept_level(ATTACHMENT, [], 2).fixes} == {(0, 1), (2, 3), (4, 5), (3, 5)}
    assert accept_level(ATTACHMENT, [], 0, within=(1, 2)).fixes == (RequireTag(1, "VBD"),)
