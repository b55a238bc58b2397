"""A formula as one condition on a tree's top node, which binds its arguments and its hit.

The hit is the lowest boundary node that holds all the nodes of a match.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from parser_core.search.corpussearch.command_file import Commands
from parser_core.search.corpussearch.formulas import Argument, Call, Compound, Formula, calls_in
from parser_core.search.corpussearch.functions import FUNCTIONS, Operands
from parser_core.search.corpussearch.labels import roots
from parser_core.search.matching.conditions import (
    ANYTHING,
    AnyOf,
    Binds,
    Condition,
    Holds,
    Jump,
    Not,
    RefersTo,
    Related,
    all_of,
)
from parser_core.search.matching.forest import Forest, Mask, Numbers
from parser_core.search.matching.matcher import UNBOUND
from parser_core.search.matching.relations import RELATIONS, Reach, Relation

HIT = "the hit"  # No argument can have this name.
_ANYWHERE = RELATIONS[":"]


def _within(forest: Forest) -> Reach:
    return Reach(forest.node, forest.node, forest.end)


def _lowest_holding(forest: Forest, is_boundary: Mask, bound: Numbers) -> Numbers:
    """For each row of nodes. It is negative where there is none."""
    last = bound.max(axis=1, initial=UNBOUND)
    found = np.where(bound == UNBOUND, last[:, None], bound).min(axis=1, initial=len(forest.node))
    found[last == UNBOUND] = UNBOUND
    rows = np.flatnonzero(found >= 0)
    while len(rows):
        rows = rows[~is_boundary[found[rows]] | (forest.end[found[rows]] <= last[rows])]
        found[rows] = forest.parent[found[rows]]
        rows = rows[found[rows] >= 0]
    return found


def _conjuncts(formula: Formula) -> list[Formula]:
    if isinstance(formula, Compound) and formula.operator == "AND":
        return [each for part in formula.parts for each in _conjuncts(part)]
    if isinstance(formula, Call) and formula.function.name == "exists" and formula.nodes[0].is_negated:
        return [Compound("NOT", (formula._replace(subject=formula.nodes[0]._replace(is_negated=False)),))]
    return [formula]


def _uses(formula: Formula, with_negated: bool = True) -> list[Argument]:
    return [argument for call in calls_in(formula, with_negated) for argument in call.nodes]


class Plan:
    """`names` are those of the arguments that a match can bind, as they are first written.

    A formula that is about the whole sentence has its root for a hit or, `for_coding`, every boundary node.
    """

    def __init__(self, commands: Commands, formula: Formula, for_coding: bool = False) -> None:
        self._commands, self._for_coding = commands, for_coding
        self._ignored = commands.labels("ignore_nodes"), commands.labels("ignore_words")
        self._arguments = {argument.name: argument for argument in _uses(formula)}
        self._uses = Counter(argument.name for argument in _uses(formula))
        self._uses.update(name for names in commands.flags.values() for name in names)
        self._binding: dict[str, None] = {}
        # CorpusSearch lets the first node of sameIndex stand outside every boundary node.
        coindexed = [call.nodes[0].name for call in calls_in(formula) if call.function.name == "sameIndex"]
        self._may_stray = {name for name in coindexed if self._uses[name] == 1}
        body = self._conjunction(formula, set(), _ANYWHERE)
        self.condition = all_of(Holds(lambda forest: forest.is_root), body, self._at_boundary(Binds(HIT)))
        self.names = list(dict.fromkeys(it.name for it in _uses(formula, False) if it.name in self._binding))

    def _at_boundary(self, condition: Condition) -> Condition:
        names = list(self._binding)
        held = [at for at, name in enumerate(names) if name not in self._may_stray]

        def locate(forest: Forest, nodes: Numbers, bound: Numbers) -> Numbers:
            is_boundary = self._commands.boundary.labels.mask(forest) & ~forest.is_leaf
            found = _lowest_holding(forest, is_boundary, bound)
            if len(held) < len(names):
                found = np.where(found < 0, _lowest_holding(forest, is_boundary, bound[:, held]), found)
            if (has_none := (bound == UNBOUND).all(axis=1)).any():
                root_of, tops = np.full(forest.tree[-1] + 1, UNBOUND), np.flatnonzero(roots(forest))
                root_of[forest.tree[tops]] = tops
                found[has_none] = root_of[forest.tree[nodes[has_none]]]
            return found

        return Jump(names, locate, condition)

    def _conjunction(self, formula: Formula, bound: set[str], scope: Relation) -> Condition:
        """`bound` are the names that surely stand for a node; it grows. New nodes are looked for in `scope`."""
        parts = _conjuncts(formula)
        calls = [part for part in parts if isinstance(part, Call)]
        choices = [part for part in parts if isinstance(part, Compound) and part.operator == "OR"]
        denials = [part.parts[0] for part in parts if isinstance(part, Compound) and part.operator == "NOT"]
        is_placed = bound or choices or any(call.nodes for call in calls)
        if not is_placed and scope is _ANYWHERE and (denials or self._for_coding):
            calls.append(Call(FUNCTIONS["exists"], self._commands.boundary))
        conditions = []
        while calls:
            calls.remove(call := _next_call(calls, bound))
            conditions.append(self._call(call, bound, scope))
        for choice in choices:
            branches = [set(bound) for _ in choice.parts]
            conditions.append(
                AnyOf([self._conjunction(*pair, scope) for pair in zip(choice.parts, branches, strict=True)])
            )
            bound |= set.intersection(*branches)
        for denied in denials:
            if any(argument.name in self._binding for argument in _uses(denied)):
                conditions.append(Not(self._denied(denied, bound, _ANYWHERE)))
            else:
                conditions.append(self._at_boundary(Not(self._denied(denied, bound, _within))))
        return all_of(*conditions)

    def _denied(self, formula: Formula, bound: set[str], scope: Relation) -> Condition:
        outside = dict(self._binding)
        condition = self._conjunction(formula, set(bound), scope)
        self._binding = outside
        return condition

    def _node(self, argument: Argument) -> Condition:
        self._binding[argument.name] = None
        rivals = [
            Not(RefersTo(other.name))
            for other in self._arguments.values()
            if argument.prefix and other.prefix not in ("", argument.prefix)
            if other.labels.text == argument.labels.text
        ]
        described = Holds(argument.labels.mask)
        return all_of(Not(described) if argument.is_negated else described, Binds(argument.name), *rivals)

    def _at(self, argument: Argument, condition: Condition, bound: set[str], scope: Relation) -> Condition:
        if argument.name in bound:
            return Jump([argument.name], lambda forest, nodes, named: named[:, 0], condition)
        bound.add(argument.name)
        return Related(scope, all_of(self._node(argument), condition))

    def _call(self, call: Call, bound: set[str], scope: Relation) -> Condition:
        """A negated argument means that some node is so related, and that none of those has such a label."""
        function, subject, target, number, tested = call
        tested = tested or self._commands.boundary

        def related(to: Condition = ANYTHING) -> Condition:
            return function.condition(Operands(*self._ignored, number, tested.labels, tested.is_negated, to))

        def witness(argument: Argument, decides_hit: bool) -> Condition:
            if not (decides_hit or self._uses[argument.name] > 1):
                return ANYTHING
            bound.add(argument.name)
            return self._node(argument)

        if subject is None:
            return related()
        if target is None:
            return self._at(subject, related(), bound, scope)
        if subject.is_negated:
            to_target = related(all_of(Holds(target.labels.mask), RefersTo(target.name)))
            some = Related(_ANYWHERE, all_of(witness(subject, function.is_near), to_target))
            none = Not(Related(_ANYWHERE, all_of(Holds(subject.labels.mask), to_target)))
            return self._at(target, all_of(some, none), bound, scope)
        if target.is_negated:
            is_outside = function.is_near and not function.name.startswith("iDom")
            none = Not(related(Holds(target.labels.mask)))
            if function.name == "iDominates":  # Of all the children, the last stands for the argument.
                function = FUNCTIONS["idomslast"]
            return self._at(subject, all_of(none, related(witness(target, is_outside))), bound, scope)
        return self._at(subject, related(witness(target, True)), bound, scope)


def _next_call(calls: Sequence[Call], bound: set[str]) -> Call:
    """Going from a node that is known is cheapest. Failing that, start where no other call leads."""

    def cost(call: Call) -> tuple[bool, bool, bool]:
        if not call.nodes:
            return False, False, False
        start = call.nodes[-1 if call.nodes[0].is_negated else 0].name
        is_led_to = any(other.target and other.target.name == start for other in calls if other is not call)
        return start not in bound, start not in bound and is_led_to, call.nodes[-1].name not in bound

    return min(calls, key=cost)
