"""A command file as a search, and as a script that revises or codes."""

from collections import Counter
from collections.abc import Sequence

from parser_core.basics.errors import InputError
from parser_core.search.corpussearch.coding import Coding
from parser_core.search.corpussearch.command_file import Commands
from parser_core.search.corpussearch.formulas import Call
from parser_core.search.corpussearch.functions import FUNCTIONS
from parser_core.search.corpussearch.operations import REVISIONS, Flagged, Revision, renumber
from parser_core.search.corpussearch.plan import HIT, Plan
from parser_core.search.matching.forest import Outline
from parser_core.search.matching.matcher import UNBOUND, Matcher, Way
from parser_core.search.matching.query import MatcherQuery
from parser_core.search.surgery.nodes import LooseNode, Patient
from parser_core.search.surgery.scripts import Script


def plan_of(commands: Commands) -> Plan:
    """Without a query, every boundary node is a hit."""
    return Plan(commands, commands.formula or Call(FUNCTIONS["exists"], commands.boundary))


class CorpusSearch(MatcherQuery):
    """Finds the hits or, with `node`, the nodes that an argument stands for. `columns` of None are all of them."""

    def __init__(self, commands: Commands, node: str = "", columns: Sequence[str] | None = ()) -> None:
        plan = plan_of(commands)
        self.commands, self.names, self.remarks = commands, plan.names, commands.warnings
        if node and node not in self.names:
            raise InputError(f"the query has no argument {node}; it has {', '.join(self.names)}")
        super().__init__(plan.condition, node or HIT, self.names if columns is None else columns)


class _Revising:
    """All the matches are found first. Each function then runs once on each of its sets of nodes."""

    def __init__(self, commands: Commands) -> None:
        plan = plan_of(commands)
        self.line, self._commands, self._names = commands.line, commands, plan.names
        self._matcher = Matcher(plan.condition, [*plan.names, HIT])
        self._refused: Counter[tuple[int, str, str]] = Counter()

    @property
    def remarks(self) -> list[str]:
        return self._commands.warnings + [
            str(InputError(f"{name} left {count:,} of its matches: {cause}", self._commands.path, line))
            for (line, name, cause), count in self._refused.items()
        ]

    def ways(self, trees: Sequence[str | Outline]) -> dict[int, list[Way]]:
        return self._matcher.ways(trees)

    def apply(self, patient: Patient, ways: list[Way]) -> None:
        nodes, indexed = [node for node, _ in patient.nodes()], set[LooseNode]()
        for revision in self._commands.revisions:
            for flagged in dict.fromkeys(self._flagged(revision, way) for way in sorted(ways)):
                if UNBOUND in flagged:
                    continue
                change = Flagged(patient, nodes[flagged[0]], nodes[flagged[-1]], revision.text, indexed)
                try:
                    REVISIONS[revision.name].carry_out(change)
                except InputError as error:
                    self._refused[revision.line, revision.name, error.cause] += 1
        if indexed:
            renumber(patient)

    def _flagged(self, revision: Revision, way: Way) -> tuple[int, ...]:
        named = dict(zip(self._names, way[1:], strict=False))
        return tuple(
            max(named.get(name, UNBOUND) for name in self._commands.flags[flag]) for flag in revision.flags
        )


def script_of(commands: Commands) -> Script:
    if commands.columns:
        return Script(Coding.in_stages(commands))
    if not commands.revisions:
        advice = "the query only searches: add a revision, such as append_label{1}: -X"
        raise InputError(advice, commands.path, commands.line)
    return Script([_Revising(commands)])
