"""Durable writing on macOS, against a stand-in for its fcntl."""

import errno
import os
import stat
import sys
from types import SimpleNamespace

import pytest

from parser_core.basics import disk
from parser_core.basics.saving import SaveError, write_atomically
from parser_core.models.format import write_folder

F_FULLFSYNC = 51


@pytest.fixture
def drive(monkeypatch):
    """Notes the size of each file that is flushed, or refuses with `error`."""
    drive = SimpleNamespace(flushed=[], error=0)

    def fcntl(descriptor, command):
        if drive.error:
            raise OSError(drive.error, os.strerror(drive.error))
        status = os.fstat(descriptor)
        drive.flushed.append((command, "folder" if stat.S_ISDIR(status.st_mode) else status.st_size))

    monkeypatch.setattr(disk, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setitem(sys.modules, "fcntl", SimpleNamespace(fcntl=fcntl, F_FULLFSYNC=F_FULLFSYNC))
    return drive


def test_a_save_and_a_model_are_flushed_through_the_drives_cache(drive, tmp_path):
    write_folder(tmp_path / "model", {"weights": b"12"})
    write_atomically(tmp_path / "a.mrg", b"(S a)")
    renaming = [] if os.name == "nt" else [(F_FULLFSYNC, "folder")]
    assert drive.flushed == [(F_FULLFSYNC, 2), (F_FULLFSYNC, 5), *renaming]


def test_a_server_that_cannot_flush_still_takes_the_save(drive, tmp_path):
    drive.error = errno.ENOTSUP
    write_atomically(tmp_path / "a.mrg", b"(S a)")
    assert (tmp_path / "a.mrg").read_bytes() == b"(S a)"


def test_a_failed_flush_leaves_the_old_file(drive, tmp_path):
    (tmp_path / "a.mrg").write_bytes(b"(S old)")
    drive.error = errno.EIO
    with pytest.raises(SaveError, match="nothing was changed"):
        write_atomically(tmp_path / "a.mrg", b"(S new)")
    assert (tmp_path / "a.mrg").read_bytes() == b"(S old)"
