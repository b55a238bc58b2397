import codecs
from pathlib import Path

import pytest

from parser_core.basics.errors import InputError
from parser_core.corpus import sources
from parser_core.corpus.collection import Corpus
from parser_core.corpus.reading import (
    DamageWarning,
    PassedOverWarning,
    read_trees,
    sentence_sources,
    sentences_of,
    treebank_files,
)
from parser_core.formats.table import TEXT
from tests.corpus.bracket_samples import EXPECTED, FORMATS, MORE, line, write_trees


def iter_sentences(path, tokenized=False):
    return (
        found[:3] for source in sentence_sources(path, tokenized) for found in sentences_of(source, tokenized)
    )


def test_damage_is_a_warning_and_the_other_trees_load():
    with pytest.warns(DamageWarning, match="line 5"):
        assert len(read_trees(FORMATS / "damaged-missing-close-bracket.mrg")) == 2


def test_a_file_of_nothing_but_damage_is_refused(tmp_path):
    (tmp_path / "a.mrg").write_text("\n(S (NN a)")
    with pytest.raises(InputError, match="line 2: a closing bracket is missing"):
        read_trees(tmp_path / "a.mrg")


def test_a_folder_is_read_in_natural_order_without_other_files(tmp_path):
    for folder in ("sub", ".git"):
        (tmp_path / folder).mkdir()
    for name in ("b10.mrg", "b9.MRG", "c.txt", "sub/a.psd", ".git/x.mrg", "._b9.mrg", "b9.mrg.bak"):
        write_trees(tmp_path / name, name)
    (tmp_path / "readme.txt").write_text("About these (few) trees.")
    (tmp_path / "empty.mrg").touch()
    with pytest.warns(PassedOverWarning, match="passed over readme.txt$"):
        assert [tree.words[1] for tree in read_trees(tmp_path)] == ["b9.MRG", "b10.mrg", "c.txt", "sub/a.psd"]
    assert tmp_path / "readme.txt" in treebank_files(tmp_path, with_text=True)


def test_other_formats_in_a_folder_count_unless_it_has_a_treebank_of_its_own(tmp_path):
    def taken():
        corpus = Corpus(tmp_path)
        return [file.name for file in corpus.files], "".join(corpus.notices).partition(": ")[2]

    for name, case in {"a.xml": "tiger.xml", "b.conllu": "dependencies.conllu", "c.txt": "page.html"}.items():
        (tmp_path / name).write_bytes((MORE / f"other-{case}").read_bytes())
    assert taken() == (["a.xml", "b.conllu"], "c.txt.")
    write_trees(tmp_path / "a.mrg", "saved")
    assert taken() == (["a.mrg", "b.conllu"], "a.xml, c.txt.")
    write_trees(tmp_path / "own.mrg", "own")
    assert taken() == (["a.mrg", "own.mrg"], "a.xml, b.conllu, c.txt.")
    (tmp_path / "own.txt").write_text("Its trees have been saved.")
    assert taken() == (["a.mrg", "own.mrg"], "a.xml, b.conllu, c.txt, own.txt.")


@pytest.mark.parametrize("name", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, name, line_end):
    for text in (line("café’") * 2, "The café’ fell .\nThe café’ fell .\n"):
        (tmp_path / "a.txt").write_bytes(text.replace("\n", line_end).encode(name))
        found = [(at, words) for _, at, words in iter_sentences(tmp_path / "a.txt", tokenized=True)]
        assert found == [(at, ["The", "café’", "fell", "."]) for at in (1, 2)]


def test_joined_files_keep_their_words(tmp_path):
    data = (
        line("crème-brûlée").encode() + codecs.BOM_UTF8 + line("b").encode() + line("año").encode("latin-1")
    )
    (tmp_path / "a.mrg").write_bytes(data)
    assert [tree.words[1] for tree in read_trees(tmp_path / "a.mrg")] == ["crème-brûlée", "b", "año"]


@pytest.mark.parametrize("name", [name for name in EXPECTED if name.startswith("raw-")])
def test_raw_text_cases(name):
    sentences = [words for _, _, words in iter_sentences(FORMATS / name)]
    assert len(sentences) == EXPECTED[name]["sentences"]
    assert "".join(map("".join, sentences)) == "".join((FORMATS / name).read_text(encoding="utf-8").split())


