"""From a file's bytes to its content and kind. Another tool's format becomes bracket text here."""

import contextlib
import io
import os
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

from parser_core.basics.errors import InputError
from parser_core.basics.files import reachable
from parser_core.basics.limits import MAX_FILE_BYTES
from parser_core.corpus.sentence import placeholder
from parser_core.formats.brackets.balance import balanced_extents
from parser_core.formats.brackets.scanner import scan
from parser_core.formats.encoding import WESTERN, Encoding, encoding_name, encoding_of
from parser_core.formats.exchange.imported import Imported
from parser_core.formats.kinds import (
    HEAD_BYTES,
    Kind,
    UnreadKindError,
    holds_trees,
    kind_of,
    refuse_documents,
)
from parser_core.formats.names import TREEBANK_SUFFIXES
from parser_core.project.file import find_project
from parser_core.trees.tree import Tree

STANDARD_INPUT = Path("-")
_named_encoding: ContextVar[str | None] = ContextVar("encoding", default=None)


class NotTextError(InputError):
    pass


@contextlib.contextmanager
def reading_as(encoding: str | None) -> Iterator[None]:
    """Every file that is read inside this block is in the encoding, if one is named."""
    token = _named_encoding.set(encoding and encoding_name(encoding))
    try:
        yield
    finally:
        _named_encoding.reset(token)


@contextlib.contextmanager
def blaming(path: Path | None) -> Iterator[None]:
    """Puts the file's name into an error that has none."""
    try:
        yield
    except InputError as error:
        InputError.__init__(error, error.cause, error.path or path, error.line)
        raise


def _refuse_large(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"the file is larger than the limit of {MAX_FILE_BYTES >> 20} MB: split it")


@lru_cache(maxsize=1)
def _read_once(stream: BinaryIO) -> bytes:
    return stream.read(MAX_FILE_BYTES + 1)


def read_bytes(path: Path) -> bytes:
    """A whole file, or a pipe, up to the size limit. Standard input can be read again."""
    with blaming(path):
        try:
            if path == STANDARD_INPUT:
                data = _read_once(sys.stdin.buffer) if sys.stdin else b""
            else:
                with open(reachable(path), "rb") as file:
                    status = os.fstat(file.fileno())
                    _refuse_large(status.st_size)
                    data = file.read(-1 if stat.S_ISREG(status.st_mode) else MAX_FILE_BYTES + 1)
        except OSError as error:
            raise InputError(error.strerror or str(error)) from error
        _refuse_large(len(data))
    return data


def line_end_of(content: bytes) -> bytes:
    """The byte by which lines are counted."""
    return b"\n" if b"\n" in content or b"\r" not in content else b"\r"


@dataclass(frozen=True)
class Source:
    """Unless the kind is TEXT, `content` is bracket text. That of an imported file has a sentence a line."""

    path: Path | None
    kind: Kind
    content: bytes
    encoding: Encoding
    imported_lines: Sequence[int] = ()  # where each sentence stands in the file
    imported_words: Sequence[Sequence[str]] = ()  # of sentences with no tree, as the file spells them
    is_on_disk: bool = False

    def left_on_disk(self) -> "Source":
        """Without the content of a text file, whose lines can be read again."""
        if self.kind is Kind.TEXT and self.path and self.path != STANDARD_INPUT and self.path.is_file():
            return replace(self, content=b"", is_on_disk=True)
        return self

    def text_lines(self) -> Iterator[str]:
        if self.is_on_disk and self.path:
            return self.encoding.lines_on_disk(self.path)
        return self.encoding.lines(self.content)

    def stretches(self) -> Iterator[tuple[int, str, bool]]:
        """The first line and the text of each tree or damaged stretch, and whether it is sound."""
        content, line, counted, line_end = self.content, 1, 0, line_end_of(self.content)
        for start, end, sound in scan(content):
            line, counted = line + content.count(line_end, counted, start), start
            yield self.file_line(line), self.encoding.decode(content[start:end]), sound

    def file_line(self, content_line: int) -> int:
        return self.imported_lines[content_line - 1] if self.imported_lines else content_line

    def require_trees(self) -> None:
        if self.kind in (Kind.CONLLU, Kind.TAGGED):
            raise InputError(f"this is {self.kind.value}, which holds no trees: parse it first", self.path)
        extents = balanced_extents(self.content) if self.kind.has_trees else ()
        if not any(sound or self.content[start] == ord("(") for start, _, sound in extents):
            raise InputError("the file holds no trees", self.path)


