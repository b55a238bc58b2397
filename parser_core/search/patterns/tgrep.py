"""Reading tgrep patterns: the language of TGrep2 (Rohde 2005), with NLTK's spellings and its N(0,1)."""

import re

from parser_core.search.errors import PatternError
from parser_core.search.matching.conditions import (
    ANYTHING,
    AnyOf,
    Condition,
    Describes,
    Not,
    RefersTo,
    Related,
    all_of,
    any_of,
)
from parser_core.search.matching.expressions import BETWEEN_SLASHES
from parser_core.search.matching.relations import RELATIONS, parent_of_nth
from parser_core.search.patterns.grammar import NO_NODE, ROOT, Grammar, spelt

_NAME = r"[^\]\[\s;:.,&|<>()$!@%'^=]+"
_QUOTED = r'"((?:\\.|[^"\\\n])*)"'
_SYMBOL = r"(?:[$%,.<>][%,.<>0-9':-]*(?:`(?!`))?|~)"
_ONLY_TREGEX = r"<<<|<\.\.\.|[<>]+#|[<>.,]\+\(|\$(?:\+|--?\s)|=="
# One statement, up to a semicolon that is not inside a name or a comment.
_STATEMENT = rf"(?:{_QUOTED}|/{BETWEEN_SLASHES}/|#.*|{_NAME}|[^;])*;?"


