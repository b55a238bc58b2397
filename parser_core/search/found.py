"""A search of any language, and what it finds in a tree."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.tree import Address, Tree


class Match(NamedTuple):
    """The node that matched and the words to show. A word that matched has the address of its leaf."""

    address: Address
    start: int
    end: int
    is_text: bool = False  # the words themselves matched, not a label or tag
    named: tuple[Match | None, ...] = ()  # what the query's `columns` stand for


class Found:
    """The matches in one tree's text. Counting them is cheap, as the tree is built only when it is asked for."""

    def __init__(self, text: str, count: int, locate: Callable[[Tree], list[Match]]) -> None:
        self.text, self.count, self._locate = text, count, locate

    @cached_property
    def tree(self) -> Tree:
        return parse_tree(self.text)

    @cached_property
    def matches(self) -> list[Match]:
        return self._locate(self.tree)


class Query(ABC):
    """It can name nodes by `names`. A match tells those of its `columns`. `remarks` are warnings."""

    names: Sequence[str] = ()
    columns: Sequence[str] = ()
    remarks: Sequence[object] = ()

    @abstractmethod
    def find(self, texts: Sequence[str]) -> dict[int, Found]:
        """The sound trees that match, by their places among the texts."""
