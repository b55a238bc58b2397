import json

import pytest

from parser_core.basics.errors import InputError
from parser_core.cli import main
from parser_core.corpus.reading import read_trees
from parser_core.corpus.sentence import Status
from parser_core.corpus.storage.recovery import recoverable
from parser_core.corpus.storage.stored import StoredDocument
from tests.corpus.bracket_samples import MORE, change, line, set_word, with_word

WORDS = {
    "koi8-r": "груша",
    "gb18030": "学校梨",
    "shift_jis": "表示",
    "iso-8859-2": "hruška",
    "utf-16-be": "ψ",
}
SENTENCES = {
    "cp1251": ("cp1251", "Мама мыла раму , а папа читал газету ."),
    "koi8-r": ("koi8", "Мама мыла раму , а папа читал газету ."),
    "cp866": ("cp866", "Вчера мы долго гуляли по старому городу и пили чай ."),
    "iso-8859-5": ("iso8859-5", "Вчера мы долго гуляли по старому городу и пили чай ."),
    "iso-8859-6": ("iso8859-6", "ذهب الولد إلى المدرسة في الصباح الباكر مع أخيه ."),
    "shift_jis": ("cp932", "私 は 表 を 毎日 学校 で 見 ます 。"),
    "euc-jp": ("euc_jis_2004", "私 は 毎日 学校 に 行き ます 。"),
    "gb18030": ("gb18030", "我们 今天 在 学校 学习 中文 。"),
    "big5": ("big5", "我們 今天 在 學校 學習 中文 。"),
    "euc-kr": ("cp949", "나는 매일 학교에 갑니다 ."),
    "cp1250": ("cp1250", "Dzieci poszły rano do szkoły , a nauczyciel czytał im książkę o świecie ."),
    "iso-8859-2": ("iso8859-2", "Děti šly ráno do školy a učitel jim četl příběh o žábě ."),
    "latin-1": ("cp1252", "La cigüeña bostezó . El búho soñó ."),
}


def write(path, encoding):
    path.write_bytes(line(WORDS[encoding]).encode(encoding))
    return path


def test_a_stray_byte_spoils_no_other_word_and_outlives_an_edit_of_its_tree(tmp_path):
    data = (MORE / "utf8-with-stray-byte.mrg").read_bytes()
    (tmp_path / "a.mrg").write_bytes(data)
    document = StoredDocument.open(tmp_path / "a.mrg")
    change(document, 0, tree=with_word(document[0].tree, 0, "Ætt"), status=Status.ACCEPTED)
    document.save()
    assert document.path.read_bytes() == data.replace(b"The", "Ætt".encode(), 1)
    again = StoredDocument.open(document.path)[0]
    assert (again.words[1], again.words[4], again.status) == ("café", "naïve", Status.ACCEPTED)


def run(capsys, *arguments):
    status = main(list(map(str, arguments)))
    return status, *capsys.readouterr()


def trees(sentence):
    return "( (S " + " ".join(f"(NP (NN {word}))" for word in sentence.split()) + "))\n"


@pytest.mark.parametrize("encoding", SENTENCES)
def test_an_older_encoding_is_found_named_in_one_line_and_converted_rightly(tmp_path, capsys, encoding):
    taken, sentence = SENTENCES[encoding]
    (path := tmp_path / "a.mrg").write_bytes(
        data := (line("pear") * 8000 + "\n" * 100 + trees(sentence)).encode(encoding)
    )
    document = StoredDocument.open(path)
    assert document.to_bytes() == data
    document.convert_to_utf8()
    assert document.to_bytes() == data.decode(encoding).encode()

    path.write_bytes(trees(sentence).encode(encoding))
    status, out, err = run(capsys, "export", path, "-o", "-", "--format", "jsonl")
    assert (status, json.loads(out)["words"]) == (0, sentence.split())
    assert err.count("\n") == 1 and f"a.mrg: read as {taken}" in err

    (path := tmp_path / "a.txt").write_bytes(sentence.encode(encoding))
    assert StoredDocument.open(path, tokenized=True)[0].words == tuple(sentence.split())


@pytest.mark.parametrize(
    ("data", "byte"),
    [
        (line("naïve").encode("cp1252"), "byte 0xEF on line 1"),
        (line("груша").encode() + line("na\0ve").encode().replace(b"\0", b"\xef"), "byte 0xEF on line 2"),
        (b"\xef\xbb\xbf" + line("café").encode("cp1252"), "byte 0xE9 on line 1"),
    ],
    ids=["too short", "stray byte", "stray byte after a mark"],
)
def test_a_file_in_doubt_names_its_byte_and_is_copied_but_never_converted(tmp_path, capsys, data, byte):
    (path := tmp_path / "a.mrg").write_bytes(data)
    status, _, err = run(capsys, "export", path, "-o", tmp_path / "copy.mrg")
    assert (status, byte in err, (tmp_path / "copy.mrg").read_bytes()) == (0, True, data)
    (text := tmp_path / "a.txt").write_bytes(data.replace(b"(", b"").replace(b")", b""))
    for command in (["export", path], ["parse", path], ["parse", text]):
        status, _, err = run(capsys, *command, "-o", tmp_path / "out.jsonl")
        assert status == 2 and byte in err.splitlines()[-1]
    assert run(capsys, "export", tmp_path, "-o", tmp_path / "out.mrg")[0] == 2
    assert not list(tmp_path.glob("out*"))
    with pytest.raises(InputError, match=byte):
        StoredDocument.open(path).convert_to_utf8()


