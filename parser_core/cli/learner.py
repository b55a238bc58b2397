"""`espalier learner`: the process in which the window's parser trains, and its encoder is fetched."""

import argparse
import sys
from functools import partial

from parser_core.basics.processes import end_with_parent
from parser_core.cli.worker import open_model
from parser_core.worker.protocol import send, serve


def configure(parser: argparse.ArgumentParser) -> None:
    """Requests come on standard input."""


def run(arguments: argparse.Namespace) -> int:
    from parser_core.worker.learner import Learner

    end_with_parent()
    serve(Learner(open_model, partial(send, replies=sys.stdout)), sys.stdin.buffer, sys.stdout)
    return 0
