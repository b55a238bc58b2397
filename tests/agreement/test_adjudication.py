from itertools import product

import pytest

from parser_core.agreement.adjudication import NEITHER, Adjudication
from parser_core.agreement.pairing import Pairing
from parser_core.corpus.comments import Comment
from parser_core.corpus.sentence import Sentence, Status
from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.fixes import Require, holds
from tests.edits.editing_examples import EXAMPLES, GAPPED, HISTORICAL, PASSIVE

FIRST = parse_tree(
    "( (S (NP-SBJ-1 (A a) (B b)) (C c) (VP (V d) (NP (-NONE- *-1)) (PP-TMP (P e)) (ADVP (R f)))))"
)
SECOND = parse_tree("( (S (A a) (NP-SBJ (B b) (X c)) (VP (V d) (PP-LOC (P e)) (PRT (R f)))))")
CONTROL = parse_tree(
    "(S (NP-SBJ-1 (N we)) (VP (V asked) (NP (N them)) (S (NP-SBJ (-NONE- *PRO*-1)) (VP (T to) (V pay)"
    " (NP ($ $) (CD 5) (-NONE- *U*))))))"
)


def respelt(tree, *changes):
    text = str(tree)
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return parse_tree(text)


OTHER_CONTROL = respelt(
    CONTROL, "SBJ-1", "SBJ", "(NP (N them", "(NP-1 (N them", "*PRO*", "*", " (-NONE- *U*)", ""
)
HYPHENED = parse_tree(
    "( (S (NP-SBJ (NML (N ice) (H -) (N cream)) (N vans)) (VP (V left) (PP-TMP (R soon))) (. .)))"
)
JOINED = parse_tree("( (S (NP-SBJ (N ice-cream) (NNS vans)) (VP (V left)) (ADVP (R soon))))")


def described(first, second):
    pairing = Pairing(first, second)
    return [
        (pairing.subject(each), *(pairing.describe(each, side) for side in (0, 1)))
        for each in pairing.decisions
    ]


def result_of(first, second, *sides):
    return Adjudication((first, second), dict(enumerate(sides))).result()


def test_the_wrapper_and_the_numbering_of_indices_make_no_difference():
    assert described(PASSIVE, parse_tree("(TOP" + str(PASSIVE)[1:].replace("-1", "-7"))) == []


def test_each_kind_of_difference_is_its_own_decision():
    kinds = [decision.kind for decision in Pairing(FIRST, SECOND).decisions]
    assert kinds == ["brackets", "tag", "function tags", "empty element", "brackets"]


def test_one_reattachment_is_one_decision():
    low = parse_tree("(S (N we) (VP (M can) (VP (V eat) (NP (-NONE- *)) (PP (P at) (N noon)))))")
    high = parse_tree("(S (N we) (VP (M can) (VP (V eat) (NP (-NONE- *)))) (PP (P at) (N noon)))")
    assert len(described(low, high)) == 1 and result_of(low, high, 1) == high


def test_each_empty_element_and_each_antecedent_is_a_decision():
    assert described(CONTROL, OTHER_CONTROL) == [
        ("Empty element after “them”", "(NP-SBJ *PRO*) in S", "(NP-SBJ *) in S"),
        ("Antecedent of *PRO* after “them”", "NP-SBJ “we”", "NP “them”"),
        ("Empty element after “5”", "*U* in NP", "none"),
    ]
    wanted = respelt(CONTROL, "SBJ-1", "SBJ", "(NP (N them", "(NP-2 (N them", "*-1", "*-2")
    assert result_of(CONTROL, OTHER_CONTROL, 0, 1, 0) == wanted


def test_a_trace_follows_its_antecedent_to_the_other_sides_bracket():
    assert "(NP-SBJ-1 (B b)" in str(result_of(FIRST, SECOND, 1, 0, 0, 0, 0))


def test_a_trace_whose_antecedent_is_left_out_is_reported():
    other = respelt(HISTORICAL, "(WNP-1 0) ", "", "(NP-OB1 *T*-1) ", "")
    case = Adjudication((HISTORICAL, other), {0: 1, 1: 0})
    assert case.orphans() == ["*T*"] and case.result() == respelt(
        HISTORICAL, "(WNP-1 0) ", "", "*T*-1", "*T*"
    )


