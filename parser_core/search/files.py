"""Searching files, a batch of trees at a time."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

from parser_core.basics.batching import by_words
from parser_core.corpus.reading import PathName, tree_source, treebank_files
from parser_core.search.found import Found, Query

Key = TypeVar("Key")

_BATCH_CHARACTERS = 1 << 18  # few enough for the first results to come at once


class Stored(NamedTuple):
    """A tree's text as stored. `number` counts a file's sentences from 0, damaged ones too."""

    path: Path
    number: int
    line: int
    text: str
    sound: bool


def stored_trees(paths: Iterable[PathName]) -> Iterator[Stored]:
    # Every path is looked at first, so that a mistyped one is reported before any result.
    files = [(file, file == Path(path)) for path in paths for file in treebank_files(path)]
    for file, named in files:
        for number, stretch in enumerate(tree_source(file, named).stretches()):
            yield Stored(file, number, *stretch)


def in_batches(trees: Iterable[tuple[Key, str]]) -> Iterator[tuple[list[Key], list[str]]]:
    for batch in by_words(trees, lambda tree: len(tree[1]), _BATCH_CHARACTERS):
        yield [key for key, _ in batch], [text for _, text in batch]


def search(query: Query, trees: Iterable[tuple[Key, str]]) -> Iterator[tuple[Key, Found]]:
    """Those of the sound trees that match, in their order."""
    for keys, texts in in_batches(trees):
        yield from ((keys[at], found) for at, found in query.find(texts).items())
