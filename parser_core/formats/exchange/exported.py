"""What the writers of other tools' formats are given."""

from collections.abc import Sequence
from typing import NamedTuple

from parser_core.trees.tree import Span, Tree


class Exported(NamedTuple):
    """`offsets` is each word's place in the user's text, or None for a word that was typed in since."""

    tree: Tree
    file: str
    number: int  # in its file, from 1
    offsets: Sequence[Span | None] | None = None
