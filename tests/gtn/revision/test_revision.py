from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parser_core import Forbid, Require, RequireTag, load_parser
from parser_core.formats.brackets.reader import parse_tree
from parser_core.gtn.revision.reviser import best_nesting
from parser_core.trees.fixes import crosses
from parser_core.trees.tree import Leaf, build_tree

SPANS = st.sampled_from([(start, end) for start in range(7) for end in range(start + 1, 8)])


def nests(spans):
    return not any(crosses(*pair) for pair in combinations(spans, 2))


@given(st.dictionaries(SPANS, st.floats(0.01, 1), max_size=8))
def test_the_best_nesting_equals_enumeration(gains):
    subsets = (subset for size in range(len(gains) + 1) for subset in combinations(gains, size))
    chosen = best_nesting(gains)
    assert nests(chosen) and len(set(chosen)) == len(chosen)
    best = max(sum(map(gains.get, subset)) for subset in subsets if nests(subset))
    assert sum(map(gains.get, chosen)) == pytest.approx(best)


@pytest.fixture(scope="module")
def parser():
    return load_parser()


def test_brackets_that_a_pin_breaks_live_on_with_one_edge_moved(parser):
    high = parse_tree(
        "(S (NP (PRP We)) (VP (VBD planned) (S (VP (TO to) (VP (VB meet) (NP (PRP them)))))"
        " (PP (IN on) (NP (NNP Friday)))) (. .))"
    )
    chains = parser.analyze(high.words).decode([Require(3, 7, "VP")], previous=high).chains()
    assert chains[2, 7] == ("S", "VP") and chains[1, 7] == ("VP",) and (2, 5) not in chains


def test_tags_that_are_not_fixes_have_no_say_in_a_redecode(parser):
    sentence = "We planned to meet the old owners of the mill on Friday , but they had left town ."
    analysis = parser.analyze(sentence.split())
    tree = analysis.decode()
    retagged = build_tree([Leaf("IN", word) for word in tree.words], tree.chains())
    for start, end in combinations(range(len(tree.words)), 2):
        if 2 <= end - start <= 5:
            fixes = [Require(start, end)]
            assert analysis.decode(fixes, retagged).chains() == analysis.decode(fixes, tree).chains()


def test_a_ban_is_not_answered_with_an_unlikely_bracket(parser):
    tree = parse_tree("(S (NP (DT The) (NML (JJ old) (JJ grey)) (NN heron)) (VP (VBD left)) (. .))")
    after = parser.analyze(tree.words).decode([Forbid(1, 3)], previous=tree)
    assert after.chains() == {span: chain for span, chain in tree.chains().items() if span != (1, 3)}


@pytest.mark.parametrize("older", [Forbid(0, 1, "PRT"), Require(0, 1)])
def test_a_span_with_an_older_fix_keeps_its_label(parser, older):
    tree = parse_tree("(S (ADVP (PRP I)) (VP (VBD saw) (NP (DT the) (NN man))) (. .))")
    after = parser.analyze(tree.words).decode([older, Require(1, 4, "ADJP")], previous=tree)
    assert after.chains()[0, 1] == ("ADVP",)


@pytest.mark.parametrize("loaded", [False, True])
@pytest.mark.parametrize(
    ("text", "fix", "built"),
    [
        (
            "(NP (NP (DT The) (JJ old) (NN man)) (NP (DT the) (NNS boats)) (. .))",
            RequireTag(2, "VBP"),
            (2, 5, "VP"),
        ),
        (
            "(NP (NP (NN Budget) (NNS cuts)) (PP (IN in) (NP (NNS schools))))",
            RequireTag(1, "VBZ"),
            (1, 4, "VP"),
        ),
        (
            "(S (NP (DT The) (NN dog)) (VP (VBZ barks) (PP (IN at) (NP (NN night)))))",
            RequireTag(2, "NNS"),
            (0, 3, "NP"),
        ),
    ],
)
def test_a_corrected_tag_rebuilds_its_phrases_or_offers_to(parser, text, fix, built, loaded):
    tree = parse_tree(text)
    analysis = parser.analyze(tree.words)
    after = analysis.weigh_repair(tree, [fix]).wish if loaded else analysis.decode([fix], previous=tree)
    assert built in after.brackets() and after.words == tree.words


def test_a_tag_of_the_same_class_changes_no_bracket_of_a_loaded_tree(parser):
    tree = parse_tree("(S (ADJP (DT The) (NN dogs)) (VP (VBD left)) (. .))")
    after = parser.analyze(tree.words).repair(tree, [RequireTag(1, "NNS")])
    assert after.brackets() == tree.brackets() and after.tags[1] == "NNS"


def test_a_repair_leaves_the_parsers_other_disagreements_alone(parser):
    tree = parse_tree(
        "(S (ADJP (DT The) (JJ old) (NN dog)) (ADVP (RB then)) (VP (VBD saw) (DT a) (NN heron)) (. .))"
    )
    after = parser.analyze(tree.words).repair(tree, [Require(5, 7, "NP")])
    assert after.chains() == tree.chains() | {(5, 7): ("NP",)}
