"""Regular expressions in patterns and scripts. Those of Tregex and Tsurgeon are Java's."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any
from unicodedata import normalize

import regex

from parser_core.search.errors import PatternError

BETWEEN_SLASHES = r"(?:\\.|[^/\\\n])*"
_SECONDS = 2.0  # for one label

# Java's classes hold ASCII alone, unless the expression has the flag U.
_ASCII_CLASSES = {
    "w": "a-zA-Z0-9_",
    "d": "0-9",
    "s": r" \t-\r",
    "Lower": "a-z",
    "Upper": "A-Z",
    "Alpha": "a-zA-Z",
    "Digit": "0-9",
    "Alnum": "a-zA-Z0-9",
    "Punct": r"!-/:-@\[-`{-~",
    "Graph": "!-~",
    "Print": " -~",
    "XDigit": "0-9a-fA-F",
    "Blank": r" \t",
    "Space": r" \t-\r",
}
_ESCAPE = re.compile(r"\\(?:Q(?P<quoted>.*?)(?:\\E|$)|[pP]\{(?P<name>\w+)\}|.)|(?P<plain>\[:|~~)")
_UNICODE_FLAG = re.compile(r"\(\?([a-z]*)U([a-z]*)\)")


def _from_java(source: str) -> str:
    source, is_unicode = _UNICODE_FLAG.subn(r"(?\1u\2)", source)

    def translated(escape: re.Match[str]) -> str:
        if escape["quoted"] is not None:
            return regex.escape(escape["quoted"])
        if escape["plain"]:  # Java has no [[:upper:]], and no ~~ between sets.
            return "\\".join(escape["plain"])
        letter = escape[0][1]
        members = None if is_unicode else _ASCII_CLASSES.get(escape["name"] or letter.lower())
        return f"[{'^' * letter.isupper()}{members}]" if members else escape[0]

    return "(?V1-f)" + _ESCAPE.sub(translated, source)  # Version 1 has Java's sets within sets.


class Expression:
    """`column` is where it stands in its pattern, for messages.

    A letter with its accent is one character, whether the pattern and the corpus write it as one or as two.
    """

    def __init__(self, source: str, column: int, java: bool, ignore_case: bool = False) -> None:
        self._column, source = column, normalize("NFC", source)
        try:
            self._compiled = regex.compile(_from_java(source) if java else source, regex.I * ignore_case)
        except (regex.error, OverflowError) as error:
            cause = getattr(error, "msg", error)
            raise PatternError(f"the regular expression cannot be read: {cause}", column) from None
        self.groups: int = self._compiled.groups
        self.group_names: dict[str, int] = dict(self._compiled.groupindex)

    def is_in(self, name: str) -> bool:
        return self._in_time(self._compiled.search, name) is not None

    def group(self, number: int, name: str) -> str:
        found = self._in_time(self._compiled.search, name)
        return (found and found[number]) or ""

    def replace_all(self, name: str, replacement: Callable[[list[str]], str]) -> str:
        """`replacement` gets the groups of each match, from 0."""
        replace = partial(self._compiled.sub, lambda found: replacement([found[0], *found.groups("")]))
        return self._in_time(replace, name) if self.is_in(name) else name

    def _in_time(self, method: Callable[..., Any], name: str) -> Any:
        try:
            return method(normalize("NFC", name), timeout=_SECONDS)
        except TimeoutError:
            raise PatternError("the regular expression takes too long", self._column) from None
