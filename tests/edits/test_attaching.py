from dataclasses import replace

import pytest

from parser_core.basics.errors import InputError
from parser_core.edits.attaching import attach, attachments, lower_host, upper_host
from parser_core.edits.regrouping import Phrases
from parser_core.trees.fixes import resolve, unmet
from parser_core.trees.scheme import PENN
from tests.edits.editing_examples import EXAMPLES, wordless_leaves
from tests.edits.gesture_examples import phrases_of, span_of, tree_of
from tests.parsing.model_labelled import TREES


def attached(text, phrase, host, scheme=PENN):
    phrases = phrases_of(text, scheme)
    name, _, words = host.partition(" ")
    number = [(*each.span, each.category) for each in phrases.brackets].index(
        (*span_of(phrases.tree, words), name)
    )
    return attach(phrases, (), span_of(phrases.tree, phrase), number)


@pytest.mark.parametrize(
    ("before", "phrase", "host", "after"),
    [
        (
            "[VP saw [NP the man] [PP with [NP hats]]]",
            "with hats",
            "NP the man",
            "[VP saw [NP [NP the man] [PP with [NP hats]]]]",
        ),
        (
            "[VP saw [NP [NP the man] [PP with [NP hats]]]]",
            "with hats",
            "VP saw the man with hats",
            "[VP saw [NP the man] [PP with [NP hats]]]",
        ),
        (
            "[VP saw [NP [NP men] [PP of [NP Rome]]] [PP in [NP town]]]",
            "in town",
            "NP men of Rome",
            "[VP saw [NP [NP men] [PP of [NP Rome]] [PP in [NP town]]]]",
        ),
        (
            "[VP saw [NP [NP men] [PP of [NP Rome]]] [PP in [NP town]]]",
            "in town",
            "NP Rome",
            "[VP saw [NP [NP men] [PP of [NP [NP Rome] [PP in [NP town]]]]]]",
        ),
        (
            "[NP [NP men] and [NP [NP boys] [PP in [NP town]]]]",
            "in town",
            "NP men and boys in town",
            "[NP [NP [NP men] and [NP boys]] [PP in [NP town]]]",
        ),
        (
            "[S [NP-SBJ-1 the man [PP in [NP town]]] [VP left [NP *-1]]]",
            "in town",
            "NP the man in town",
            "[S [NP-SBJ-1 [NP the man] [PP in [NP town]]] [VP left [NP *-1]]]",
        ),
        (
            "[S [NP-SBJ-1 [NP men] , [PP-LOC in [NP town]] ,] [VP left [NP *-1]]]",
            "in town",
            "S men , in town , left",
            "[S [NP-SBJ-1 men] , [PP-LOC in [NP town]] , [VP left [NP *-1]]]",
        ),
        (
            "[S [NP-SBJ men] -LRB- [PP in [NP town]] -RRB- [VP left] .]",
            "in town",
            "NP men",
            "[S [NP-SBJ [NP men] -LRB- [PP in [NP town]] -RRB-] [VP left] .]",
        ),
        (
            "[S [NP men] [VP saw [NP boys]] , [PP in [NP town]] .]",
            "in town",
            "VP saw boys",
            "[S [NP men] [VP saw [NP boys] , [PP in [NP town]]] .]",
        ),
        (
            "[S [S [PP in [NP town]] , [NP men] [VP left]] and [S [VP sang]]]",
            "in town",
            "S in town , men left and sang",
            "[S [PP in [NP town]] , [S [NP men] [VP left]] and [S [VP sang]]]",
        ),
        (
            "[VP ate [NP soup] [PP of [NP peas]] [PP in [NP town]]]",
            "in town",
            "NP soup",
            "[VP ate [NP [NP soup] [PP of [NP peas]] [PP in [NP town]]]]",
        ),
        ("[VP saw [NP the tall] man]", "man", "NP the tall", "[VP saw [NP the tall man]]"),
        ("[VP saw old [NP men]]", "old", "NP men", "[VP saw [NP old men]]"),
        (
            "[VP ate [NP [NP soup] [PP in [NP town]] [PP on [NP Monday]]]]",
            "in town",
            "VP ate soup in town on Monday",
            "[VP ate [NP soup] [PP in [NP town]] [PP on [NP Monday]]]",
        ),
    ],
)
def test_a_phrase_attaches_as_the_scheme_has_it(before, phrase, host, after):
    edit = attached(before, phrase, host)
    assert str(edit.tree) == str(tree_of(after)) and edit.redecode


def test_a_scheme_without_adjunction_takes_the_phrase_in():
    edit = attached("[VP saw [NP men] [PP in [NP town]]]", "in town", "NP men", replace(PENN, adjoining=()))
    assert edit.tree == tree_of("[VP saw [NP men [PP in [NP town]]]]")


@pytest.mark.parametrize(
    ("host", "reason"), [("NP men", "order of the words"), ("VP saw boys in town", "already")]
)
def test_a_host_that_cannot_take_the_phrase_is_refused_with_the_reason(host, reason):
    with pytest.raises(InputError, match=reason):
        attached("[S [NP men] [VP saw [NP boys] [PP in [NP town]]]]", "in town", host)


def test_lowering_and_raising_go_through_the_same_hosts_and_pass_over_prepositions():
    phrases = phrases_of("[S [NP we] [VP saw [NP [NP men] [PP of [NP Rome]]]] [PP in [NP town]]]")
    seen = [phrases.tree]
    for step in [lower_host] * 3 + [upper_host] * 3:
        phrases = Phrases(attach(phrases, (), (5, 7), step(phrases, (5, 7))).tree, PENN)
        seen.append(phrases.tree)
    assert seen == seen[::-1] and len(set(seen)) == 4 and "(NP (NP (NN Rome)) (PP" in str(seen[3])


@pytest.mark.parametrize("tree", [*EXAMPLES, *TREES[:3]])
def test_every_attachment_is_a_tree_with_all_its_empty_elements_in_which_its_fixes_hold(tree):
    phrases = Phrases(tree, PENN)
    for span in {*tree.chains(), *((at, at + 1) for at in range(len(tree.words)))}:
        for each in attachments(phrases, span, far=True):
            edit = attach(phrases, (), span, each.host)
            assert edit.tree.brackets() == [(*bracket.span, bracket.category) for bracket in each.brackets]
            assert (edit.tree.words, wordless_leaves(edit.tree)) == (tree.words, wordless_leaves(tree))
            assert edit.fixes and not unmet(edit.fixes, edit.tree) and not resolve(edit.fixes)[1]
