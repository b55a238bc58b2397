import random

from parser_core.agreement import sentence_pairs
from parser_core.agreement.comparison import compare
from parser_core.agreement.sentence_pairs import align
from tests.agreement.test_comparison import treebank


def tree(words, label="S"):
    return f"({label} {' '.join(f'(X {word})' for word in words.split())})"


def numbered(count):
    return [tree(f"a{at} b{at} c{at} d{at}") for at in range(count)]


def test_sentences_that_only_moved_are_paired(tmp_path):
    trees = [*numbered(60), tree("Yes .", "INTJ"), tree("Yes .", "FRAG")]
    shuffled = random.Random(1).sample(trees, len(trees))
    comparison = compare(treebank(tmp_path / "a.mrg", *trees), treebank(tmp_path / "b.mrg", *shuffled))
    report = comparison.report()
    assert (comparison.disagreements, report["compared"], report["same_order"]) == ([], 62, False)


def test_a_sentence_that_moved_to_another_file_is_paired(tmp_path):
    one, two, three = numbered(3)
    for name, trees in {"a/1": [one, two], "a/2": [three], "b/1": [one], "b/2": [three, two]}.items():
        treebank(tmp_path / f"{name}.mrg", *trees)
    assert compare(tmp_path / "a", tmp_path / "b").disagreements == []


def test_a_corrected_sentence_moves_with_its_block():
    trees = numbered(6)
    moved = [*trees[3:], trees[0].replace("a0", "A0"), trees[1], trees[2].replace("a2", "A2")]
    assert [second for _, second in align(trees, moved)] == [3, 4, 5, 0, 1, 2]


def test_twins_are_told_apart_by_their_neighbours():
    yes, (one, two) = tree("Yes ."), numbered(2)
    assert [second for _, second in align([yes, one, yes, two], [one, yes, two])] == [None, 0, 1, 2]


def test_each_sentence_is_compared_with_only_a_few(monkeypatch):
    tried = []
    monkeypatch.setattr(sentence_pairs, "_similar", lambda *both: tried.append(both))
    trees = numbered(600)
    assert len(list(align(trees[:300], trees[300:]))) == 600
    assert 0 < len(tried) <= 40 * 300


def test_escapes_make_no_difference(tmp_path):
    first, second = (treebank(tmp_path / f"{len(word)}.mrg", tree(f"up {word}")) for word in (r"3\/4", "3/4"))
    comparison = compare(first, second)
    assert (comparison.disagreements, comparison.report()["f1"]) == ([], 100)
