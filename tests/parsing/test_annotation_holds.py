"""Function tags and empty elements that are somebody's work hold, or go with a notice."""

import pytest

from parser_core.corpus.sentence import Origin, Sentence
from parser_core.edits.annotation import function_tags, with_heirs_pinned
from parser_core.edits.fixing import add_fixes
from parser_core.edits.words import retype
from parser_core.formats.brackets.reader import parse_tree
from parser_core.parsing.route import advance, as_prediction, unchanged
from parser_core.trees.fixes import Forbid
from tests.fake_parser import open_model


def answered(sentence, edit, mode="decode", complete=True):
    analysis = open_model("completing" if complete else None)[1].analyze(edit.tree.words)
    return advance(sentence, edit, analysis, mode, complete)


@pytest.mark.parametrize("complete", [False, True])
def test_a_fresh_parse_keeps_each_function_tag_or_names_it(complete):
    loaded = parse_tree(
        "(TOP (S (NP-TMP (DT the) (NN day) (NN after)) (PP-LOC (IN at) (NN home)) (NP (-NONE- *PRO*)) (VB go)))"
    )
    sentence = as_prediction(Sentence.of(loaded))
    after = answered(sentence, unchanged(sentence), "fresh", complete)
    assert "(NP-TMP (DT the) (NN day))" in str(after.tree) and "*PRO*" in str(after.tree)
    assert after.notice == "The function tag LOC is gone from PP “at home”."


def test_of_two_brackets_with_one_heir_the_second_names_its_lost_tag():
    before = parse_tree("(S (NP-SBJ (NN tea) (S-NOM (NN cups) (RB everywhere))) (VB rattle))")
    after = parse_tree("(S (NN tea) (NP (NN cups) (RB everywhere)) (VB rattle))")
    _, notices = with_heirs_pinned(before, function_tags(before), after, ())
    assert notices == ["The function tag NOM is gone from S “cups everywhere”."]


def test_a_pinned_trace_that_loses_its_antecedent_says_so():
    tree = parse_tree("(TOP (S (PP-1 (IN at) (NN home)) (VB go) (PP (-NONE- *T*-1))))")
    sentence = as_prediction(Sentence.of(tree))
    after = answered(sentence, add_fixes(tree, sentence.fixes, [Forbid(0, 2)]))
    assert after.notice == "The empty element *T* after “go” has lost its antecedent."


@pytest.mark.parametrize("more", ["", "(NN now)"])
def test_annotation_typed_as_bracket_text_holds(more):
    tree = parse_tree("(TOP (S (NP-SBJ (DT the) (NN dog)) (VB ran)))")
    typed = parse_tree(f"(TOP (S (NP-TMP (DT the) (NN dog)) (VB ran) (-NONE- *?*) {more}))")
    assert answered(Sentence.of(tree, origin=Origin.PREDICTED), retype(tree, (), typed)).tree == typed