@pytest.mark.parametrize(
    "name", [name for name, case in EXPECTED.items() if "/" in name and "trees" not in case]
)
def test_text_and_other_formats_as_they_come(name):
    case = EXPECTED[name]
    if case.get("refused") or name.endswith(".html"):
        with pytest.raises(InputError, match=f"this is an? {Path(name).suffix[1:].upper()}"):
            sentence_sources(FORMATS / name)
    else:
        sentences = [words for _, _, words in iter_sentences(FORMATS / name)]
        assert sentences == case["tokens"] if "tokens" in case else len(sentences) == case["sentences"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("<p>One.</p>\n<p>Two.</p>", "HTML"),
        ("Some <b>bold</b> and <i>slanted</i> words.<br>", "HTML"),
        ("<?xml version='1.0'?>\n<TEI><s>One.</s></TEI>", "XML"),
        ("<TEI xmlns='t'><text><p>One.</p><p>Two.</p></text></TEI>", "XML"),
        ("<h1>Bees</h1>", "HTML"),
        ("<doc id='1'>\nOne.\n</doc>", "XML"),
        ('{"text": "One."}\n', "JSON"),
        ("-DOCSTART- -X- -X- O\n\nEels NNS B-NP O\nslid VBD B-VP O\n. . O O\n", "CoNLL"),
        ("Eels\tNNS\teel\nslid\tVBD\tslide\n.\tSENT\t.\n", "CoNLL"),
        ("Eels O\nslid O\nhome B-LOC\n", "CoNLL"),
        ("PK\x03\x04\x14\0\0\0", "ZIP"),
    ],
)
def test_what_is_not_read_is_named_whatever_the_file_is_called(tmp_path, text, name):
    for file in (tmp_path / "a.txt", tmp_path / "a.mrg"):
        file.write_text(text)
        with pytest.raises(InputError, match=f"{file.name}: this is [^:]*{name}"):
            sentence_sources(file)


@pytest.mark.parametrize(
    "text",
    [
        "<Laughter> That was good.",
        "Use the <p> tag, if a < b.",
        "and/or 1/2 I/O TCP/IP",
        "It fell .\nWe left .\nSo be .",
        "So sad :( really :( I lost the key to the shed again",
        "Plan A works\nPlan B fails\nPlan C waits",
        pytest.param("1  Mix" + "  flour" * 500, id="wide spaces"),
        "#1 in the charts 2 0 times - or so.",
    ],
)
def test_prose_is_not_taken_for_another_format(text):
    assert sources.source_of(text.encode(), None, None).format is TEXT


@pytest.mark.parametrize(("name", "kind"), [("a.conll", "CoNLL"), ("a.HTM", "HTML")])
def test_a_file_that_is_named_as_another_format_is_never_read_as_prose(tmp_path, name, kind):
    (tmp_path / name).write_text("Eels <b>n</b>\nslid v x\n")
    with pytest.raises(InputError, match=f": th.*{kind}"):
        sentence_sources(tmp_path / name)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_text_to_parse_stays_on_disk_and_keeps_its_offsets(tmp_path, encoding):
    (tmp_path / "a.txt").write_bytes("Café shut.\r\nWe left. It’s a café’s fate.".encode(encoding))
    (source,) = sentence_sources(tmp_path / "a.txt")
    first, second, third = sentences_of(source)
    assert not source.content and list(sentences_of(source)) == [first, second, third]
    assert first.words == ["Café", "shut", "."] and second.offsets == [(12, 14), (15, 19), (19, 20)]


def test_tokenized_text_may_have_tags_among_its_words(tmp_path):
    (tmp_path / "a.txt").write_text("<s> Use <b> and </b> </s>")
    assert [len(words) for _, _, words in iter_sentences(tmp_path, tokenized=True)] == [6]


def test_sentences_of_a_bracket_file_are_its_trees_with_words():
    found = [(at, words[1]) for _, at, words in iter_sentences(FORMATS / "trees-without-words.mrg")]
    assert found == [(2, "tape"), (4, "reel")]


@pytest.mark.parametrize("name", ["a.mrg", "a.txt"])
def test_size_is_limited(tmp_path, monkeypatch, name):
    monkeypatch.setattr(sources, "MAX_FILE_BYTES", 10)
    (tmp_path / name).write_text("More than ten bytes.")
    with pytest.raises(InputError, match="limit"):
        next(iter_sentences(tmp_path / name))
