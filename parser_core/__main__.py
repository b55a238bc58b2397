import os
import sys

if not __package__:  # Run by path, so that a child process uses the same copy of the code as its parent.
    sys.path.insert(0, os.path.dirname(os.path.dirname(os.path.realpath(__file__))))

from parser_core.basics.ctrl_c import run_until_ctrl_c


def _command() -> int:
    from parser_core import cli

    return cli.main(sys.argv[1:])


raise SystemExit(run_until_ctrl_c(_command))
