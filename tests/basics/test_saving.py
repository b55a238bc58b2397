import errno
import os

import pytest

from parser_core.basics.saving import FileChangedError, SaveError, atomic_writer, write_atomically
from parser_core.corpus.sentence import Status
from parser_core.corpus.storage.stored import StoredDocument
from tests.corpus.bracket_samples import change, line, open_trees, set_word, write_trees

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and modes")


def snapshot(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@posix_only
def test_saving_keeps_a_link_and_the_mode(tmp_path):
    real, link = write_trees(tmp_path / "real.mrg", "a"), tmp_path / "link.mrg"
    real.chmod(0o640)
    link.symlink_to(real)
    document = StoredDocument.open(link)
    set_word(document, 0, "b")
    change(document, 0, comment="private")
    document.save()
    assert link.is_symlink() and real.read_text() == line("b")
    assert {file.stat().st_mode & 0o777 for file in tmp_path.iterdir()} == {0o640}
    assert StoredDocument.open(real)[0].comment == "private"


def test_an_error_while_writing_leaves_the_old_file(tmp_path):
    write_atomically(tmp_path / "a", b"old")
    with pytest.raises(KeyError), atomic_writer(tmp_path / "a") as file:
        file.write(b"new")
        raise KeyError
    assert snapshot(tmp_path) == {"a": b"old"}


@pytest.mark.parametrize("failing", ["trees.mrg", "trees.mrg.espalier"])
def test_a_full_disk_loses_neither_version(tmp_path, monkeypatch, failing):
    document = open_trees(tmp_path, "a")
    change(document, 0, comment="first")
    document.save()
    before, sync = snapshot(tmp_path), os.fsync
    set_word(document, 0, "b")

    def full(descriptor):
        if list(tmp_path.glob(f".{failing}.espalier-*")):
            raise OSError(errno.ENOSPC, "No space left on device")
        sync(descriptor)

    with monkeypatch.context() as patch, pytest.raises(SaveError, match=r"trees\.mrg: .*disk is full"):
        patch.setattr(os, "fsync", full)
        document.save()
    assert snapshot(tmp_path) == before and document.is_modified
    document.save()
    assert document.path.read_text() == line("b")


def test_a_read_only_file_is_refused_and_save_as_works(tmp_path):
    document = open_trees(tmp_path, "a")
    document.path.chmod(0o444)
    set_word(document, 0, "b")
    with pytest.raises(SaveError, match="read-only"):
        document.save()
    document.save_as(tmp_path / "copy.mrg")
    assert snapshot(tmp_path) == {"trees.mrg": line("a").encode(), "copy.mrg": line("b").encode()}
    assert document.name == "copy.mrg" and not document.is_modified


def test_another_programs_change_is_seen_even_with_the_same_size_and_time(tmp_path):
    document = open_trees(tmp_path, "a")
    set_word(document, 0, "b")
    status = document.path.stat()
    write_trees(document.path, "c")
    os.utime(document.path, ns=(status.st_atime_ns, status.st_mtime_ns))
    with pytest.raises(FileChangedError):
        document.save()
    backup = document.save(overwrite=True)
    assert (document.path.read_text(), backup.read_text()) == (line("b"), line("c"))


def test_a_touched_or_deleted_file_is_no_conflict(tmp_path):
    document = open_trees(tmp_path, "a")
    write_trees(document.path, "a")
    assert not document.changed_on_disk()
    document.path.unlink()
    document.save()
    assert document.path.read_text() == line("a")


def test_a_second_window_is_warned_and_cannot_overwrite_the_firsts_state(tmp_path):
    first = open_trees(tmp_path, "a")
    second = StoredDocument.open(first.path)
    assert first.lock() and not second.lock()
    change(first, 0, status=Status.ACCEPTED)
    first.save()
    change(second, 0, status=Status.FLAGGED)
    assert second.changed_on_disk()
    with pytest.raises(FileChangedError):
        second.save()
    first.save_as(tmp_path / "other.mrg")
    assert second.lock() and not StoredDocument.open(first.path).lock()
