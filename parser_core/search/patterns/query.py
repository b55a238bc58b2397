"""Searching by a tgrep or Tregex pattern."""

from parser_core.basics.errors import InputError
from parser_core.search.errors import PatternError
from parser_core.search.matching.query import MatcherQuery
from parser_core.search.patterns.grammar import Grammar
from parser_core.search.patterns.tgrep import Tgrep
from parser_core.search.patterns.tregex import Tregex


def _read(text: str, language: str) -> Grammar:
    """A pattern that only the other language can read is refused with that language's name."""
    own, other = (Tregex, Tgrep) if language == "tregex" else (Tgrep, Tregex)
    try:
        return own(text)
    except PatternError as error:
        try:
            other(text)
        except PatternError:
            raise error from None
        raise PatternError(f"{error.fault}. {other.HOW_TO_CHOOSE}", error.column) from None


class PatternQuery(MatcherQuery):
    def __init__(self, text: str, language: str = "tgrep", node: str = "", with_names: bool = False) -> None:
        pattern = _read(text, language)
        self.names, self.remarks = pattern.names, pattern.remarks
        if node and node not in self.names:
            raise InputError(f"the pattern names no node {node}: write ={node} after one, as in NP={node}")
        super().__init__(pattern.condition, node, self.names if with_names else ())
