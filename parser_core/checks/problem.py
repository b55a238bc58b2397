"""What every check reports."""

from typing import NamedTuple

from parser_core.trees.tree import Address


class Problem(NamedTuple):
    """`name` is the unknown name, or the rule's."""

    kind: str
    message: str
    address: Address
    name: str = ""
