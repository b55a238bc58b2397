"""Ctrl+C ends a program with one line, from its first import on."""

import os
import signal
import sys
from collections.abc import Callable
from types import FrameType


def _say_so() -> int:
    print("espalier: interrupted", file=sys.stderr, flush=True)
    return 130


def _interrupt(_: int, frame: FrameType | None) -> None:
    # Raised inside an import, the exception may be swallowed, become an ImportError, or abort an extension.
    while frame:
        if frame.f_code.co_filename.startswith("<frozen importlib._bootstrap"):
            os._exit(_say_so())
        frame = frame.f_back
    raise KeyboardInterrupt


def run_until_ctrl_c(program: Callable[[], int]) -> int:
    """The program's exit status. An entry point leaves its other imports to the program."""
    is_default = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    try:
        if is_default:
            signal.signal(signal.SIGINT, _interrupt)
        return program()
    except KeyboardInterrupt:
        return _say_so()
    finally:
        if is_default:
            signal.signal(signal.SIGINT, signal.default_int_handler)
