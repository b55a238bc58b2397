"""The warnings of `espalier check`. Not even a damaged project file stops the check."""

from pathlib import Path
from typing import Any

from parser_core.basics.errors import InputError
from parser_core.checks.guidelines import GuidelineChecker
from parser_core.checks.problem import Problem
from parser_core.checks.problems import Checker
from parser_core.project.file import PROJECT_FILE, Project, find_project
from parser_core.trees.tree import Tree

Place = tuple[int, Path, int, int]  # the tree's rank in the whole input, its file, line and sentence number


class Warnings:
    def __init__(self, treebank: Path, model: str | None = None, guidelines: bool = False) -> None:
        self._faults: list[InputError] = []
        try:
            project = find_project(treebank)
        except InputError as error:
            project = Project(Path(PROJECT_FILE))
            self._faults.append(error)
        self._checker: Checker[Place] = Checker(project, model)
        self._guidelines = GuidelineChecker[Place]() if guidelines else None
        self._found: list[tuple[Place, Problem]] = []
        self._trees = 0

    def add(self, file: Path, line: int, sentence: int, tree: Tree) -> None:
        self._trees += 1
        place = (self._trees, file, line, sentence)
        problems = self._checker.add(place, tree) + (
            self._guidelines.add(file, place, tree) if self._guidelines else []
        )
        self._found += [(place, problem) for problem in problems]

    def report(self) -> list[dict[str, Any]]:
        """Faults of the project file, then each tree's problems in the order of the input."""
        late = self._checker.late_problems() + (self._guidelines.held_back() if self._guidelines else [])
        rows = [
            (fault.path, fault.line, None, "project", fault.cause)
            for fault in self._faults + self._checker.bad_rules
        ]
        found = sorted(self._found + late, key=lambda each: (each[0], each[1].address))
        problems = [(*place[1:], problem.kind, problem.message) for place, problem in found]
        return [
            {"file": str(file), "line": line, "sentence": sentence, "kind": kind, "message": message}
            for file, line, sentence, kind, message in [*rows, *problems]
        ]
