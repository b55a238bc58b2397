import pytest

from parser_core.cli import main
from parser_core.corpus.reading import read_trees, scan_trees, treebank_files
from parser_core.trees.tree import Tree
from tests.corpus.bracket_samples import BRACKET_CASES, FORMATS, line, write_trees


def export(source, output, *options):
    return main(["export", str(source), "-o", str(output), *options])


def items(path):
    return [item if isinstance(item, Tree) else item.text for _, _, item in scan_trees(path)]


@pytest.mark.parametrize("name", BRACKET_CASES)
def test_keep_is_byte_for_byte_and_styles_change_only_white_space(tmp_path, name):
    source, output = FORMATS / name, tmp_path / "out.mrg"
    status = export(source, output)
    assert status == main(["check", str(source)]) and output.read_bytes() == source.read_bytes()
    for style in ("penn", "line"):
        assert export(source, output, "--style", style) == status
        written, original = (file.read_bytes().translate(None, b" \t\r\n\0") for file in (output, source))
        assert written == original and items(output) == items(source)


def test_mixed_line_ends_and_stray_bytes_are_kept(tmp_path):
    data = line("a").encode() + b"# \x81\xff\r" + line("é").replace("\n", "\r\n").encode() + b"\x1a"
    (tmp_path / "a.mrg").write_bytes(data)
    assert export(tmp_path / "a.mrg", tmp_path / "b.mrg") == 0
    assert (tmp_path / "b.mrg").read_bytes() == data


def test_every_public_treebank_file_exports_byte_for_byte(tmp_path, shared):
    source = shared / "treebanks"
    assert export(source, tmp_path) == 0
    for file in treebank_files(source):
        assert (tmp_path / file.relative_to(source)).read_bytes() == file.read_bytes()


def test_strip_keeps_the_layout(tmp_path):
    assert export(FORMATS / "empty-elements-psd-style.psd", tmp_path / "out.psd", "--strip") == 0
    assert (tmp_path / "out.psd").read_text().split("\n\n")[1] == (
        "( (IP (CONJ and)\n      (VBD rested)\n      (. .)) (ID NETS,1.2))"
    )


def test_a_folder_is_joined_into_a_file_or_mirrored(tmp_path):
    (tmp_path / "in" / "sub").mkdir(parents=True)
    (tmp_path / "in" / "a.mrg").write_bytes(line("é").strip().encode("utf-16"))
    write_trees(tmp_path / "in" / "sub" / "b.mrg", "b")
    assert export(tmp_path / "in", tmp_path / "all.mrg") == export(tmp_path / "in", tmp_path / "out") == 0
    assert (tmp_path / "all.mrg").read_text(encoding="utf-8") == line("é") + line("b")
    assert read_trees(tmp_path / "out" / "sub") == read_trees(tmp_path / "in" / "sub")


def test_bad_input_touches_no_output(tmp_path, capsys):
    output = write_trees(tmp_path / "out.mrg", "old")
    assert export(FORMATS / "damaged-binary-file.mrg", output) == 2
    assert export(FORMATS, tmp_path / "folder") == 2
    assert list(tmp_path.iterdir()) == [output] and output.read_text() == line("old")
    assert export(output, tmp_path / "missing" / "out.mrg") == 2
    assert "the folder does not exist" in capsys.readouterr().err


def test_a_folder_goes_out_in_another_format_and_what_is_left_out_is_said(tmp_path, capsys):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.mrg").write_text(line("a") + "(TOP (UNPARSED (XX b)))\n(S (NN c)\n")
    write_trees(tmp_path / "in" / "b.mrg", "d")
    (tmp_path / "in" / "notes.pdf").touch()
    assert export(tmp_path / "in", tmp_path / "out", "--format", "tiger") == 1
    said = capsys.readouterr().err
    assert "line 3" in said and "no tree yet, left out: 1" in said and "passed over notes.pdf" in said
    assert sorted(file.name for file in (tmp_path / "out").iterdir()) == ["a.xml", "b.xml"]
    assert (
        export(tmp_path / "out", tmp_path / "all.conll")
        == export(tmp_path / "all.conll", tmp_path / "all.mrg")
        == 0
    )
    assert [tree.words[1] for tree in read_trees(tmp_path / "all.mrg")] == ["a", "d"]
