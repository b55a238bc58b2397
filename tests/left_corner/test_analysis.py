"""The promises of the parser interface, for both left-corner models."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parser_core import Forbid, Require, RequireTag, load_parser
from parser_core.basics.limits import MAX_DEPTH, MAX_WORDS_TO_PARSE
from parser_core.formats.brackets.reader import parse_tree
from parser_core.left_corner import tagging
from parser_core.left_corner.rules import Rules
from parser_core.models import format as model_format
from parser_core.models.architectures import load_network
from parser_core.parsing.alternatives import alternatives
from parser_core.parsing.examples import Example
from parser_core.training.comparison import ScoreSheet
from parser_core.training.job import Job, TrainingSource
from parser_core.training.loop import train
from parser_core.training.simulation import simulate_sentence
from parser_core.trees.fixes import holds, resolve
from parser_core.trees.tree import Leaf, build_tree
from tests.strategies import bracketings, fix_lists
from tests.tiny import tiny_trees, write_model

WORDS = ["the", "goat", "saw", "a", "heron", "near", "the", "ferry", "."]


@pytest.fixture(scope="module", params=["lc-generative", "lc-discriminative"])
def folder(request, tmp_path_factory):
    return write_model(tmp_path_factory.mktemp("models") / "tiny", request.param, steps=30)


@pytest.fixture(scope="module")
def parser(folder):
    parser = load_parser(folder)
    parser.tagger, parser.beam = None, 3
    return parser


@pytest.fixture(scope="module")
def analysis(parser):
    return parser.analyze(WORDS)


def test_it_learns_brackets_tags_and_function_tags(parser):
    score = ScoreSheet(parser, tiny_trees(20, seed=5)).extend().total
    assert min(score.f1, score.tagging, score.function_tag_f1) > 90


@settings(max_examples=30)
@given(fix_lists(len(WORDS)), st.booleans())
def test_any_fixes_hold_and_give_one_tree(analysis, fixes, with_previous):
    tree = analysis.decode(fixes, previous=analysis.decode() if with_previous else None)
    standing = resolve(fixes)[0]
    assert tree.words == WORDS
    assert all(holds(fix, tree.chains(), tree.tags) for fix in standing)
    assert parse_tree(str(tree)) == tree
    assert len(tree.children) == 1 or Forbid(0, len(WORDS)) in standing


@settings(max_examples=30)
@given(bracketings(len(WORDS)), fix_lists(len(WORDS)))
def test_any_fixes_hold_after_a_repair(analysis, chains, fixes):
    tree = analysis.repair(build_tree([Leaf("XX", word) for word in WORDS], chains), fixes)
    assert tree.words == WORDS
    assert all(holds(fix, tree.chains(), tree.tags) for fix in resolve(fixes)[0])


def test_the_previous_tree_wins_a_close_call(analysis, monkeypatch):
    (best, high), (second, low) = analysis.best_trees(20)[:2]
    monkeypatch.setattr("parser_core.left_corner.rules.PREVIOUS_BONUS", 2 * (high - low) + 1)
    others = [tree for tree, _ in analysis.best_trees(20) if tree.chains().items() - best.chains().items()]
    assert second != best == analysis.decode()
    assert any(analysis.decode(previous=tree).chains() == tree.chains() for tree in others[:3])


def test_the_simulated_annotator_reaches_a_tree_that_the_parser_would_not(analysis):
    odd = build_tree([Leaf("NN", word) for word in WORDS], {(0, 9): ("ZZ",), (1, 4): ("NP", "NP")})
    assert simulate_sentence(analysis, odd).fixes >= 2


def test_given_and_pinned_tags_and_function_tags_are_kept(parser):
    tree = parser.analyze(WORDS, ["ODD", *[None] * 8]).decode([RequireTag(1, "VBD"), Require(3, 5, "NP-TMP")])
    assert tree.tags[:3] == ["ODD", "VBD", "VBD"]
    assert (3, 5, "NP-TMP") in tree.labelled_brackets()


@pytest.mark.parametrize(
    "words", [["("], ["0", "*", "*T*-1"], ["a)b", "\\", "<s>", "🙂", "\u200b", "\ud800"]]
)
def test_odd_words_stay_the_users_words(parser, words):
    assert parser.analyze(words).decode().words == words


@pytest.mark.parametrize("folder", ["lc-discriminative"], indirect=True)
def test_the_longest_sentence_gets_a_tree_that_can_be_read_back(parser, monkeypatch):
    monkeypatch.setattr(parser, "beam", 1)
    words = (WORDS * 112)[:MAX_WORDS_TO_PARSE]
    tree = parser.analyze(words).decode([Require(3, 940, "ZZ")])
    assert parse_tree(str(tree)).words == words
    assert (tree.chains()[3, 940], len(tree.children)) == (("ZZ",), 1)


def test_a_derivation_deeper_than_the_reader_takes_is_flattened_around_its_pins(parser):
    rules = Rules(1000, parser.inventory, [Require(990, 1000)])
    chains = rules.settle({(start, 1000): 0 for start in range(1000)})
    assert len(chains) < MAX_DEPTH
    assert {(0, 1000), (990, 1000)} <= chains.keys()


def test_a_disabled_label_is_never_offered_but_can_be_pinned(parser, monkeypatch):
    monkeypatch.setattr(parser, "disabled_labels", frozenset({"PP"}))
    analysis = parser.analyze(WORDS)
    tree = analysis.decode()
    assert "PP" not in {label for _, _, label in tree.brackets()}
    assert ("PP",) not in dict(analysis.rank_labels(tree, (5, 8)))
    assert analysis.decode([Require(5, 8, "PP")]).chains()[5, 8] == ("PP",)


def test_a_wrong_bracket_has_the_least_confidence(analysis):
    tree = analysis.decode([Require(1, 3, "PP")])
    confidence = analysis.confidence(tree)
    assert confidence.keys() == tree.chains().keys()
    assert 0 < confidence[1, 3] < 0.5 < confidence[6, 8] < 1


def test_labels_and_tags_are_ranked(analysis):
    labels = analysis.rank_labels(analysis.decode(), (5, 8))
    assert (labels[0][0], analysis.rank_tags(5)[0][0]) == (("PP",), "IN")
    assert sum(share for _, share in labels) == pytest.approx(1)
    assert alternatives(analysis, analysis.decode(), [], (5, 8), "decode", 2)


def test_best_trees_are_distinct_meet_the_fixes_and_have_the_models_scores(analysis):
    trees, scores = zip(*analysis.best_trees(4, [Require(3, 8, "NP")]), strict=True)
    assert len({tuple(tree.brackets()) for tree in trees}) == 4
    assert all(tree.chains()[3, 8] == ("NP",) for tree in trees)
    assert analysis.log_probabilities(trees) == pytest.approx(sorted(scores, reverse=True), abs=1e-3)


def test_tags_come_from_the_gtn_only_if_it_knows_the_tag_set(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(model_format, "EMBEDDED", tmp_path)
    assert load_parser(folder).tagger is None
    gtn = load_parser(write_model(tmp_path / "gtn", steps=0))
    assert load_parser(folder).analyze(WORDS).decode().tags == gtn.analyze(WORDS).decode().tags
    assert tagging.gtn_for(["N-N", "VBDI", "."]) is None


def test_an_adapted_model_takes_new_labels_and_tags_and_parses_as_before(folder, analysis):
    new = [Example(("hún", "svaf"), ("PRO-N", "VBDI"), {(0, 2): ("IP-MAT",)})] * 3
    network = load_network(folder).extended(new).eval()
    network.loss(new, None).backward()
    parser = network.parser()
    parser.tagger = None
    assert network.label_output.bias.grad[network.inventory.chain_ids["IP",]] < 0
    assert parser.analyze(WORDS).decode() == analysis.decode()
    assert parser.analyze(new[0].words, new[0].tags).decode().tags == ["PRO-N", "VBDI"]


def test_the_shared_loop_trains_a_model_that_parses_another_tag_set_from_words(tmp_path):
    text = "\n".join(map(str, tiny_trees(300)))
    for penn, other in {"(DT": "(D-N", "(NN": "(N-N", "(VBD": "(VBDI", "(IN": "(P"}.items():
        text = text.replace(penn, other)
    (tmp_path / "trees.mrg").write_text(text)
    sources, output = (TrainingSource(str(tmp_path / "trees.mrg")),), str(tmp_path / "model")
    finished = train(Job(sources, output, architecture="lc-discriminative", hidden=32, epochs=12))
    assert finished["after"]["f1"] > 90
    assert load_parser(output).analyze(WORDS).decode().tags[:3] == ["D-N", "N-N", "VBDI"]
