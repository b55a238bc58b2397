"""Lets an urgent request take the parser from a long one."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_next_request: ContextVar[Future[Any] | None] = ContextVar("next_request", default=None)


class Interrupted(Exception):
    """A more urgent request has arrived."""


@contextmanager
def interrupted_by(next_request: Future[Any] | None) -> Iterator[None]:
    token = _next_request.set(next_request)
    try:
        yield
    finally:
        _next_request.reset(token)


def is_interrupted() -> bool:
    next_request = _next_request.get()
    return bool(next_request and next_request.done())


def give_way() -> None:
    """Parsers call this often, wherever their work can safely be abandoned."""
    if is_interrupted():
        raise Interrupted


def when_interrupted(stop: Callable[[], object]) -> None:
    """For work that runs outside Python. `stop` may be called from another thread, and after the work is done."""
    if next_request := _next_request.get():
        next_request.add_done_callback(lambda _: stop())
