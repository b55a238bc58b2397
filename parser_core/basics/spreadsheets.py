"""Tables as CSV."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from parser_core.basics.saving import write_atomically


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """A table in which a spreadsheet takes no text for a formula."""

    def cell(value: object) -> object:
        risky = isinstance(value, str) and (
            value[:1] in tuple("\t\r\n") or value.lstrip()[:1] in tuple("=+-@")
        )
        return f"'{value}" if risky else value

    text = io.StringIO()
    csv.writer(text).writerows([cell(value) for value in row] for row in rows)
    return text.getvalue()


def write_csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    """The byte order mark lets a spreadsheet open it in the right encoding."""
    write_atomically(path, csv_text(rows).encode("utf-8-sig", "replace"))
