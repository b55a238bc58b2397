from parser_core.checks.consistency import Concordance
from parser_core.checks.review import inconsistency, rejections
from parser_core.edits.fixing import apply_fix
from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.fixes import Forbid, Require
from tests.edits.editing_examples import ATTACHMENT


def variations(*texts):
    concordance = Concordance()
    for number, text in enumerate(texts):
        concordance.add(number, parse_tree(text))
    return list(concordance.variations())


def test_the_rarer_bracketing_of_the_same_words_is_reported():
    usual = "(S (V ran) (PP (P at) (N dawn)) (. .))"
    [relabelled, flat] = variations(
        usual, usual.replace("PP", "NP"), usual, "(S (N We) (V Ran) (P at) (N dawn) (. .))"
    )
    assert (relabelled.key, relabelled.span, flat.key, flat.span, flat.example) == (1, (1, 3), 3, (2, 4), 0)
    assert inconsistency(flat).fixes == (Require(2, 4, "PP"),)


def test_other_neighbours_excuse_another_bracketing():
    assert variations("(S (V ran) (PP (P at) (N dawn)) (. .))", "(S (V ate) (P at) (N dawn) (. .))") == []


def test_a_confident_rejection_outranks_a_doubtful_one():
    own = apply_fix(apply_fix(ATTACHMENT, Forbid(2, 5)), Require(0, 1, "X"))
    confidence = dict.fromkeys(ATTACHMENT.chains(), 0.4) | {(2, 5): 0.001}
    found = sorted(rejections(ATTACHMENT, confidence, own, dict.fromkeys(own.chains(), 0.6)), reverse=True)
    assert [suspicion.fixes for suspicion in found] == [(Forbid(2, 5),), (Require(0, 1, "X"),)]
