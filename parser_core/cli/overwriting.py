"""No command replaces one of its own inputs, or somebody's annotation, without keeping a copy."""

import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from parser_core.basics.errors import InputError
from parser_core.basics.saving import check_writable, unused_path
from parser_core.cli.common import names_folder
from parser_core.corpus.reading import treebank_files
from parser_core.corpus.sources import STANDARD_INPUT, read_bytes
from parser_core.corpus.state.file import state_path
from parser_core.corpus.storage.on_disk import OnDisk
from parser_core.models.format import copy_model


def _identity(path: Path) -> tuple[int, int]:
    """The same under every name and link that a file has."""
    status = path.stat()
    return status.st_dev, status.st_ino


def input_files(source: Path, destination: str) -> list[Path]:
    if source == STANDARD_INPUT and names_folder(destination, False):
        raise InputError("standard input has no name to go under in a folder: name a file", destination)
    files, output = treebank_files(source), Path(destination).resolve()
    if source.is_dir() and source.resolve() in output.parents:  # Leave out an earlier run's output.
        return [file for file in files if not file.resolve().is_relative_to(output)]
    return files


def also_inputs(inputs: Sequence[Path], outputs: Iterable[Path]) -> Iterator[Path]:
    """Standard input has no name, so a file that it came from is known by its bytes."""
    read = {_identity(path) for path in inputs if path.is_file()}
    piped = read_bytes(STANDARD_INPUT) if STANDARD_INPUT in inputs else b""
    for path in filter(Path.is_file, outputs):
        if _identity(path) in read or (0 < len(piped) == path.stat().st_size and path.read_bytes() == piped):
            yield path


def keep_copies(inputs: Sequence[Path], outputs: Collection[Path], writes_state: bool = False) -> None:
    """Copies each output that is also an input, with its state file, to NAME.bak. Call it just before writing.

    Unless the command writes state files itself, one beside an output shows that somebody has worked on that.
    """
    annotated = (
        path for path in outputs if not writes_state and path.is_file() and state_path(path).exists()
    )
    for path in dict.fromkeys([*also_inputs(inputs, outputs), *annotated]):
        check_writable(path)
        print(f"espalier: {path} is kept as {OnDisk(path).back_up().name}", file=sys.stderr)


def keep_model(start: Path | None, output: Path) -> None:
    """The same for a model that training is about to replace by its own adaptation."""
    if start and output.exists() and start.samefile(output):
        copy = unused_path(Path(f"{output.resolve()}.bak"))
        copy_model(start, copy)
        print(f"espalier: {output} is kept as {copy.name}", file=sys.stderr)
