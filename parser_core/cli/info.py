"""`espalier info`: a model's card."""

import argparse
import textwrap
from collections.abc import Iterator
from typing import Any

from parser_core.cli.printing import print_json
from parser_core.models import format as model_format


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", metavar="M", help="a model's folder or name (default: the embedded gtn)")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> int:
    folder = model_format.find_model(arguments.model)
    model_format.read_files(folder)
    card = model_format.read_card(folder)
    if arguments.json:
        print_json(card)
    else:
        print("\n".join(_lines(card, "")))
    return 0


def _lines(card: dict[str, Any], indent: str) -> Iterator[str]:
    for key, value in card.items():
        name = f"{indent}{key.replace('_', ' ')}:"
        if isinstance(value, dict):
            yield name
            yield from _lines(value, indent + "  ")
        elif isinstance(value, list) and any(" " in str(item) for item in value):
            yield name
            yield from (_wrapped(f"{indent}  - {_plain(item)}", indent) for item in value)
        elif value not in (None, []):
            yield _wrapped(f"{name} {_plain(value)}", indent)


def _plain(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key.replace('_', ' ')} {item}" for key, item in value.items())
    return " ".join(map(str, value)) if isinstance(value, list) else str(value)


def _wrapped(text: str, indent: str) -> str:
    return textwrap.fill(text, 100, subsequent_indent=indent + "    ", break_on_hyphens=False)
