import pytest

from parser_core.formats.text.words_1995 import words_1995


@pytest.mark.parametrize(
    ("sentence", "words"),
    [
        ("A New York-based, well-to-do firm.", "A New York-based , well-to-do firm ."),
        ("The U.S.-led, anti-U.S. mid-1990s talks", "The U.S.-led , anti-U.S. mid-1990s talks"),
        ("Short- and long-term loans and/or gifts", "Short- and long-term loans and/or gifts"),
        ("A 10%-owned unit paid $5-a-share for 10km.", "A 10%-owned unit paid $ 5-a-share for 10km ."),
        ("It won 3–2 - or so -- twice—once more…", "It won 3-2 - or so -- twice -- once more ..."),
        ('"No," she said, "the \'big\' one."', "`` No , '' she said , `` the ` big ' one . ''"),
        ("“It isn’t the boys’ ‘fault’.”", "`` It is n't the boys ' ` fault ' . ''"),
        ("The boys' dog ('Rex') ran", "The boys ' dog ( ` Rex ' ) ran"),
        ('He said " no " twice', "He said `` no '' twice"),
        ('It ends here," he said:"Go"', "It ends here , '' he said : `` Go ''"),
        ("``Kept'' as [it] {was}", "`` Kept '' as -LSB- it -RSB- -LCB- was -RCB-"),
        ("She left Acme Corp.", "She left Acme Corp ."),
        ('"Made in the U.S."', "`` Made in the U.S. . ''"),
    ],
)
def test_words_are_those_of_the_1995_treebank(sentence, words):
    assert [word for word, _, _ in words_1995(sentence)] == words.split()


def test_each_word_knows_its_place():
    sentence = "A  “well-known” firm"
    assert [sentence[start:end] for _, start, end in words_1995(sentence)] == [
        "A",
        "“",
        "well-known",
        "”",
        "firm",
    ]
