"""The ways in which bracket text fails to be a tree."""

import re

from parser_core.basics.errors import InputError

LINE_END = re.compile(r"\r\n?|\n")


class BracketError(InputError):
    """Bracket text that is not one tree. `line` and `column` count from 1, `offset` from 0."""

    line: int

    def __init__(self, cause: str, text: str, offset: int) -> None:
        lines = LINE_END.split(text[:offset])
        super().__init__(cause, line=len(lines))
        self.column, self.offset = len(lines[-1]) + 1, offset


class TooDeepError(BracketError):
    pass


class DiscontinuousError(BracketError):
    """`words` are the tree's numbered words in their own order."""

    def __init__(self, words: tuple[str, ...]) -> None:
        super().__init__("the tree is discontinuous: its brackets would put the words out of order", "", 0)
        self.words = words
