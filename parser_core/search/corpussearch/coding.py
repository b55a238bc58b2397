"""Coding queries: each boundary node gets a CODING node, with a code for each column."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from parser_core.search.corpussearch.command_file import CodingColumn, Commands
from parser_core.search.corpussearch.formulas import calls_in
from parser_core.search.corpussearch.plan import HIT, Plan
from parser_core.search.matching.forest import Forest, Numbering, Outline
from parser_core.search.matching.matcher import Matcher, Way
from parser_core.search.surgery.nodes import LooseNode, Patient
from parser_core.trees.tree import Leaf, Located, Tree

_NO_CODE = "_"


def _reads_codes(column: CodingColumn) -> bool:
    calls = (call for _, formula in column.codes if formula for call in calls_in(formula))
    return any(call.function.name == "column" for call in calls)


class Coding:
    """A rule whose ways are each a boundary node, and then the place of its code in each column, or -1."""

    def __init__(self, commands: Commands, columns: Sequence[CodingColumn], remarks: list[str]) -> None:
        self.line, self.remarks = commands.line, remarks
        self._boundary, self._columns, self._vocabulary = commands.boundary.labels, columns, Numbering()
        self._matchers = [
            [Matcher(Plan(commands, it, True).condition, [HIT]) if it else None for _, it in column.codes]
            for column in columns
        ]

    @classmethod
    def in_stages(cls, commands: Commands) -> list[Coding]:
        """A column that looks at codes waits until those before it are written, which its others must not see."""
        stages: list[list[CodingColumn]] = []
        for column in commands.columns:
            stages += [[]] if not stages or _reads_codes(column) else []
            stages[-1].append(column)
        lists = {name: f"{commands.labels(name).text}|CODING*" for name in ("ignore_nodes", "ignore_words")}
        coded = replace(commands, lists=commands.lists | lists)
        return [cls(commands, stages[0], commands.warnings), *(cls(coded, stage, []) for stage in stages[1:])]

    def ways(self, trees: Sequence[str | Outline]) -> dict[int, list[Way]]:
        if not trees:
            return {}
        forest = Forest(trees, self._vocabulary)
        is_phrase = ~forest.is_leaf & ~np.roll(forest.is_leaf & forest.is_only_child, -1)
        tops = np.flatnonzero(forest.is_root).tolist()
        chosen = np.full((len(forest.node), len(self._columns)), -1)
        for column, matchers in zip(chosen.T, self._matchers, strict=True):
            # Backwards, so that the first code that holds is written last.
            for place, matcher in reversed(list(enumerate(matchers))):
                found = matcher.ways_in(forest) if matcher else {}
                hits = [tops[at] + hit for at, own in found.items() for _, hit in own]
                column[hits if matcher else forest.node] = place
        ways: dict[int, list[Way]] = {}
        for node in np.flatnonzero(self._boundary.mask(forest) & is_phrase).tolist():
            at = int(forest.tree[node])
            ways.setdefault(at, []).append([node - tops[at], *chosen[node].tolist()])
        return ways

    def apply(self, patient: Patient, ways: list[Way]) -> None:
        """The other columns of a CODING node that is there already are kept."""
        nodes = patient.nodes()
        for at, *places in ways:
            node = nodes[at][0]
            coding = next((each for each in node.children if each.label.startswith("CODING")), None)
            if coding is None or not coding.children:
                coding = LooseNode(f"CODING-{node.label}".rstrip("-")).adopt([LooseNode(_NO_CODE, True)])
                node.adopt([coding], 0)
            codes = coding.children[0].label.split(":")
            for column, place in zip(self._columns, places, strict=True):
                codes += [_NO_CODE] * (column.number - len(codes))
                codes[column.number - 1] = column.codes[place][0] if place >= 0 else _NO_CODE
            coding.children[0].label = ":".join(codes)


def codings_in(tree: Tree) -> Iterator[tuple[Located, list[str]]]:
    """Each coded node, with its codes."""
    for place in tree.locate():
        for child in place.node.children if isinstance(place.node, Tree) else ():
            if isinstance(child, Leaf) and child.tag.startswith("CODING"):
                yield place, child.text.split(":")
