"""`espalier rewrite`: run a Tsurgeon script or a CorpusSearch query on a bracket file, or a folder of them."""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from parser_core.basics.errors import InputError
from parser_core.cli.changing import open_trees, write_documents
from parser_core.cli.outputs import add_output_option, input_files, write_lines
from parser_core.cli.printing import tell
from parser_core.cli.search import corpussearch_lines
from parser_core.corpus.sources import read_text
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.parsing.latitude import latitude
from parser_core.search.corpussearch.command_file import read_commands
from parser_core.search.errors import RuleError
from parser_core.search.queries import is_command_file, read_script
from parser_core.search.rewriting import broken_fixes, with_tree
from parser_core.search.surgery.scripts import Script


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", type=Path, metavar="INPUT", help="a bracket file or a folder")
    parser.add_argument(
        "--script",
        type=Path,
        required=True,
        metavar="FILE",
        help="Tsurgeon rules, or a query that revises or codes",
    )
    add_output_option(parser)


class _Report:
    """Held back until all is written, as it would be untrue of a run that failed."""

    def __init__(self) -> None:
        self.changed = 0
        self.each: list[InputError] = []
        self.alike: dict[str, list[InputError]] = defaultdict(list)  # Only the first place of each is told.

    def lines(self) -> Iterator[str]:
        yield from map(str, self.each)
        for first, *others in self.alike.values():
            yield str(first) + f" Other such trees: {len(others):,}." * bool(others)
        yield f"trees changed: {self.changed:,}"


def _rewritten(file: Path, script: Script, report: _Report) -> StoredDocument:
    document = open_trees(file)
    report.each += [InputError(notice, file) for notice in document.notices]
    sound = filter(document.has_tree, range(len(document)))
    deleted = []
    try:
        for at, rewritten in script.rewrite((at, document.bracket_text(at)) for at in sound):
            sentence, line = document[at], document.line(at)
            report.changed += 1
            report.each += [
                InputError(notice, file, line) for notice in broken_fixes(sentence, rewritten.after)
            ]
            for notice in rewritten.notices:
                report.alike[notice].append(InputError(notice, file, line))
            if rewritten.after is None:
                deleted.append(at)
            elif sentence.fixes or latitude(sentence, document.draft).mode != "repair":
                document.replace(at, at + 1, [with_tree(sentence, rewritten.after)])
            else:  # A loaded tree is not re-decoded, and pins would give a plain treebank a state file.
                document.replace(at, at + 1, [replace(sentence, tree=rewritten.after)])
    except RuleError as error:
        raise InputError(f"{error.cause}. Nothing was changed", file, document.line(error.key)) from None
    if deleted and len(deleted) == len(document):
        raise InputError("the script would delete every tree of the file. Nothing was changed", file)
    for at in reversed(deleted):
        document.replace(at, at + 1, [])
    return document


def run(arguments: argparse.Namespace) -> int:
    source, output, report = arguments.input, Path(arguments.output), _Report()
    text, files = read_text(arguments.script), input_files(source, arguments.output)
    if is_command_file(text, arguments.script) and output.suffix.lower() in (".out", ".cod", ".ooo", ".csv"):
        commands = read_commands(text, arguments.script)
        write_lines(output, corpussearch_lines(commands, files, output, output.suffix.lower() == ".csv"))
        return 0
    script = read_script(text, arguments.script)
    documents = {file: _rewritten(file, script, report) for file in files}
    write_documents(documents, source, arguments.output)
    tell(*script.remarks, *report.lines())
    return 0
