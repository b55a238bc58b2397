"""The state file's text, laid out so that git can merge it.

Git reports a conflict where two branches change the same line or neighbouring ones. So every sentence has a
first and a last line that never change, with its state between them. Its comments follow, a line each. They name
their sentence, since a merge may put another between. It stays JSON, by which any Espalier can read its version.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from parser_core.basics.errors import InputError
from parser_core.corpus.comments import Comment
from parser_core.corpus.state.record import BLANK, FileState, Gone, SentenceState
from parser_core.formats.brackets.conflicts import versions_in
from parser_core.upgrades import versions
from parser_core.upgrades.state import upgraded

_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


class DamagedStateError(InputError):
    pass


def first_tree(id: str) -> str:
    """The fingerprint of the tree that the sentence had when it was given its id."""
    return id.partition("-")[0]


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


def _record(id: str, tree: str, state: SentenceState, gone: bool = False) -> str:
    if state is BLANK and not gone and id.startswith(tree):
        return f'{{"id": {_json(id)}\n}},\n'
    fields: dict[str, Any] = ({"tree": tree, "gone": True} if gone else {"tree": tree}) | state.to_json()
    comments = "".join(f"{_json({'on': id, **comment})},\n" for comment in fields.pop("comments", ()))
    return f'{{"id": {_json(id)}\n, {_json(fields)[1:-1]}\n}},\n{comments}'


def encode_state(file: FileState) -> bytes:
    records = [
        _record(id, tree, file.states.get(at, BLANK))
        for at, (id, tree) in enumerate(zip(file.ids, file.fingerprints, strict=True))
    ]
    for id, tree, state, before in reversed(sorted(file.gone, key=lambda each: each.before)):  # noqa: C413
        records.insert(before, _record(id, tree, state, gone=True))
    head = _json({"format": "espalier-state", "version": versions.STATE.number, "draft": file.draft})[:-1]
    # The null spares the last sentence from being the one without a comma. Half a surrogate pair, which a
    # clipboard can deliver, becomes its JSON escape.
    return (head + ',\n "sentences": [\n' + "".join(records) + "null]}\n").encode(errors="backslashreplace")


def _with_comments(records: list[Any]) -> Iterator[tuple[dict[str, Any], list[Comment]]]:
    """Each sentence's record. A comment is on the last one with its id, or else on a sentence that is gone."""
    sentences: list[dict[str, Any]] = []
    comments: dict[int, list[Comment]] = defaultdict(list)
    latest: dict[str, int] = {}
    places = {record["id"]: at for at, record in enumerate(each for each in records if "on" not in each)}
    strays: dict[str, int] = {}
    for record in records:
        if (on := record.get("on")) is None:
            latest[record["id"]] = len(sentences)
            sentences.append(record)
        elif on in places:
            comments[latest.get(on, places[on])].append(Comment.from_json(record))
        else:
            comments[strays.setdefault(on, -1 - len(strays))].append(Comment.from_json(record))
    yield from ((record, comments.get(at, [])) for at, record in enumerate(sentences))
    yield from (({"id": on, "gone": True}, comments[at]) for on, at in strays.items())


def _file_state(stored: Mapping[str, Any]) -> FileState:
    file = FileState(draft=bool(stored["draft"]))
    for record, comments in _with_comments([*filter(None, stored["sentences"])]):
        id = str(record["id"])
        state = BLANK if len(record) == 1 else SentenceState.from_json(record)
        state = state._replace(comments=tuple(comments)) if comments else state
        tree = str(record["tree"]) if "tree" in record else first_tree(id)
        if "gone" in record:
            file.gone.append(Gone(id, tree, state, len(file.ids)))
            continue
        if state is not BLANK:
            file.states[len(file.ids)] = state
        file.ids.append(id)
        file.fingerprints.append(tree)
    file.ids = unique_ids(file.ids, file.fingerprints.__getitem__)
    return file


def decode_state(data: bytes, path: Path, texts: Callable[[], Mapping[str, str]] = dict) -> list[FileState]:
    """The state or, where git has left a conflict in the file, that of each side.

    `texts` gives the treebank's trees by their fingerprints, which only an upgrade needs.
    """
    try:
        sides = [json.loads(side) for side in versions_in(data.decode(json.detect_encoding(data)))]
        versions.STATE.refuse_newer(max(side["version"] for side in sides), path)
        return [_file_state(upgraded(side, texts)) for side in sides]
    except versions.NewerError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        raise DamagedStateError("the state file is damaged", path) from None
