import io

import pytest

from parser_core.corpus.storage.recovery import recoverable
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.formats.text import raw_text
from parser_core.formats.text.raw_text import placed_words, sentence_texts


def cut(text, language=""):
    sentences = sentence_texts(io.StringIO(text, newline=""), language=language)
    return " | ".join(" ".join(word for word, _, _ in placed_words(sentence)) for sentence in sentences)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "我们今天在学校学习中文。“你好！”他笑了。",
            "我们 今天 在 学校 学习 中文 。 | “ 你好 ！ ” | 他 笑了 。",
        ),
        (
            "私は学校に行く。「雨ですか？」と彼女は言う。",
            "私 は 学校 に 行く 。 | 「 雨 です か ？ 」 と 彼女 は 言う 。",
        ),
        ("เด็กไปโรงเรียนทุกวัน วันนี้อากาศดีมาก", "เด็ก ไป โรงเรียน ทุก วัน | วัน นี้ อากาศ ดี มาก"),
        ("本を買った。学校がありました。", "本 を 買っ た 。 | 学校 が あり まし た 。"),
        ("यह घर है। वह गया।", "यह घर है । | वह गया ।"),
        ("هل أنت هنا؟ نعم، أنا هنا.", "هل أنت هنا ؟ | نعم ، أنا هنا ."),
        (
            "А. С. Пушкин жил в г. Москве. — Кто там? — спросил кто-то. 😀 Никто.",
            "А. С. Пушкин жил в г. Москве . | — Кто там ? — спросил кто-то . | 😀 Никто .",
        ),
        (
            "L'homme qu'il a vu aujourd'hui est M. Dupont. « Où est-il ? » demanda Paul. « Ici ! » Elle rit.",
            "L' homme qu' il a vu aujourd'hui est M. Dupont . | "
            "« Où est-il ? » demanda Paul . | « Ici ! » | Elle rit .",
        ),
        (
            "Hann kom t.d. þann 17. júní og fór heim. „Hvað er þetta?“ spurði hún. Dr. Jón svaraði ekki...",
            "Hann kom t.d. þann 17. júní og fór heim . | „ Hvað er þetta ? “ spurði hún . | "
            "Dr. Jón svaraði ekki ...",
        ),
        (
            "Anak-anak itu tidak mau pergi pada hari Jum'at. Lihat www.a-b.id/x pukul 9:30, ya?",
            "Anak-anak itu tidak mau pergi pada hari Jum'at . | Lihat www.a-b.id/x pukul 9:30 , ya ?",
        ),
        (
            "Wie geht's dir denn heute? Wir kommen am 3. Oktober, z.B. mit der Fähre. 15 kommen nach.",
            "Wie geht's dir denn heute ? | Wir kommen am 3. Oktober , z.B. mit der Fähre . | 15 kommen nach .",
        ),
    ],
)
def test_a_text_is_cut_by_the_rules_of_its_own_language(text, expected):
    assert cut(text) == expected


def test_wrapped_lines_are_joined_and_headings_and_items_are_not():
    text = (
        "Die Fähre\nAm Morgen fuhr die alte Fähre über den breiten\n"
        "Fluss, und die Kinder winkten ihr vom hohen Ufer-\n"
        "weg aus lange nach, bis sie ganz verschwunden war\n- ein Punkt\n"
    )
    assert [part.split()[-2:] for part in cut(text, "German").split(" | ")] == [
        ["Die", "Fähre"],
        ["verschwunden", "war"],
        ["ein", "Punkt"],
    ]
    assert "Uferweg" in cut(text, "German")
    assert "学校 学习" in cut("我们今天早上和老师还有很多同学一起在学\n校学习中文。")


def test_recovery_cuts_in_the_language_that_was_first_taken(monkeypatch):
    document = StoredDocument.from_text("我们今天学习中文。他们不去学校。")
    words = [sentence.words for sentence in document]
    document.replace(0, 1, [])
    document.close(keep_recovery=True)
    monkeypatch.setattr(raw_text, "_language_of", lambda sample: raw_text.ENGLISH)
    assert [sentence.words for sentence in StoredDocument.recover(recoverable()[0])] == words[1:]


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        (
            "German",
            "Sie liegen im Keller. | Das Haus ist gelb. | Äpfel bzw. Birnen, d. h. Obst, gibt es hier. | Ja.",
        ),
        ("German", "Es kostet inkl. Steuer mehr. | Frag Hr. Meier."),
        (
            "Portuguese",
            "Eles moram em Portugal. | A Sra. Lopes vive no Brasil. | Vimos o mar. | Nós ficamos.",
        ),
        ("Spanish", "La Sra. Ruiz mira el mar. | Luego sale."),
        ("French", "Mme. Roux aime la mer. | Elle nage."),
    ],
)
def test_a_word_that_ends_like_an_abbreviation_still_ends_its_sentence(language, expected):
    found = sentence_texts(io.StringIO(expected.replace("| ", "")), language=language)
    assert " | ".join(sentence.text for sentence in found) == expected
