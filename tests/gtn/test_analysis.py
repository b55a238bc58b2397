"""The promises of the parser interface, for each of the three scorers."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parser_core import Forbid, InputError, Require, RequireTag, load_parser
from parser_core.basics.limits import MAX_DEPTH
from parser_core.formats.brackets.reader import parse_tree
from parser_core.parsing.alternatives import alternatives
from parser_core.training.comparison import ScoreSheet
from parser_core.training.simulation import simulate_sentence
from parser_core.trees.fixes import holds, resolve
from parser_core.trees.tree import Leaf, build_tree
from tests.strategies import bracketings, fix_lists
from tests.tiny import tiny_trees, write_model

WORDS = ["the", "goat", "saw", "a", "heron", "near", "the", "ferry", "."]


@pytest.fixture(scope="module", params=["gtn", "gtn-window", "gtn-sentence"])
def parser(request, tmp_path_factory):
    steps = 70 if request.param == "gtn" else 90
    return load_parser(write_model(tmp_path_factory.mktemp("models") / "tiny", request.param, steps))


@pytest.fixture(scope="module")
def analysis(parser):
    return parser.analyze(WORDS)


def test_it_learns_brackets_tags_and_function_tags(parser):
    score = ScoreSheet(parser, tiny_trees(20, seed=5)).extend().total
    assert min(score.f1, score.tagging, score.function_tag_f1) > 90


def test_a_batch_gives_the_trees_of_single_sentences(parser):
    sentences = [tree.words for tree in tiny_trees(12, seed=6)]
    assert list(parser.parse(sentences)) == [parser.analyze(words).decode() for words in sentences]


@given(fix_lists(len(WORDS)), st.booleans())
def test_any_fixes_hold_and_give_one_tree(analysis, fixes, with_previous):
    tree = analysis.decode(fixes, previous=analysis.decode() if with_previous else None)
    standing = resolve(fixes)[0]
    assert tree.words == WORDS
    assert all(holds(fix, tree.chains(), tree.tags) for fix in standing)
    assert parse_tree(str(tree)) == tree
    assert len(tree.children) == 1 or Forbid(0, len(WORDS)) in standing


@given(bracketings(len(WORDS)), fix_lists(len(WORDS)))
def test_any_fixes_hold_after_a_repair(analysis, chains, fixes):
    tree = analysis.repair(build_tree([Leaf("XX", word) for word in WORDS], chains), fixes)
    assert tree.words == WORDS
    assert all(holds(fix, tree.chains(), tree.tags) for fix in resolve(fixes)[0])


def test_a_repair_keeps_what_the_fix_did_not_break(analysis):
    loaded = parse_tree(
        "( (S (ODD-SBJ-1 (DT the) (ODD (NN goat))) (VP (VBD saw) (NP (DT a) (NN heron)) (NP (-NONE- *-1))"
        " (PP-LOC (IN near) (NP (DT the) (NN ferry)))) (. .)) (ID x,1))"
    )
    assert analysis.repair(loaded, [Require(2, 8, "VP")]) == loaded
    text = str(analysis.repair(loaded, [Require(3, 8, "NP")]))
    for kept in ("(ODD-SBJ-1 (DT the) (ODD (NN goat)))", "(-NONE- *-1)", "(PP-LOC (IN near)", "(ID x,1)"):
        assert kept in text


@pytest.mark.parametrize("order", ["up", "down"])
@pytest.mark.parametrize("mode", ["decode", "repair", "off"])
def test_the_simulated_annotator_reaches_a_tree_that_the_parser_would_not(analysis, order, mode):
    odd = build_tree(
        [Leaf("NN", word) for word in WORDS], {(0, 9): ("ZZ",), (1, 4): ("NP", "NP"), (2, 3): ("S",)}
    )
    assert simulate_sentence(analysis, odd, order, mode).fixes >= 3
    assert simulate_sentence(analysis, analysis.decode(), order, mode).fixes == 0


def test_given_and_pinned_tags_and_function_tags_are_kept(parser):
    analysis = parser.analyze(WORDS, ["ODD", *[None] * 8])
    tree = analysis.decode([RequireTag(1, "VBD"), Require(3, 5, "NP-TMP")])
    assert tree.tags[:2] == ["ODD", "VBD"]
    assert (3, 5, "NP-TMP") in tree.labelled_brackets()


@pytest.mark.parametrize(
    "words", [["("], ["0", "*", "*T*-1"], ["a)b", "\\", "<s>", "12\u00a0000", "🙂", "\u200b"]]
)
def test_odd_words_stay_the_users_words(parser, words):
    tree = parser.analyze(words).decode()
    assert tree.words == words
    assert len(parse_tree(str(tree)).words) == len(words)


def test_a_sentence_longer_than_the_encoders_window_gets_a_tree_with_its_wide_pin(parser):
    words = WORDS * 17
    tree = parser.analyze(words).decode([Require(3, 140, "ZZ")])
    assert tree.words == words
    assert tree.chains()[3, 140] == ("ZZ",)
    assert max(len(place.address) for place in tree.locate()) < MAX_DEPTH


def test_a_disabled_label_is_never_offered(parser, monkeypatch):
    monkeypatch.setattr(parser, "disabled_labels", frozenset({"PP"}))
    analysis = parser.analyze(WORDS)
    tree = analysis.decode()
    assert "PP" not in {label for _, _, label in tree.brackets()}
    assert ("PP",) not in dict(analysis.rank_labels(tree, (5, 8)))


def test_a_wrong_bracket_has_the_least_confidence_until_it_is_pinned(analysis):
    pin = Require(1, 3, "PP")
    tree = analysis.decode([pin])
    confidence = analysis.confidence(tree)
    assert confidence.keys() == tree.chains().keys()
    assert confidence[1, 3] < 0.5 < confidence[6, 8]
    assert analysis.confidence(tree, [pin])[1, 3] == 1


def test_alternatives_differ_and_taking_one_gives_its_preview(analysis):
    tree = analysis.decode()
    found = alternatives(analysis, tree, [], (5, 8), "decode", 4)
    assert {"label", "attachment"} <= {each.kind for each in found}
    assert len({str(each.tree) for each in found} | {str(tree)}) == len(found) + 1
    for each in found:
        assert holds(each.fix, each.tree.chains(), each.tree.tags)
        assert analysis.repair(each.tree, [each.fix]) == each.tree


def test_best_trees_are_distinct_ranked_and_meet_the_fixes(analysis):
    found = analysis.best_trees(3, [Require(3, 8, "NP")])
    assert len({tuple(tree.brackets()) for tree, _ in found}) == 3
    assert [score for _, score in found] == sorted((score for _, score in found), reverse=True)
    assert all(tree.chains()[3, 8] == ("NP",) for tree, _ in found)


@pytest.mark.parametrize(
    ("words", "cause"),
    [([], "no words"), ("a goat", "list of words"), (["a", ""], "word 2"), (["a"] * 1001, "1,000")],
)
def test_a_bad_sentence_is_refused_with_its_cause(parser, words, cause):
    with pytest.raises(InputError, match=cause):
        parser.analyze(words)


def test_a_fix_outside_the_sentence_is_refused(analysis):
    with pytest.raises(InputError, match="outside the sentence"):
        analysis.decode([Require(3, 10)])
