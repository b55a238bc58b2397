"""What a start has learnt in a project, in the user's cache. The trees are the truth, so any of it may be lost."""

import hashlib
import os
import shutil
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from parser_core.basics import folders
from parser_core.basics.errors import InputError
from parser_core.basics.saving import remove_abandoned_writes, write_atomically
from parser_core.upgrades.versions import LEARNT_CACHE

_KEPT_PROJECTS = 20
Part = Literal["heads", "state"]  # what parsing needs, and what further learning needs


class Learnt(NamedTuple):
    """How things stand after an update."""

    heads: int  # a checksum of those that are stored
    can_roll_back: bool
    notice: str = ""
    clash: tuple[str, Sequence[int]] | None = None  # what it is, and the positions of the odd trees


class LearntCache(NamedTuple):
    model: str
    place: Path | None  # the project's folder, or else what is open

    def path(self, part: Part) -> Path:
        name = hashlib.sha256(os.fsencode(f"{self.model}\n{self.place}")).hexdigest()[:16]
        return folders.cache_folder() / "learnt" / name / f"{part}-{LEARNT_CACHE.number}"

    def read(self, part: Part) -> bytes | None:
        try:
            return checked(self.path(part).read_bytes(), "the cache of what was learnt is damaged")
        except FileNotFoundError:
            return None

    def write(self, part: Part, data: bytes) -> None:
        path = self.path(part)
        if not path.parent.is_dir():
            path.parent.mkdir(parents=True, exist_ok=True)
            projects = sorted(path.parent.parent.iterdir(), key=os.path.getmtime)
            for old in projects[:-_KEPT_PROJECTS]:
                shutil.rmtree(old, ignore_errors=True)
        remove_abandoned_writes(path)
        write_atomically(path, with_checksum(data))


def with_checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4) + data


def checked(data: bytes, refusal: str) -> bytes:
    """What `with_checksum` was given."""
    if len(data) <= 4 or zlib.crc32(data[4:]).to_bytes(4) != data[:4]:
        raise InputError(refusal)
    return data[4:]
