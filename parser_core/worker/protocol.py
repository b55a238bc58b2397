"""How the window and its child processes talk: one typed request a line, and its replies, in order.

The lines are pickles, so trees and fixes travel as they are. They pass only through the private pipes
between an Espalier process and its own child, and are never stored.
"""

from __future__ import annotations

import base64
import contextlib
import pickle
import sys
import traceback
from abc import ABC, abstractmethod
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TextIO, TypeVar, dataclass_transform

from parser_core.basics.errors import InputError
from parser_core.basics.interruption import Interrupted, interrupted_by

Service = TypeVar("Service")
Reply = TypeVar("Reply")


@dataclass_transform(frozen_default=True)
class Request(ABC, Generic[Service, Reply]):
    """Its fields are all that it needs beside the service, which is what the child keeps between requests."""

    def __init_subclass__(cls) -> None:
        """Every request is a frozen dataclass: it may be compared, and sent again after a crash."""
        super().__init_subclass__()
        dataclass(frozen=True)(cls)

    @abstractmethod
    def answer(self, service: Service) -> Reply:
        """Runs in the child process."""


class Envelope(NamedTuple):
    request: Request[Any, Any]
    interruptible: bool = False  # It gives way to the next request, with the reply `Interrupted`.


@dataclass(frozen=True)
class Failure:
    """The reply to a request that was refused or went wrong."""

    cause: str
    column: int = 0  # of the fault in a pattern

    def __str__(self) -> str:
        return self.cause


class Interim:
    """A reply that more replies to the same request will follow."""


@dataclass(frozen=True)
class Advanced(Interim):
    done: float
    total: float


def encode(message: object) -> bytes:
    return base64.b64encode(pickle.dumps(message)) + b"\n"


def decode(line: bytes) -> Any:
    """ValueError for a line that is no message."""
    try:
        return pickle.loads(base64.b64decode(line.strip(), validate=True))
    except Exception as error:  # Unpickling can raise anything.
        raise ValueError("this is not a message") from error


def send(message: object, replies: TextIO) -> None:
    replies.write(encode(message).decode())
    replies.flush()


def serve(service: object, requests: Iterable[bytes], replies: TextIO) -> None:
    lines = (line for line in requests if line.strip())
    # A library's stray print must not land in the middle of a reply.
    with ThreadPoolExecutor(1) as reader, contextlib.redirect_stdout(sys.stderr):
        line = next(lines, None)
        while line is not None:
            ahead: Future[bytes | None] | None = None
            try:
                request, interruptible = decode(line)
                # Only these read ahead: on Windows, a blocked read would stall the loading of a DLL.
                ahead = reader.submit(next, lines, None) if interruptible else None
                with interrupted_by(ahead):
                    reply = request.answer(service)
            except Interrupted:
                reply = Interrupted()
            except (InputError, OSError) as error:
                reply = Failure(str(error), getattr(error, "column", None) or 0)
            except Exception as error:  # One bad request must not take the service away from the annotator.
                traceback.print_exc()
                reply = Failure(f"the request failed: {type(error).__name__}: {error}")
            send(reply, replies)
            line = ahead.result() if ahead else next(lines, None)
