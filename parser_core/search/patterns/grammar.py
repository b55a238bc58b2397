"""The grammar that tgrep and Tregex share: a node, then its relations, joined by & and | and grouped."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, NamedTuple
from unicodedata import normalize

from parser_core.search.errors import PatternError
from parser_core.search.matching.conditions import (
    ANYTHING,
    AnyOf,
    Binds,
    Condition,
    Describes,
    Not,
    RefersTo,
    Related,
    all_of,
    any_of,
)
from parser_core.search.matching.expressions import BETWEEN_SLASHES, Expression
from parser_core.search.matching.relations import RELATIONS, later, nth_child, parent_of_nth
from parser_core.search.scanner import Scanner

ROOT = Not(Related(RELATIONS[">"], ANYTHING))
NO_NODE = r"[)\]&|;<>$.,:]|$"
_SYNONYMS = {"<,": "<1", ">,": ">1", "<-": "<-1", ">-": ">-1"}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_LOOKS_LIKE_EXPRESSION = re.compile(r"^[^*].*\*|\w[?+]$|\\.|\{\d|^\^\w")


def spelt(name: str) -> Describes:
    """An accented letter may be stored as one character or as two."""
    return Describes({name, normalize("NFC", name), normalize("NFD", name)}.__contains__)


class Remark(NamedTuple):
    """A warning: something in a pattern that has a meaning, but probably not the one intended."""

    column: int
    text: str

    def __str__(self) -> str:
        return f"warning at column {self.column}: {self.text}"


class Grammar(Scanner, ABC):
    """Reads one pattern. A language supplies its nodes and its relation symbols.

    `names` are those of the nodes that a match can bind, and `variables` those of its variable groups.
    """

    OPTIONAL: ClassVar[str] = r"\?"
    RELATION_START: ClassVar[str]
    NAMING: ClassVar[str]  # what follows a node to name it, with the name as its group
    QUOTING: ClassVar[str]  # advice for a label with symbols in it
    HOW_TO_CHOOSE: ClassVar[str]

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.names: list[str] = []
        self.in_scope: set[str] = set()
        self.variables: list[str] = []
        self.remarks: list[Remark] = []
        self.negated = False
        if self.sees("$"):
            raise PatternError("it is only a comment" if self.text.strip() else "it is empty")
        try:
            self.condition = self.whole()
        except RecursionError:
            raise PatternError("it is nested too deeply") from None
        if not self.sees("$"):
            raise self.unreadable()
        self.names, self.remarks = list(dict.fromkeys(self.names)), sorted(set(self.remarks))

    @abstractmethod
    def whole(self) -> Condition: ...

    @abstractmethod
    def subpattern(self) -> Condition:
        """What may stand in brackets for a node."""

    @abstractmethod
    def description(self) -> Condition: ...

    @abstractmethod
    def link(self) -> Condition: ...

    def close(self, opener: re.Match[str]) -> None:
        closer = _CLOSERS[opener[0][-1]]
        if not self.take(re.escape(closer)):
            if self.sees(r"[)\]}]|$"):
                raise PatternError(f"the closing {closer} of this {opener[0][-1]} is missing", opener.end())
            raise self.unreadable()

    def unreadable(self) -> PatternError:
        if self.sees(r"[)\]}]"):
            return self.fault(f"this {self.text[self.at]} closes nothing")
        if self.sees("$"):
            return PatternError("it ends too early", len(self.text.rstrip()))
        rest = self.text[self.at :].split()[0][:20]
        if self.at and not self.text[self.at - 1].isspace():
            return self.fault(f"cannot read {rest!r}: {self.QUOTING}")
        return self.fault(f"cannot read {rest!r} here")

    def remark(self, offset: int, text: str) -> None:
        self.remarks.append(Remark(offset + 1, text))

    # Nodes

    def either(self, read: Callable[[], Condition], goes_on: Callable[[], object]) -> Condition:
        """Each branch sees only the names from before them all, but what follows sees every name."""
        before, parts = set(self.in_scope), [read()]
        while goes_on():
            bound, self.in_scope = self.in_scope, set(before)
            parts.append(read())
            self.in_scope |= bound
        return any_of(parts)

    def expression(self) -> Condition:
        node = self.node()
        return all_of(node, self.choices()) if self.at_relation() else node

    def node(self) -> Condition:
        if opener := self.take(r"[(\[]"):
            condition = self.subpattern()
            self.close(opener)
        else:
            condition = self.description()
        naming = self.take(self.NAMING, glued=True)
        return all_of(condition, self.bind(naming)) if naming else condition

    def bind(self, naming: re.Match[str]) -> Condition:
        name = naming[1]
        if name in self.in_scope:
            self.remark(naming.start(1), f"the name {name} is given twice, so both must be the same node")
        self.in_scope.add(name)
        self.names += [] if self.negated else [name]
        return Binds(name)

    def reference(self, found: re.Match[str]) -> RefersTo:
        if found[1] not in self.in_scope:
            raise PatternError(f"{found[0]} is used but never defined before it", found.start() + 1)
        return RefersTo(found[1])

    def slashes(self, java: bool, ignore_case: bool = False) -> Expression | None:
        if found := self.take(f"/({BETWEEN_SLASHES})/"):
            return Expression(found[1], found.start(1) + 1, java, ignore_case)
        if self.sees("/"):
            raise self.fault("the closing / of this regular expression is missing")
        return None

    def literal(self, found: re.Match[str]) -> Describes:
        name, start = found[0], found.start()
        if _LOOKS_LIKE_EXPRESSION.search(name):
            advice = "a regular expression stands between slashes, as in /^NP/"
            self.remark(start, f"{name} is taken letter for letter; {advice}")
        elif re.fullmatch("[“„‘].+[”“’]", name):
            self.remark(start, "curly quotes are part of the name")
        elif name.endswith("-") and self.text.endswith("-", 0, start):
            self.remark(
                start - 1, f"this - is read as part of the relation; for -{name}, put a space before it"
            )
        elif joined := re.compile(r"[.,](?=[\w*+])").match(self.text, found.end()):
            self.remark(joined.start(), f"this {joined[0]} is read as a relation; {self.QUOTING}")
        return spelt(name)

    # Relations

    def at_relation(self, after: str = "") -> bool:
        return self.sees(rf"{after}(?:[\s!\[(]|{self.OPTIONAL})*(?:{self.RELATION_START})") is not None

    def choices(self) -> Condition:
        return self.either(self.conjunction, lambda: self.at_relation(after=r"\|") and self.take(r"\|"))

    def conjunction(self) -> Condition:
        parts = [self.relation()]
        while self.take("&") or self.at_relation():
            parts.append(self.relation())
        return all_of(*parts)

    def relation(self) -> Condition:
        if self.take("!"):
            outside, self.negated = (set(self.in_scope), self.negated), True
            condition: Condition = Not(self.relation())
            self.in_scope, self.negated = outside
        elif self.take(r"\?"):
            condition = AnyOf([optional := self.relation(), Not(optional)])
        elif opener := self.take(r"[(\[]"):
            condition = self.choices()
            self.close(opener)
        else:
            condition = self.link()
        return condition

    def target(self, symbol: re.Match[str]) -> Condition:
        """The node after a relation's symbol."""
        if self.sees(NO_NODE):
            is_inside_name = re.compile(r"(?<=\w)[$.,:%]|.*\s[$.,:%]\s*$").match(self.text, symbol.start())
            advice = f"; {self.QUOTING}" if is_inside_name else ""
            raise PatternError(f"a label or word must follow{advice}", symbol.start() + 1)
        return self.node()

    def simple_link(self, symbol: str, target: Condition, column: int) -> Condition:
        symbol = re.sub("[`']$", "-", symbol.replace("%", "$"))
        symbol = _SYNONYMS.get(symbol, symbol)
        if symbol == ">>":
            return Related(RELATIONS[">"], target, through=ANYTHING)
        if symbol == "$":
            return AnyOf(
                [Related(RELATIONS["$,,"], target), Related(lambda it: later(it, it.parent), target)]
            )
        if numbered := re.fullmatch(r"([<>])(-?\d+)", symbol):
            relation = nth_child if numbered[1] == "<" else parent_of_nth
            return Related(relation(self.ordinal(numbered[2], column)), target)
        if symbol not in RELATIONS:
            raise PatternError(f"{symbol} is not an operator of the language", column)
        return Related(RELATIONS[symbol], target)

    def ordinal(self, digits: str, column: int) -> int:
        if len(digits) > 9 or not int(digits):
            raise PatternError(f"there is no place {digits}: they count from 1, or backwards from -1", column)
        return int(digits)
