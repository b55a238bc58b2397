"""The `espalier` commands. Each module here has `configure(parser)` and `run(arguments) -> int`."""

import argparse
import contextlib
import importlib
import io
import os
import re
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

from parser_core.basics.errors import InputError, message_of
from parser_core.basics.limits import allow_deep_trees
from parser_core.cli.printing import tell
from parser_core.version import VERSION

COMMANDS = {
    "parse": "parse text and print one tree a line",
    "complete": "add empty elements and indices to trees that have none",
    "export": "copy a bracket file, in its own layout or another",
    "check": "count trees and words, and report damage and likely errors",
    "status": "show how many sentences are accepted, and by whom",
    "evaluate": "score trees or a model against gold trees",
    "simulate": "count the fixes that a simulated annotator needs",
    "train": "train or adapt a model",
    "info": "print a model's card",
    "search": "find nodes by tgrep or Tregex pattern",
    "rewrite": "change trees by a Tsurgeon script",
    "diff": "compare two annotations of the same text",
    "survey": "search and check for the window, on standard input (internal)",
    "worker": "serve the window's requests on standard input (internal)",
    "learner": "train for the window, on standard input (internal)",
}
_SERVING = ("survey", "worker", "learner")
_ALLOCATOR_FAILED = re.compile(
    r"(?:can(?:no|')t|failed to) allocate|not enough memory|out of memory|bad.alloc|failed to map segment",
    re.IGNORECASE,
)


class _Arguments(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def _configure(command: argparse.ArgumentParser, name: str) -> None:
    if name in _SERVING:
        from parser_core.cli import serving

        command.set_defaults(run=serving.run)
        return
    module = importlib.import_module(f"{__name__}.{name}")
    command.set_defaults(run=module.run)
    module.configure(command)
    if name != "info":
        command.add_argument("--encoding", metavar="NAME", help="of the input, such as latin-1 or gb18030")


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = _Arguments(
        prog="espalier",
        usage="espalier [FILE...] | espalier COMMAND ...",
        description="Correct constituency trees with a parser's help. With no command, opens the window.",
    )
    parser.add_argument("--version", action="version", version=f"Espalier {VERSION}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True, prog="espalier")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        # Only the chosen command is imported, so that none pays for another's libraries.
        if argv and argv[0] == name:
            command.set_defaults(command=name, encoding=None)
            _configure(command, name)
    return parser.parse_args(argv)


def _is_out_of_memory(error: BaseException | None) -> bool:
    """torch and ONNX Runtime have no class for it on the processor: only their allocators' words tell."""
    if error is None:
        return False
    native = not isinstance(error, InputError) and _ALLOCATOR_FAILED.search(str(error)) is not None
    return isinstance(error, MemoryError) or native or _is_out_of_memory(error.__cause__)


def main(argv: Sequence[str]) -> int:
    # The window imports this module for the commands' names, before it can start its parser.
    from parser_core.basics.saving import KeptWarning
    from parser_core.corpus.reading import DamageWarning
    from parser_core.corpus.sources import EncodingNotice, reading_as
    from parser_core.formats.encoding import UnknownEncodingError

    allow_deep_trees()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    status, told = 2, set[type[Warning]]()

    def show_warning(message: object, kind: type[Warning], *_: object, **__: object) -> None:
        told.add(kind)
        tell(message)

    try:
        arguments = _parse(argv)
        with warnings.catch_warnings(), reading_as(arguments.encoding):
            warnings.showwarning = show_warning  # type: ignore[assignment]
            for kind in (DamageWarning, KeptWarning):  # PYTHONWARNINGS must not hide these.
                warnings.simplefilter("always", kind)
            warnings.simplefilter("default", EncodingNotice)  # once, though a file may be read twice
            outcome: int = arguments.run(arguments)
        sys.stdout.flush()
        return outcome or int(DamageWarning in told)
    except BrokenPipeError:
        # The reader (head, say) has all it wants. Keep the exit-time flush from failing again.
        with contextlib.suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except UnknownEncodingError as error:
        message = f"{error} (--encoding)"
    except (InputError, OSError) as error:
        message = message_of(error)
    except KeyboardInterrupt:
        message, status = "interrupted", 130
    except Exception as error:
        if not _is_out_of_memory(error):
            raise
        message = "there is not enough memory: close other programs, or give less input at a time"
    tell(" ".join(message.splitlines()))
    return status
