"""The parser's set-up: one value that the commands, the worker and the window pass whole."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from parser_core.basics.errors import InputError
from parser_core.edits.edition_1995 import LATER_TAGS
from parser_core.parsing.parser import Parser
from parser_core.parsing.parser_1995 import Parser1995
from parser_core.project.file import Project


@dataclass(frozen=True)
class Setup:
    model: str | None = None  # a name or a folder; None is the embedded default
    edition: str = "current"  # of Penn's scheme: one of a project's EDITIONS
    convention: str = ""  # that of one of the corpora that the model learnt from
    complete: bool = True  # whether predictions come with their empty elements
    disabled_labels: frozenset[str] = frozenset()
    beam: int | None = None

    def in_project(self, project: Project) -> Setup:
        """With what the project says in place of the user's own choices."""
        edition, disabled = project.edition or self.edition, frozenset(project.disabled_labels)
        return replace(self, model=project.model or self.model, edition=edition, disabled_labels=disabled)

    def applied_to(self, parser: Parser) -> Parser:
        """`parser` is the model's, newly loaded."""
        known = parser.inventory.conventions
        if self.convention not in ("", *known):
            raise InputError(
                f"the model has no convention {self.convention}; it has {', '.join(known) or 'none'}"
            )
        parser.convention, parser.beam = self.convention, self.beam
        parser.disabled_labels = self.disabled_labels
        # Heads that learn a project's own trees have nothing to convert.
        return Parser1995(parser) if self.edition == "ptb1995" and not parser.trains else parser

    def predictable(self, names: Iterable[str]) -> list[str]:
        """Those of a model's tags or function tags that the edition has."""
        return [name for name in names if self.edition != "ptb1995" or name not in LATER_TAGS]
