import pytest

from parser_core.formats.brackets.reader import parse_tree
from parser_core.parsing.examples import Example
from parser_core.parsing.word_forms import without_lemmas


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("Hún-hún lá-liggja í-í Ný-Sjálandi-ný-sjáland .-.", "Hún lá í Ný-Sjálandi ."),
        ("Já-já .", "Já ."),
        ("he#he was#wesan thar#thar", "he was thar"),
    ],
)
def test_lemmas_are_taken_off(text, forms):
    assert without_lemmas(text.split()) == forms.split()


@pytest.mark.parametrize(
    "text", ["A well-known so-so e-mail", "Follow-up", "long-term , low-risk", "1-1", "C# is"]
)
def test_a_hyphenated_word_is_no_lemma(text):
    assert without_lemmas(text.split()) == text.split()


def test_every_architecture_learns_from_the_forms():
    assert Example.from_tree(parse_tree("(IP (PRO hún-hún) (VBDI lá-liggja))")).words == ("hún", "lá")
