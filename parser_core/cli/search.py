"""`espalier search`: find nodes by a tgrep or Tregex pattern, a CorpusSearch query, or their words."""

from __future__ import annotations

import argparse
import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from parser_core.basics.spreadsheets import csv_text
from parser_core.cli.outputs import write_lines
from parser_core.cli.printing import tell
from parser_core.corpus.reading import treebank_files, warn_of_damage
from parser_core.formats.brackets.scanner import describe_damage
from parser_core.search.files import Stored, search, stored_trees
from parser_core.search.queries import commands_of, read_query
from parser_core.search.reports import FEATURES, frequencies, match_table, matched_text

if TYPE_CHECKING:
    from parser_core.search.corpussearch.command_file import Commands

_LANGUAGES = {
    "tregex": "a Tregex pattern",
    "corpussearch": "a CorpusSearch query file (.q or .c); prints what CorpusSearch writes to its output file",
    "words": "a run of words, in any case",
}


def configure(parser: argparse.ArgumentParser) -> None:
    # -NONE- and -LRB- are patterns, not options. argparse has no public way to be told so.
    parser._negative_number_matcher = re.compile(r"-[A-Z]")
    parser.add_argument("pattern", metavar="PATTERN", help="a tgrep pattern, such as 'NP < PP'")
    parser.add_argument("files", type=Path, metavar="FILE", nargs="+", help="bracket files or folders")
    language = parser.add_mutually_exclusive_group()
    for name, meaning in _LANGUAGES.items():
        language.add_argument(
            f"--{name}", dest="language", action="store_const", const=name, help=f"PATTERN is {meaning}"
        )
    parser.add_argument("--node", default="", metavar="NAME", help="the matches are the nodes of this name")
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="write to this file")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--count", action="store_true", help="print the number of matching nodes alone")
    output.add_argument("--json", action="store_true", help="print one JSON object a match")
    output.add_argument("--csv", action="store_true", help="print a table, with a row for each match")
    output.add_argument(
        "--frequencies", choices=FEATURES, help="print a table that counts the matches by this"
    )


def _sound_trees(files: list[Path]) -> Iterator[tuple[Stored, str]]:
    for stored in stored_trees(files):
        if stored.sound:
            yield stored, stored.text
        else:
            cause = f"not searched: {describe_damage(stored.text, stored.line).cause}"
            warn_of_damage(stored.path, stored.line, cause)


def _csv_lines(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    return (csv_text([row]).removesuffix("\r\n") for row in rows)


def corpussearch_lines(
    commands: Commands, files: list[Path], output: Path | None, as_table: bool
) -> Iterator[str]:
    """CorpusSearch's own output, or the table of its codings."""
    from parser_core.search.corpussearch.output import Output  # It loads numpy.

    writer = Output(commands)
    trees = (((stored.path.name, stored.number), text) for stored, text in _sound_trees(files))
    if as_table:
        yield from _csv_lines(writer.coding_table(trees))
    else:
        yield from writer.lines(trees, output.name if output else "-")
    tell(*writer.remarks)


def _shared_names(paths: list[Path]) -> dict[Path, str]:
    """Saved results name no folders, except those below the common one where two files have the same name."""
    files = {file: file.absolute() for path in paths for file in treebank_files(path)}
    if len({file.name for file in files}) == len(files):
        return {file: file.name for file in files}
    common = os.path.commonpath([file.parent for file in files.values()])
    return {file: whole.relative_to(common).as_posix() for file, whole in files.items()}


def _lines(arguments: argparse.Namespace) -> Iterator[str]:
    has_own_form = arguments.count or arguments.json or arguments.frequencies
    if arguments.language == "corpussearch" and not has_own_form:
        commands = commands_of(arguments.pattern)
        if commands.is_about_codes or not (arguments.csv or arguments.node):
            yield from corpussearch_lines(commands, arguments.files, arguments.output, arguments.csv)
            return
    query = read_query(arguments.pattern, arguments.language or "tgrep", arguments.node, arguments.csv)
    tell(*query.remarks)
    results = search(query, _sound_trees(arguments.files))
    if arguments.count:
        yield str(sum(found.count for _, found in results))
    elif arguments.csv or arguments.frequencies:
        names = _shared_names(arguments.files)
        named = (((names[stored.path], stored.number), found) for stored, found in results)
        feature = arguments.frequencies
        yield from _csv_lines(
            [(feature, "count"), *frequencies(named, feature)] if feature else match_table(query, named)
        )
    else:
        is_saved = arguments.output and str(arguments.output) != "-"
        names = _shared_names(arguments.files) if is_saved else {}
        for stored, found in results:
            file = names.get(stored.path, str(stored.path))
            place = {"file": file, "line": stored.line, "sentence": stored.number + 1}
            for match in found.matches:
                text = matched_text(found.tree, match)
                fields = place | {"start": match.start, "end": match.end, "match": text}
                yield json.dumps(fields) if arguments.json else f"{file}:{stored.line}: {text}"


def run(arguments: argparse.Namespace) -> int:
    write_lines(arguments.output, _lines(arguments))
    return 0
