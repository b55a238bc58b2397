"""A Tsurgeon script's rules."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

from parser_core.basics.errors import InputError
from parser_core.search.errors import PatternError, ScriptError, line_and_column
from parser_core.search.matching.forest import Outline
from parser_core.search.matching.matcher import UNBOUND, Matcher, Way
from parser_core.search.patterns.tregex import Tregex
from parser_core.search.surgery.nodes import LooseNode, Patient
from parser_core.search.surgery.scripts import Script
from parser_core.search.tsurgeon.operations import Bound, OperationReader

# A percent sign starts a comment, unless it is escaped or clearly belongs to a variable: #1%i or %{i}.
_PERCENT = re.compile(r"\\%|#\d+%|%\{\w+\}|(?P<comment>%.*)")
_OPERATION = re.compile(rf"\n(?=[\[ \t]*(?:if|{'|'.join(OperationReader.KEYWORDS)})[ \t]+[\w(])")
_LINE = re.compile(r"\S.*")
# A rule is endless once it has come back to the same nodes this often, besides once for each word,
_MOST_RETURNS = 100
# or has made the tree's text this many times as long.
_MOST_GROWTH = 1000


class _Text:
    """A script without its comments. A comment's line is not blank."""

    def __init__(self, text: str, path: Path | None) -> None:
        self._text, self._path = re.sub(r"\r\n?", "\n", text), path
        self._escapes = [found.start() for found in _PERCENT.finditer(self._text) if found[0] == r"\%"]
        plain = _PERCENT.sub(
            lambda it: "\v" * len(it[0]) if it["comment"] else it[0].lstrip("\\"), self._text
        )
        self.blocks = [block for block in re.finditer(r"(?m)(?:^.*[\S\v].*\n?)+", plain) if block[0].strip()]

    def _offset(self, offset: int) -> int:
        return offset + sum(at - count <= offset for count, at in enumerate(self._escapes))

    def place(self, offset: int) -> tuple[int, int]:
        return line_and_column(self._text, self._offset(offset))

    def error(self, fault: str, offset: int) -> ScriptError:
        return ScriptError(fault, self._text, self._offset(offset), self._path)

    def warning(self, text: str, offset: int) -> str:
        line, column = self.place(offset)
        return str(InputError(f"warning at column {column}: {text}", self._path, line))


class _Rule:
    def __init__(self, text: _Text, block: re.Match[str], operations: re.Match[str] | None) -> None:
        at = start = block.end() - len(block[0].lstrip())
        self.line = text.place(start)[0]
        if found := _OPERATION.search(block.string, start, block.end()):
            raise text.error("a blank line must stand between a pattern and its operations", found.end())
        try:
            pattern = Tregex(block[0].lstrip())
            reader, self._operations = OperationReader(pattern.names, pattern.variables), []
            for line in _LINE.finditer(block.string, *operations.span()) if operations else ():
                at = line.start()
                self._operations.append(reader.read(line[0]))
        except PatternError as error:
            raise text.error(error.fault, at + (error.column or 1) - 1) from None
        if not operations:
            raise text.error("a blank line and then operations must follow this pattern", start)
        self.remarks = [text.warning(remark, start + column - 1) for column, remark in pattern.remarks]
        self._wanted = reader.used
        self._matcher = Matcher(pattern.condition, self._wanted)

    def ways(self, trees: Sequence[str | Outline]) -> dict[int, list[Way]]:
        return self._matcher.ways(trees, first_only=True)

    def apply(self, patient: Patient, ways: list[Way]) -> None:
        """Operate on the first match, and look again, until there is none."""
        nodes = patient.nodes()
        old, returns = {node for node, _ in nodes}, Counter[tuple[LooseNode | None, ...]]()
        most_returns = _MOST_RETURNS + sum(node.is_word for node in old)
        most_text = _MOST_GROWTH * sum(len(node.label) + 1 for node in old)
        while ways:
            bound = self._bound(patient, nodes, ways[0])
            # All that the rule has made counts as one node, so these keys cannot go on being new.
            key = tuple(
                node if node in old else None for node in (nodes[ways[0][0]][0], *bound.nodes.values())
            )
            returns[key] += 1
            if returns[key] > most_returns or sum(len(node.label) + 1 for node, _ in nodes) > most_text:
                raise InputError("it matches its own output for ever. Make its pattern fail once it has run")
            for operation in self._operations:
                operation(bound)
            nodes = patient.nodes()
            ways = self.ways([patient.outline()] if nodes else []).get(0, [])

    def _bound(self, patient: Patient, nodes: list[tuple[LooseNode, int]], way: Way) -> Bound:
        bound = Bound(patient, {}, {})
        for name, value in zip(self._wanted, way[1:], strict=True):
            if value != UNBOUND and name.startswith("%"):
                bound.variables[name[1:]] = self._matcher.text(value)
            elif value != UNBOUND:
                bound.nodes[name] = nodes[value][0]
        return bound


def read_tsurgeon(script: str, path: Path | None = None) -> Script:
    """Rules in order, each a pattern, a blank line and operations; a blank line comes before the next."""
    text = _Text(script, path)
    if not text.blocks:
        raise text.error("it has no rule", 0)
    return Script([_Rule(text, *pair) for pair in zip_longest(text.blocks[::2], text.blocks[1::2])])
