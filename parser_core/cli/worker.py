"""`espalier worker`: the parser process behind the window."""

import argparse
import sys

from parser_core.basics.errors import InputError
from parser_core.encoder.cache import lacks_encoder
from parser_core.models.architectures import load_parser_alone
from parser_core.models.format import find_model, read_card
from parser_core.parsing.parser import Parser
from parser_core.worker.parsing import Worker
from parser_core.worker.protocol import serve


def configure(parser: argparse.ArgumentParser) -> None:
    """It takes no options: the model comes as a request."""


def open_model(model: str | None) -> tuple[str, Parser]:
    if lacks_encoder(model):  # It is for the window to ask before a download.
        raise InputError("its encoder is not on this computer yet")
    folder = find_model(model)
    return read_card(folder)["name"], load_parser_alone(folder)


def run(arguments: argparse.Namespace) -> int:
    serve(Worker(open_model), sys.stdin.buffer, sys.stdout)
    return 0
