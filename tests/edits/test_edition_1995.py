import pytest

from parser_core.edits.edition_1995 import chains_1995, tags_1995
from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.fixes import Forbid, Require

COMPOUND = "(TOP (NP (DT the) (NML (NNP Air) (NNP Force)) (NN contract)))"
TITLE = "(TOP (NP (NML (NML (NNP Secretary)) (PP (IN of) (NP (NNP State)))) (NNP Baker)))"


def brackets(text, fixes=()):
    return {span: " ".join(chain) for span, chain in chains_1995(parse_tree(text), fixes).items()}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (COMPOUND, {(0, 4): "NP"}),
        (TITLE, {(0, 4): "NP", (0, 3): "NAC", (1, 3): "PP", (2, 3): "NP"}),
        ("(TOP (NP (DT a) (NML (CD 10) (NN %)) (NN stake)))", {(0, 4): "NP", (1, 3): "ADJP"}),
        (
            "(TOP (NP (DT the) (NML (NML (JJ red) (NNS pens)) (CC and) (NML (NN ink)))))",
            {(0, 5): "NP", (1, 5): "NX", (1, 3): "NX", (4, 5): "NX"},
        ),
        ("(TOP (NP (DT a) (QP ($ $) (CD 5) (CD million)) (NN loss)))", {(0, 5): "NP", (1, 4): "ADJP QP"}),
        ("(TOP (NP (NML (NNP Troy) (, ,) (NP (NNP Ohio))) (NN firm)))", {(0, 4): "NP", (0, 3): "NAC"}),
        ("(TOP (NP (DT the) (NML (NNS cats) (CC and) (NNS dogs))))", {(0, 4): "NP"}),
        ("(TOP (NP (DT a) (ADJP (JJ well-known)) (NN firm)))", {(0, 3): "NP"}),
        ("(TOP (S-IMP (VP (VB Be) (ADJP-PRD (JJ good)))))", {(0, 2): "S VP", (1, 2): "ADJP-PRD"}),
    ],
)
def test_brackets_follow_the_1995_guidelines(text, expected):
    assert brackets(text) == expected


def test_fixes_hold_against_the_scheme():
    assert brackets(COMPOUND, [Require(1, 3, "NML")])[1, 3] == "NML"
    assert brackets(COMPOUND, [Require(1, 3)])[1, 3] == "NX"
    assert (0, 3) not in brackets(TITLE, [Forbid(0, 3, "NAC")])
    assert brackets("(TOP (S-IMP (VP (VB Go))))", [Require(0, 1, "S-IMP", "VP")]) == {(0, 1): "S-IMP VP"}


def test_tags_are_those_of_1995():
    tree = parse_tree(
        "(TOP (S (PP (IN To) (NP (NN income-tax) (NNS men))) (HYPH -) (NFP **) (ADD a.org) (AFX non)"
        " (-LSB- -LSB-) (SU /) (NP (NN follow-up)) (NP (NNP York-based) (NNP Rolls-Royce) (NNS cars))))"
    )
    assert " ".join(tags_1995(tree)) == "TO JJ NNS : SYM NN JJ -LRB- SYM NN JJ NNP NNS"
