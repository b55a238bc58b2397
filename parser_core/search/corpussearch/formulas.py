"""Reading a query's formula: calls of search functions, joined by AND, OR and NOT."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal, NamedTuple

from parser_core.search.corpussearch.functions import FUNCTIONS, SearchFunction
from parser_core.search.corpussearch.labels import Labels, alternatives, labels_of
from parser_core.search.scanner import Scanner

# A list has no spaces, but may go on in the next line after a bar.
LIST = r"(?:\\\S|\s+\|\s*|\|[ \t]*\n\s*|[^\s()])+"
_PREFIXES = re.compile(r"(?:!\s*|\[\d+\](?=[^|])|\{\d+\}(?=.))*")
_FUNCTION = r"([A-Za-z]+)(?:\s*([<>]))?(?=[\s\d()]|$)"
_OPERATOR = r"(?i:(AND|OR))(?![^\s(])(?!\s*:)"


class Argument(NamedTuple):
    """Arguments of one `name` are one node. Those that differ only by their `prefix` index are never one."""

    name: str
    labels: Labels
    prefix: str = ""
    is_negated: bool = False
    offset: int = 0


class Call(NamedTuple):
    function: SearchFunction
    subject: Argument | None = None
    target: Argument | None = None
    number: int = 0
    tested: Argument | None = None

    @property
    def nodes(self) -> list[Argument]:
        return [argument for argument in (self.subject, self.target) if argument]


@dataclass(frozen=True)
class Compound:
    operator: Literal["AND", "OR", "NOT"]
    parts: tuple[Formula, ...]


Formula = Call | Compound


def calls_in(formula: Formula, with_negated: bool = True) -> Iterator[Call]:
    if isinstance(formula, Call):
        yield formula
    elif with_negated or formula.operator != "NOT":
        for part in formula.parts:
            yield from calls_in(part, with_negated)


def did_you_mean(name: str, known: list[str]) -> str:
    spellings = {each.lower(): each for each in known}
    return "".join(f"; did you mean {spellings[it]}?" for it in get_close_matches(name.lower(), spellings, 1))


class FormulaReader(Scanner):
    """`flags` are the names of the arguments that have each {flag}. `warnings` have their offsets."""

    def __init__(self, text: str, definitions: dict[str, str]) -> None:
        super().__init__(text)
        self.definitions = definitions
        self.flags: dict[str, list[str]] = {}
        self.warnings: list[tuple[int, str]] = []
        self._names: dict[object, str] = {}

    def formula(self) -> Formula:
        formula, last = self._operand(), ""
        while found := self.take(_OPERATOR):
            operator: Literal["AND", "OR"] = "OR" if found[1].upper() == "OR" else "AND"
            if last not in ("", operator):
                self.warnings.append((found.start(), "AND and OR without brackets are read from the left"))
            earlier = formula.parts if last == operator and isinstance(formula, Compound) else (formula,)
            formula, last = Compound(operator, (*earlier, self._operand())), operator
        return formula

    def _operand(self) -> Formula:
        if self.take(r"(?i:NOT)(?=\s*\()|NOT(?=\s+\S+\s+[A-Za-z])(?!\s+(?i:i?doms|i?pre|has))"):
            return Compound("NOT", (self._operand(),))
        if not (opener := self.take(r"\(")):
            return self._call()
        formula = self.formula()
        if self.sees(r"\("):
            raise self.fault("AND or OR must stand here")
        if not self.take(r"\)"):
            if extra := self.sees(r"[^\s(){}:]+(?=[\s)])(?!\s*:)"):
                raise self.fault(f"cannot read {extra[0]} here")
            raise self.fault("the closing ) of this ( is missing", opener.start())
        return formula

    def _call(self) -> Call:
        first = self._argument()
        found = self.need(_FUNCTION, "a search function, such as iDoms,")
        function = FUNCTIONS.get(found[1].lower() + (found[2] or ""))
        if function is None:
            advice = did_you_mean(found[0], [*FUNCTIONS, *(each.name for each in FUNCTIONS.values())])
            raise self.fault(f"{found[0]} is not a search function{advice}", found.start())
        if function.takes == "l":
            return Call(function, tested=first)
        number = int(self.need(r"\d{1,9}(?![^\s()])", "a number")[0]) if "n" in function.takes else 0
        if "n" in function.takes[:-1] and not number:
            raise self.fault(f"{function.name} counts from 1", found.start())
        tested = self._argument() if "l" in function.takes else None
        target = self._argument(other=first) if "y" in function.takes else None
        if target and target.is_negated and first.is_negated:
            raise self.fault("only one argument of a function can have a !", target.offset)
        return Call(function, first, target, number, tested)

    def _argument(self, other: Argument | None = None) -> Argument:
        """Within one call, the same list twice is two nodes."""
        found = self.need(rf"(?:!\s+)?{LIST}" if self.sees(rf"!\s+{LIST}\s*\)") else LIST, "a label")
        marks = "" if found[0] == "!" else _PREFIXES.match(found[0])[0]  # type: ignore[index]
        written = "".join(found[0][len(marks) :].split())
        text, prefix = self.expanded(written), "".join(re.findall(r"\[\d+\]", marks))
        is_negated = "!" in marks
        if len(text) > 1 and text.startswith("!") and not written.startswith("!"):  # by its definition
            text, is_negated = text[1:], not is_negated
        spelling = "!" * ("!" in marks) + prefix + written.replace("%", r"\%")
        name = self._names.setdefault((prefix, is_negated, text), spelling)
        name += " (second)" * bool(other and other.name == name)
        for flag in re.findall(r"\{(\d+)\}", marks):
            self.flags.setdefault(flag, []).append(name)
        return Argument(name, self.labels(text, found.start()), prefix, is_negated, found.start())

    def expanded(self, text: str) -> str:
        return "|".join(self.definitions.get(part.removeprefix("$"), part) for part in alternatives(text))

    def labels(self, text: str, offset: int) -> Labels:
        try:
            if text:
                return labels_of(text)
        except re.error as error:
            raise self.fault(f"cannot read this label: {error.msg}", offset) from None
        raise self.fault("a label must stand here", offset)

    def node_argument(self, labels: Labels) -> Argument:
        """The argument that is written just like this list."""
        return Argument(self._names.setdefault(("", False, labels.text), labels.text), labels)
