from dataclasses import replace

import pytest

from parser_core.corpus.comments import Comment, joined, open_threads
from parser_core.corpus.sentence import Sentence
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.wordless import NodeName

FIRST = Comment("a", "Why?", "Ann", bracket=NodeName(1, 3, "NP"))
ANSWER = Comment("b", "Because", "Bo", "1", answers="a")
CLOSING = Comment("c", "", "Ann", "2", answers="a", resolves=True)


@pytest.mark.parametrize(
    ("after", "bracket"),
    [
        ("(S (V a) (PP (D b) (N c)) (R d))", NodeName(1, 3, "PP")),
        ("(S (V a) (NP (D b) (N c) (R d)))", NodeName(1, 4, "NP")),
        ("(S (R new) (V a) (NP (D b) (N c)) (R d))", NodeName(2, 4, "NP")),
        ("(S (V a) (NP (D b) (N c) (N new)) (R d))", NodeName(1, 4, "NP")),
        ("(S (V a) (NP (N c)) (R d))", NodeName(1, 2, "NP")),
        ("(S (V a) (D b) (N c) (R d))", NodeName(1, 3, "NP")),
        ("(S (V a) (R d))", None),
    ],
)
def test_a_comment_follows_its_bracket_or_else_stays_on_its_words(after, bracket):
    sentence = Sentence(tree=parse_tree("(S (V a) (NP (D b) (N c)) (R d))"), comments=(FIRST,))
    assert replace(sentence, tree=parse_tree(after)).comments == (FIRST._replace(bracket=bracket),)


def test_an_answer_that_the_other_side_had_not_seen_keeps_its_thread_open():
    for sides in ((ANSWER, CLOSING), (CLOSING, ANSWER)):
        assert open_threads(joined(*([FIRST, each] for each in sides))) == [(FIRST, CLOSING, ANSWER)]


def test_a_deleted_or_reworded_comment_does_not_come_back():
    reworded, other = FIRST._replace(text="Why so?"), Comment("d", "Other")
    assert joined([reworded], [FIRST, other, ANSWER], base=[FIRST, other]) == (reworded, ANSWER)


def test_a_comment_follows_its_bracket_when_another_program_adds_a_word(tmp_path):
    (path := tmp_path / "a.mrg").write_text("(S (V a) (NP (D b) (N c)) (R d))\n")
    document = StoredDocument.open(path)
    document.replace(0, 1, [replace(document[0], comments=(FIRST,))])
    document.save()
    path.write_text("(S (R new) (V a) (NP (D b) (N c)) (R d))\n")
    assert StoredDocument.open(path)[0].comments == (FIRST._replace(bracket=NodeName(2, 4, "NP")),)
