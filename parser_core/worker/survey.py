"""What the window asks of the process that searches, checks and compares, and that it can kill at any moment.

Results stream back as `Results`, ahead of the request's own reply.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from parser_core.agreement.comparison import Disagreement, compare
from parser_core.basics.errors import InputError
from parser_core.checks.checker import Checker
from parser_core.checks.consistency import Concordance
from parser_core.checks.problem import Problem
from parser_core.checks.review import inconsistency
from parser_core.formats.brackets.reader import parse_tree
from parser_core.search.files import stored_trees
from parser_core.search.queries import read_query
from parser_core.trees.tree import Tree
from parser_core.worker.protocol import Interim, Reply, Request
from parser_core.worker.results import Finding, LikelyError, Result, SentenceKey

TreeSource = Path | Sequence[str | None]  # a file, or the texts of an edited document's sound trees

_REPLY_SECONDS = 0.05
_REPLY_ROWS = 500


@dataclass(frozen=True)
class Results(Interim):
    rows: list[Result]
    done: float  # the share of the corpus


class Summary(NamedTuple):
    notes: Sequence[str] = ()


class Surveyor:
    def __init__(self, send: Callable[[Results], None]) -> None:
        self.checker: Checker | None = None
        self._send = send
        self._rows: list[Result] = []
        self._sent_at = self._done = 0.0

    def add(self, row: Result) -> None:
        self._rows.append(row)
        if len(self._rows) >= _REPLY_ROWS:
            self._flush()

    def add_problems(self, tree: Tree, place: SentenceKey, problems: Sequence[Problem]) -> None:
        spans = {at.address: (at.start, at.end) for at in tree.locate()} if problems else {}
        for kind, message, address, name in problems:
            self.add(Finding.at(tree, place, spans[address], address, kind=kind, message=message, name=name))

    def finish(self, reply: Reply) -> Reply:
        self._flush()
        return reply

    def texts(self, sources: Sequence[TreeSource], skipped: list[str]) -> Iterator[tuple[SentenceKey, str]]:
        """Each sound tree's text. Results and progress are sent on the way."""
        self._rows, self._sent_at = [], 0.0
        for at, source in enumerate(sources):
            try:
                for number, text, share in _read(source):
                    if time.monotonic() - self._sent_at > _REPLY_SECONDS:
                        self._done = (at + min(share, 1)) / len(sources)
                        self._flush()
                    yield (at, number), text
            except (InputError, OSError) as error:
                skipped.append(str(error))

    def _flush(self) -> None:
        self._send(Results(self._rows, self._done))
        self._rows, self._sent_at = [], time.monotonic()


def _read(source: TreeSource) -> Iterator[tuple[int, str, float]]:
    """Each sound tree's number and text, and how much of the source lies before it."""
    if not isinstance(source, Path):
        yield from ((number, text, number / len(source)) for number, text in enumerate(source) if text)
        return
    size, read = max(source.stat().st_size, 1), 0
    for stored in stored_trees([source]):
        read += len(stored.text)
        if stored.sound:
            yield stored.number, stored.text, read / size


class Prepare(Request[Surveyor, None]):
    """Loads the matcher while the user is still typing."""

    def answer(self, surveyor: Surveyor) -> None:
        read_query("/NP/", "tregex")


class Check(Request[Surveyor, Summary]):
    sources: Sequence[TreeSource]
    treebank: Path | None
    model: str | None

    def answer(self, surveyor: Surveyor) -> Summary:
        notes: list[str] = []
        checker = surveyor.checker = Checker(self.treebank, self.model)
        texts = {}
        for key, text in surveyor.texts(self.sources, notes):
            texts[key] = text
            checker.add(key, parse_tree(text))
        for key, found in groupby(checker.problems(), lambda each: each[0]):
            surveyor.add_problems(parse_tree(texts[key]), key, [problem for _, problem in found])
        return surveyor.finish(Summary([*notes, *map(str, checker.faults)]))


class Recheck(Request[Surveyor, Summary]):
    """Edited sentences, judged by the corpus of the last check."""

    texts: dict[SentenceKey, str]

    def answer(self, surveyor: Surveyor) -> Summary:
        if surveyor.checker is None:
            raise InputError("the corpus has not been checked yet")
        for place, text in self.texts.items():
            tree = parse_tree(text)
            surveyor.add_problems(tree, place, surveyor.checker.check(place[0], tree))
        return surveyor.finish(Summary())


class FindVariations(Request[Surveyor, Summary]):
    sources: Sequence[TreeSource]
    limit: int

    def answer(self, surveyor: Surveyor) -> Summary:
        concordance: Concordance[SentenceKey] = Concordance()
        notes: list[str] = []
        texts = {}
        for place, text in surveyor.texts(self.sources, notes):
            texts[place] = text
            concordance.add(place, parse_tree(text))
        found = [(inconsistency(variation), variation) for variation in concordance.variations()]
        for suspicion, each in sorted(found, key=lambda pair: -pair[0].score)[: self.limit]:
            row = LikelyError.of(parse_tree(texts[each.key]), each.key, suspicion, {"corpus"})
            row.example = (*each.example, each.example_start)
            surveyor.add(row)
        return surveyor.finish(Summary(notes))


class Compare(Request[Surveyor, tuple[dict[str, Any], list[Disagreement]]]):
    """The reply is the report of `espalier diff --json`, and the pairs that differ."""

    first: Path
    second: Path

    def answer(self, surveyor: Surveyor) -> tuple[dict[str, Any], list[Disagreement]]:
        comparison = compare(self.first, self.second)
        return comparison.report(), comparison.disagreements
