"""`espalier export`: copy a treebank, or a folder of them, in its own layout, another, or another format."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from parser_core.basics.errors import InputError, blaming
from parser_core.basics.files import state_path
from parser_core.cli.common import add_format_option
from parser_core.cli.outputs import add_output_option, input_files, names_folder, write_outputs
from parser_core.cli.printing import tell
from parser_core.corpus.entries import original_entries
from parser_core.corpus.exporting import STYLES, export_entries, exported_entries
from parser_core.corpus.original import OriginalTrees
from parser_core.corpus.reading import tree_source, warn_of_damage
from parser_core.corpus.sources import format_at
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.formats.brackets.scanner import describe_damage
from parser_core.formats.exchange.exported import Exported
from parser_core.formats.table import BRACKETS, Format, format_for, written


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", type=Path, metavar="INPUT", help="a treebank, a folder, or -")
    add_output_option(parser)
    add_format_option(parser)
    parser.add_argument(
        "--style", choices=STYLES, default="keep", help="keep is byte for byte; the others change white space"
    )
    parser.add_argument("--strip", action="store_true", help="drop empty elements, function tags and indices")


def _read(file: Path, arguments: argparse.Namespace, format: Format) -> OriginalTrees:
    original = OriginalTrees(tree_source(file, file == arguments.input))
    for slot in sorted(original.damaged):
        damage = describe_damage(original.text(slot), original.line(slot))
        fate = "copied as it is" if format is BRACKETS else "left out"
        warn_of_damage(file, damage.line, f"{damage.cause}; {fate}")
    if format is not BRACKETS and (unparsed := sum(map(original.needs_parse, range(len(original))))):
        tell(f"{file}: sentences with no tree yet, left out: {unparsed}")
    return original


def _brackets(original: OriginalTrees, arguments: argparse.Namespace) -> bytes:
    with blaming(original.source.path):
        entries = original_entries(original)
        return export_entries(entries, original, original.encoding, arguments.style, arguments.strip)[0]


def _joinable(original: OriginalTrees, arguments: argparse.Namespace) -> bytes:
    with blaming(original.source.path):
        return original.encoding.joinable(_brackets(original, arguments))


def _sentences(originals: Sequence[OriginalTrees], strip: bool) -> Iterator[Exported]:
    for original in originals:
        path, offsets = original.source.path, []
        if path and state_path(path).exists():
            with closing(StoredDocument.open(path)) as document:
                offsets = document.offsets()
        yield from exported_entries(original_entries(original), original, str(path), strip, offsets)


def _converted(
    originals: Sequence[OriginalTrees], arguments: argparse.Namespace, format: Format, joined: bool
) -> bytes:
    if format is not BRACKETS:
        return b"".join(written(_sentences(originals, arguments.strip), format))
    if joined:
        return b"".join(_joinable(original, arguments) for original in originals)
    return _brackets(originals[0], arguments)


def _mirrored(originals: dict[Path, OriginalTrees], base: Path, format: Format) -> list[Path]:
    """Each file's name in the output folder. It keeps its old suffix too if two would be alike without."""
    suffix, names = format.endings[0], [file.relative_to(base) for file in originals]
    alike = len({name.with_suffix("") for name in names}) < len(names)
    return [
        name
        if format is BRACKETS and original.source.format is BRACKETS
        else name.with_name((name.name if alike else name.stem) + suffix)
        for name, original in zip(names, originals.values(), strict=True)
    ]


def run(arguments: argparse.Namespace) -> int:
    source, output = arguments.input, Path(arguments.output)
    to_folder = names_folder(arguments.output, source.is_dir())
    # Some treebanks keep bracket text under such a name as .xml, and a copy may do so too.
    is_copy = (
        output.suffix == source.suffix
        and not arguments.format
        and source.is_file()
        and format_at(source) is BRACKETS
    )
    format = format_for(None if to_folder or is_copy else output, arguments.format)
    if format is not BRACKETS and arguments.style != "keep":
        raise InputError(f"--style lays out brackets, and does not apply to {format.title}")
    # Everything is read before anything is written, so that bad input touches no output.
    originals = {file: _read(file, arguments, format) for file in input_files(source, arguments.output)}
    if to_folder:
        names = _mirrored(originals, source if source.is_dir() else source.parent, format)
        converted = (_converted([original], arguments, format, False) for original in originals.values())
        targets = {output / name: data for name, data in zip(names, converted, strict=True)}
    else:
        targets = {output: _converted(list(originals.values()), arguments, format, source.is_dir())}
    if arguments.output == "-":
        sys.stdout.buffer.write(targets[output])
    else:
        write_outputs(targets, originals, to_folder)
    return 0
