"""Function tags and empty elements that are somebody's work hold, or go with a notice."""

import pytest

from parser_core.corpus.sentence import Origin, Sentence
from parser_core.edits.annotation import with_annotation_pinned
from parser_core.edits.brackets import move_nodes, relabel
from parser_core.edits.carrying import carried
from parser_core.edits.fixing import add_fixes
from parser_core.edits.labels import toggle_function_tag
from parser_core.edits.notices import told
from parser_core.edits.words import retype
from parser_core.formats.brackets.reader import parse_tree
from parser_core.parsing.route import advance, as_prediction, unchanged
from parser_core.trees.fixes import Forbid, Require, RequireFunctionTags
from parser_core.trees.wordless import NodeName
from tests.fake_parser import open_model


def answered(sentence, edit, mode="decode", complete=True):
    analysis = open_model("completing" if complete else None)[1].analyze(edit.tree.words)
    return advance(sentence, edit, analysis, mode, complete)


@pytest.mark.parametrize("complete", [False, True])
def test_a_fresh_parse_keeps_each_function_tag_or_names_it(complete):
    loaded = parse_tree(
        "(TOP (S (NP-TMP (DT the) (NN day) (NN after)) (PP-LOC (IN at) (NN home)) (NP (-NONE- *PRO*)) (VB go)))"
    )
    sentence = as_prediction(Sentence(tree=loaded))
    after = answered(sentence, unchanged(sentence), "fresh", complete)
    assert "(NP-TMP (DT the) (NN day))" in str(after.tree) and "*PRO*" in str(after.tree)
    assert after.notice == "The function tag LOC is gone from PP “at home”."


def test_of_two_brackets_with_one_heir_the_other_names_its_lost_tag():
    before = parse_tree("(S (NP-SBJ (NN tea) (S-NOM (NN cups) (RB everywhere))) (VB rattle))")
    after = parse_tree("(S (NN tea) (NP (NN cups) (RB everywhere)) (VB rattle))")
    edit = carried(before, with_annotation_pinned(before, ()), after, predicted=True)
    assert "(NP-NOM (NN cups)" in str(edit.tree)
    assert "The function tag SBJ is gone from NP “tea cups everywhere”." in told(edit.notices)


def test_a_pinned_trace_that_loses_its_antecedent_says_so():
    tree = parse_tree("(TOP (S (PP-1 (IN at) (NN home)) (VB go) (PP (-NONE- *T*-1))))")
    sentence = as_prediction(Sentence(tree=tree))
    after = answered(sentence, add_fixes(tree, sentence.fixes, [Forbid(0, 2)]))
    assert after.notice == "The empty element *T* after “go” has lost its antecedent."


@pytest.mark.parametrize("more", ["", "(NN now)"])
def test_annotation_typed_as_bracket_text_holds(more):
    tree = parse_tree("(TOP (S (NP-SBJ (DT the) (NN dog)) (VB ran)))")
    typed = parse_tree(f"(TOP (S (NP-TMP (DT the) (NN dog)) (VB ran) (-NONE- *?*) {more}))")
    assert answered(Sentence(tree=tree, origin=Origin.PREDICTED), retype(tree, (), typed)).tree == typed


def parsed_afresh(before, skeleton):
    before = parse_tree(before)
    return carried(before, with_annotation_pinned(before, ()), parse_tree(skeleton), predicted=True)


def test_a_function_tag_does_not_pass_to_another_phrase_that_shares_its_words():
    edit = parsed_afresh(
        "(VP (VB go) (PP-TMP (IN at) (NP (NN noon) (IN in) (DT the) (JJ old) (NN town))))",
        "(VP (VB go) (IN at) (NN noon) (PP (IN in) (NP (DT the) (JJ old) (NN town))))",
    )
    assert "TMP" not in str(edit.tree) and not edit.fixes
    assert told(edit.notices) == "The function tag TMP is gone from PP “at noon … old town”."


def test_a_function_tag_whose_bracket_the_parser_relabels_says_where_it_is():
    edit = parsed_afresh("(S (NP-SBJ (NN talk)) (VB ends))", "(S (VP (NN talk)) (VB ends))")
    assert edit.fixes == (RequireFunctionTags(NodeName(0, 1, "VP"), ("SBJ",)),)
    assert told(edit.notices) == "The function tag SBJ is now on VP “talk”."


def test_a_pinned_function_tag_is_stored_once_however_it_was_typed():
    tree = parse_tree("(TOP (S (NP (DT the) (NN day)) (VB ended)))")
    for edit in (
        add_fixes(tree, (), [Require(0, 2, "NP-TMP")]),
        relabel(tree, (), (0, 0), "NP-TMP"),
        toggle_function_tag(tree, (), (0, 0), "TMP"),
    ):
        after = answered(Sentence(tree=tree, origin=Origin.PREDICTED), edit)
        assert set(after.fixes) == {Require(0, 2, "NP"), RequireFunctionTags(NodeName(0, 2, "NP"), ("TMP",))}
        assert "(NP-TMP" in str(after.tree)


def test_a_pinned_function_tag_follows_its_bracket_through_a_relabelling_and_a_move():
    tree = parse_tree("(TOP (S (NP-TMP (DT the) (NN day)) (RB after) (VB ended)))")
    sentence = as_prediction(Sentence(tree=tree))
    sentence = answered(sentence, relabel(tree, sentence.fixes, (0, 0), "PP"))
    sentence = answered(sentence, move_nodes(sentence.tree, sentence.fixes, (0, 1), (0, 1), (0, 0)))
    pins = [fix for fix in sentence.fixes if isinstance(fix, RequireFunctionTags)]
    assert pins == [RequireFunctionTags(NodeName(0, 3, "PP"), ("TMP",))] and not sentence.notice
    assert sentence.tree.chains(whole_labels=True)[0, 3] == ("PP-TMP",)
