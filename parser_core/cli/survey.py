"""`espalier survey`: the window's searches, checks and comparisons, in a process that it can kill."""

import argparse
import sys
from functools import partial

from parser_core.basics.processes import end_with_parent
from parser_core.worker.protocol import send, serve
from parser_core.worker.survey import Surveyor


def configure(parser: argparse.ArgumentParser) -> None:
    """Requests come on standard input."""


def run(arguments: argparse.Namespace) -> int:
    end_with_parent()
    serve(Surveyor(partial(send, replies=sys.stdout)), sys.stdin.buffer, sys.stdout)
    return 0
