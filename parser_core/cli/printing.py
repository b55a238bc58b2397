"""What the commands show on a terminal."""

import json
import sys
from collections.abc import Iterable
from typing import Any, TypeVar

Item = TypeVar("Item")


def tell(*messages: object) -> None:
    """A line for each on standard error, apart from the command's output."""
    for message in messages:
        print(f"espalier: {message}", file=sys.stderr)


def with_progress(items: Iterable[Item], total: int | None) -> Iterable[Item]:
    """A bar on standard error. Where that is a log, it appears only for long runs, and seldom changes."""
    from tqdm import tqdm

    live = sys.stderr.isatty()
    bar: Iterable[Item] = tqdm(
        items, total=total, unit=" sentences", delay=1 if live else 5, mininterval=0.2 if live else 5
    )
    return bar


def print_json(data: Any) -> None:
    print(json.dumps(data, indent=2, ensure_ascii=False))


def printable(text: str) -> str:
    """Another person's text may hold line ends, or codes that a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)
