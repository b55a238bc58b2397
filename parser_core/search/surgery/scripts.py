"""Running rules, of whatever language, on many trees."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from parser_core.basics.errors import InputError
from parser_core.formats.brackets.reader import parse_tree
from parser_core.search.errors import PatternError, RuleError
from parser_core.search.files import Key, in_batches
from parser_core.search.matching.forest import Outline
from parser_core.search.matching.matcher import Way
from parser_core.search.surgery.nodes import Patient
from parser_core.trees.tree import Tree


class ScriptRule(Protocol):
    line: int

    @property
    def remarks(self) -> list[str]: ...

    def ways(self, trees: Sequence[str | Outline]) -> dict[int, list[Way]]: ...

    def apply(self, patient: Patient, ways: list[Way]) -> None: ...


class Rewritten(NamedTuple):
    """`after` is None for a tree that was deleted. `notices` are what the script's author may not expect."""

    before: Tree
    after: Tree | None
    notices: list[str]


class Script(NamedTuple):
    rules: Sequence[ScriptRule]

    @property
    def remarks(self) -> list[str]:
        return [remark for rule in self.rules for remark in rule.remarks]

    def rewrite(self, trees: Iterable[tuple[Key, str]]) -> Iterator[tuple[Key, Rewritten]]:
        """Those of the sound trees that the script changes, in their order. Raises RuleError."""
        for keys, texts in in_batches(trees):
            current: dict[int, str | Outline] = dict(enumerate(texts))
            patients: dict[int, Patient] = {}
            lines: dict[int, int] = {}  # of the last rule to touch each
            at = 0
            try:
                for rule in self.rules:
                    places = list(current)
                    for place, ways in rule.ways(list(current.values())).items():
                        at = places[place]
                        lines[at] = rule.line
                        patients[at] = patients.get(at) or Patient(parse_tree(texts[at]))
                        rule.apply(patients[at], ways)
                        current[at] = patients[at].outline()
                        if not current[at]:
                            del current[at]
                for at, patient in sorted(patients.items()):
                    if (after := patient.result()) != patient.before:
                        yield keys[at], Rewritten(patient.before, after, [*dict.fromkeys(patient.notices)])
            except PatternError as error:
                cause = f"the rule at line {rule.line} of the script failed: {error.fault}"
                raise InputError(cause) from None
            except InputError as error:
                cause = f"the rule at line {lines[at]} of the script was stopped: {error.cause}"
                raise RuleError(cause, keys[at]) from None
