"""Where `-o` writes. One rule holds for every command: what would be replaced is kept, and one line says where."""

import argparse
import contextlib
import filecmp
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

from parser_core.basics.errors import InputError
from parser_core.basics.files import is_same_file, reachable, state_path
from parser_core.basics.saving import (
    atomic_writer,
    backup_path,
    check_writable,
    write_atomically,
)
from parser_core.cli.printing import tell
from parser_core.corpus.reading import treebank_files
from parser_core.corpus.sources import STANDARD_INPUT
from parser_core.corpus.storage.on_disk import pending_paths
from parser_core.formats.table import BY_ENDING

_COPIES_NAMED = 3


def add_output_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        metavar="OUT",
        help="a file, a folder, or - for standard output; a folder's files are joined if OUT is a file",
    )


def names_folder(output: str, from_folder: bool) -> bool:
    path = Path(output)
    if output == "-" or path.exists():
        return output != "-" and path.is_dir()
    return output.endswith(("/", "\\")) or (from_folder and path.suffix.lower() not in BY_ENDING)


def input_files(source: Path, destination: str) -> list[Path]:
    if source == STANDARD_INPUT and names_folder(destination, False):
        raise InputError("standard input has no name to go under in a folder: name a file", destination)
    files, output = treebank_files(source), Path(destination).resolve()
    if source.is_dir() and source.resolve() in output.parents:  # Leave out an earlier run's output.
        return [file for file in files if not file.resolve().is_relative_to(output)]
    return files


def _state_files(path: Path) -> list[Path]:
    """With those that a save left waiting when it was cut short."""
    return [file for file in (state_path(path), *pending_paths(path)) if file.is_file()]


def _parts(path: Path, copy: Path) -> dict[Path, Path]:
    """The file and its state files, each with its name in the copy."""
    own, copied = str(state_path(path)), str(state_path(copy))
    states = {file: Path(copied + str(file).removeprefix(own)) for file in _state_files(path)}
    file = reachable(path)
    return ({file: reachable(copy)} if file.is_file() and file.stat().st_size else {}) | states


def _is_as_copied(file: Path, copy: Path) -> bool:
    filecmp.clear_cache()
    return not copy.exists() or (file.exists() and filecmp.cmp(file, copy, shallow=False))


@contextlib.contextmanager
def keeping_copies(outputs: Collection[Path], stateless: Collection[Path] = ()) -> Iterator[None]:
    """Each output that the block changes stays as NAME.bak, with its state file. No copy is ever replaced.

    The `stateless` outputs get other trees and no state file, so the old one must not stay beside them.
    """
    for path in outputs:
        check_writable(path)
    copies: dict[Path, Path] = {}
    parts: dict[Path, dict[Path, Path]] = {}
    try:
        for path in outputs:
            copies[path] = backup_path(path)
            parts[path] = _parts(path, copies[path])
            for file, copy in parts[path].items():
                with open(file, "rb") as old, atomic_writer(copy) as new:
                    shutil.copyfileobj(old, new)
                shutil.copymode(file, copy)
        yield
        for path in stateless:
            if not _is_as_copied(path, copies[path]):
                for file in _state_files(path):
                    file.unlink()
    finally:
        for path, its_parts in parts.items():
            if all(_is_as_copied(file, copy) for file, copy in its_parts.items()):
                del copies[path]
                for copy in its_parts.values():
                    copy.unlink(missing_ok=True)
        _tell_of(copies)


def _tell_of(copies: Mapping[Path, Path]) -> None:
    if len(copies) == 1:
        [(path, copy)] = copies.items()
        tell(f"{path} is kept as {copy.name}")
    elif copies:
        named = ", ".join(map(str, list(copies.values())[:_COPIES_NAMED]))
        more = " and so on" if len(copies) > _COPIES_NAMED else ""
        tell(f"the {len(copies):,} files that were replaced are kept as {named}{more}")


def write_outputs(
    files: Mapping[Path, bytes], inputs: Collection[Path] = (), in_folder: bool = False
) -> None:
    """An output that is one of the `inputs` still has the sentences that its state file speaks of."""
    annotated = filter(_state_files, files)
    stateless = [path for path in annotated if not any(is_same_file(path, it) for it in inputs)]
    with keeping_copies(files, stateless):
        for path, data in files.items():
            if in_folder:
                path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, data)


def write_stream(output: Path | None, pieces: Iterable[bytes]) -> None:
    """None and - are standard output."""
    if output is None or str(output) == "-":
        sys.stdout.buffer.writelines(pieces)
        return
    with contextlib.ExitStack() as stack, atomic_writer(output) as file:
        file.writelines(pieces)
        # Only now, since the file may have been saved meanwhile.
        stack.enter_context(keeping_copies([output], [output]))


def write_lines(output: Path | None, lines: Iterable[str]) -> None:
    if output is None or str(output) == "-":
        sys.stdout.writelines(f"{line}\n" for line in lines)
    else:
        write_stream(output, (f"{line}\n".encode(errors="replace") for line in lines))