def test_a_long_english_text_with_two_accents_is_western(tmp_path):
    text = "Iván met María.\n" + "They walked along the river until the evening.\n" * 40
    (path := tmp_path / "a.txt").write_bytes(text.encode("cp1252"))
    assert StoredDocument.open(path)[0].words == ("Iván", "met", "María", ".")


@pytest.mark.parametrize("words", ["我们 学习", "学校梨"])
def test_state_is_found_without_the_name_of_a_file_that_is_half_utf8_by_chance(tmp_path, words):
    (path := tmp_path / "a.mrg").write_bytes(trees(words).encode("gb18030"))
    document = StoredDocument.open(path, encoding="gb18030")
    change(document, 0, status=Status.ACCEPTED)
    document.save()
    assert StoredDocument.open(path)[0].status is Status.ACCEPTED


def test_naming_utf8_reads_its_stray_bytes_as_western_letters(tmp_path):
    (path := tmp_path / "a.txt").write_bytes("The café près ".encode() + "is naïve".encode("cp1252"))
    assert StoredDocument.open(path, encoding="utf-8")[0].words == ("The", "café", "près", "is", "naïve")


def test_a_named_encoding_that_the_bytes_do_not_fit_converts_nothing(tmp_path, capsys):
    (path := tmp_path / "a.mrg").write_bytes(trees(SENTENCES["cp1251"][1]).encode("cp1251"))
    status, out, err = run(capsys, "export", path, "-o", "-", "--format", "jsonl", "--encoding", "utf-8")
    assert (status, out) == (2, "") and "byte 0xCC on line 1 is not UTF-8" in err


def test_a_seven_bit_encoding_is_refused_by_name(tmp_path):
    (path := tmp_path / "a.txt").write_bytes(SENTENCES["euc-jp"][1].encode("iso2022_jp"))
    with pytest.raises(InputError, match="iso2022"):
        StoredDocument.open(path)


def test_edits_that_the_last_release_made_in_latin1_are_recovered_into_the_same_bytes(tmp_path):
    (path := tmp_path / "a.mrg").write_bytes(data := trees(SENTENCES["cp1251"][1]).encode("cp1251"))
    document = StoredDocument.open(path, encoding="cp1252")
    set_word(document, 0, "x")
    expected = document.to_bytes()
    document.close(keep_recovery=True)
    journal = recoverable()[0].folder / "journal.jsonl"
    first, rest = journal.read_text().split("\n", 1)
    header = {key: value for key, value in json.loads(first).items() if key != "cutting"}
    journal.write_text(json.dumps(header | {"version": 2, "encoding": None}) + "\n" + rest)
    recovered = StoredDocument.recover(recoverable()[0])
    assert recovered.to_bytes() == expected != data
    with pytest.raises(InputError, match="cp1251"):
        recovered.convert_to_utf8()


@pytest.mark.parametrize("encoding", WORDS)
def test_a_file_in_an_encoding_that_nobody_named_keeps_its_bytes_and_state(tmp_path, encoding):
    document = StoredDocument.open(write(tmp_path / "a.mrg", encoding))
    change(document, 0, tree=with_word(document[0].tree, 0, "A"), status=Status.ACCEPTED)
    document.save()
    assert document.path.read_bytes() == line(WORDS[encoding]).replace("The", "A").encode(encoding)
    named = StoredDocument.open(document.path, encoding=encoding)[0]
    assert (named.words[1], named.status) == (WORDS[encoding], Status.ACCEPTED)


@pytest.mark.parametrize("encoding", WORDS)
def test_a_named_encoding_is_read_written_and_recovered(tmp_path, encoding):
    document = StoredDocument.open(write(tmp_path / "a.mrg", encoding), encoding=encoding)
    set_word(document, 0, WORDS[encoding] * 2)
    document.close(keep_recovery=True)
    StoredDocument.recover(recoverable()[0]).save()
    assert document.path.read_bytes() == line(WORDS[encoding] * 2).encode(encoding)


def test_the_project_names_the_encoding_of_its_files_that_are_not_utf8(tmp_path):
    (tmp_path / "espalier.toml").write_text('encoding = "koi8-r"')
    write(tmp_path / "a.mrg", "koi8-r")
    (tmp_path / "b.mrg").write_bytes(line("слива").encode())
    assert [tree.words[1] for tree in read_trees(tmp_path)] == ["груша", "слива"]
    assert StoredDocument.open(tmp_path / "a.mrg")[0].words[1] == "груша"


def test_the_option_outranks_the_project_and_lasts_for_one_command(tmp_path, capsys):
    (tmp_path / "espalier.toml").write_text('encoding = "latin-1"')
    path = write(tmp_path / "a.mrg", "koi8-r")
    assert main(["check", str(path), "--json", "--encoding", "KOI8_R"]) == 0
    assert json.loads(capsys.readouterr().out)["words"][0][1] == "груша"
    assert read_trees(path)[0].words[1] == "груша".encode("koi8-r").decode("latin-1")


@pytest.mark.parametrize(
    "name", ["klingon", "hex", "rot13", "utf-7", "iso2022_jp", "cp037", "unicode_escape"]
)
def test_an_encoding_that_cannot_be_edited_is_refused_by_name(tmp_path, name):
    with pytest.raises(InputError, match=name):
        StoredDocument.open(write(tmp_path / "a.mrg", "koi8-r"), encoding=name)


@pytest.mark.parametrize("stored", ["utf-8", "utf-16-le"])
def test_a_project_in_utf16_opens_the_plain_files_that_espalier_makes(tmp_path, stored):
    (tmp_path / "espalier.toml").write_text('encoding = "UTF-16"')
    (tmp_path / "a.mrg").write_bytes("(S (NN pear))\n".encode(stored))
    assert StoredDocument.open(tmp_path / "a.mrg")[0].words == ("pear",)
