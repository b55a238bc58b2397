"""Runs a function over a stream of sentences in batches of like length, on every core, keeping their order."""

from __future__ import annotations

import gc
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future

Result = TypeVar("Result")
Words = Sequence[str]
Block = list[tuple[list[int], "Future[list[Result]]"]]  # each batch's places in its block, and its results

_BATCH_WORDS = 600
_BLOCK_WORDS = 6000  # read ahead and sorted by length
_MOST_THREADS = 4  # More would only queue for the interpreter.


def core_count() -> int:
    """The cores that this process may use. ESPALIER_THREADS lowers it."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    limit = os.environ.get("ESPALIER_THREADS", "")
    return min(cores, max(1, int(limit))) if limit.isdecimal() else cores


@contextmanager
def without_collection() -> Iterator[None]:
    """Collecting garbage while millions of lasting objects are made would take much of the time."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def by_words(items: Iterable[Result], size: Callable[[Result], int], budget: int) -> Iterator[list[Result]]:
    """Consecutive groups, each closed as soon as its items' sizes reach the `budget`."""
    group: list[Result] = []
    words = 0
    for item in items:
        group.append(item)
        words += size(item)
        if words >= budget:
            yield group
            group, words = [], 0
    if group:
        yield group


def map_in_batches(
    work: Callable[[list[Words]], list[Result]], sentences: Iterable[Words]
) -> Iterator[Result]:
    from concurrent.futures import ThreadPoolExecutor  # Slow to import, and only parsing needs it.

    def submit(block: list[Words]) -> Block[Result]:
        order = sorted(range(len(block)), key=lambda at: -len(block[at]))
        batches = by_words(order, lambda at: len(block[at]), _BATCH_WORDS)
        return [(batch, pool.submit(work, [block[at] for at in batch])) for batch in batches]

    def collect(block: Block[Result]) -> list[Result]:
        results = {
            at: result for batch, done in block for at, result in zip(batch, done.result(), strict=True)
        }
        return [results[at] for at in range(len(results))]

    pool = ThreadPoolExecutor(min(core_count(), _MOST_THREADS))
    running: deque[Block[Result]] = deque()
    try:
        for block in by_words(sentences, len, _BLOCK_WORDS):
            running.append(submit(block))
            if len(running) > 1:  # One block is always queued, so that no core waits for the reader.
                yield from collect(running.popleft())
        while running:
            yield from collect(running.popleft())
    finally:
        pool.shutdown(cancel_futures=True)
