"""Every format that Espalier reads, writes or knows enough to refuse."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath

from parser_core.basics.errors import InputError
from parser_core.basics.files import state_path
from parser_core.formats import signatures
from parser_core.formats.exchange import conll_2012, conll_u, jsonl, negra, tagged_text, tiger
from parser_core.formats.exchange.exported import Exported
from parser_core.formats.exchange.imported import Imported
from parser_core.formats.signatures import Head, Signature, starts

_AS_TEXT = "save its text as plain text, or copy and paste it"
_AS_PENN = "convert it to trees such as (NP (DT the) (NN ferry))"


@dataclass(frozen=True, eq=False)
class Format:
    """Brackets and text have no reader here: a document is edited in their own bytes."""

    title: str
    endings: tuple[str, ...]  # the usual one first
    signature: Signature
    reader: Callable[[str], Iterable[Imported]] | None = None
    writer: Callable[[Iterable[Exported]], Iterator[str]] | None = None
    name: str = ""  # for --format
    has_trees: bool = False
    limits: str = ""  # of what is written
    way_out: str = ""  # for a format that is refused
    part_of: str = ""  # the name of a format whose files take this one's in
    trusts_name: bool = False  # A file with its ending is not text, whatever it holds.


# fmt: off
BRACKETS = Format(
    "Brackets", (".mrg", ".ptb", ".tree", ".trees", ".psd", ".parse", ".penn", ".prd"), signatures.is_brackets,
    writer=lambda sentences: (f"{sentence.tree}\n" for sentence in sentences), name="brackets",
    has_trees=True, trusts_name=True, limits="Whole trees, for any treebank tool.",
)
TEXT = Format("text", (".txt",), lambda head: False)
# The first row whose signature a file has is its format.
FORMATS = (
    Format("a PDF file", (".pdf",), starts(r"\s*%PDF-\d"), way_out=_AS_TEXT),
    Format("a PostScript file", (), starts(r"\s*%!PS"), way_out=_AS_TEXT),
    Format("an RTF (Rich Text Format) file", (".rtf",), starts(r"\s*\{\\rtf"), way_out=_AS_TEXT),
    Format("a ZIP archive or an office document such as .docx", (".docx",), starts("PK\3\4"), way_out=_AS_TEXT),
    Format("a Word or Excel document", (".doc",), starts("\xd0\xcf\x11\xe0"), way_out=_AS_TEXT),
    Format(
        "CoNLL-U", (".conllu",), starts(conll_u.SIGNATURE), conll_u.read, conll_u.write, "conllu",
        trusts_name=True, limits="Dependencies by Collins's head rules, which are not Universal Dependencies. "
        "No brackets, empty elements or indices.",
    ),
    Format("CoNLL-X", (".conllx",), starts(conll_u.SIGNATURE), conll_u.read, trusts_name=True),
    Format(
        "CoNLL-2012", (".conll", ".conll2012", ".gold_conll", ".auto_conll", ".v4_gold_conll", ".v4_auto_conll"),
        starts(conll_2012.SIGNATURE), conll_2012.read, conll_2012.write, "conll2012", has_trees=True,
        trusts_name=True, limits="Words, tags and brackets. No function tags, empty elements or indices.",
    ),
    Format("Negra export", (".export", ".negra"), starts(negra.SIGNATURE), negra.read, has_trees=True),
    Format("a TIGER-XML subcorpus", (), starts(tiger.SUBCORPUS), tiger.read, has_trees=True, part_of="tiger"),
    Format(
        "TIGER-XML", (".xml", ".tiger", ".tigerxml"), starts(tiger.SIGNATURE), tiger.read, tiger.write, "tiger",
        has_trees=True,
        limits="Function tags label the edges, and indices are secondary edges. No ID or CODE nodes.",
    ),
    Format("word/TAG text", (".pos",), signatures.is_tagged, tagged_text.read),
    Format(
        "bracket text that lacks labels or has tags inside its words", (), signatures.misreads_words,
        way_out=_AS_PENN,
    ),
    BRACKETS,
    Format("an HTML page", (".html", ".htm", ".xhtml"), signatures.is_html, way_out=_AS_TEXT, trusts_name=True),
    Format("XML other than TIGER-XML", (), signatures.is_xml, way_out=_AS_TEXT),
    Format("JSON", (".json",), starts(r'\s*+(?:\[\s*+)?\{\s*+"[^"\r\n]*+"\s*+:'), way_out=_AS_TEXT),
    Format(
        "JSON Lines", (".jsonl", ".ndjson"), lambda head: False, writer=jsonl.write, name="jsonl",
        limits="Each tree with its words and tags, and with their offsets if it was made from text.",
    ),
    Format(
        "a file of CoNLL-style columns", (".tsv", ".csv"), signatures.is_in_columns,
        way_out="convert it to CoNLL-U, CoNLL-2012 or word/TAG text",
    ),
    Format("a notation other than Penn's brackets", (), signatures.is_notation, way_out=_AS_PENN),
    TEXT,
)
# fmt: on
WRITTEN = {format.name: format for format in (BRACKETS, *FORMATS) if format.writer}
BY_ENDING = {ending: format for format in FORMATS for ending in format.endings}
IMPORTED_ENDINGS = frozenset(ending for ending, format in BY_ENDING.items() if format.reader)


def _named(path: PurePath | None) -> Format | None:
    return BY_ENDING.get(path.suffix.lower()) if path else None


def format_of(start: str, path: PurePath | None, tokenized: bool = False) -> Format:
    """By what a file holds, or else by its name. Raises InputError for a format that is not read."""
    named = _named(path)
    head = Head(start, named is BRACKETS, tokenized, bool(path and os.path.exists(state_path(Path(path)))))
    format = next((format for format in FORMATS if format.signature(head)), TEXT)
    if format is TEXT and named and named.trusts_name and (start.strip() or named is BRACKETS):
        if named.reader:
            raise InputError(f"the name says {named.title}, but the file does not have its columns")
        format = named
    if format.way_out:
        raise InputError(f"this is {format.title}, which Espalier does not read: {format.way_out}")
    return format


def format_for(output: PurePath | None, chosen: str | None = None) -> Format:
    """The chosen format, or else the one that the name says. Brackets never go under another format's name."""
    named = _named(output) or BRACKETS
    format = WRITTEN[chosen] if chosen else named if named.writer else BRACKETS
    if output and format is BRACKETS and named not in (BRACKETS, TEXT):
        unwritten = f"Espalier does not write {output.suffix} files"
        cause = f"this name says {named.title}" if named.writer else unwritten
        raise InputError(f"{cause}: end a bracket file's name in .mrg", output)
    return format


def require_bracket_name(output: PurePath | None) -> None:
    format_for(output, BRACKETS.name)


def written(sentences: Iterable[Exported], format: Format) -> Iterator[bytes]:
    """The file in UTF-8, a sentence at a time. It names the files that they are from, but not their folders."""
    assert format.writer
    shared = (sentence._replace(file=PurePath(sentence.file).name) for sentence in sentences)
    return (text.encode(errors="replace") for text in format.writer(shared))
