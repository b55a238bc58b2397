"""Warnings about trees that read well but are probably wrong. None of them stops a file being saved."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from parser_core.basics.errors import InputError
from parser_core.checks.names import Name, name_problems, names_in
from parser_core.checks.problem import Problem
from parser_core.edits.empty_elements import NEED_ANTECEDENTS, is_historical
from parser_core.edits.links import Mark, label_of, marks, split_trace
from parser_core.models.format import ModelName, find_model, read_card
from parser_core.project.file import Project
from parser_core.project.scheme import ESTABLISHED, scheme_of
from parser_core.project.usage import Usage
from parser_core.trees.labels import category
from parser_core.trees.scheme import Scheme
from parser_core.trees.tree import Address, Leaf, Tree

if TYPE_CHECKING:
    from parser_core.checks.rules import Rules

Key = TypeVar("Key")

_HABIT = 20  # times
_TREES_AT_ONCE = 1000


def structure_problems(tree: Tree) -> list[Problem]:
    """Traces without antecedents, clashing indices and repeated brackets."""
    found = marks(tree)
    groups: dict[str, list[Mark]] = defaultdict(list)
    for mark in found:
        groups[mark.index].append(mark)
    problems = list(_node_problems(tree, (), {mark.place.address for mark in found}))
    for group in groups.values():
        problems += _index_problems(tree, group)
    return problems


def _node_problems(tree: Tree, address: Address, indexed: set[Address]) -> Iterator[Problem]:
    alone = len(tree.children) == 1
    for position, child in enumerate(tree.children):
        if isinstance(child, Tree):
            if alone and not tree.is_wrapper and category(child.label) == category(tree.label):
                yield Problem(
                    "repeated-bracket", f"{tree.label} holds nothing but another {child.label}", address
                )
            yield from _node_problems(child, (*address, position), indexed)
        elif child.text in NEED_ANTECEDENTS and child.is_empty_element:
            here = (*address, position)
            if here not in indexed and not (alone and address in indexed):
                yield Problem(
                    "no-antecedent",
                    f"the trace {child.text} has no index, and so no antecedent",
                    here,
                    child.text,
                )


def _bare_trace(mark: Mark) -> str:
    """The trace of (NP-1 (-NONE- *T*)), as CRAFT writes it; "" for a node that can be an antecedent."""
    node = mark.place.node
    node = node.children[0] if isinstance(node, Tree) and len(node.children) == 1 else node
    is_trace = isinstance(node, Leaf) and node.is_empty_element and node.text.startswith("*")
    return node.text if isinstance(node, Leaf) and is_trace and not split_trace(node.text)[1] else ""


def _index_problems(tree: Tree, group: Sequence[Mark]) -> Iterator[Problem]:
    index = group[0].index
    labels = [mark for mark in group if mark.kind == "label"]
    antecedents = [mark for mark in labels if not _bare_trace(mark)]
    # Historical treebanks coindex an expletive and its clause with no trace between them.
    if len(antecedents) > 1 and (len(antecedents) < len(group) or not is_historical(tree)):
        names = " and ".join(label_of(mark.place.node) for mark in antecedents)
        yield Problem("clashing-index", f"index {index} is on both {names}", antecedents[1].place.address)
    for mark in group:
        node, address = mark.place[:2]
        if mark.kind == "trace" and not labels and isinstance(node, Leaf):
            yield Problem("no-antecedent", f"the trace {node.text} has no antecedent", address)
        elif len(group) == 1 and mark.kind == "gap":
            yield Problem("no-antecedent", f"the gap index of {label_of(node)} has no counterpart", address)
        elif len(group) == 1 and _bare_trace(mark) in NEED_ANTECEDENTS:
            yield Problem("no-antecedent", f"the trace under {label_of(node)} has no antecedent", address)


def _names_of(model: ModelName) -> dict[str, Any]:
    try:
        return read_card(find_model(model))
    except InputError:
        if model is not None:
            raise
        return {}


def _rules_of(project: Project) -> Rules | None:
    if not (project.rules or project.check_queries):
        return None
    from parser_core.checks.rules import Rules  # It loads numpy.

    return Rules(project)


class Checker(Generic[Key]):
    """Checks a corpus in one pass. What its scheme has shows only when all trees have been added."""

    def __init__(self, project: Project, model: ModelName = None) -> None:
        self._project, self._model = project, _names_of(model)
        self._usage = Usage()
        self._uses: dict[Name, list[tuple[Key, Address]]] = defaultdict(list)
        self._established: set[Name] = set()
        self._bare_traces: dict[str, list[tuple[Key, Problem]]] = defaultdict(list)
        self._rules = _rules_of(project)
        self._waiting: list[tuple[Key, str]] = []  # The rules are run on many trees at once.
        self._broken: list[tuple[Key, Problem]] = []

    @property
    def bad_rules(self) -> list[InputError]:
        return self._rules.faults if self._rules else []

    def add(self, key: Key, tree: Tree) -> list[Problem]:
        """Count the tree's names, and return those of its problems that show at once."""
        self._usage.add(tree)
        for name, address in names_in(tree):
            if name not in self._established:
                self._uses[name].append((key, address))
                if len(self._uses[name]) == ESTABLISHED and self._is_safe(name):
                    self._established.add(name)
        if self._rules:
            self._waiting.append((key, str(tree)))
            if len(self._waiting) == _TREES_AT_ONCE:
                self._run_rules()
        problems = structure_problems(tree)
        for problem in problems:
            if problem.name:
                self._bare_traces[problem.name].append((key, problem))
        return [problem for problem in problems if not problem.name]

    def _goes_bare(self, kind: str) -> bool:
        """Whether the corpus writes this kind of trace without an index, as some schemes do."""
        return len(self._bare_traces.get(kind, ())) >= max(_HABIT, 0.9 * self._usage.empty_elements[kind])

    def _run_rules(self) -> None:
        found = self._rules.problems([text for _, text in self._waiting]) if self._rules else ()
        self._broken += [(self._waiting[at][0], problem) for at, problem in found]
        self._waiting = []

    def _is_safe(self, name: Name) -> bool:
        """Of a name in use: whether no later tree can tell against it. Its places then need not be kept."""
        return len(name.function_tags) < 2 and not any(name_problems(name, self._scheme(self._usage)))

    def _scheme(self, usage: Usage) -> Scheme:
        return scheme_of(usage, self._project, self._model)

    def late_problems(self) -> list[tuple[Key, Problem]]:
        """The matches of the project's rules, and what only the whole corpus shows to be amiss."""
        self._run_rules()
        scheme = self._scheme(self._usage)
        bare = [
            each for kind, found in self._bare_traces.items() if not self._goes_bare(kind) for each in found
        ]
        return (
            self._broken
            + bare
            + [
                (key, problem._replace(address=address))
                for name, uses in self._uses.items()
                for problem in name_problems(name, scheme)
                for key, address in uses
            ]
        )

    def check(self, tree: Tree) -> list[Problem]:
        """All the problems of one tree, such as one just edited, judged by the corpus added so far."""
        scheme = self._scheme(self._usage | Usage([tree]))
        named = [each for name, address in names_in(tree) for each in name_problems(name, scheme, address)]
        broken = [problem for _, problem in self._rules.problems([str(tree)])] if self._rules else []
        return named + [each for each in structure_problems(tree) if not self._goes_bare(each.name)] + broken
