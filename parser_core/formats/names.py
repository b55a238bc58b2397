"""The formats that can be written, and what a file's name says about its format."""

from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import NamedTuple

from parser_core.basics.errors import InputError
from parser_core.formats.exchange.exported import Exported


class Format(NamedTuple):
    title: str
    suffixes: tuple[str, ...]  # the usual one first
    limits: str


BRACKETS = "brackets"
FORMATS = {
    BRACKETS: Format(
        "Brackets",
        (".mrg", ".ptb", ".tree", ".trees", ".psd", ".parse", ".penn", ".prd"),
        "Whole trees, for any treebank tool.",
    ),
    "jsonl": Format(
        "JSON Lines",
        (".jsonl", ".ndjson"),
        "Each tree with its words and tags, and with their offsets if it was made from text.",
    ),
    "conllu": Format(
        "CoNLL-U",
        (".conllu",),
        "Dependencies by Collins's head rules, which are not Universal Dependencies. "
        "No brackets, empty elements or indices.",
    ),
    "conll2012": Format(
        "CoNLL-2012",
        (".conll", ".conll2012", ".gold_conll", ".auto_conll", ".v4_gold_conll", ".v4_auto_conll"),
        "Words, tags and brackets. No function tags, empty elements or indices.",
    ),
    "tiger": Format(
        "TIGER-XML",
        (".xml", ".tiger", ".tigerxml"),
        "Function tags label the edges, and indices are secondary edges. No ID or CODE nodes.",
    ),
}
TREEBANK_SUFFIXES = frozenset(FORMATS[BRACKETS].suffixes)
_ONLY_READ = frozenset({".pos", ".export", ".negra", ".conllx"})
IMPORTED_SUFFIXES = _ONLY_READ.union(*(FORMATS[name].suffixes for name in ("conllu", "conll2012", "tiger")))
_NEVER_WRITTEN = _ONLY_READ | {".csv", ".doc", ".docx", ".htm", ".html", ".json", ".pdf", ".rtf", ".tsv"}
FILE_SUFFIXES = TREEBANK_SUFFIXES | IMPORTED_SUFFIXES | _NEVER_WRITTEN | {".txt", *FORMATS["jsonl"].suffixes}


def format_for(output: PurePath | None, chosen: str | None = None) -> str:
    """The chosen format, or else the one that the name says. Brackets never go under another format's name."""
    suffix = output.suffix.lower() if output else ""
    named = next((name for name, format in FORMATS.items() if suffix in format.suffixes), None)
    format = chosen or named or BRACKETS
    if format == BRACKETS and named not in (None, BRACKETS):
        raise InputError(f"this name says {FORMATS[named].title}: end a bracket file's name in .mrg", output)
    if format == BRACKETS and suffix in _NEVER_WRITTEN:
        raise InputError(f"Espalier does not write {suffix} files: end a bracket file's name in .mrg", output)
    return format


def require_bracket_name(output: PurePath | None) -> None:
    format_for(output, BRACKETS)


def written(sentences: Iterable[Exported], format: str) -> Iterator[bytes]:
    """The file in UTF-8, a sentence at a time. Each format's libraries are imported only when it is used."""
    if format == BRACKETS:
        return (f"{sentence.tree}\n".encode() for sentence in sentences)
    if format == "jsonl":
        from parser_core.formats.exchange.jsonl import write
    elif format == "conllu":
        from parser_core.formats.exchange.conll_u import write
    elif format == "conll2012":
        from parser_core.formats.exchange.conll_2012 import write
    else:
        from parser_core.formats.exchange.tiger import write
    return (text.encode(errors="replace") for text in write(sentences))
