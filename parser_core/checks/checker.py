"""All the checks of a corpus, in one pass, for `espalier check` and for the window alike."""

from __future__ import annotations

from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from parser_core.basics.errors import InputError
from parser_core.checks.guidelines import guideline_problems, has_empty_elements
from parser_core.checks.names import Name, name_problems, names_in
from parser_core.checks.problem import Problem
from parser_core.checks.structure import structure_problems
from parser_core.models.format import ModelName, find_model, read_card
from parser_core.project.file import PROJECT_FILE, Project, find_project
from parser_core.project.scheme import ESTABLISHED, scheme_of
from parser_core.project.usage import Usage
from parser_core.trees.scheme import Scheme
from parser_core.trees.tree import Address, Tree

Key = tuple[int, int]  # a file's number, and a sentence's in it

_HABIT = 20  # traces of one kind without an index, from which that may be how the corpus writes them
_MOST_LACKING = 5  # trees without empty elements that need some, for each tree of the file that has some
_TREES_AT_ONCE = 1000


def _names_of(model: ModelName) -> dict[str, Any]:
    try:
        return read_card(find_model(model))
    except InputError:
        if model is not None:
            raise
        return {}


class Checker:
    """What the scheme has, and what the files' habits are, shows only when all trees have been added."""

    def __init__(self, treebank: Path | None, model: ModelName = None, guidelines: bool = True) -> None:
        self.faults: list[InputError] = []  # of the project, none of which stops the check
        self._project = Project(Path(PROJECT_FILE))
        self._model, self._guidelines = _names_of(model), guidelines
        try:
            self._project = find_project(treebank) if treebank else self._project
        except InputError as error:
            self.faults.append(error)
        self._rules = None
        if self._project.rules or self._project.check_queries:
            from parser_core.checks.rules import ProjectChecks  # It loads numpy.

            self._rules = ProjectChecks(self._project)
            self.faults = self._rules.faults
        self._waiting: dict[Key, str] = {}  # The rules are run on many trees at once.
        self._usage = Usage()
        self._uses: dict[Name, list[tuple[Key, Address]]] = defaultdict(list)
        self._established: set[Name] = set()
        self._found: list[tuple[Key, Problem]] = []
        self._bare: Counter[str] = Counter()  # traces without an index, by kind
        self._complete: Counter[int] = Counter()  # each file's trees that have empty elements
        self._lacking: dict[int, dict[Key, list[Problem]]] = defaultdict(dict)

    def add(self, key: Key, tree: Tree) -> None:
        self._usage.add(tree)
        for name, address in names_in(tree, but=self._established):
            self._uses[name].append((key, address))
            if len(self._uses[name]) == ESTABLISHED and self._is_safe(name):
                self._established.add(name)
        problems = structure_problems(tree)
        self._bare.update(problem.name for problem in problems if problem.name)
        if self._guidelines and has_empty_elements(tree):
            self._complete[key[0]] += 1
            problems += guideline_problems(tree)
        elif self._guidelines and (lacks := guideline_problems(tree)):
            self._lacking[key[0]][key] = lacks
        self._found += [(key, problem) for problem in problems]
        if self._rules:
            self._waiting[key] = str(tree)
            if len(self._waiting) == _TREES_AT_ONCE:
                self._run_rules()

    def problems(self) -> list[tuple[Key, Problem]]:
        """In the order of the corpus."""
        self._run_rules()
        scheme = self._scheme(self._usage)
        found = [(key, problem) for key, problem in self._found if not self._is_habit(problem)]
        for name, uses in self._uses.items():
            found += [
                (key, it._replace(address=at)) for it in name_problems(name, scheme) for key, at in uses
            ]
        for file in filter(self._is_complete, list(self._lacking)):
            found += [(key, problem) for key, problems in self._lacking[file].items() for problem in problems]
        return sorted(found, key=lambda each: (each[0], each[1].address))

    def check(self, file: int, tree: Tree) -> list[Problem]:
        """All the problems of one tree, such as one just edited, judged by the corpus that was added."""
        scheme = self._scheme(self._usage | Usage([tree]))
        found = [each for name, address in names_in(tree) for each in name_problems(name, scheme, address)]
        found += [problem for problem in structure_problems(tree) if not self._is_habit(problem)]
        found += guideline_problems(tree) if self._is_complete(file) or has_empty_elements(tree) else []
        return found + [problem for _, problem in (self._rules.problems([str(tree)]) if self._rules else ())]

    def _scheme(self, usage: Usage) -> Scheme:
        return scheme_of(usage, self._project, self._model)

    def _run_rules(self) -> None:
        if self._rules:
            keys, texts = list(self._waiting), list(self._waiting.values())
            self._found += [(keys[at], problem) for at, problem in self._rules.problems(texts)]
        self._waiting = {}

    def _is_safe(self, name: Name) -> bool:
        """Of a name in use: whether no later tree can tell against it. Its places then need not be kept."""
        if len(name.function_tags) > 1:
            return False
        is_strict = self._project.closed or "function_tags_of" in self._project.scheme_settings
        return not (is_strict and any(name_problems(name, self._scheme(self._usage))))

    def _is_habit(self, problem: Problem) -> bool:
        """Some schemes never index a kind of trace."""
        return self._bare[problem.name] >= max(_HABIT, 0.9 * self._usage.empty_elements[problem.name])

    def _is_complete(self, file: int) -> bool:
        """A file of skeletons is not told of every empty element that it lacks."""
        return self._complete[file] * _MOST_LACKING >= max(len(self._lacking[file]), 1)
