"""The state file beside a treebank, laid out so that git merges work on different sentences.

Git reports a conflict where two branches change the same line or neighbouring ones. So every sentence has a
first and a last line that never change, with what is said about it between them. It stays JSON, by which an
older Espalier knows to leave it alone.
"""

import glob
import json
import os
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from parser_core.basics.errors import InputError
from parser_core.basics.files import real_path
from parser_core.corpus.state.record import BLANK, SentenceState, State, Unplaced
from parser_core.formats.brackets.conflicts import conflict_in

FORMAT_VERSION = 2


class DamagedStateError(InputError):
    pass


def state_path(treebank: Path) -> Path:
    """Beside the file itself, so that every link to it finds the same state."""
    return Path(f"{real_path(treebank)}.espalier")


def pending_path(treebank: Path, digest: str) -> Path:
    """Where new state waits while the treebank is being replaced by the one with this digest."""
    return Path(f"{state_path(treebank)}-next-{digest[:16]}")


def pending_paths(treebank: Path) -> list[Path]:
    """What saves that were cut short have left, in either version."""
    final = state_path(treebank)
    endings = ("-next", "-next-" + "[0-9a-f]" * 16)
    return [path for ending in endings for path in final.parent.glob(glob.escape(final.name) + ending)]


def _read_if_there(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        if not os.path.lexists(path):
            return b""
        raise InputError(error.strerror or str(error), path) from error


def read_state_bytes(treebank: Path, digest: str) -> bytes:
    """The state that belongs to the treebank with this digest, also after a save that was cut short."""
    final = state_path(treebank)
    if f'"digest": "{digest}"'.encode() in (version_1 := _read_if_there(Path(f"{final}-next"))):
        return version_1
    return _read_if_there(pending_path(treebank, digest)) or _read_if_there(final)


def unique_ids(ids: list[str], fingerprint_at: Callable[[int], str]) -> list[str]:
    """A new id is the tree's fingerprint, numbered if need be, and so the same in every clone."""
    known, used, unique = set(ids), {""}, []
    if len(known) == len(ids) and "" not in known:
        return ids
    copies: Counter[str] = Counter()
    for at, name in enumerate(ids):
        if name in used:
            name = tree = fingerprint_at(at)
            while name in used or name in known:
                copies[tree] += 1
                name = f"{tree}-{copies[tree] + 1}"
        used.add(name)
        unique.append(name)
    return unique


def encode_state(state: State) -> bytes:
    annotations, records = state.annotations, list[dict[str, Any]]()
    for at, (name, tree) in enumerate(zip(state.ids, state.fingerprints, strict=True)):
        if at in annotations:
            records.append({"id": name, "tree": tree, **annotations[at].to_json()})
        else:
            records.append({"id": name} if name.startswith(tree) else {"id": name, "tree": tree})
    for name, tree, annotation, before in reversed(sorted(state.unplaced, key=lambda entry: entry.before)):  # noqa: C413
        records.insert(before, {"id": name, "tree": tree, "gone": True, **annotation.to_json()})
    # One call is far quicker than one a sentence. Quotes inside strings are escaped, so the cuts are safe.
    lines = json.dumps(records, ensure_ascii=False, check_circular=False)[1:-2]
    lines = lines.replace('}, {"id": ', '\n},\n{"id": ').replace(', "tree": ', '\n, "tree": ')
    head = f'{{"format": "espalier-state", "version": {FORMAT_VERSION}, "draft": {json.dumps(state.draft)},\n'
    # The null spares the last sentence from being the one without a comma.
    text = head + ' "sentences": [\n' + (lines and lines + "\n},\n") + "null]}\n"
    # Half a surrogate pair, which a clipboard can deliver, becomes its JSON escape.
    return text.encode(errors="backslashreplace")


def _from_version_1(stored: Mapping[str, Any]) -> State:
    trees = " ".join(stored["trees"]).split()
    return State(
        [""] * len(trees),
        trees,
        unplaced=[
            Unplaced("", str(entry["tree"]), SentenceState.from_json(entry), len(trees))
            for entry in stored["unplaced"]
        ],
        draft=bool(stored["draft"]),
        numbered=[
            (int(entry["number"]) - 1, SentenceState.from_json(entry)) for entry in stored["sentences"]
        ],
    )


def _from_version_2(stored: Mapping[str, Any]) -> State:
    state = State(draft=bool(stored["draft"]))
    ids, fingerprints = state.ids, state.fingerprints
    for record in filter(None, stored["sentences"]):
        name = str(record["id"])
        if len(record) == 1:
            tree = name.partition("-")[0]
        else:
            tree, annotation = str(record["tree"]), SentenceState.from_json(record)
            if "gone" in record:
                state.unplaced.append(Unplaced(name, tree, annotation, len(ids)))
                continue
            if annotation is not BLANK:
                state.annotations[len(ids)] = annotation
        ids.append(name)
        fingerprints.append(tree)
    return state


def decode_state(data: bytes, path: Path) -> list[State]:
    """The state or, where git has left a conflict in the file, that of each side."""
    try:
        text = data.decode(json.detect_encoding(data))
        conflict = conflict_in(text) if ">>>>>>>" in text else None
        sides = [json.loads(side) for side in ((conflict.ours, conflict.theirs) if conflict else (text,))]
        if all(side["version"] <= FORMAT_VERSION for side in sides):
            return [(_from_version_1 if side["version"] == 1 else _from_version_2)(side) for side in sides]
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        raise DamagedStateError("the state file is damaged", path) from None
    raise InputError(
        "the state file was written by a newer Espalier: update Espalier to open this file", path
    )