class Tgrep(Grammar):
    SPACE = r"(?:\s|(?<!\S)#(?!\d+%).*)*"
    OPTIONAL = r"\?(?!\s)"  # On its own, it is a word.
    RELATION_START = r"[<>$%.,~]|=(?![A-Za-z0-9])"
    NAMING = r"=([A-Za-z0-9]\w*)"
    HOW_TO_CHOOSE = "If the pattern is tgrep, choose tgrep (leave out --tregex)"
    QUOTING = (
        'a name with stars, dots or other symbols needs quotes, as in "*T*-1", or slashes, as in /^\\*T/'
    )

    def __init__(self, text: str) -> None:
        self._macros: dict[str, int] = {}  # where each one's text starts
        self._expanding: list[str] = []
        super().__init__(text)

    def whole(self) -> Condition:
        starts = []
        while not self.sees("$"):  # A macro may be defined after its use.
            if macro := self.take(rf"@\s+({_NAME})"):
                self._macros[macro[1]] = self.at
            elif not self.sees(";"):
                starts.append(self.at)
            self.take(_STATEMENT)
        if not starts:
            raise PatternError("a pattern must follow the macros, after a semicolon", len(self.text.rstrip()))
        choices = []
        for self.at in starts:
            self.in_scope = set()
            choices.append(self._statement())
        self.at = len(self.text)
        return any_of(choices)

    def subpattern(self) -> Condition:
        return self.expression()

    def _statement(self) -> Condition:
        parts = [self.expression()]
        while self.take(":"):
            if self.sees(r"[^\s=(\[]+\s*!?[<>$.,]"):
                self.remark(
                    self.at, "in tgrep this means : (A < B); in Tregex the relation is the first node's"
                )
            parts.append(Related(RELATIONS[":"], self.expression()))
        if not self.sees(";|$"):
            raise self.unreadable()
        return all_of(*parts)

    def bind(self, naming: re.Match[str]) -> Condition:
        if naming[1].isdecimal() and self.text.count(naming[0]) == 1:
            fault = f"in tgrep, as in Tregex, {naming[0]} only names the node; a label with it needs slashes"
            raise PatternError(f"{fault}, as in /^NP{naming[0]}$/", naming.start() + 1)
        return super().bind(naming)

    def target(self, symbol: re.Match[str]) -> Condition:
        comment = re.compile(r"\s+#").match(self.text, self.at)
        if self.sees(NO_NODE) and comment:
            raise PatternError('# starts a comment; the tag or word needs quotes: "#"', comment.end())
        start, condition = self.at, super().target(symbol)
        written = self.text[start : self.at].strip()
        if re.match(r"[^(\[].*?\s\|", written):
            self.remark(
                start, "in tgrep this | is a choice of names, A|B; in Tregex it starts another pattern"
            )
        elif written == "*" and re.search(r"NONE\S*\s*$", self.text[: symbol.start()]):
            self.remark(start, 'in tgrep * is any node; the empty element is "*", or * in Tregex')
        return condition

    def description(self) -> Condition:
        if self.sees("'[a-z]"):
            raise self.fault("' is a print mark; a word that starts with it needs quotes")
        if mark := self.take(r"'|`(?=[\w/\"(@*!])"):
            self.remark(
                mark.start(), f"the print mark {mark[0]} is ignored: the match is always the first node"
            )
            return self.node()
        negated, choices = self.take("!"), [self._name()]
        naming = self.take(rf"{self.NAMING}(?=\|)", glued=True)  # NLTK names the first choice: A=a|B.
        while not self.at_relation(after=r"\|") and self.take(r"\|(?!\s*[(!])"):
            choices.append(self._name())
        condition = any_of(choices)
        return all_of(Not(condition) if negated else condition, self.bind(naming) if naming else ANYTHING)

    def _name(self) -> Condition:
        if found := self.take(self.NAMING):
            return self.reference(found)
        if (found := self.sees(r"~(\w+)")) and found[1] in self.in_scope:
            self.at = found.end()
            return RefersTo(found[1], str)
        if self.take(rf"_ROOT_(?!{_NAME})"):
            return ROOT
        if self.sees(r"/(?:\\.|[^/\\])*?\[[^\]/]*&&"):
            raise self.fault("&& in a set is Java's, and tgrep's expressions are Python's")
        if found := self.take(rf"@({_NAME})"):
            return self._expand(found)
        if found := self.take(r"N\(([\d,\s]*)\)"):
            place: Condition = ROOT
            for digits in re.findall(r"\d{1,9}", found[1]):
                place = Related(parent_of_nth(int(digits) + 1), place)
            return place
        ignore_case = self.take("i@") is not None
        if expression := self.slashes(java=False, ignore_case=ignore_case):
            return Describes(expression.is_in)
        if self.take(rf"(?:\*|__(?!{_NAME}))"):
            return ANYTHING
        if found := self.take(_QUOTED):
            name = re.sub(r'\\(["\\])', r"\1", found[1])
        elif self.sees('"'):
            raise self.fault(r'the closing " is missing; the sign itself is "\""')
        elif found := self.take(_NAME):
            name = found[0]
            self.literal(found)
        elif self.sees(r"[$.,:%^]"):
            raise self.fault(f"a label or word must stand here; {self.QUOTING}")
        else:
            raise self.unreadable()
        return Describes(lambda other: other.lower() == name.lower()) if ignore_case else spelt(name)

    def _expand(self, use: re.Match[str]) -> Condition:
        name, column = use[1], use.start() + 1
        if name not in self._macros:
            raise PatternError(f"@{name} is used but never defined", column)
        if name in self._expanding:
            raise PatternError(f"the macro {name} is defined by itself", column)
        self._expanding.append(name)
        self.at = self._macros[name]
        condition = self._statement()
        self.at = use.end()
        self._expanding.pop()
        return condition

    def link(self) -> Condition:
        if found := self.sees(_ONLY_TREGEX):
            raise self.fault(f"the operator {found[0].strip()} is Tregex's")
        if self.sees(r"=\s*\w" if self.text[: self.at].rstrip()[-1].isalnum() else r"=\s*[a-z]\w*\b(?!@)"):
            raise self.fault('this = means "is also"; a name follows its node at once: NP=a')
        # An equals sign also lets the node itself match: A <<= B, or just A = B.
        found = self.take(rf"(?={self.RELATION_START})({_SYMBOL}?)(=(?![A-Za-z0-9]))?")
        if not found:
            raise self.unreadable()
        symbol, target = "<<," if found[1] == "<<1" else found[1], self.target(found)
        if not symbol:
            return target
        link = self.simple_link(symbol, target, found.start() + 1)
        return AnyOf([target, link]) if found[2] else link
