"""A file as earlier releases read it. Their recovery journals count sentences and spell words in that way."""

import contextlib
from math import inf
from pathlib import Path

from parser_core.basics.errors import InputError
from parser_core.corpus.original import OriginalText, OriginalTrees
from parser_core.corpus.sources import source_in
from parser_core.formats.brackets.scanner import scan_as_first_released, scan_without_headers
from parser_core.formats.choosing_encoding import encoding_of
from parser_core.formats.encoding import WESTERN, Encoding
from parser_core.formats.signatures import holds_trees
from parser_core.formats.table import BRACKETS, TEXT
from parser_core.formats.text.pasted_text import PastedTextRules
from parser_core.formats.text.raw_text import line_sentences, sentences_by
from parser_core.formats.text.sentence_ends import ProseRules


def _encoding(data: bytes, named: str | None) -> Encoding:
    """UTF-8, or Western if there was none in it. Where that is not today's choice, it is not converted."""
    today = encoding_of(data, named)
    if named or today.mark or today.is_wide:
        return today
    name = WESTERN if not data.isascii() and data.decode(errors="ignore").isascii() else "utf-8"
    notice = f"these edits were made in {name}, but the file seems to be in {today.name}: save, and reload it"
    return today if name == today.name else Encoding(name, b"", notice, is_sure=False)


def as_released(
    data: bytes, path: Path | None, tokenized: bool, named: str | None, version: int
) -> OriginalTrees:
    """`version` is the journal's."""
    encoding, source = _encoding(data, named), None
    if version > 1:
        with contextlib.suppress(InputError):  # What is refused today was read as bracket text or as text.
            source = source_in(data, path, encoding, tokenized)
    if source is None:
        is_named_as_trees = path and path.suffix.lower() in BRACKETS.endings
        format = BRACKETS if is_named_as_trees or holds_trees(encoding.to_content(data)) else TEXT
        source = source_in(data, path, encoding, tokenized, format)
    if source.format is TEXT:
        rules = ProseRules() if version == 1 else PastedTextRules()
        return OriginalText(
            source,
            tokenized,
            lambda lines, _: line_sentences(lines, inf) if tokenized else sentences_by(rules, lines, inf),
        )
    return OriginalTrees(source, scan_as_first_released if version == 1 else scan_without_headers)
