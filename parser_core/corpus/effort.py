"""The edits that each accepted sentence cost, against the trees that its project then had. It stays here."""

import contextlib
import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from parser_core.basics.folders import data_folder
from parser_core.upgrades.versions import EFFORT

_POINTS, _LEAST_POOLED = 25, 3


class Effort(NamedTuple):
    trees: int  # accepted in the project, with this one
    words: int
    edits: int


def effort_file(place: Path | None) -> Path:
    """A text, and the treebank that it is saved as, are one place."""
    name = os.fsencode(place.with_suffix("") if place and place.is_file() else place or "")
    return data_folder() / "effort" / f"{hashlib.sha256(name).hexdigest()[:16]}.jsonl"


def record_effort(place: Path | None, effort: Effort) -> None:
    """A line is added, so several windows can record at once."""
    path = effort_file(place)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="ascii") as file:
        file.write(f"\n{json.dumps({'format_version': EFFORT.number, **effort._asdict()})}")


def read_effort(place: Path | None) -> list[Effort]:
    """Lines that were cut short, or are a newer Espalier's, are passed over."""
    path, found = effort_file(place), []
    for line in path.read_bytes().splitlines() if path.is_file() else ():
        with contextlib.suppress(ValueError, KeyError, TypeError):
            if (data := json.loads(line))["format_version"] <= EFFORT.number:
                found.append(Effort(*(int(data[name]) for name in Effort._fields)))
    return found


def pooled(sentences: Sequence[Effort]) -> list[Effort]:
    """Runs of sentences taken together, since one by itself says little. Each is placed at its last."""
    ordered = sorted((each for each in sentences if each.words), key=lambda each: each.trees)
    count = min(_POINTS, -(-len(ordered) // _LEAST_POOLED))
    runs = (ordered[at * len(ordered) // count : (at + 1) * len(ordered) // count] for at in range(count))
    return [Effort(run[-1].trees, sum(it.words for it in run), sum(it.edits for it in run)) for run in runs]
