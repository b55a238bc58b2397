import io
import os
import sys
from pathlib import Path

import pytest

from parser_core.cli import complete, main, parse
from parser_core.corpus.storage.stored import StoredDocument
from tests.corpus.bracket_samples import change, line, open_trees, write_trees
from tests.fake_parser import FakeParser, open_model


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
    assert not (tmp_path / "trees.mrg.espalier").exists()


@pytest.fixture
def commands(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for module in (parse, complete):
        monkeypatch.setattr(module, "open_parser", lambda _: open_model("completing")[1])
    Path("script").write_text("ZZ=z\n\ndelete z\n")
    return {name: [name] for name in ("parse", "complete", "export")} | {
        "rewrite": ["rewrite", "--script", "script"]
    }


@pytest.mark.parametrize("command", ["parse", "complete", "export", "rewrite"])
def test_every_command_keeps_what_it_replaces_and_a_second_run_keeps_the_first_copy(
    tmp_path, commands, capsys, command
):
    document = open_trees(tmp_path, "a")
    change(document, 0, comment="mine")
    document.save()
    for word, kept in [("b", "trees.mrg.bak"), ("b", ""), ("c", "trees.mrg-2.bak")]:
        write_trees(tmp_path / "new.mrg", word)
        assert main([*commands[command], "new.mrg", "-o", "trees.mrg"]) == 0
        told = [text for text in capsys.readouterr().err.splitlines() if "kept" in text]
        assert told == [f"espalier: trees.mrg is kept as {kept}"] * bool(kept)
    assert Path("trees.mrg.bak").read_text() == line("a") and " b)" in Path("trees.mrg-2.bak").read_text()
    assert StoredDocument.open("trees.mrg.bak")[0].comment == "mine"
    assert len(list(tmp_path.glob("*.bak"))) == 2 and not StoredDocument.open("trees.mrg")[0].comment


@pytest.mark.parametrize("command", ["export", "rewrite"])
def test_the_replaced_files_of_a_folder_are_kept_as_private_as_they_were(commands, capsys, command):
    for folder, word in (("in", "new"), ("out", "old")):
        Path(folder).mkdir()
        for name in "ab":
            write_trees(Path(folder, f"{name}.mrg"), word).chmod(0o600)
    assert main([*commands[command], "in", "-o", "out"]) == 0
    assert capsys.readouterr().err.count("kept as") == 1
    copies = [(path.read_text(), path.stat().st_mode) for path in Path("out").glob("*.bak")]
    assert copies == [(line("old"), Path("in/a.mrg").stat().st_mode)] * 2


@pytest.mark.parametrize("command", ["parse", "complete", "export", "rewrite", "search"])
def test_damage_ends_in_status_1_and_what_is_sound_is_written(commands, capsys, command):
    Path("a.mrg").write_text(line("a") + "( (S (NP) (VP (VB b))))\n" + line("c"))
    words = (
        ["search", "--count", "S", "a.mrg"]
        if command == "search"
        else [*commands[command], "a.mrg", "-o", "-"]
    )
    assert main(words) == 1
    printed = capsys.readouterr()
    assert printed.err.count("a.mrg, line 2") == 1
    assert printed.out == "2\n" if command == "search" else " a)" in printed.out and " c)" in printed.out


def test_a_file_that_is_piped_in_counts_as_an_input(tmp_path, monkeypatch, capsys):
    file, script = write_trees(tmp_path / "a.mrg", "a"), tmp_path / "script"
    script.write_text("ZZ=z\n\ndelete z\n")

    def piped(*command):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(file.read_bytes())))
        return main([*command, "-", "-o", str(file)])

    assert main(["parse", str(file), "-o", str(file)]) == 2 and "replace the input" in capsys.readouterr().err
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


@pytest.mark.parametrize("command", [["status"], ["train", "--check", "--from", "gtn"]])
def test_a_report_on_damaged_trees_ends_in_status_1(tmp_path, command):
    path = write_trees(tmp_path / "a.mrg", *"abcdefgh")
    assert main([*command, str(path)]) == 0
    path.write_text(path.read_text() + "( (S (NP) (VP (VB b))))\n")
    assert main([*command, str(path)]) == 1
