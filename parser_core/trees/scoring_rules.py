"""What a score leaves out and what it takes for equal, as an EVALB parameter file says it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from parser_core.basics.errors import InputError

_VALUES = {"DELETE_LABEL": 1, "DELETE_LABEL_FOR_LENGTH": 1, "EQ_LABEL": 2, "EQ_WORD": 2}
_VALUES |= {"LABELED": 1, "CUTOFF_LEN": 1, "DEBUG": 1, "MAX_ERROR": 1, "QUOTE_LABEL": 1}


@dataclass(frozen=True)
class ScoringRules:
    """A deleted tag takes its word out of the sentence; a deleted label takes out only its bracket."""

    deleted: frozenset[str] = frozenset()
    equal_labels: Mapping[str, str] = field(default_factory=dict)
    equal_words: Mapping[str, str] = field(default_factory=dict)
    is_labelled: bool = True
    cutoff: int | None = None  # Sentences up to this length are also scored on their own.
    deleted_for_length: frozenset[str] = frozenset()

    def label(self, label: str) -> str:
        return self.equal_labels.get(label, label)


COLLINS = ScoringRules(frozenset({"TOP", ",", ":", "``", "''", "."}), {"PRT": "ADVP"})


def _classes(pairs: list[list[str]]) -> dict[str, str]:
    """Each name with the one that stands for all that are equal to it."""
    heads: dict[str, str] = {}
    for first, second in pairs:
        kept, merged = heads.get(first, first), heads.get(second, second)
        heads = {name: kept if head == merged else head for name, head in heads.items()} | {merged: kept}
    return heads


def read_parameters(text: str) -> ScoringRules:
    given: dict[str, list[list[str]]] = {key: [] for key in _VALUES}
    for number, line in enumerate(text.splitlines(), 1):
        key, *values = line.split() or ["#"]
        if key.startswith("#"):
            continue
        if key not in _VALUES:
            raise InputError(f"{key[:40]} is not one of EVALB's parameters", line=number)
        if len(values) < _VALUES[key]:
            raise InputError(f"{key} lacks a value", line=number)
        if key in ("LABELED", "CUTOFF_LEN") and not values[0].isdecimal():
            raise InputError(f"{key} takes a number", line=number)
        given[key].append(values[: _VALUES[key]])
    if not any(given.values()):
        raise InputError("the file holds none of EVALB's parameters")
    return ScoringRules(
        frozenset(label for (label,) in given["DELETE_LABEL"]),
        _classes(given["EQ_LABEL"]),
        _classes(given["EQ_WORD"]),
        all(int(value) for (value,) in given["LABELED"][-1:]),
        next((int(value) for (value,) in given["CUTOFF_LEN"][-1:]), None),
        frozenset(label for (label,) in given["DELETE_LABEL_FOR_LENGTH"]),
    )
