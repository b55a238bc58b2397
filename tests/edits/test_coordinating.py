from dataclasses import replace
from itertools import combinations

import pytest

from parser_core.basics.errors import InputError
from parser_core.edits.coordinating import coordinate
from parser_core.edits.regrouping import Phrases
from parser_core.trees.fixes import unmet
from parser_core.trees.scheme import PENN
from tests.edits.gesture_examples import phrases_of, span_of, tree_of


def coordinated(text, selected, scheme=PENN):
    phrases = phrases_of(text, scheme)
    return coordinate(phrases, (), span_of(phrases.tree, selected))


@pytest.mark.parametrize("on_conjunction", [False, True])
@pytest.mark.parametrize(
    ("before", "conjuncts", "after"),
    [
        (
            "[S [NP-SBJ the men] and [NP-SBJ a boy] [VP left]]",
            "the men and a boy",
            "[S [NP-SBJ [NP the men] and [NP a boy]] [VP left]]",
        ),
        (
            "[VP left [ADJP-PRD old] and [PP in [NP town]]]",
            "old and in town",
            "[VP left [UCP-PRD [ADJP old] and [PP in [NP town]]]]",
        ),
        (
            "[VP left [NP [ADJP old] and [PP in [NP town]]]]",
            "old and in town",
            "[VP left [UCP [ADJP old] and [PP in [NP town]]]]",
        ),
        (
            "[VP saw [NP men] , [NP boys] , and [NP a dog]]",
            "men , boys , and a dog",
            "[VP saw [NP [NP men] , [NP boys] , and [NP a dog]]]",
        ),
        (
            "[S [VP saw [NP men]] and [NP boys] .]",
            "men and boys",
            "[S [VP saw [NP [NP men] and [NP boys]]] .]",
        ),
        ("[VP saw men and boys]", "men and boys", "[VP saw [NP men and boys]]"),
        ("[NP [S [VP left] and [VP sang]]]", "left and sang", "[NP [S [VP [VP left] and [VP sang]]]]"),
    ],
)
def test_the_conjuncts_or_their_conjunction_give_the_coordination(before, conjuncts, after, on_conjunction):
    assert str(coordinated(before, "and" if on_conjunction else conjuncts).tree) == str(tree_of(after))


def test_bare_words_get_the_brackets_that_conjuncts_need():
    edit = coordinated("[VP saw [NP the man and a boy]]", "the man and a boy")
    assert edit.tree == tree_of("[VP saw [NP [NP the man] and [NP a boy]]]")


def test_on_a_conjunction_that_joins_already_the_key_takes_the_next_wider_pair_and_then_comes_round():
    narrow = "[VP saw [NP [NP men] [PP of [NP [NP Rome] and [NP a boy]]]]]"
    wide = "[VP saw [NP [NP [NP men] [PP of [NP Rome]]] and [NP a boy]]]"
    assert (
        coordinated(narrow, "and").tree == tree_of(wide) == coordinated(narrow, "men of Rome and a boy").tree
    )
    assert coordinated(wide, "and").tree == tree_of(narrow)


def test_a_scheme_may_wrap_its_later_conjuncts_and_have_no_label_for_unlike_ones():
    scheme = replace(PENN, conjunct_wrapper="WITH", unlike_conjuncts="")
    edit = coordinated("[IP [NP men] , [NP boys] and [ADJP old] left]", "men , boys and old", scheme)
    assert edit.tree == tree_of("[IP [NP [NP men] , [WITH [NP boys]] [WITH and [ADJP old]]] left]")
    with pytest.raises(InputError, match="already"):
        coordinate(Phrases(edit.tree, scheme), (), (0, 5))


def test_any_selection_is_refused_or_gives_a_tree_in_which_its_fixes_hold():
    phrases = phrases_of(
        "[S and [NP [NP old men ,] and [NP a boy]] [VP [VP ate [NP soup or tea]] , or [VP left [NP *]]] and]"
    )
    made = 0
    for span in combinations(range(len(phrases.words) + 1), 2):
        try:
            edit = coordinate(phrases, (), span)
        except InputError:
            continue
        made += 1
        assert edit.tree.words == phrases.words and "*" in str(edit.tree) and not unmet(edit.fixes, edit.tree)
    assert made > 40


def test_a_bare_noun_beside_a_nominal_modifier_is_one_too():
    edit = coordinated("[NP [NML trust fund] and tax rules]", "trust fund and tax")
    assert edit.tree == tree_of("[NP [NML [NML trust fund] and [NML tax]] rules]")


def test_nouns_that_are_coordinated_in_a_nominal_get_no_second_bracket():
    with pytest.raises(InputError, match="already"):
        coordinated("[NP old [NML men and boys]]", "and")
