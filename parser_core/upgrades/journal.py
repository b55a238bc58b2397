"""The journals of documents and adjudications. Until version 3 they held sentences' state in its old form."""

from collections.abc import Callable

from parser_core.trees.tree import tree_from_json
from parser_core.upgrades import versions
from parser_core.upgrades.state import Json, sentence_state


def upgraded(records: list[Json], text_of_slot: Callable[[int], str] = lambda slot: "") -> list[Json]:
    """Records say their version where it changes: recovered work goes on in the journal that it came from."""
    version, found = versions.JOURNAL.number, []
    for record in records:
        version = record.get("version", version)
        found.append(record if version == versions.JOURNAL.number else _record(record, version, text_of_slot))
    return found


def _record(record: Json, version: int, text_of_slot: Callable[[int], str]) -> Json:
    if "rows" in record:
        rows = [
            [slot, text, damaged, sentence_state(state, text or text_of_slot(slot), version), exact]
            for slot, text, damaged, state, exact in record["rows"]
        ]
        return record | {"rows": rows}
    if record.get("edited"):
        edited = [
            [words, tree, sentence_state(state, str(tree_from_json(tree)) if tree else "", version)]
            for words, tree, state in record["edited"]
        ]
        return record | {"edited": edited}
    if record.get("comment") is not None:
        return record | {"comment": sentence_state(record, "", version).get("comments", [None])[0]}
    return record
