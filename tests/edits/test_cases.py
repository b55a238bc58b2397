import pytest

from parser_core.basics.errors import InputError
from parser_core.edits.cases import case_fixes
from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.scheme import HISTORICAL

SCHEME = HISTORICAL.changed({"case_tags": ["N", "D", "ADJ", "PRO", "NPR", "Q"]})


def cased(text, case, address=()):
    tree = parse_tree(text)
    return {tree.words[fix.position]: fix.tag for fix in case_fixes(tree, address, case, SCHEME)}


def test_a_case_reaches_the_words_that_agree_and_no_others():
    phrase = """(NP-OB1 (D-A a) (ADJP (ADV b) (ADJ c)) (N-A d) (NP-POS (PRO-A e)) (NP-POS (NPR-G f))
        (NP-PRN (NPR-A g)) (CONJP (CONJ h) (NX (ONE+Q-D i) (N^A j)))
        (PP (P k) (NP (N-A l))) (CP-REL (WNP (WPRO-A m))))"""
    assert cased(phrase, "D") == {
        "a": "D-D",
        "c": "ADJ-D",
        "d": "N-D",
        "e": "PRO-D",
        "g": "NPR-D",
        "j": "N^D",
    }


def test_a_possessor_keeps_its_genitive_under_a_genitive():
    assert cased("(NP (N-G a) (NP-POS (NPR-G b)) (NP-PRN (N-G c)))", "N") == {"a": "N-N", "c": "N-N"}


def test_any_one_word_takes_a_case_but_a_clause_does_not():
    assert cased("(IP (VAN a))", "N", (0,)) == {"a": "VAN-N"}
    for text in ("(IP (VB a))", "(IP-MAT (NP-SBJ (N-N a)) (NP (N-A b)) (VB c))"):
        with pytest.raises(InputError, match="no word"):
            cased(text, "D")
