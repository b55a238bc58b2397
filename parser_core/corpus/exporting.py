"""A document's sentences for another format, or as a bracket file in another style."""

from collections.abc import Container, Iterator, Sequence

from parser_core.basics.errors import InputError, blaming
from parser_core.corpus.entries import Entry, pieces, render, text_of, to_sentence
from parser_core.corpus.offsets import offsets_in
from parser_core.corpus.original import OriginalTrees
from parser_core.formats.brackets.layout import PennLayout
from parser_core.formats.brackets.reader import parse_tree
from parser_core.formats.brackets.writer import format_like
from parser_core.formats.brackets.writer import strip as strip_tree
from parser_core.formats.encoding import Encoding
from parser_core.formats.exchange.exported import Exported

STYLES = ("keep", "penn", "line")


def _restyled(entries: Sequence[Entry], original: OriginalTrees, encoding: Encoding, orphans: bool) -> bytes:
    """The entries, one after another, with only comments between them."""
    line_end, parts = original.line_end, []
    for gap, entry in pieces(entries, original, orphans):
        between = original.encoding.decode(gap)
        if comments := between.strip(" \t\r\n"):
            ending = "\t" if between.endswith(comments + "\t") else line_end
            parts.append(original.encode(comments + ending, None, encoding))
        if entry is not None:
            parts.append(original.encode(text_of(entry, original) + line_end, entry.slot, encoding))
    return encoding.to_file(b"".join(parts))


def export_entries(
    entries: Sequence[Entry],
    original: OriginalTrees,
    encoding: Encoding,
    style: str,
    strip: bool,
    orphans: bool = True,
) -> tuple[bytes, int]:
    """The file's bytes and its number of sentences. Comments and damaged trees stay as they are.

    Stripping drops a tree that held only empty elements.
    """
    if style not in STYLES:
        raise InputError(f"there is no style called {style!r}")
    if style == "keep" and not strip:
        return render(entries, original, encoding, orphans), len(entries)
    layout = PennLayout(line_end=original.line_end) if style == "penn" else "line"
    written = []
    for entry in entries:
        if entry.damaged:
            written.append(entry)
            continue
        whole = parse_tree(text_of(entry, original))
        tree = strip_tree(whole) if strip else whole
        if tree is None:
            continue
        if style != "keep":
            entry = entry._replace(text=format_like(tree, text_of(entry, original), layout))
        elif tree != whole:
            entry = entry._replace(text=original.write(tree, entry.slot))
        written.append(entry)
    return (render if style == "keep" else _restyled)(written, original, encoding, orphans), len(written)


def exported_entries(
    entries: Sequence[Entry],
    original: OriginalTrees,
    file: str,
    strip: bool,
    offsets: Sequence[str] = (),
    chosen: Container[int] | None = None,
) -> Iterator[Exported]:
    """The sentences that have trees, or those at the `chosen` positions."""
    with blaming(original.source.path):
        original.encoding.require_sure()
    for at, entry in enumerate(entries):
        tree = to_sentence(entry, original).tree if chosen is None or at in chosen else None
        if tree := strip_tree(tree) if tree and strip else tree:
            yield Exported(tree, file, at + 1, offsets_in(offsets[at]) if offsets and offsets[at] else None)