def test_other_words_hide_no_other_difference():
    assert described(HYPHENED, JOINED) == [
        ("Words “ice - cream”", "ice - cream", "ice-cream"),
        ("Brackets over “ice - cream”", "NML", "no bracket"),
        ("Tag of “vans”", "N", "NNS"),
        ("Brackets over “left soon”", "[VP left soon]", "[VP left]"),
        ("Brackets over “soon”", "PP", "ADVP"),
        ("Words “.”", ".", "no word"),
    ]
    wanted = "( (S (NP-SBJ (N ice-cream) (N vans)) (VP (V left)) (PP-TMP (R soon)) (. .)))"
    assert result_of(HYPHENED, JOINED, 1, 1, 0, 1, 0, 0) == parse_tree(wanted)


def test_a_misspelling_beside_another_tokenization_is_a_decision_of_its_own():
    words = [row[1:] for row in described(HYPHENED, respelt(JOINED, "vans", "fans")) if "Words" in row[0]]
    assert words == [("ice - cream", "ice-cream"), ("vans", "fans"), (".", "no word")]


def test_a_lemma_is_decided_with_its_word():
    first, second = (
        parse_tree(f"(S (NP (NNS geese goose)) (VP (VBD lay {verb})))") for verb in ("lie", "lay")
    )
    assert described(first, second) == [("Words “lay”", "lay lie", "lay lay")]
    assert result_of(first, second, 1) == second != first


PAIRS = [
    (FIRST, SECOND),
    (CONTROL, OTHER_CONTROL),
    (HYPHENED, JOINED),
    (GAPPED, respelt(GAPPED, "SBJ=1-3", "SBJ-3", "(NNS Cups)", "(N Tea) (NNS cups)", " (. .)", "")),
    (PASSIVE, respelt(PASSIVE, "(NN fence)) (VP (VBD was)", "(NN fencewas)) (VP", "painted", "tarred")),
    (
        HISTORICAL,
        respelt(HISTORICAL, "(C 0)", "(C that)", "*con*", "*pro*", "(VBD tore)", "(VBD tore) (. .)"),
    ),
]


@pytest.mark.parametrize(("first", "second"), PAIRS + [pair[::-1] for pair in PAIRS])
def test_every_mix_of_sides_gives_a_tree_of_its_own_that_follows_them(first, second):
    count, results = len(Pairing(first, second).decisions), {}
    for sides in product((0, 1), repeat=count):
        case = Adjudication((first, second), dict(enumerate(sides)))
        results[sides] = tree = case.result()
        assert all(holds(fix, tree.chains(), tree.tags) for fix in case.fixes())
    assert results[(0,) * count] == first and described(results[(1,) * count], second) == []
    assert len(set(results.values())) == 2**count


@pytest.mark.parametrize("first", EXAMPLES)
def test_any_tree_can_be_turned_into_any_other(first):
    for second in EXAMPLES:
        count = len(Pairing(first, second).decisions)
        assert described(result_of(first, second, *[1] * count), second) == []


def test_the_parser_decides_only_what_is_still_open():
    case = Adjudication((FIRST, SECOND))
    case.choose(4, 0)
    assert case.needs_parser
    assert Require(3, 6, "VP") in case.parser_fixes()
    case.decoded = parse_tree("(TOP (S (NP-7 (A a) (B b) (C c)) (VP (X (V d) (PP (P e))) (ADVP (R f)))))")
    assert "(NP-1 (A a) (B b) (C c))" in str(case.result())
    assert case.result().chains() == {(0, 3): ("NP",)} | {
        span: chain for span, chain in FIRST.chains().items() if span != (0, 2)
    }


def test_an_edit_settles_what_it_changes_and_later_choices_keep_it():
    case = Adjudication((FIRST, SECOND))
    edited = respelt(FIRST, "ADVP", "NP", "(C c)", "(X c)", "(V d)", "(V do) (N it)")
    case.edit([Sentence(tree=edited, comments=(Comment("a", "both wrong"),))])
    assert case.choices == {1: 1, 4: NEITHER} and case.verdict("Lead")[0].status is Status.FLAGGED
    for number, side in [(0, 0), (2, 1), (3, 1)]:
        case.choose(number, side)
    (verdict,) = case.verdict("Lead")
    assert verdict.tree == respelt(edited, "TMP", "LOC", "SBJ-1", "SBJ", " (NP (-NONE- *-1))", "")
    assert (verdict.status, verdict.annotator, verdict.comment) == (Status.ACCEPTED, "Lead", "both wrong")
