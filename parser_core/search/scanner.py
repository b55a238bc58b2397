"""Reading a language's text, one regular expression at a time."""

import re
from typing import ClassVar

from parser_core.search.errors import PatternError


class Scanner:
    SPACE: ClassVar[str] = r"\s*"

    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0

    def sees(self, expression: str) -> re.Match[str] | None:
        """Moves past white space, but not past what it sees."""
        self.take(self.SPACE, glued=True)
        return re.compile(expression).match(self.text, self.at)

    def take(self, expression: str, glued: bool = False) -> re.Match[str] | None:
        found = re.compile(expression).match(self.text, self.at) if glued else self.sees(expression)
        self.at = found.end() if found else self.at
        return found

    def need(self, expression: str, what: str) -> re.Match[str]:
        if not (found := self.take(expression)):
            raise self.fault(f"{what} must stand here")
        return found

    def fault(self, cause: str, offset: int | None = None) -> PatternError:
        return PatternError(cause, 1 + (self.at if offset is None else offset))
