import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parser_core.basics.errors import InputError
from parser_core.edits.carrying import carried
from parser_core.edits.graft import graft
from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.fixes import crosses
from parser_core.trees.tree import Leaf, build_tree
from tests.edits.editing_examples import EXAMPLES, HISTORICAL, PASSIVE, wordless_leaves


def regrafted(original, skeleton, predicted=False):
    return str(carried(parse_tree(original), (), parse_tree(skeleton), predicted).tree)


@pytest.mark.parametrize("tree", EXAMPLES)
def test_the_same_brackets_give_the_same_tree(tree):
    assert graft(tree, build_tree(tree.word_leaves(), tree.chains())) is tree


@given(st.sampled_from(EXAMPLES), st.integers(), st.booleans())
def test_any_skeleton_is_followed_and_nothing_wordless_is_lost(tree, seed, predicted):
    chance, length = random.Random(seed), len(tree.words)
    chains = {span: chain for span, chain in tree.chains().items() if chance.random() < 0.6}
    for _ in range(chance.randrange(5)):
        span = tuple(sorted(chance.sample(range(length + 1), 2)))
        chains = {other: chain for other, chain in chains.items() if not crosses(span, other)}
        chains[span] = tuple(chance.choices(["NP", "VP", "S"], k=chance.randint(1, 2)))
    skeleton = build_tree([Leaf(chance.choice(["NN", "JJ"]), word) for word in tree.words], chains)
    result = carried(tree, (), skeleton, predicted).tree
    assert (result.chains(), result.words, result.tags) == (chains, tree.words, skeleton.tags)
    assert wordless_leaves(result) == wordless_leaves(tree)
    assert parse_tree(str(result)) == result


def test_a_bracket_whose_edge_moved_keeps_its_function_tag_and_index():
    original = "(S (NP-SBJ-1 (D a) (N b)) (N c) (VP (V d)))"
    skeleton = "(TOP (S (NP-TMP (D a) (N b) (N c)) (VP (V d))))"
    assert regrafted(original, skeleton) == "(S (NP-SBJ-1 (D a) (N b) (N c)) (VP (V d)))"
    assert regrafted(original, skeleton, predicted=True) == "(S (NP-TMP-1 (D a) (N b) (N c)) (VP (V d)))"


def test_a_new_bracket_keeps_its_predicted_function_tag():
    assert regrafted("(S (V a) (N b))", "(TOP (S (V a) (NP-TMP (N b))))") == "(S (V a) (NP-TMP (N b)))"


def test_in_a_prediction_a_function_tag_passes_to_a_new_outer_bracket():
    original = "(S (NP-SBJ (N a)) (PP (P b)) (V c))"
    skeleton = "(TOP (S (NP-SBJ (NP (N a)) (PP (P b))) (V c)))"
    assert regrafted(original, skeleton, predicted=True) == "(S (NP-SBJ (NP (N a)) (PP (P b))) (V c))"


def test_an_index_passes_to_the_only_daughter_of_its_kind():
    original = "(S (NP-SBJ-1 (NP (N a)) (PP (P b))) (V c))"
    assert (
        regrafted(original, "(TOP (S (NP (N a)) (PP (P b)) (V c)))")
        == "(S (NP-SBJ-1 (N a)) (PP (P b)) (V c))"
    )


def test_a_trace_stays_with_its_sister_when_its_parent_goes():
    original = "(S (V try) (S (NP-SBJ (-NONE- *)) (VP (V buy) (NP (-NONE- *T*)))) (. .))"
    skeleton = "(TOP (S (V try) (X (VP (V buy)) (. .))))"
    expected = "(S (V try) (X (NP-SBJ (-NONE- *)) (VP (V buy) (NP (-NONE- *T*))) (. .)))"
    assert regrafted(original, skeleton) == expected


def test_notes_outside_the_sentence_stay_outside():
    result = graft(HISTORICAL, build_tree(HISTORICAL.word_leaves(), {(0, 5): ("FRAG",)}))
    assert (result.children[0].label, result.children[2].tag) == ("METADATA", "ID")


def test_other_words_are_refused():
    with pytest.raises(InputError, match="1 words"):
        graft(PASSIVE, parse_tree("(TOP (NN one))"))
