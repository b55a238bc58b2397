"""The processes behind the window. Requests come on standard input, and each loads only its own libraries."""

import argparse
import sys
from functools import partial

from parser_core.basics.errors import InputError
from parser_core.basics.processes import end_with_parent
from parser_core.models.format import find_model, read_card
from parser_core.parsing.parser import Parser
from parser_core.worker.protocol import send, serve


def open_model(model: str | None) -> tuple[str, Parser]:
    from parser_core.encoder.cache import lacks_encoder
    from parser_core.models.architectures import load_parser_alone

    if lacks_encoder(model):  # The window asks before it fetches that, and shows the progress.
        raise InputError("its encoder is not on this computer yet")
    folder = find_model(model)
    return read_card(folder)["name"], load_parser_alone(folder)


def run(arguments: argparse.Namespace) -> int:
    report = partial(send, replies=sys.stdout)
    if arguments.command == "worker":
        from parser_core.worker.parsing import Worker

        service: object = Worker(open_model)
    elif arguments.command == "survey":
        from parser_core.worker.survey import Surveyor

        end_with_parent()
        service = Surveyor(report)
    else:
        from parser_core.worker.learner import Learner

        end_with_parent()
        service = Learner(open_model, report)
    serve(service, sys.stdin.buffer, sys.stdout)
    return 0
