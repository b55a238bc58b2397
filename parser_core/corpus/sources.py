"""From a file's bytes to its content and format. Another tool's format becomes bracket text here."""

import contextlib
import io
import os
import stat
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path, PurePath
from typing import BinaryIO

from parser_core.basics.errors import InputError, blaming
from parser_core.basics.files import reachable, real_path
from parser_core.basics.limits import MAX_FILE_BYTES
from parser_core.corpus.sentence import placeholder
from parser_core.formats.brackets.balance import balanced_extents, line_end_of
from parser_core.formats.brackets.scanner import scan
from parser_core.formats.choosing_encoding import encoding_of, is_utf8
from parser_core.formats.encoding import Encoding, UnknownEncodingError, encoding_name
from parser_core.formats.signatures import HEAD_BYTES
from parser_core.formats.table import BRACKETS, TEXT, Format, format_of
from parser_core.project.file import find_project
from parser_core.trees.tree import Leaf, Tree

STANDARD_INPUT = Path("-")
_named_encoding: ContextVar[str | None] = ContextVar("encoding", default=None)


class EncodingNotice(UserWarning):
    """A file's encoding was guessed, or the file has bytes that its encoding does not allow."""


@contextlib.contextmanager
def reading_as(encoding: str | None) -> Iterator[None]:
    """Every file that is read inside this block is in the encoding, if one is named."""
    token = _named_encoding.set(encoding and encoding_name(encoding))
    try:
        yield
    finally:
        _named_encoding.reset(token)


def _refuse_large(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"the file is larger than the limit of {MAX_FILE_BYTES >> 20} MB: split it")


@lru_cache(maxsize=1)
def _read_once(stream: BinaryIO) -> bytes:
    return stream.read(MAX_FILE_BYTES + 1)


def read_bytes(path: Path) -> bytes:
    """A whole file, or a pipe, up to the size limit. Standard input can be read again."""
    with blaming(path):
        if path == STANDARD_INPUT:
            data = _read_once(sys.stdin.buffer) if sys.stdin else b""
        else:
            with open(reachable(path), "rb") as file:
                status = os.fstat(file.fileno())
                _refuse_large(status.st_size)
                data = file.read(-1 if stat.S_ISREG(status.st_mode) else MAX_FILE_BYTES + 1)
        _refuse_large(len(data))
    return data


@dataclass(frozen=True)
class Source:
    """Unless the format is TEXT, `content` is bracket text. That of an imported file has a sentence a line."""

    path: Path | None
    format: Format
    content: bytes
    encoding: Encoding  # the file's
    imported_lines: Sequence[int] = ()  # where each sentence stands in the file
    imported_words: Sequence[Sequence[str]] = ()  # of sentences with no tree, as the file spells them
    is_on_disk: bool = False

    def left_on_disk(self) -> "Source":
        """Without the content of a text file, whose lines can be read again."""
        if self.format is TEXT and self.path and self.path != STANDARD_INPUT and self.path.is_file():
            return replace(self, content=b"", is_on_disk=True)
        return self

    @property
    def content_encoding(self) -> Encoding:
        return self.encoding if self.format is BRACKETS else Encoding()

    def text_lines(self) -> Iterator[str]:
        if self.is_on_disk and self.path:
            return self.encoding.lines_on_disk(self.path)
        return self.encoding.lines(self.content)

    def stretches(self) -> Iterator[tuple[int, str, bool]]:
        """The first line and the text of each tree or damaged stretch, and whether it is sound."""
        content, line, counted, line_end = self.content, 1, 0, line_end_of(self.content)
        for start, end, sound in scan(content):
            line, counted = line + content.count(line_end, counted, start), start
            yield self.file_line(line), self.content_encoding.decode(content[start:end]), sound

    def file_line(self, content_line: int) -> int:
        return self.imported_lines[content_line - 1] if self.imported_lines else content_line

    def require_trees(self) -> None:
        if self.format.reader and not self.format.has_trees:
            raise InputError(f"this is {self.format.title}, which holds no trees: parse it first", self.path)
        extents = balanced_extents(self.content) if self.format.has_trees else ()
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


def _start(data: bytes, encoding: Encoding) -> str:
    head = data[:HEAD_BYTES].removeprefix(encoding.mark)
    return head.decode(encoding.name, "replace") if encoding.is_wide else encoding.decode(head)


def _content(data: bytes, encoding: Encoding) -> bytes:
    try:
        content = encoding.to_content(data)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(encoding.name, "replace").count("\n") + 1
        raise UnknownEncodingError(f"the file is not valid {encoding.name.upper()} text", line=line) from None
    if b"\0" in content[:256] and not encoding.mark:
        raise UnknownEncodingError("this is not a text file; if it is, name its encoding")
    return content


def read_text(path: Path) -> str:
    """A file that is not a document, such as a script."""
    data = read_bytes(path)
    with blaming(path):
        encoding = encoding_of(data, None if is_utf8(data) else named_encoding_for(data, path))
        encoding.require_sure()
        return encoding.decode(_content(data, encoding))


def _imported(format: Format, text: str, files: list[Path]) -> Iterator[tuple[int, Tree | list[Leaf]]]:
    """The last of the `files` is being read. Each takes in the next, from under the first one's folder."""
    assert format.reader
    for line, item in format.reader(text):
        if not isinstance(item, PurePath):
            yield line, item
            continue
        part = real_path(files[-1].parent / item) if files else None
        if not part or part in map(real_path, files) or not part.is_relative_to(real_path(files[0].parent)):
            raise InputError(f"it takes in {item}, which is not another file in this one's folder", line=line)
        with blaming(part):
            yield from ((line, each) for _, each in _imported(format, read_text(part), [*files, part]))


def source_in(
    data: bytes, path: Path | None, encoding: Encoding, tokenized: bool, format: Format | None = None
) -> Source:
    format = format or format_of(_start(data, encoding), path, tokenized)
    content = _content(data, encoding)
    if format.reader is None:
        return Source(path, format, content, encoding)
    text, lines, words = io.StringIO(), [], []
    for line, item in _imported(format, encoding.decode(content), [path] if path else []):
        lines.append(line)
        words.append([] if isinstance(item, Tree) else [leaf.text for leaf in item])
        tree = item if isinstance(item, Tree) else placeholder(words[-1], [leaf.tag for leaf in item])
        text.write(f"{tree}\n")
    if not lines:
        raise InputError(f"this is {format.title} with no sentences")
    return Source(path, format, text.getvalue().encode(), encoding, lines, words)


def source_of(data: bytes, path: Path | None, named: str | None, tokenized: bool = False) -> Source:
    with blaming(path):
        source = source_in(data, path, encoding_of(data, named), tokenized)
        if source.format is not BRACKETS:  # Only bracket text is saved in its own bytes.
            source.encoding.require_sure()
    if source.encoding.notice:
        warnings.warn(f"{path}: {source.encoding.notice}", EncodingNotice, stacklevel=1)
    return source


def read_source(path: Path, tokenized: bool = False) -> Source:
    data = read_bytes(path)
    return source_of(data, path, named_encoding_for(data, path), tokenized)


def format_at(path: Path, tokenized: bool = False) -> Format | None:
    """By the file's start alone. None for a file that cannot be read."""
    try:
        with open(reachable(path), "rb") as file:
            head = file.read(HEAD_BYTES)
        start = _start(head, encoding_of(head, _named_encoding.get()))
        return None if "\0" in start[:256] else format_of(start, path, tokenized)
    except (OSError, InputError):
        return None
