import pytest

from parser_core.basics.language import foreign_language
from tests.languages import ENGLISH, GERMAN, TEXTS


@pytest.mark.parametrize("language", TEXTS)
def test_a_text_is_named_by_its_language(language):
    assert foreign_language(TEXTS[language]) == language
    assert foreign_language(f"{ENGLISH}\n\n" + f"{TEXTS[language]}\n" * 400) == language


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Guten Morgen, liebe Leute!",
        "Доброе утро",
        'She said, "Ich habe heute leider keine Zeit für dich."',
        f'Her grandmother used to say to all of us: "{GERMAN} {GERMAN}"',
        f"{ENGLISH} {ENGLISH}\n\n{GERMAN}",
        "apples\npears\nplums\nfigs\nlimes\nonions\nleeks\ngarlic\nflour\nbutter\nyeast\nsalt",
        "Detroit, Reinholdt, Sakura, Yoshitake, Hewlett, Roche, Kodak, Sentrix, Yoon, Wyeth",
        "FED HOLDS RATES STEADY\nStorm Batters Coast Towns\nMayor Quits Amid Probe",
        "lol idk tbh, u gonna b there tmrw?? omg thx sooo much haha brb",
        "Sycp1-/- spermatocytes lack RAD51/DMC1 foci; Mlh1 mRNA levels in C57BL/6J testis (Fig. 2A).",
        "\x00\x7f\ud800 12 34 https://example.org/de/nicht/und/oder " * 20,
    ],
)
def test_quotations_few_words_lists_headlines_chat_and_jargon_count_as_english(text):
    assert foreign_language(text) is None


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Der Hund hat den Mann gestern gebissen .", "German"),
        ("Ik heb gisteren een nieuwe fiets gekocht.", "Dutch"),
        ("Вчера мы долго гуляли по городу.", "Russian"),
        ('Sie sagte leise zu ihm: "Ich habe heute leider keine Zeit für dich."', "German"),
    ],
)
def test_one_short_sentence_is_enough(text, language):
    assert foreign_language(text) == language
