"""What can be wrong with a pattern, a script or a query."""

from pathlib import Path
from typing import Any

from parser_core.basics.errors import InputError


class PatternError(InputError):
    """`column` counts from 1, and is None for a fault that has no one place."""

    def __init__(self, fault: str, column: int | None = None) -> None:
        super().__init__(f"bad pattern{f' at column {column}' if column else ''}: {fault}")
        self.fault, self.column = fault, column


def line_and_column(text: str, offset: int) -> tuple[int, int]:
    return text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)


class ScriptError(InputError):
    """A fault in a text of several lines. `column` counts from 1, through the whole text."""

    def __init__(self, fault: str, text: str, offset: int, path: Path | None, kind: str = "script") -> None:
        line, column = line_and_column(text, offset)
        super().__init__(f"bad {kind} at column {column}: {fault}", path, line)
        self.column = offset + 1


class RuleError(InputError):
    """A rule that cannot be carried out on the tree with this `key`."""

    def __init__(self, cause: str, key: Any) -> None:
        super().__init__(cause)
        self.key = key
