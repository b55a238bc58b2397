"""The options that several commands share, and the parser that they choose."""

from __future__ import annotations

import argparse
import math
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from parser_core.basics.errors import InputError
from parser_core.formats.table import WRITTEN
from parser_core.models.format import DEFAULT_MODEL
from parser_core.parsing.setup import Setup
from parser_core.project.file import EDITIONS, find_project

if TYPE_CHECKING:
    from parser_core.parsing.parser import Parser


def positive_integer(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def positive_number(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not 0 < number < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number above 0")
    return number


def label_list(text: str) -> tuple[str, ...]:
    return tuple(text.replace(",", " ").split())


def add_model_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", metavar="M", help="a model's folder or name (default: the embedded gtn)")
    parser.add_argument(
        "--beam", type=positive_integer, metavar="N", help="beam width of a left-corner model"
    )
    parser.add_argument(
        "--disable-labels", type=label_list, default=(), metavar="A,B", help="labels never to predict"
    )
    parser.add_argument("--convention", default="", metavar="NAME", help="one that the model's card names")
    parser.add_argument(
        "--scheme", choices=EDITIONS, help="the edition of Penn's scheme (default: the project's, or current)"
    )


def add_format_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=WRITTEN, help="default: what OUT's name says, or else brackets")


def add_scoring_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", type=Path, metavar="GOLD", help="a bracket file or a folder")
    parser.add_argument(
        "--ignore-labels",
        type=label_list,
        default=(),
        metavar="A,B",
        help="brackets to leave out on both sides",
    )
    parser.add_argument("--max-words", type=positive_integer, metavar="N", help="leave out longer sentences")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_model_options(parser)


def chosen_setup(arguments: argparse.Namespace, source: Path, complete: bool = False) -> Setup:
    """The options of `add_model_options`, over the project of the file or folder that is read."""
    setup = Setup(convention=arguments.convention, complete=complete, beam=arguments.beam)
    setup = setup.in_project(find_project(source))
    return replace(
        setup,
        model=arguments.model or setup.model,
        edition=arguments.scheme or setup.edition,
        disabled_labels=setup.disabled_labels.union(arguments.disable_labels),
    )


def open_parser(setup: Setup, learns: bool = False) -> Parser:
    from parser_core.cli.installing import ensure_torch
    from parser_core.models.architectures import load_parser_alone
    from parser_core.models.format import STARTS, lacks_torch

    if setup.model in STARTS and not learns and not Path(setup.model).is_dir():
        cause = f"this start has learnt no trees; run espalier train TREES --from {setup.model} -o MODEL"
        raise InputError(cause, setup.model)
    if lacks_torch(setup.model):
        ensure_torch(f"the model {setup.model}")
    parser = load_parser_alone(setup.model)
    if learns and parser.trains:
        ensure_torch("learning")
    if setup.complete and parser.completer is None:
        cause = (
            "this model has not learnt empty elements; train it on trees that have them, or choose another"
        )
        raise InputError(cause, setup.model or DEFAULT_MODEL)
    return setup.applied_to(parser)
