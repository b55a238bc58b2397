"""A file as earlier releases read it. Their recovery journals count sentences and spell words in that way."""

import contextlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from math import inf
from pathlib import Path
from typing import Any, TypeVar

from parser_core.basics.errors import InputError
from parser_core.formats.brackets.balance import GAP, Extent, Scanner
from parser_core.formats.brackets.scanner import (
    may_have_markers,
    may_have_positions,
    scan_without_headers,
    verified,
)
from parser_core.formats.choosing_encoding import encoding_of
from parser_core.formats.encoding import WESTERN, Encoding
from parser_core.formats.signatures import holds_trees
from parser_core.formats.table import BRACKETS, TEXT, Format
from parser_core.formats.text.pasted_text import PastedTextRules
from parser_core.formats.text.raw_text import TextSentence, line_sentences, sentences_by
from parser_core.formats.text.sentence_ends import ProseRules
from parser_core.upgrades import versions

_Source = TypeVar("_Source")
_Cut = Callable[[Iterable[str], bool], Iterable[TextSentence]]
_Scan = Callable[[bytes], Iterator[Extent]]


class _FirstScanner(Scanner):
    """Version 1 knew no name lines, and let a bracket in a comment or a later tree close an unclosed one."""

    gap = re.compile(rb"(?>(?:%b)*)" % GAP)

    def next_comment(self, position: int) -> int:
        return len(self.data)

    def swallows_trees(self, start: int, end: int) -> bool:
        return False


def _first_scan(data: bytes) -> Iterator[Extent]:
    extents = _FirstScanner(data).extents()
    return verified(extents, data) if may_have_markers(data) or may_have_positions(data) else extents


def _encoding(data: bytes, named: str | None) -> Encoding:
    """UTF-8, or Western if there was none in it. Where that is not today's choice, it is not converted."""
    today = encoding_of(data, named)
    if named or today.mark or today.is_wide:
        return today
    name = WESTERN if not data.isascii() and data.decode(errors="ignore").isascii() else "utf-8"
    notice = f"these edits were made in {name}, but the file seems to be in {today.name}: save, and reload it"
    return today if name == today.name else Encoding(name, b"", notice, is_sure=False)


def as_released(
    header: Mapping[str, Any], data: bytes, read: Callable[[Encoding, Format | None], _Source]
) -> tuple[_Source, _Cut, _Scan] | None:
    """An old journal's copy of its file, with the rules that cut text into sentences, and brackets into trees."""
    if header["version"] == versions.JOURNAL.number:
        return None
    encoding, is_first, source = _encoding(data, header.get("encoding")), header["version"] == 1, None
    if not is_first:
        with contextlib.suppress(InputError):  # What is refused today was read as bracket text or as text.
            source = read(encoding, None)
    if source is None:
        is_named_as_trees = Path(header["path"] or "").suffix.lower() in BRACKETS.endings
        is_brackets = is_named_as_trees or holds_trees(encoding.to_content(data))
        source = read(encoding, BRACKETS if is_brackets else TEXT)
    rules = ProseRules() if is_first else PastedTextRules()
    return (
        source,
        lambda lines, tokenized: line_sentences(lines, inf) if tokenized else sentences_by(rules, lines, inf),
        _first_scan if is_first else scan_without_headers,
    )
