import io
import os
import sys

import pytest

from parser_core.cli import main, parse
from parser_core.corpus.storage.stored import StoredDocument
from tests.corpus.bracket_samples import change, line, open_trees, write_trees
from tests.fake_parser import FakeParser


@pytest.mark.parametrize(
    ("source", "output"),
    [("trees.mrg", "trees.mrg"), ("trees.mrg", "."), (".", "."), (".", "trees.mrg"), ("trees.mrg", "link")],
)
def test_an_export_over_its_input_keeps_a_copy(tmp_path, monkeypatch, capsys, source, output):
    document = open_trees(tmp_path, "a")
    change(document, 0, comment="mine")
    document.save()
    monkeypatch.chdir(tmp_path)
    if output == "link":
        if os.name == "nt":
            pytest.skip("Windows asks for a privilege to make a link, and Wine makes none")
        os.symlink("trees.mrg", "link")
    assert main(["export", source, "-o", output, "--strip"]) == 0
    (copy,) = tmp_path.glob("*.bak")
    assert copy.read_text() == line("a") and StoredDocument.open(copy)[0].comment == "mine"
    assert copy.name in capsys.readouterr().err
    assert "SBJ" not in copy.with_suffix("").read_text()


@pytest.mark.parametrize("command", ["parse", "export"])
def test_annotated_trees_are_kept_when_a_command_writes_over_them(tmp_path, monkeypatch, command):
    monkeypatch.setattr(parse, "open_parser", lambda _: FakeParser())
    document = open_trees(tmp_path, "a")
    change(document, 0, comment="mine")
    document.save()
    source = write_trees(tmp_path / "new.mrg", "b")
    for output in ("plain.mrg", "plain.mrg", "trees.mrg"):
        assert main([command, str(source), "-o", str(tmp_path / output)]) == 0
    (copy,) = tmp_path.glob("*.bak")
    assert copy.read_text() == line("a") and StoredDocument.open(copy)[0].comment == "mine"


def test_a_file_that_is_piped_in_counts_as_an_input(tmp_path, monkeypatch, capsys):
    file, script = write_trees(tmp_path / "a.mrg", "a"), tmp_path / "script"
    script.write_text("ZZ=z\n\ndelete z\n")

    def piped(*command):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(file.read_bytes())))
        return main([*command, "-", "-o", str(file)])

    assert piped("parse") == 2 and "would replace the input" in capsys.readouterr().err
    assert piped("export", "--strip") == 0
    assert (tmp_path / "a.mrg.bak").read_text() == line("a") != file.read_text()
    assert piped("rewrite", "--script", str(script)) == 0
    assert main(["export", "-", "-o", str(tmp_path)]) == 2 and "name a file" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [
        (KeyboardInterrupt(), 130, "interrupted"),
        (MemoryError(), 2, "not enough memory"),
        (RuntimeError("DefaultCPUAllocator: can't allocate memory"), 2, "not enough memory"),
    ],
)
def test_a_command_that_is_cut_short_ends_with_one_line(tmp_path, monkeypatch, capsys, error, status, words):
    def fail(*_):
        raise error

    source, output = write_trees(tmp_path / "a.mrg", "new"), write_trees(tmp_path / "b.mrg", "old")
    monkeypatch.setattr(os, "replace", fail)
    assert main(["export", str(source), "-o", str(output)]) == status
    (message,) = capsys.readouterr().err.splitlines()
    assert words in message and output.read_text() == line("old")
    assert sorted(tmp_path.iterdir()) == [source, output]
