"""The line of models that learning while you annotate leaves, and when the next is due. No torch here.

Each update is an ordinary model of the user's, with one more file that names the model before it.
"""

from __future__ import annotations

import contextlib
import json
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from parser_core.basics.errors import InputError
from parser_core.basics.files import shared_name
from parser_core.models import format as model_format
from parser_core.models import library
from parser_core.trees.tree import Tree
from parser_core.upgrades import versions

FILE = "learnt.json"
LEAST_HELD_OUT = 8
_HELD_OUT_ONE_IN = 6
_FIRST_UPDATE = 50  # accepted sentences
_GAP = (30, 200)  # between updates: a third of the accepted sentences, within these bounds
_KEPT_UPDATES = 3


@dataclass(frozen=True)
class Lineage:
    origin: str  # the model that learning began from: by its name
    previous: str
    number: int
    learnt: frozenset[int]  # the fingerprints of the trees that this model or an earlier update has learnt

    def to_bytes(self) -> bytes:
        return json.dumps(
            {"format_version": versions.LINEAGE.number, **vars(self), "learnt": sorted(self.learnt)}
        ).encode()


def read_lineage(model: Path) -> Lineage | None:
    """None for a model that is not an update."""
    try:
        data = json.loads((model / FILE).read_bytes())
        versions.LINEAGE.refuse_newer(data["format_version"], model)
        return Lineage(
            str(data["origin"]), str(data["previous"]), int(data["number"]), frozenset(data["learnt"])
        )
    except FileNotFoundError:
        return None
    except versions.NewerError:
        raise
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise model_format.damaged(model, f"{FILE} cannot be read") from error


def next_lineage(model: Path, learnt: frozenset[int]) -> Lineage:
    name = model.resolve().name
    if earlier := read_lineage(model):
        return Lineage(shared_name(earlier.origin), name, earlier.number + 1, earlier.learnt | learnt)
    return Lineage(name, name, 1, learnt)


def next_folder(model: Path) -> Path:
    lineage = next_lineage(model, frozenset())
    stem = lineage.origin[:36]
    return library.folder_for(library.unused_name(f"{stem}-learnt-{lineage.number}"))


def model_before(model: Path) -> Path:
    """What rolling this update back returns to: the update before it or, if that is gone, the origin."""
    lineage = read_lineage(model)
    if lineage is None:
        raise InputError(
            "this model has learnt nothing from your annotation, so there is nothing to roll back"
        )
    for name in (lineage.previous, lineage.origin):
        for place in (model.parent / name, name):
            with contextlib.suppress(InputError):
                return model_format.find_model(place)
    return model_format.find_model(lineage.origin)


def delete_old_updates(newest: Path, delete: Callable[[Path], None] = library.delete_model) -> None:
    """Keeps the last few updates, since each is as large as the model. The origin is never touched."""
    model = newest
    with contextlib.suppress(InputError):
        for _ in range(_KEPT_UPDATES):
            model = model_before(model)
        if read_lineage(model):
            delete(model)


def fingerprint(tree: Tree) -> int:
    return zlib.crc32(repr((tree.words, tree.tags, tree.labelled_brackets())).encode("utf-8", "replace"))


def is_held_out(tree: Tree) -> bool:
    """Decided by the words alone, so that no update ever learns a sentence on which a later one is judged."""
    return zlib.crc32(" ".join(tree.words).encode("utf-8", "replace")) % _HELD_OUT_ONE_IN == 0


def next_update_at(accepted_at_last: int) -> int:
    """The number of accepted sentences at which an update is tried next."""
    return max(_FIRST_UPDATE, accepted_at_last + min(max(accepted_at_last // 3, _GAP[0]), _GAP[1]))
