from parser_core import read_trees
from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.scoring import Score, score_labels, score_sentence

GOLD = parse_tree("( (S (NP-SBJ (NML (NN oak) (NN tree)) (NNS roots)) (VP (VBD gave) (PRT (RP up))) (. .)))")


def test_punctuation_is_decided_by_the_gold_tags_and_prt_equals_advp():
    found = "(TOP (S (NP (NML (NN oak) (NN tree)) (NNS roots)) (VP (VBD gave) (ADVP (RB up)) (NN .))))"
    score = score_sentence(GOLD, parse_tree(found))
    assert (score.f1, score.exact, score.words, score.right_tags) == (100, 100, 5, 4)
    assert (score.gold_function_tags, score.matched_function_tags) == (1, 0)


def test_wrong_crossing_and_ignored_brackets_are_counted():
    found = parse_tree("(S (NP-SBJ (NN oak) (NP (NN tree) (NNS roots))) (VP (VBD gave) (RP up)) (. .))")
    score = score_sentence(GOLD, found)
    assert (score.matched, score.gold, score.predicted, score.crossing, score.exact) == (3, 5, 4, 1, 0)
    assert score.function_tag_f1 == 100
    assert score_sentence(GOLD, found, ["NML"]).gold == 4
    assert score_labels(GOLD, found)["NP"].precision == 50


def test_every_sentence_scores_as_evalb_prints_it(shared):
    gold, found = (
        read_trees(shared / "treebanks/mctb/test/law.mrg"),
        read_trees(shared / "scoring/law.predicted.mrg"),
    )
    rows = [line.split() for line in (shared / "scoring/law.evalb.txt").read_text().splitlines()[3:1003]]
    scores = [score_sentence(*pair) for pair in zip(gold, found, strict=True)]
    for row, s in zip(rows, scores, strict=True):
        counts = (s.matched, s.gold, s.predicted, s.crossing, s.words, s.right_tags)
        assert [f"{s.recall:.2f}", f"{s.precision:.2f}", *map(str, counts)] == row[3:11]
    total = sum(scores, Score()).figures()
    assert [total[name] for name in ("recall", "precision", "f1", "exact")] == [90.30, 92.74, 91.50, 28.60]
