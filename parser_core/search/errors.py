"""What can be wrong with a pattern, a script or a query."""

from pathlib import Path
from typing import Any

from parser_core.basics.errors import InputError


class PatternError(InputError):
    """`column` counts from 1, and is None for a fault that has no one place."""

    def __init__(self, fault: str, column: int | None = None) -> None:
        super().__init__(f"bad pattern{f' at column {column}' if column else ''}: {fault}")
        self.fault, self.column = fault, column


class ScriptError(InputError):
    """A fault in a text of several lines. Its `line` and `column` count from 1."""

    line: int

    def __init__(
        self, fault: str, line: int, column: int = 1, path: Path | None = None, kind: str = "script"
    ) -> None:
        super().__init__(f"bad {kind} at column {column}: {fault}", path, line)
        self.column = column


class RuleError(InputError):
    """A rule that cannot be carried out on the tree with this `key`."""

    def __init__(self, cause: str, key: Any) -> None:
        super().__init__(cause)
        self.key = key
