"""A project's own checks: its rules, and its folder of CorpusSearch queries. Each match is a problem."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from parser_core.basics.errors import InputError
from parser_core.checks.problem import Problem
from parser_core.project.file import Project
from parser_core.search.corpussearch.command_file import open_commands
from parser_core.search.corpussearch.query import CorpusSearch
from parser_core.search.matching.forest import Forest, Numbering
from parser_core.search.matching.query import MatcherQuery
from parser_core.search.patterns.query import PatternQuery


class _Check(NamedTuple):
    name: str
    message: str
    query: MatcherQuery
    path: Path


class ProjectChecks:
    """One that cannot be run is left out, and told of among the `faults`."""

    def __init__(self, project: Project) -> None:
        self.faults: list[InputError] = []
        self._checks: list[_Check] = []
        self._vocabulary = Numbering()
        for name, pattern, language in project.rules:
            try:
                self._add(_Check(name, name, PatternQuery(pattern, language), project.path))
            except InputError as error:
                self._give_up(name, error, project.path)
        folder = project.check_queries
        if folder and not folder.is_dir():
            self.faults.append(InputError(f"check_queries names no folder: {folder.name}", project.path))
        for path in sorted(folder.rglob("[!.]*.[qQ]")) if folder else ():
            try:
                self._add(_query_check(path, project.path.parent))
            except InputError as error:
                self._give_up(path.stem, error, path)

    def _add(self, check: _Check) -> None:
        self._checks.append(check)
        self.faults += [
            InputError(f"the rule “{check.name}”: {it}", check.path) for it in check.query.remarks
        ]

    def _give_up(self, name: str, error: InputError, path: Path) -> None:
        cause = f"the rule “{name}” was not run: {error.cause}"
        self.faults.append(InputError(cause, error.path or path, error.line))

    def problems(self, texts: Sequence[str]) -> Iterator[tuple[int, Problem]]:
        """Each with the place of its tree among the texts."""
        if not (texts and self._checks):
            return
        forest = Forest(texts, self._vocabulary)
        for check in list(self._checks):
            try:
                for at, found in check.query.find_in(forest).items():
                    for match in found.matches:
                        place = next(filter(None, match.named), match)
                        yield at, Problem("rule", check.message, place.address, check.name)
            except InputError as error:
                self._checks.remove(check)
                self._give_up(check.name, error, check.path)


def _query_check(path: Path, project_folder: Path) -> _Check:
    """A query that marks errors by revising them points at the node that it would mark, and changes nothing."""
    commands = open_commands(path, project_folder)
    if not commands.formula:
        raise InputError("it has no query")
    marked = [name for revision in commands.revisions[:1] for name in commands.flags[revision.flags[0]]]
    message = " ".join(commands.remark.split()) or path.stem
    return _Check(path.stem, message, CorpusSearch(commands, columns=marked), path)
