import pytest

from parser_core import Forbid, Require, load_parser
from parser_core.formats.brackets.reader import parse_tree
from parser_core.learning import trainer
from parser_core.parsing.alternatives import alternatives
from parser_core.parsing.route import predicted
from parser_core.trees.tree import Tree

NOUNS = ["goat", "kettle", "heron", "ladder", "moth", "ferry"]


def historical(subject, thing, lemma=""):
    subject = f"(NP-SBJ (N-N {subject}{lemma}))" if subject else "(NP-SBJ *pro*)"
    return parse_tree(
        f"( (IP-MAT {subject} (VBDI saw{lemma}) (NP-OB1 (D-A the{lemma}) (N-A {thing}{lemma}))))"
    )


def guess(parser, gold):
    return Tree("", predicted(parser.analyze(gold.words), True).children)


@pytest.fixture(scope="module")
def taught():
    parser = load_parser("scratch")
    for subject, thing in zip(["goat", "", "moth", "", "ladder"], NOUNS[1:], strict=True):
        parser.learn(historical(subject, thing, "-s"))
    return parser


def test_the_start_has_no_labels_until_it_learns_and_two_parsers_learn_apart(tiny_encoder):
    first, second = load_parser("multilingual"), load_parser("multilingual")
    earlier = first.analyze(["goat", "slept"])
    first.learn(historical("goat", "moth"))
    assert set(first.inventory.categories) == {"IP", "NP"} and not first.is_blank
    assert guess(first, historical("goat", "moth")) == historical("goat", "moth")
    assert second.is_blank
    assert (
        str(earlier.decode())
        == str(next(second.parse([["goat", "slept"]])))
        == "(TOP (X (XX goat) (XX slept)))"
    )


@pytest.mark.parametrize("gold", [historical("moth", "kettle"), historical("", "ferry")])
def test_trees_with_lemmas_teach_complete_trees_for_bare_words(taught, gold):
    assert guess(taught, gold) == gold


def test_fixes_confidence_and_alternatives_work_as_in_english(taught):
    analysis = taught.analyze(["moth", "saw", "the", "kettle"])
    tree = analysis.decode()
    fixed = analysis.decode([Require(1, 4, "VP"), Forbid(0, 1)], tree).chains()
    assert fixed == {(0, 4): ("IP",), (1, 4): ("VP",), (2, 4): ("NP",)}
    confidence = analysis.confidence(analysis.decode([Require(1, 3)]))
    assert confidence[1, 3] < 0.5 < confidence[0, 4]
    assert alternatives(analysis, tree, [], (2, 4), "decode", 3)


def test_a_new_label_can_come_at_any_time_and_goes_with_its_tree(taught):
    gold, new = historical("moth", "kettle"), parse_tree("( (FRAG (INTJP (INTJ oh)) (NP-VOC (N-N goat))))")
    before = taught.analyze(gold.words).rank_tags(0)
    taught.learn(new)
    assert "INTJP" in taught.inventory.categories and "VOC" in taught.inventory.function_tags
    taught.withdraw(new)
    assert "INTJP" not in taught.inventory.categories
    assert taught.analyze(gold.words).rank_tags(0) == before


@pytest.mark.parametrize(
    "text",
    [
        "(INTJ (UH oh))",
        "( (NP goat) (VP slept) (,))",
        "(S ( (A b) (C d)) (NP=1 (N-1 e)) (CODE <note>))",
        "(IP (NP-SBJ *T*) (CP (WNP-1 0) (IP (NP *T*-1) (VB 見た))))",
    ],
)
def test_odd_trees_are_learnt(text, monkeypatch):
    monkeypatch.setattr(trainer, "_EPOCHS", (1, 2))
    parser, tree = load_parser("scratch"), parse_tree(text)
    parser.learn(tree)
    for words in (tree.words, [*tree.words, "again"]):
        assert predicted(parser.analyze(words), True).words == words
