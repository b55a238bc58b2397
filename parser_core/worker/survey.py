"""What the window asks of the process that searches, checks and compares, and that it can kill at any moment.

Results stream back as `Rows`, ahead of the request's own reply.
"""

from __future__ import annotations

import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

from parser_core.agreement.comparison import Disagreement, compare
from parser_core.basics.errors import InputError
from parser_core.checks.consistency import Concordance
from parser_core.checks.guidelines import GuidelineChecker
from parser_core.checks.problem import Problem
from parser_core.checks.problems import Checker
from parser_core.checks.review import Suspicion, classified, inconsistency
from parser_core.edits.links import label_of
from parser_core.formats.brackets.reader import parse_tree
from parser_core.project.file import PROJECT_FILE, Project, find_project
from parser_core.search.files import stored_trees
from parser_core.search.queries import read_query
from parser_core.trees.tree import Address, Leaf, Span, Tree
from parser_core.worker.protocol import Interim, Reply, Request

Place = tuple[int, int]  # the source, and the sentence in it
Source = Path | Sequence[str | None]  # a file, or the texts of an edited document's sound trees

_REPLY_SECONDS = 0.05
_REPLY_ROWS = 500
_CONTEXT_WORDS = 6
_MATCH_WORDS = 14


class Row(TypedDict, total=False):
    """One result: where it is, its words among their neighbours, and what its kind of result adds."""

    source: int
    sentence: int
    span: Span
    address: Address | None
    label: str
    before: str
    words: str
    after: str
    stamp: int
    is_word: bool  # a match
    is_run: bool
    kind: str  # a problem
    message: str
    name: str
    suspicion: Suspicion
    example: tuple[int, int, int]  # the place and first word of the usual bracketing
    kinds: set[str]  # of error and of evidence
    labels: frozenset[str]
    result: str | None  # of a script: the new tree, or None for a deleted one
    ticked: bool  # the window's own marks
    broken: int
    done: bool


@dataclass(frozen=True)
class Rows(Interim):
    rows: list[Row]
    done: float  # the share of the corpus


class Summary(NamedTuple):
    notes: Sequence[str] = ()


def tree_stamp(tree: Tree) -> int:
    """Tells whether a sentence is still the one that a result was found in."""
    return zlib.crc32("".join(str(tree).split()).encode(errors="replace"))


def describe_place(tree: Tree, place: Place, span: Span, address: Address | None = None) -> Row:
    words, (start, end) = tree.words, span
    inside = words[start:end]
    if len(inside) > _MATCH_WORDS:
        inside[_MATCH_WORDS - 4 : -3] = ["…"]
    node = None if address is None else tree.at(address)
    return Row(
        source=place[0],
        sentence=place[1],
        span=span,
        address=address,
        label="" if node is None else label_of(node),
        before=" ".join(words[max(0, start - _CONTEXT_WORDS) : start]),
        words=" ".join(inside) or (node.text if isinstance(node, Leaf) else str(node or "_")[:80]),
        after=" ".join(words[end : end + _CONTEXT_WORDS]),
        stamp=tree_stamp(tree),
    )


def describe_suspicion(tree: Tree, place: Place, suspicion: Suspicion, evidence: set[str]) -> Row:
    kind, labels = classified(tree, suspicion)
    row = describe_place(tree, place, suspicion.span)
    return row | {"suspicion": suspicion, "kinds": {kind, *evidence}, "labels": labels}


class Surveyor:
    def __init__(self, send: Callable[[Rows], None]) -> None:
        self.checker: Checker[Place] | None = None
        self.guidelines = GuidelineChecker[Place]()
        self._send = send
        self._rows: list[Row] = []
        self._sent_at = self._done = 0.0

    def add(self, row: Row) -> None:
        self._rows.append(row)
        if len(self._rows) >= _REPLY_ROWS:
            self._flush()

    def add_problems(self, tree: Tree, place: Place, problems: Sequence[Problem]) -> None:
        spans = {at.address: (at.start, at.end) for at in tree.locate()} if problems else {}
        for kind, message, address, name in problems:
            row = describe_place(tree, place, spans[address], address)
            self.add(row | {"kind": kind, "message": message, "name": name})

    def finish(self, reply: Reply) -> Reply:
        self._flush()
        return reply

    def texts(self, sources: Sequence[Source], skipped: list[str]) -> Iterator[tuple[Place, str]]:
        """Each sound tree's text. Rows and progress are sent on the way."""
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
        self._send(Rows(self._rows, self._done))
        self._rows, self._sent_at = [], time.monotonic()


def _read(source: Source) -> Iterator[tuple[int, str, float]]:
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


@dataclass(frozen=True)
class Check(Request[Surveyor, Summary]):
    sources: Sequence[Source]
    treebank: Path | None
    model: str | None

    def answer(self, surveyor: Surveyor) -> Summary:
        notes: list[str] = []
        project = Project(Path(PROJECT_FILE))
        try:
            project = find_project(self.treebank) if self.treebank else project
        except InputError as error:
            notes.append(str(error))
        checker = surveyor.checker = Checker[Place](project, self.model)
        guidelines = surveyor.guidelines = GuidelineChecker[Place]()
        texts = {}
        for place, text in surveyor.texts(self.sources, notes):
            texts[place], tree = text, parse_tree(text)
            surveyor.add_problems(
                tree, place, checker.add(place, tree) + guidelines.add(place[0], place, tree)
            )
        for place, problem in checker.name_problems() + guidelines.held_back():
            surveyor.add_problems(parse_tree(texts[place]), place, [problem])
        return surveyor.finish(Summary([*notes, *map(str, checker.bad_rules)]))


@dataclass(frozen=True)
class Recheck(Request[Surveyor, Summary]):
    """Edited sentences, judged by the corpus of the last check."""

    texts: dict[Place, str]

    def answer(self, surveyor: Surveyor) -> Summary:
        if surveyor.checker is None:
            raise InputError("the corpus has not been checked yet")
        for place, text in self.texts.items():
            tree = parse_tree(text)
            problems = surveyor.checker.check(tree) + surveyor.guidelines.check(place[0], tree)
            surveyor.add_problems(tree, place, problems)
        return surveyor.finish(Summary())


@dataclass(frozen=True)
class FindVariations(Request[Surveyor, Summary]):
    sources: Sequence[Source]
    limit: int

    def answer(self, surveyor: Surveyor) -> Summary:
        concordance: Concordance[Place] = Concordance()
        notes: list[str] = []
        texts = {}
        for place, text in surveyor.texts(self.sources, notes):
            texts[place] = text
            concordance.add(place, parse_tree(text))
        found = [(inconsistency(variation), variation) for variation in concordance.variations()]
        for suspicion, each in sorted(found, key=lambda pair: -pair[0].score)[: self.limit]:
            row = describe_suspicion(parse_tree(texts[each.key]), each.key, suspicion, {"corpus"})
            surveyor.add(row | {"example": (*each.example, each.example_start)})
        return surveyor.finish(Summary(notes))


@dataclass(frozen=True)
class Compare(Request[Surveyor, tuple[dict[str, Any], list[Disagreement]]]):
    """The reply is the report of `espalier diff --json`, and the pairs that differ."""

    first: Path
    second: Path

    def answer(self, surveyor: Surveyor) -> tuple[dict[str, Any], list[Disagreement]]:
        comparison = compare(self.first, self.second)
        return comparison.report(), comparison.disagreements
