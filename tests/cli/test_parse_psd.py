from parser_core import read_trees
from parser_core.cli import main, parse
from parser_core.trees.ids import id_of
from tests.fake_parser import FakeParser


def test_a_psd_file_gets_wrappers_and_ids_and_sentences_keep_their_own(tmp_path, monkeypatch):
    monkeypatch.setattr(parse, "open_parser", lambda _: FakeParser())
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.txt").write_text("The goat slept. A moth sat on it.")
    assert (
        main(["parse", "in.txt", "-o", "1900.goat.psd"])
        == main(["parse", "1900.goat.psd", "-o", "b.PSD"])
        == 0
    )
    for name in ("1900.goat.psd", "b.PSD"):
        assert [id_of(tree) for tree in read_trees(name)] == ["1900.GOAT,.1", "1900.GOAT,.2"]
        first, second, rest = (tmp_path / name).read_text().split("\n\n")
        assert first.startswith("( (") and second.endswith("\n  (ID 1900.GOAT,.2))") and not rest
