"""What a pattern of any language comes to: conditions on one node."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from parser_core.search.matching.forest import Forest, Mask, Numbers
from parser_core.search.matching.relations import Relation


# Conditions are told apart by identity, which makes them cheap keys.
@dataclass(eq=False)
class Describes:
    """The node's label, tag or word passes the test."""

    test: Callable[[str], bool]


@dataclass(eq=False)
class Holds:
    """The node is among those that the function marks."""

    mask: Callable[[Forest], Mask]


@dataclass(eq=False)
class Binds:
    """The name stands for this node or, with `part`, for that part of its label, here and everywhere else."""

    name: str
    part: Callable[[str], str] | None = None


@dataclass(eq=False)
class RefersTo:
    """This is the named node or, with `part`, has that part of its label in common with it."""

    name: str
    part: Callable[[str], str] | None = None


@dataclass(eq=False)
class Related:
    """Some related node meets `target`. The relation may be taken again from each node that meets `through`."""

    relation: Relation
    target: Condition
    through: Condition | None = None


@dataclass(eq=False)
class Jump:
    """The one node that `locate` gives meets `target`. It is told the node and the named ones, row by row."""

    names: list[str]
    locate: Callable[[Forest, Numbers, Numbers], Numbers]  # negative for none
    target: Condition


@dataclass(eq=False)
class AllOf:
    parts: list[Condition]


@dataclass(eq=False)
class AnyOf:
    parts: list[Condition]


@dataclass(eq=False)
class Not:
    part: Condition


Condition = Describes | Holds | Binds | RefersTo | Related | Jump | AllOf | AnyOf | Not
ANYTHING = AllOf([])


def all_of(*parts: Condition) -> AllOf:
    return AllOf([each for part in parts for each in (part.parts if isinstance(part, AllOf) else [part])])


def any_of(parts: list[Condition]) -> Condition:
    return AnyOf(parts) if len(parts) > 1 else parts[0]


def mentions(condition: Condition) -> list[str]:
    """Every name and variable, as often as it stands in the condition. A variable's name starts with %."""
    match condition:
        case Binds(name) | RefersTo(name):
            return [name]
        case Related(_, target, through):
            return mentions(target) + mentions(through or ANYTHING)
        case Jump(names, _, target):
            return names + mentions(target)
        case AllOf(parts) | AnyOf(parts):
            return [name for part in parts for name in mentions(part)]
        case Not(part):
            return mentions(part)
    return []
