"""Installs torch where it was left out: a checkout's first start does, as it can take gigabytes."""

import importlib
import importlib.util
import platform
import re
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from parser_core.basics import files
from parser_core.basics.errors import InputError

REQUIREMENT = "torch==2.13.0"  # as in pyproject.toml
SIZE = "about 3 GB, with its libraries for GPUs" if sys.platform == "linux" else "about 150 MB"
_RAW_PROGRESS = re.compile(r"Progress (\d+) of (\d+)")
_FIRST_PIP_WITH_RAW_PROGRESS = [24, 1]


def is_missing() -> bool:
    return importlib.util.find_spec("torch") is None


def refusal(needer: str) -> InputError:
    return InputError(
        f"{needer} needs PyTorch, which is not installed; build_spec/start.py --install adds it"
    )


def check_installable() -> None:
    if sys.platform == "darwin" and platform.machine() != "arm64":
        raise InputError("this needs PyTorch, which has no build for Intel Macs or for an Intel Python")
    if sys.prefix == sys.base_prefix or importlib.util.find_spec("pip") is None:  # not ours to change
        raise InputError(f"this needs PyTorch: add {REQUIREMENT} to the Python that runs Espalier")


class Download(NamedTuple):
    """Of one file. pip learns of the next only as it goes."""

    done: int
    size: int


def read_progress(line: bytes) -> Download | None:
    """From a line of pip's. None while it does anything but download."""
    found = _RAW_PROGRESS.match(line.decode(errors="replace"))
    return Download(int(found[1]), int(found[2])) if found and int(found[1]) < int(found[2]) else None


def _move_into(source: Path, target: Path) -> None:
    if source.is_dir() and target.is_dir():
        # Espalier looks for torch's folder and pip for the records, so neither may come before the rest.
        for entry in sorted(source.iterdir(), key=lambda it: (it.suffix == ".dist-info", it.name == "torch")):
            _move_into(entry, target / entry.name)
    else:
        files.rename(source, target)


class Installation:
    """The caller runs `command` with `variables`, then calls `finish`, or `close` to give up.

    pip works in a folder apart, so that stopping it at any moment leaves no half of a package behind.
    """

    def __init__(self) -> None:
        from importlib import metadata  # Slow to import, and every command imports this module.

        from filelock import FileLock, Timeout

        check_installable()
        self._environment = Path(sys.prefix)
        self._staging = self._environment / "staging"
        self._lock = FileLock(self._environment / "staging.lock")
        try:
            self._lock.acquire(timeout=0)
            shutil.rmtree(self._staging, ignore_errors=True)
            (self._staging / "tmp").mkdir(parents=True)
        except Timeout:
            raise InputError("another Espalier is installing PyTorch just now") from None
        except OSError as error:
            raise InputError(f"PyTorch cannot be installed here: {error.strerror}", sys.prefix) from error
        self.command = [sys.executable, "-P", "-m", "pip", "install", REQUIREMENT]
        self.command += ["--prefix", str(self._staging), "--no-warn-script-location"]
        # Compiling all of torch takes longer than unpacking it, and the bar cannot show how far that is.
        self.command += ["--no-compile", "--no-input", "--disable-pip-version-check"]
        if list(map(int, re.findall(r"\d+", metadata.version("pip")))) >= _FIRST_PIP_WITH_RAW_PROGRESS:
            self.command += ["--progress-bar", "raw"]
        # The system's own temporary folder may be in memory, and too small.
        self.variables = {"TMPDIR": str(self._staging / "tmp"), "PYTHONUNBUFFERED": "1"}

    def finish(self, succeeded: bool, last_words: str) -> None:
        try:
            if not succeeded:
                raise InputError(
                    "PyTorch could not be installed. Check that this computer is online and that its disk "
                    f"has room. pip says: {last_words.removeprefix('ERROR: ') or 'nothing'}"
                )
            shutil.rmtree(self._staging / "tmp", ignore_errors=True)
            _move_into(self._staging, self._environment)
            importlib.invalidate_caches()
        except OSError as error:
            raise InputError(f"PyTorch could not be installed: {error.strerror}", error.filename) from error
        finally:
            self.close()

    def close(self) -> None:
        if self._lock.is_locked:
            shutil.rmtree(self._staging, ignore_errors=True)
            self._lock.release()
