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


def test_stray_bytes_in_text_spoil_no_other_word(tmp_path):
    (tmp_path / "a.txt").write_bytes("The café ".encode() + "is “naïve”".encode("cp1252"))
    assert StoredDocument.open(tmp_path / "a.txt")[0].words == ("The", "café", "is", "“", "naïve", "”")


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
