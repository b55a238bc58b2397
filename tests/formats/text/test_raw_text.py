import io
import re
from itertools import chain, count, islice, repeat

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parser_core.formats.text.broken_words import INVISIBLE
from parser_core.formats.text.raw_text import EndlessSentenceError, placed_words, sentence_texts


def split_text(text, tokenized=False):
    sentences = sentence_texts(io.StringIO(text, newline=""), tokenized)
    return [[word for word, _, _ in placed_words(sentence, tokenized)] for sentence in sentences]


def cut(text):
    return " | ".join(" ".join(words) for words in split_text(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It’s Jo's, isn't it?", "It ’s Jo 's , is n't it ?"),
        ("I cannot, won't and shouldn't've.", "I can not , wo n't and should n't 've ."),
        ("The boys' 'best' o'clock in the '90s", "The boys ' ' best ' o'clock in the '90s"),
        ("A well-known non-profit e-mail co-op.", "A well - known non-profit e-mail co-op ."),
        ("Pay $1,200.50, or 5% at 9:30am.", "Pay $ 1,200.50 , or 5 % at 9:30 am ."),
        ("Add 3/4 cup and/or .5 of 10-12.", "Add 3/4 cup and / or .5 of 10 - 12 ."),
        ("See (https://example.org/a?b=1).", "See ( https://example.org/a?b=1 ) ."),
        ("Mail a.b@example.org, not AT&T.", "Mail a.b@example.org , not AT&T ."),
        ("Bring rope(s) -- ok :-) ...", "Bring rope ( s ) -- ok :-) ..."),
        ("From 1,2,3 or 2010,2011 to 1,00,000 and 3,5", "From 1 , 2 , 3 or 2010 , 2011 to 1,00,000 and 3,5"),
        ("It is 5 km² wide² and x² long", "It is 5 km² wide ² and x² long"),
        ("A _good_ one_two @_me", "A _ good _ one_two @_me"),
        ("Love you<3 so sad:'( hm:-/ ok:p x<3", "Love you <3 so sad :'( hm :-/ ok :p x < 3"),
        ("Fine;-) or not:( (see below:)", "Fine ;-) or not :( ( see below : )"),
        ("Hi🇵🇹🇫🇷 #️⃣ 👨‍👩‍👧 ❤️", "Hi 🇵🇹 🇫🇷 #️⃣ 👨‍👩‍👧 ❤️"),
        ("a ket\u200btle \u200e\u2060 می\u200cرود \u200d", "a kettle می\u200cرود"),
        ("a \x1b[1;32mgreen\x1b[0m one", "a green one"),
        ("I don´t think it´s O`Neil's, or isnʼt", "I do n´t think it ´s O`Neil 's , or is nʼt"),
        ("AT&amp;T&#39;s caf&eacute; &amp; &lt;b&gt;&nbsp;x", "AT&T 's café & < b > x"),
        ("We use .NET, .Rprofile (.txt) files", "We use .NET , .Rprofile ( .txt ) files"),
        ("a long-\nterm e-\nmail on hy-\r\n  phenation", "a long - term e-mail on hyphenation"),
        ("the state-of-the-\nart mis-\nunder-\nstanding", "the state - of - the - art misunderstanding"),
        ("pre-\nand post-war Anglo-\nSaxon amaze-\nment", "pre - and post-war Anglo - Saxon amazement"),
        ("my son-in-\nlaw, a well-\nread man", "my son - in - law , a well - read man"),
        ("the glaze\u200c was off\u200cline", "the glaze was offline"),
        ("a tree-\nbank is a treebank", "a treebank is a treebank"),
        ("some water-\nproof water-proof", "some water - proof water - proof"),
        ("``Go,'' he said.", "`` Go , '' he said ."),
        ("Cafe\u0301 हिन्दी है।", "Cafe\u0301 हिन्दी है ।"),
    ],
)
def test_words(text, expected):
    assert cut(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dr. J. R. Hale left. Mrs. Hale stayed.", "Dr. J. R. Hale left . | Mrs. Hale stayed ."),
        ("The U.S. Army is in the U.S. It rests.", "The U.S. Army is in the U.S. | It rests ."),
        ("See Fig. 3 and No. 5. I said no. Go.", "See Fig. 3 and No. 5 . | I said no . | Go ."),
        ("“Why?” she asked. “Stop.” He did.", "“ Why ? ” she asked . | “ Stop . ” | He did ."),
        ("Take vitamin C. It helps.", "Take vitamin C . | It helps ."),
        ("It grew in E. coli. mRNA fell.", "It grew in E. coli . | mRNA fell ."),
        ("hello there. how are you?", "hello there . | how are you ?"),
        ("It rained.[3] Roads shut.", "It rained . [ 3 ] | Roads shut ."),
        ("Wait... what? Fine!", "Wait ... what ? | Fine !"),
        ("Early Life\nHale was born in a small town.", "Early Life | Hale was born in a small town ."),
        ("She wrote a letter to\nMary Hale in Leeds.", "She wrote a letter to Mary Hale in Leeds ."),
        ("Yesterday we met Dr.\nHale in Leeds.", "Yesterday we met Dr. Hale in Leeds ."),
        ("Bring:\n- some eggs\n- a pan", "Bring : | - some eggs | - a pan"),
        ("1. Mix it\n2. Bake it.", "1. Mix it | 2. Bake it ."),
        (
            "It dried.12 Birds left.[a][3]Few came.(4) See p.3 Now",
            "It dried . 12 | Birds left . [ a ] [ 3 ] | Few came . ( 4 ) | See p.3 Now",
        ),
        ("It fell.[citation needed] Few saw.†", "It fell . [ citation needed ] | Few saw . †"),
        ("_Shut it._ Goats run. ~~No.~~ Yes.", "_ Shut it . _ | Goats run . | ~~ No . ~~ | Yes ."),
        ("We came.I left.Mr.Hale stayed.“Why?”", "We came . | I left . | Mr. Hale stayed . | “ Why ? ”"),
        ("Try Amazon.Com, ASP.NET or the U.S.A now", "Try Amazon.Com , ASP.NET or the U.S.A now"),
        ("See http://a.org/b.Html?Q=c now", "See http://a.org/b.Html?Q=c now"),
        ("Do this: 1) Rinse it 2) Dry it", "Do this : | 1 ) Rinse it | 2 ) Dry it"),
        ("1. Read chapter 2. Then rest.", "1. Read chapter 2 . | Then rest ."),
        ("➢ Eggs ➢ Milk\n\uf0b7Tea", "➢ Eggs | ➢ Milk | \uf0b7 Tea"),
        ("Buy:\n– eggs\n– milk", "Buy : | – eggs | – milk"),
        ("(1) A long\nitem\n(2) Another", "( 1 ) A long item | ( 2 ) Another"),
        ("## Title\nsome text", "## Title | some text"),
        ("Great! :) See you. 🎉 Thanks:) We did.", "Great ! :) | See you . 🎉 | Thanks :) | We did ."),
        ("Supt. Hale went to Flint, Mich. He left.", "Supt. Hale went to Flint , Mich. | He left ."),
        (
            "A song [harm. Holm] ended. (It did. We left.)",
            "A song [ harm. Holm ] ended . | ( It did . | We left . )",
        ),
        ('He turned and said."Go home."We left.', 'He turned and said . | " Go home . " | We left .'),
        ('"It is late.\nWe go."Then he left.', '" It is late . | We go . " | Then he left .'),
        ('"A heading\n\nIt rained."Come in."', '" A heading | It rained . | " Come in . "'),
        ("It's wet.'Come in.'She did.", "It 's wet . | ' Come in . ' | She did ."),
        ("We hired Acme Eng. Ltd. for it.", "We hired Acme Eng. Ltd. for it ."),
        ("⬤ Pack\n⚫ Check\n⬛ lock up\n△ go", "⬤ Pack | ⚫ Check | ⬛ lock up | △ go"),
        ("· Rinse it · Dry it\n\nIt is A · B or A * B", "· Rinse it | · Dry it | It is A · B or A * B"),
        (
            '"Wet?" Marta asked. "Go!" I cried. We did.',
            '" Wet ? " Marta asked . | " Go ! " I cried . | We did .',
        ),
        ("“Why?” Dr. Jo Hale quietly asks him.", "“ Why ? ” Dr. Jo Hale quietly asks him ."),
        ('"Why?" Jo left. "Go!" Jo said nothing.', '" Why ? " | Jo left . | " Go ! " | Jo said nothing .'),
        (
            "“Go!” Jo said to his wife. “No!” Al told her to stay.",
            "“ Go ! ” Jo said to his wife . | “ No ! ” | Al told her to stay .",
        ),
        ("He said &quot;no.&quot; She left.", 'He said " no . " | She left .'),
        ("We moved to .Rproj then .It failed.", "We moved to .Rproj then . | It failed ."),
        ("no mark\n\nnew paragraph", "no mark | new paragraph"),
    ],
)
def test_sentences(text, expected):
    assert cut(text) == expected


