"""The way into each language: a query to search by, or a script to rewrite with."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from parser_core.basics.errors import InputError
from parser_core.search.found import Query
from parser_core.search.words import WordQuery
from parser_core.trees.labels import split_label
from parser_core.trees.tree import Leaf, Tree

if TYPE_CHECKING:
    from parser_core.search.corpussearch.command_file import Commands
    from parser_core.search.surgery.scripts import Script

Language = Literal["words", "tgrep", "tregex", "corpussearch"]

_QUERY_ENDINGS = (".q", ".c")
_BARE_NAME = re.compile(r"[A-Za-z0-9-][\w-]*")


def read_query(
    text: str, language: Language, node: str = "", with_names: bool = False, folder: Path | None = None
) -> Query:
    """The front ends load numpy, which neither the window's start nor a search by words should pay for."""
    if language == "corpussearch":
        from parser_core.search.corpussearch.query import CorpusSearch

        return CorpusSearch(commands_of(text, folder), node, None if with_names else ())
    if language != "words":
        from parser_core.search.patterns.query import PatternQuery

        return PatternQuery(text, language, node, with_names)
    if node:
        raise InputError("only a pattern can name a node")
    return WordQuery(text)


def query_file(text: str) -> Path | None:
    """A CorpusSearch query is given by its file's name, or else written out."""
    path = Path(os.path.expanduser(text.strip()))
    return path if path.suffix.lower() in _QUERY_ENDINGS or os.path.isfile(path) else None


def commands_of(text: str, folder: Path | None = None) -> Commands:
    from parser_core.search.corpussearch.command_file import open_commands, read_commands

    if path := query_file(text):
        return open_commands(folder / path if folder else path, folder)
    return read_commands(text, None, folder)


def is_command_file(text: str, path: Path | None = None) -> bool:
    """Whether a script is CorpusSearch's, and not Tsurgeon's."""
    if path and path.suffix.lower() in _QUERY_ENDINGS:
        return True
    return re.search(r"(?im)^\s*(?:node|define|copy_corpus|(?:coding_)?query)\s*:", text) is not None


def read_script(text: str, path: Path | None = None, folder: Path | None = None) -> Script:
    from parser_core.search.corpussearch.command_file import read_commands
    from parser_core.search.corpussearch.query import script_of
    from parser_core.search.tsurgeon.rules import read_tsurgeon

    if is_command_file(text, path):
        return script_of(read_commands(text, path, folder))
    return read_tsurgeon(text, path)


def pattern_like(node: Tree | Leaf) -> str:
    """A pattern for nodes like this one: the same label over the same children, whatever their indices.

    It reads the same in tgrep and in Tregex.
    """
    if isinstance(node, Leaf):
        if not node.tag:
            return _exactly(node.text)
        if node.is_empty_element:
            kind = _regex_text(re.sub(r"(-\d+)+$", "", node.text))
            return f"{_label_like(node.tag, whole=True)} < /^{kind}(-\\d+)*$/"
        return f"{_exactly(node.tag)} < {_exactly(node.word)}"
    parts = [_label_like(node.label, whole=True)]
    for number, child in enumerate(node.children, 1):
        if isinstance(child, Tree):
            parts.append(f"<{number} {_label_like(child.label)}")
        elif child.is_empty_element:
            parts.append(f"<{number} ({pattern_like(child)})")
        else:
            parts.append(f"<{number} {_exactly(child.tag or child.text)}")
    return " ".join([*parts, f"!<{len(node.children) + 1} __"])


def _exactly(name: str) -> str:
    return name if _BARE_NAME.fullmatch(name) else f"/^{_regex_text(name)}$/"


def _regex_text(text: str) -> str:
    return re.sub(r"([^\w\s-])", r"\\\1", text)


def _label_like(label: str, whole: bool = False) -> str:
    parts = split_label(label)
    name = "-".join([parts.category, *parts.function_tags])
    if not (whole and label.startswith(name)):
        name = parts.category
    if not name or name.startswith("-"):
        return _exactly(label)
    return f"/^{_regex_text(name)}\\b/" if name[-1].isalnum() else f"/^{_regex_text(name)}([-=]|$)/"
