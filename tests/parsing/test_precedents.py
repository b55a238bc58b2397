from dataclasses import replace

import pytest

from parser_core import Forbid, RequireTag, load_parser
from parser_core.formats.brackets.reader import parse_tree
from parser_core.parsing.precedents import Precedents
from parser_core.parsing.route import predicted
from parser_core.parsing.setup import Setup
from parser_core.trees.tree import Tree

ODD = parse_tree(
    "( (S (NP-SBJ-1 (DT The) (QP (NNP Air) (NNP Force)) (NN pilot)) (VP (VBD was) (VP (VBN seen) "
    "(NP (-NONE- *-1)) (NP-MNR (FW yesterday)))) (. .)) (ID odd,1))"
)


@pytest.fixture(scope="module")
def english():
    return load_parser()


@pytest.fixture
def parser(english):
    english.precedents = Precedents()
    return english


def guess(parser, text, fixes=()):
    return predicted(parser.analyze(text.split()), True, fixes)


@pytest.mark.parametrize("edition", ["current", "ptb1995"])
def test_a_sentence_with_the_same_words_gets_the_accepted_tree_without_its_id(parser, edition):
    parser = Setup(edition=edition).applied_to(parser)
    parser.learn(ODD)
    assert guess(parser, " ".join(ODD.words)) == Tree("TOP", ODD.children[:1])
    assert next(parser.parse([ODD.words])).labelled_brackets() == [
        (start, end, label.removesuffix("-1")) for start, end, label in ODD.labelled_brackets()
    ]


def test_a_corrected_tag_is_not_wrong_again_even_if_the_model_never_had_it(parser):
    text = "Nobody saw the heron here ."
    assert guess(parser, text).tags[3] == "NN"
    parser.learn(parse_tree("(S (NP (DT A) (BIRD heron)) (VP (VBD left)) (. .))"))
    assert guess(parser, text).tags[3] == "BIRD"
    assert guess(parser, text, [RequireTag(3, "NNP")]).tags[3] == "NNP"


def test_a_tag_that_needed_no_correction_does_not_override_another_use_of_the_word(parser):
    parser.learn(parse_tree("(S (NP (DT The) (NN walk)) (VP (VBD ended)) (. .))"))
    assert guess(parser, "We will walk home .").tags[2] == "VB"


def test_a_phrase_is_built_as_it_was_accepted_unless_a_fix_says_otherwise(parser):
    parser.learn(ODD)
    text = "We met the Air Force pilot ."
    assert guess(parser, text).chains()[3, 5] == ("QP",)
    assert (3, 5) not in guess(parser, text, [Forbid(3, 5)]).chains()


def test_a_withdrawn_tree_leaves_no_precedent(parser):
    text = " ".join(ODD.words)
    before = guess(parser, text)
    parser.learn(ODD)
    parser.learn(ODD)
    parser.withdraw(ODD)
    assert guess(parser, text) != before
    parser.withdraw(ODD)
    assert guess(parser, text) == before and not parser.precedents


def test_lemmas_stay_in_the_tree_and_do_not_change_it(parser):
    words = ["The", "well-known", "herons", "were", "sleeping", "."]
    lemmas = dict(zip(words, ["the", "well-known", "heron", "be", "sleep", "."], strict=True))
    expected = guess(parser, " ".join(words)).fold(
        lambda leaf: replace(leaf, text=f"{leaf.text}-{lemmas[leaf.text]}"),
        lambda node, children: Tree(node.label, tuple(children)),
    )
    assert guess(parser, " ".join(expected.words)) == expected
    assert next(parser.parse([expected.words])).tags == expected.tags
