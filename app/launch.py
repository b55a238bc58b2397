"""The `espalier` entry point: a command if one is named, and otherwise the window."""

import sys
from collections.abc import Sequence

from parser_core.basics.ctrl_c import run_until_ctrl_c


def _run(arguments: list[str]) -> int:
    from parser_core import cli
    from parser_core.basics.limits import allow_deep_trees

    allow_deep_trees()
    if arguments and (arguments[0] in cli.COMMANDS or arguments[0].startswith("-")):
        return cli.main(arguments)

    from app.startup import open_window

    return open_window(arguments)


def main(argv: Sequence[str] | None = None) -> int:
    return run_until_ctrl_c(lambda: _run(list(sys.argv[1:] if argv is None else argv)))