def test_tokenized_text_is_cut_only_at_plain_spaces_and_line_ends():
    assert split_text("It's 12\u00a0000. Go\r\n \n(b\tc)", True) == [
        ["It's", "12\u00a0000.", "Go"],
        ["(b", "c)"],
    ]


@pytest.mark.parametrize("language", ["English", "French"])
@settings(max_examples=200, deadline=None)
@given(st.text("aAn't’.?!,-()\"$1 \n\r\\:@/。•¹*_\xad\u200b🇵[]»「」雨") | st.text())
def test_every_visible_character_is_in_one_word_whose_offsets_find_it(language, text):
    def shown(piece):
        return re.sub(rf"{INVISIBLE}|[\s\u200c\u200d‐-]", "", piece)

    sentences = [
        placed_words(sentence) for sentence in sentence_texts(io.StringIO(text, newline=""), False, language)
    ]
    placed = [word for words in sentences for word in words]
    assert all(sentences) and shown("".join(word for word, _, _ in placed)) == shown(text)
    assert all(word and shown(text[start:end]) == shown(word) for word, start, end in placed)
    edges = [edge for _, start, end in placed for edge in (start, end)]
    assert edges == sorted(edges)


def test_sentences_come_before_the_text_ends():
    endless = (f"Line {number} ends here, after some more words.\n" for number in count(1))
    assert [(line, offset) for line, offset, *_ in islice(sentence_texts(endless), 2)] == [(1, 0), (2, 41)]


def test_text_with_no_sentence_end_is_refused_before_it_is_all_read():
    lines = chain(["Fine.\n", "\n"], repeat("and so on without end\n"))
    with pytest.raises(EndlessSentenceError, match=r"line 3: no sentence ends.*tokenized") as refusal:
        list(sentence_texts(lines))
    assert refusal.value.several_lines


@pytest.mark.parametrize("tokenized", [False, True])
def test_one_endless_line_is_refused(tokenized):
    with pytest.raises(EndlessSentenceError) as refusal:
        split_text("word " * 20_000, tokenized)
    assert not refusal.value.several_lines
