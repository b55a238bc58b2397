"""The current version of everything that is stored. One that only adds keys with defaults needs no upgrade."""

from pathlib import Path
from typing import NamedTuple

from parser_core.basics.errors import InputError


class NewerError(InputError):
    pass


class Version(NamedTuple):
    name: str
    number: int

    def refuse_newer(self, stored: float, path: Path | None = None) -> None:
        if stored > self.number:
            cause = f"the {self.name} has format {stored:g}, from a newer Espalier"
            raise NewerError(f"{cause}; this one reads up to {self.number}", path)


STATE = Version("state file", 3)
JOURNAL = Version("journal", 3)
SETTINGS = Version("settings file", 1)
ACTIVITY = Version("activity record", 1)
EFFORT = Version("record of edits", 1)
# Caches have their version in their file names. Those of another are not read, and are made anew.
ENCODER_CACHE = Version("cached encoder", 1)
LEARNT_CACHE = Version("cache of what was learnt", 1)
PROJECT = Version("project file", 3)
MODEL = Version("model", 3)
JOB = Version("job", 3)
CHECKPOINT = Version("checkpoint", 2)
