import pytest

from parser_core.basics.errors import InputError
from parser_core.edits.historical import correct_form, correct_lemma, insert_code, set_id, toggle_extensions
from parser_core.edits.sentences import split_sentence
from parser_core.edits.words import merge_words
from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.ids import id_of
from parser_core.trees.lemmas import split_lemma

TREE = parse_tree("( (IP-MAT (NP (N-N hest$-hestur) (D-N $inn-hinn)) (VBDI hljóp-hlaupa)) (ID SAGA.1))")


def test_merged_words_keep_their_lemmas_apart_from_their_forms():
    assert merge_words(TREE, [], 0, 2).tree.words == ["hestinn-hestur+hinn", "hljóp-hlaupa"]


def test_a_second_split_makes_an_id_of_its_own():
    first, last = (half.tree for half in split_sentence(TREE, [], 2))
    trees = [*(half.tree for half in split_sentence(first, [], 1, lambda name: name == id_of(last))), last]
    assert [tree.children[-1].text for tree in trees] == ["SAGA.1", "SAGA.1b2", "SAGA.1b"]


@pytest.mark.parametrize(
    "form, lemma",
    [
        ("lá", "liggja"),
        ("Ný-Sjáland", "ný-sjáland"),
        ("e-mail", "póstur"),
        ("-", "-"),
        ("--", "--"),
        ("-", "x"),
    ],
)
def test_a_hyphen_inside_a_word_is_told_from_the_one_before_its_lemma(form, lemma):
    assert split_lemma(f"{form}-{lemma}") == (form, lemma)


def test_a_form_or_lemma_that_would_be_misread_is_refused():
    for correct, text in ((correct_lemma, "a-b"), (correct_lemma, ""), (correct_form, "")):
        with pytest.raises(InputError):
            correct(TREE, [], 0, text)


@pytest.mark.parametrize(
    "tag, name, caret, expected",
    [
        ("N-D-1", "G", False, "N-G-1"),
        ("N-D", "D", False, "N"),
        ("N-D", "TTT", False, "N-D-TTT"),
        ("N^D-1", "A", True, "N^A-1"),
        ("ADV^T", "N", True, "ADV^T^N"),
    ],
)
def test_a_case_replaces_another_and_the_rest_of_the_tag_stays(tag, name, caret, expected):
    assert toggle_extensions(tag, [name], caret) == expected


def test_notes_get_a_wrapper_to_stand_in_and_must_read_back():
    bare = parse_tree("(IP (N a))")
    assert str(set_id(bare, [], "S.1").tree) == "( (IP (N a)) (ID S.1))"
    assert str(insert_code(bare, [], (), "<p>").tree) == "( (CODE <p>) (IP (N a)))"
    with pytest.raises(InputError, match="one word"):
        set_id(bare, [], "a (b)")
