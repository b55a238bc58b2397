"""Reading Tregex patterns (Levy and Andrew 2006)."""

import re
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from parser_core.search.errors import PatternError
from parser_core.search.matching.conditions import (
    ANYTHING,
    AnyOf,
    Binds,
    Condition,
    Describes,
    Not,
    Related,
    all_of,
    any_of,
)
from parser_core.search.matching.relations import RELATIONS, nth_child, nth_leaf, step_back
from parser_core.search.patterns.grammar import ROOT, Grammar

_Value = TypeVar("_Value")

_NAME = r"[^\s()/|@!#%&=?\[\]<>~.,$:{};]+"
_SYMBOL = (
    r"<<<(?:-?\d+)?|[<>]-?\d+|(?:<<|>>|<|>)[,`:#-]|<<|>>|<=|=="
    r"|[$%](?:\+\+|--|\.\.|,,|[+.,-])?|\.\.|,,|[<>.,:]"
)
_SISTERS = {"$+": "$.", "$-": "$,", "$++": "$..", "$--": "$,,"}
# A mark that opens a label may also close it, as in -NONE-.
_BASIC = re.compile(r"(?:([-=|#^~_\[])[^-=|#^~_\[]*\1?)?[^-=|#^~_\[]*")


def basic_category(name: str) -> str:
    """What @ compares. It is cut at more marks than Espalier's own category: ADVP|PRT is ADVP."""
    return _BASIC.match(name)[0]  # type: ignore[index]


def _after(part: Callable[[str], str], function: Callable[[str], _Value]) -> Callable[[str], _Value]:
    return lambda name: function(part(name))


class Tregex(Grammar):
    RELATION_START = r"[<>$%.,:]|=="
    NAMING = rf"\s*=\s*({_NAME})"
    HOW_TO_CHOOSE = "If the pattern is Tregex, choose Tregex (--tregex, or [tregex_rules] in a project)"
    QUOTING = r"a label or word with symbols in it needs slashes, as in /^PRP\$$/"

    def whole(self) -> Condition:
        return self.subpattern()

    def subpattern(self) -> Condition:
        return self.either(self.expression, lambda: self.take(r"\|"))

    def bind(self, naming: re.Match[str]) -> Condition:
        if self.negated:
            raise PatternError("a node under ! is never matched, so it cannot be named", naming.start(1) + 1)
        if naming[1].isdecimal():
            self.remark(
                naming.start(), f"in Tregex this names the node; for a label, write /^NP={naming[1]}$/"
            )
        return super().bind(naming)

    def description(self) -> Condition:
        negated = self.take("!")
        part: Callable[[str], str] = basic_category if self.take("@") else str
        condition: Condition
        if found := self.take(rf"[=~]\s*({_NAME})"):
            condition = self.reference(found)
            condition.part = part if found[0].startswith("~") else None
        else:
            choices = [self._name(part)]
            while self.take(rf"\|(?=@?(?:/|{_NAME}))", glued=True):
                choices.append(self._name(basic_category if self.take("@") else part))
            condition = any_of(choices)
        return Not(condition) if negated else condition

    def _name(self, part: Callable[[str], str]) -> Condition:
        if posix := self.sees(r"/(?:\\.|[^/\\])*?(\[:([a-z]+):\])"):
            advice = rf"write \p{{{posix[2].title()}}}"
            self.remark(posix.start(1), f"in Java's expressions, {posix[1]} is just these letters: {advice}")
        if expression := self.slashes(java=True):
            parts: list[Condition] = [Describes(_after(part, expression.is_in))]
            while found := self.take(rf"#\s*(\d{{1,9}})\s*%\s*({_NAME})"):
                if int(found[1]) > expression.groups:
                    raise PatternError(f"the regular expression has no group {found[1]}", found.start() + 1)
                parts.append(Binds(f"%{found[2]}", _after(part, partial(expression.group, int(found[1])))))
                self.variables.append(found[2])
            return all_of(*parts)
        if not (found := self.take(_NAME)):
            if self.sees(r"[$.,:#%]"):
                raise self.fault(f"a label or word must stand here; {self.QUOTING}")
            raise self.unreadable()
        if found[0] in ("__", "_ROOT_"):
            return ANYTHING if found[0] == "__" else ROOT
        if found[0] == "*":
            self.remark(found.start(), "* is the word or empty element *; in Tregex, any node is __")
        elif re.fullmatch('".+"', found[0]):
            self.remark(found.start(), "in Tregex, quotes are part of the name")
        elif part is basic_category and part(found[0]) != found[0]:
            self.remark(
                found.start(), f"@ compares categories, and {found[0]} is more than one: try /^{found[0]}/"
            )
        return Describes(_after(part, self.literal(found).test))

    def link(self) -> Condition:
        if self.take(r"<\.\.\."):
            return self._all_children()
        if chain := self.take(r"([<>.,])\+\s*\("):
            through = self.subpattern()
            self.close(chain)
            if chain[1] == ",":
                fault = "as in Stanford's Tregex, ,+ enters the phrase before a node at its first word"
                self.remark(chain.start(), f"{fault}; for adjacent nodes, turn the pattern round and use .+")
            return Related(step_back if chain[1] == "," else RELATIONS[chain[1]], self.target(chain), through)
        if not (found := self.take(_SYMBOL)):
            raise self.unreadable()
        symbol, column, is_bracketed = found[0], found.start() + 1, self.sees(r"[(\[]")
        if symbol == "<=" and (name := self.sees(_NAME)) and name[0] in self.in_scope:
            self.remark(
                found.start(), f"<= is one relation; for the child named {name[0]}, write < ={name[0]}"
            )
        target = self.target(found)
        if not is_bracketed:
            self._check_scope(symbol)
        if symbol == "==":
            return target
        if symbol == "<=":
            return AnyOf([target, Related(RELATIONS["<"], target)])
        if symbol.startswith("<<<") and symbol[3:]:
            return Related(nth_leaf(self.ordinal(symbol[3:], column)), target)
        return self.simple_link(_SISTERS.get(symbol.replace("%", "$"), symbol), target, column)

    def _check_scope(self, symbol: str) -> None:
        if symbol == ":" and self.at_relation() and not self.sees(":"):
            self.remark(self.at, "this relation is of the node before the colon; otherwise write : (A < B)")
        elif self.sees(rf"\|\s*[!@]*(?:/|{_NAME})") and not self.at_relation(after=r"\|"):
            self.remark(self.at, "this | starts another whole pattern; a choice of names has no spaces: A|B")

    def _all_children(self) -> Condition:
        if not (opener := self.take(r"\{")):
            raise self.fault("the children must follow in braces, as in <... { DT ; NN }")
        children = [self.subpattern()]
        while self.take(";"):
            children.append(self.subpattern())
        self.close(opener)
        links = [Related(nth_child(number), child) for number, child in enumerate(children, 1)]
        return all_of(*links, Not(Related(nth_child(len(children) + 1), ANYTHING)))