def named_encoding_for(data: bytes, path: Path, remembered: str | None = None) -> str | None:
    """The command's. Or else the remembered one or the project's, unless the file is UTF-8, as new ones are."""
    if named := _named_encoding.get():
        return named
    try:
        named = remembered or find_project(path).encoding
    except InputError:  # Those who need the rest of the project file report it.
        return None
    with blaming(path):
        if named and Encoding(encoding_name(named)).is_wide:
            return named if b"\0" in data else None
    return named if named and (data.isascii() or not Encoding().is_valid(data)) else None


def decoded(data: bytes, named: str | None = None) -> tuple[bytes, Encoding]:
    """A file's content and encoding."""
    encoding = encoding_of(data, named)
    try:
        content = encoding.to_content(data)
    except UnicodeDecodeError as error:
        if encoding.mark or named:
            line = error.object[: error.start].decode(encoding.name, "replace").count("\n") + 1
            raise InputError(f"the file is not valid {encoding.name.upper()} text", line=line) from None
        content = data
    if b"\0" in content[:256] and not encoding.mark:
        raise NotTextError("this is not a text file; if it is, name its encoding")
    return content, encoding


def _imported(
    kind: Kind, data: bytes, content: bytes, encoding: Encoding, named: str | None
) -> Iterable[Imported]:
    """Each format's libraries are imported only when it is met."""
    if kind is Kind.TIGER:
        from parser_core.formats.exchange import tiger

        return tiger.read(data if encoding.name == WESTERN and not named else encoding.decode(content))
    if kind is Kind.CONLLU:
        from parser_core.formats.exchange.conll_u import read
    elif kind is Kind.CONLL2012:
        from parser_core.formats.exchange.conll_2012 import read
    elif kind is Kind.NEGRA:
        from parser_core.formats.exchange.negra import read
    else:
        from parser_core.formats.exchange.tagged_text import read
    return read(encoding.decode(content))


def _is_named_as_trees(path: Path | None) -> bool:
    return path is not None and path.suffix.lower() in TREEBANK_SUFFIXES


def source_of(data: bytes, path: Path | None, named: str | None, tokenized: bool = False) -> Source:
    with blaming(path):
        refuse_documents(data)
        content, encoding = decoded(data, named)
        kind = kind_of(content, _is_named_as_trees(path), tokenized)
        suffix = path.suffix.lower() if path and kind is Kind.TEXT and content.strip() else ""
        if "conll" in suffix:
            raise InputError("the name says CoNLL, but the columns are neither CoNLL-U's nor CoNLL-2012's")
        if suffix in (".html", ".htm", ".xhtml"):
            raise UnreadKindError("an HTML page")
        if kind in (Kind.BRACKETS, Kind.TEXT):
            return Source(path, kind, content, encoding)
        text, lines, words = io.StringIO(), [], []
        for line, item in _imported(kind, data, content, encoding, named):
            lines.append(line)
            words.append([] if isinstance(item, Tree) else [leaf.text for leaf in item])
            tree = item if isinstance(item, Tree) else placeholder(words[-1], [leaf.tag for leaf in item])
            text.write(f"{tree}\n")
        if not lines:
            raise InputError(f"this is {kind.value} with no sentences")
        return Source(path, kind, text.getvalue().encode(), Encoding(), lines, words)


def source_as_first_released(data: bytes, path: Path | None) -> Source:
    """What a recovery journal of version 1 was made from: bracket text, or else text."""
    content, encoding = decoded(data)
    has_trees = _is_named_as_trees(path) or holds_trees(content)
    return Source(path, Kind.BRACKETS if has_trees else Kind.TEXT, content, encoding)


def read_source(path: Path, tokenized: bool = False) -> Source:
    data = read_bytes(path)
    return source_of(data, path, named_encoding_for(data, path), tokenized)


def kind_at(path: Path, tokenized: bool = False) -> Kind | None:
    """By the file's start alone. None for a file that cannot be read."""
    try:
        with open(reachable(path), "rb") as file:
            head = file.read(HEAD_BYTES)
        refuse_documents(head)
        encoding = encoding_of(head, _named_encoding.get())
        content = head.removeprefix(encoding.mark).decode(encoding.name, "replace").encode()
        return None if b"\0" in content[:256] else kind_of(content, _is_named_as_trees(path), tokenized)
    except (OSError, InputError):
        return None
