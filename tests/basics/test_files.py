import os
import threading

import pytest

from parser_core.basics import files
from parser_core.basics.saving import FileChangedError, SaveError, write_atomically
from parser_core.corpus.collection import Corpus
from parser_core.corpus.storage.stored import StoredDocument
from tests.corpus.bracket_samples import change, line, set_word

windows_only = pytest.mark.skipif(os.name != "nt", reason="only Windows refuses to replace an open file")


@pytest.mark.parametrize(
    ("path", "spelling"),
    [
        ("C:/trees/old/../a.mrg", r"\\?\C:\trees\a.mrg"),
        (r"\\server\share\a.mrg", r"\\?\UNC\server\share\a.mrg"),
        (r"\\?\C:\trees\a.mrg", r"\\?\C:\trees\a.mrg"),
    ],
)
def test_windows_paths_have_a_spelling_with_no_limit(path, spelling):
    assert files.extended(path) == spelling


@pytest.fixture
def limited_paths(monkeypatch):
    """Wine, and a Windows whose administrator has lifted the limit, would pass any length."""

    def limited(call):
        def refusing(*paths, **options):
            for path in (str(path) for path in paths if isinstance(path, str | os.PathLike)):
                if len(path) >= 260 and not path.startswith("\\\\?\\"):
                    raise FileNotFoundError(2, "The system cannot find the path specified", path)
            return call(*paths, **options)

        return refusing

    if os.name == "nt":
        for name in ("builtins.open", "io.open"):
            monkeypatch.setattr(name, limited(open))
        for name in ("stat", "lstat", "scandir", "replace", "unlink", "chmod"):
            monkeypatch.setattr(os, name, limited(getattr(os, name)))


@pytest.mark.parametrize("length", [255, 320])
def test_a_file_with_a_long_path_is_found_saved_and_guarded(tmp_path, length, limited_paths):
    top = tmp_path / "corpus"
    path = top / ("a" * 60) / ("b" * (length - len(str(top)) - 72)) / "trees.mrg"
    files.reachable(path.parent).mkdir(parents=True)
    write_atomically(path, line("a").encode())
    assert Corpus(top).files == [path]
    document = StoredDocument.open(path)
    set_word(document, 0, "b")
    change(document, 0, comment="kept")
    document.save()
    assert StoredDocument.open(path)[0].comment == "kept"
    write_atomically(path, line("c").encode())
    with pytest.raises(FileChangedError):
        document.save()
    first = document.save(overwrite=True)
    write_atomically(path, line("d").encode())
    second = document.save(overwrite=True)
    assert [files.reachable(it).read_text() for it in (first, second, path)] == list(map(line, "cdb"))


@windows_only
def test_a_save_waits_for_a_program_that_holds_the_file_for_a_moment(tmp_path):
    write_atomically(tmp_path / "a", b"old")
    with open(tmp_path / "a", "rb") as scanner:
        threading.Timer(0.1, scanner.close).start()
        write_atomically(tmp_path / "a", b"new")
    assert (tmp_path / "a").read_bytes() == b"new"


@windows_only
def test_a_save_says_so_if_the_file_stays_held(tmp_path):
    write_atomically(tmp_path / "a", b"old")
    with open(tmp_path / "a", "rb"), pytest.raises(SaveError, match="another program holds the file"):
        write_atomically(tmp_path / "a", b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]
