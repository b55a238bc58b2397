"""A Tsurgeon script's rules."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from parser_core.basics.errors import InputError
from parser_core.search.errors import PatternError, ScriptError
from parser_core.search.matching.forest import Outline
from parser_core.search.matching.matcher import UNBOUND, Matcher, Way
from parser_core.search.patterns.tregex import Tregex
from parser_core.search.surgery.nodes import LooseNode, Patient
from parser_core.search.surgery.scripts import Script
from parser_core.search.tsurgeon.operations import OperationReader, Scene

# A percent sign starts a comment, unless it is escaped or clearly belongs to a variable: #1%i or %{i}.
_PERCENT = re.compile(r"\\%|#\d+%|%\{\w+\}|(?P<comment>%.*)")
_OPERATION = re.compile(rf"\s*(?:\[\s*)*(?:if|{'|'.join(OperationReader.KEYWORDS)})\s+[\w(]")
# A rule is endless once it has come back to the same nodes this often, besides once for each word,
_MOST_RETURNS = 100
# or has made the tree's text this many times as long.
_MOST_GROWTH = 1000


class _Line(NamedTuple):
    number: int
    text: str  # without its comment
    escapes: list[int]  # where in `text` a backslash was taken from before a percent sign

    def column(self, column: int) -> int:
        return column + sum(at < column for at in self.escapes)


def _blocks(text: str) -> Iterator[list[_Line]]:
    """The stretches between blank lines. A comment's line is not blank."""
    numbered = enumerate(re.split(r"\r\n?|\n", text), 1)
    for _, lines in groupby(numbered, lambda line: not line[1].strip()):
        if block := [line for line in map(_without_comment, lines) if line.text.strip()]:
            yield block


def _without_comment(line: tuple[int, str]) -> _Line:
    escapes = [found.start() for found in _PERCENT.finditer(line[1]) if found[0] == r"\%"]
    text = _PERCENT.sub(lambda found: "" if found["comment"] else found[0].removeprefix("\\"), line[1])
    return _Line(line[0], text, [at - count for count, at in enumerate(escapes)])


def _place(lines: Sequence[_Line], column: int) -> tuple[int, int]:
    """The line and column in the script of a column in the joined lines."""
    for line in lines[:-1]:
        if column <= len(line.text) + 1:
            return line.number, line.column(column)
        column -= len(line.text) + 1
    return lines[-1].number, lines[-1].column(column)


class _Rule:
    def __init__(self, pattern_lines: list[_Line], operation_lines: list[_Line]) -> None:
        self.line, reading = pattern_lines[0].number, pattern_lines
        for line in pattern_lines[1:]:
            if _OPERATION.match(line.text):
                raise ScriptError("a blank line must stand between a pattern and its operations", line.number)
        try:
            pattern = Tregex("\n".join(line.text for line in pattern_lines)).read()
            reader, self._operations = OperationReader(pattern.names, pattern.variables), []
            for line in operation_lines:
                reading = [line]
                self._operations.append(reader.read(line.text))
        except PatternError as error:
            raise ScriptError(error.fault, *_place(reading, error.column or 1)) from None
        if not operation_lines:
            raise ScriptError("a blank line and then operations must follow this pattern", self.line)
        places = [(_place(pattern_lines, column), text) for column, text in pattern.remarks]
        self.remarks = [f"line {line}: warning at column {column}: {text}" for (line, column), text in places]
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
            scene = self._scene(patient, nodes, ways[0])
            # All that the rule has made counts as one node, so these keys cannot go on being new.
            key = tuple(
                node if node in old else None for node in (nodes[ways[0][0]][0], *scene.nodes.values())
            )
            returns[key] += 1
            if returns[key] > most_returns or sum(len(node.label) + 1 for node, _ in nodes) > most_text:
                raise InputError("it matches its own output for ever. Make its pattern fail once it has run")
            for operation in self._operations:
                operation(scene)
            nodes = patient.nodes()
            ways = self.ways([patient.outline()] if nodes else []).get(0, [])

    def _scene(self, patient: Patient, nodes: list[tuple[LooseNode, int]], way: Way) -> Scene:
        scene = Scene(patient, {}, {})
        for name, value in zip(self._wanted, way[1:], strict=True):
            if value != UNBOUND and name.startswith("%"):
                scene.variables[name[1:]] = self._matcher.text(value)
            elif value != UNBOUND:
                scene.nodes[name] = nodes[value][0]
        return scene


def read_tsurgeon(text: str) -> Script:
    """Rules in order, each a pattern, a blank line and operations; a blank line comes before the next."""
    blocks = list(_blocks(text))
    if not blocks:
        raise ScriptError("it has no rule", 1)
    return Script([*map(_Rule, blocks[::2], [*blocks[1::2], []])])
