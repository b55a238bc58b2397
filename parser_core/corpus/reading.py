"""Reading trees and sentences from files and folders."""

import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from parser_core.basics.batching import without_collection
from parser_core.basics.errors import InputError, blaming
from parser_core.basics.files import extended, reachable
from parser_core.corpus.sentence import given_tags
from parser_core.corpus.sources import STANDARD_INPUT, Source, format_at, read_source
from parser_core.formats.brackets.reader import parse_tree
from parser_core.formats.brackets.scanner import Damage, describe_damage
from parser_core.formats.table import BRACKETS, IMPORTED_ENDINGS, TEXT
from parser_core.formats.text.raw_text import placed_words, sentence_texts
from parser_core.formats.text.tokenizing import Word, place_words
from parser_core.trees.ids import id_of
from parser_core.trees.tree import Span, Tree

PathName = str | os.PathLike[str]

_OWN_FILES = re.compile(r"espalier\.toml|.*\.espalier(?:[-.].*)?|.*\.bak")
_NAMES_SHOWN = 12


class DamageWarning(UserWarning):
    """A damaged tree was passed over."""


def warn_of_damage(file: Path, line: int, cause: str) -> None:
    """A command that has done so exits 1."""
    warnings.warn(str(InputError(cause, file, line)), DamageWarning, stacklevel=3)


class PassedOverWarning(UserWarning):
    """Some of a folder's files were not read."""


class InputSentence(NamedTuple):
    """A sentence to parse. It has `tags` if its file gives them, and `offsets` if that is text."""

    path: Path
    line: int
    words: list[str]
    tags: list[str | None] | None = None
    offsets: list[Span] | None = None
    id: str = ""


def is_treebank(path: Path) -> bool:
    """By its name where that says so, and otherwise by what it holds."""
    return path.suffix.lower() in BRACKETS.endings or (format_at(path) or TEXT).has_trees


def _natural_order(path: Path) -> list[list[str | int]]:
    return [
        [int(piece) if at % 2 else piece for at, piece in enumerate(re.split(r"(\d+)", part.lower()))]
        for part in path.parts
    ]


def _files_under(folder: Path) -> list[Path]:
    found = []
    # Windows's limit on the length of a path would hide the files that lie deepest.
    top = extended(os.path.abspath(folder)) if os.name == "nt" else folder
    for parent, folders, names in os.walk(top):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "__MACOSX"]
        found += [folder / Path(parent, name).relative_to(top) for name in names if not name.startswith(".")]
    return sorted(sorted(path for path in found if reachable(path).is_file()), key=_natural_order)


def _wanted(files: Sequence[Path], with_text: bool, tokenized: bool) -> set[Path]:
    """Other tools' files count unless the folder has a treebank of its own, of which they may be exports."""
    brackets, texts, formats = set(), set(), {}
    for file in files:
        suffix = file.suffix.lower()
        is_plain = suffix in (".txt", "")
        if suffix in BRACKETS.endings:
            brackets.add(file)
        elif (is_plain or suffix in IMPORTED_ENDINGS) and (format := format_at(file, tokenized)):
            if format is BRACKETS:
                brackets |= {file} if is_plain else set()
            elif with_text and suffix == ".txt":
                texts.add(file)
            elif format.has_trees or (with_text and format is not TEXT):
                formats[file] = format
    wholes = {format.name for format in formats.values() if format.name}
    imported = {file for file, format in formats.items() if format.part_of not in wholes}
    if not {file.with_suffix("") for file in brackets} <= {file.with_suffix("") for file in imported}:
        return brackets | texts
    stems = {file.with_suffix("") for file in brackets | texts}
    return brackets | texts | {file for file in imported if file.with_suffix("") not in stems}


def files_and_notice(
    path: Path, with_text: bool, tokenized: bool, saved_text: bool = True
) -> tuple[list[Path], str]:
    """As `treebank_files`, with the names of the files that are passed over."""
    if path == STANDARD_INPUT or (reachable(path).exists() and not reachable(path).is_dir()):
        return [path], ""
    if not reachable(path).exists():
        raise InputError("there is no such file or folder", path)
    files = _files_under(path)
    wanted = _wanted(files, with_text, tokenized)
    if not saved_text:  # A text beside the bracket file of the same name has been saved as that file.
        texts = {file for file in wanted if file.suffix.lower() == ".txt"}
        saved = {file.with_suffix("") for file in wanted - texts}
        wanted -= {file for file in texts if file.with_suffix("") in saved}
    others = [file for file in files if not (file in wanted or _OWN_FILES.fullmatch(file.name))]
    notice = ", ".join(str(file.relative_to(path)) for file in others[:_NAMES_SHOWN])
    if len(others) > _NAMES_SHOWN:
        notice += f" and {len(others) - _NAMES_SHOWN:,} more"
    if not wanted:
        kinds = "bracket files (.mrg, .ptb, .tree, .psd)" + (" or .txt files" if with_text else "")
        raise InputError(f"the folder holds no {kinds}" + (notice and f", only {notice}"), path)
    return [file for file in files if file in wanted], notice


def treebank_files(path: PathName, with_text: bool = False, tokenized: bool = False) -> list[Path]:
    """The file itself, or a folder's files of trees at any depth (and `with_text`, those of sentences)."""
    files, notice = files_and_notice(Path(path), with_text, tokenized)
    if notice:
        warnings.warn(f"{path}: passed over {notice}", PassedOverWarning, stacklevel=1)
    return files


def tree_source(file: Path, named: bool) -> Source:
    """One empty file does not spoil a folder, so only a file that the user has `named` must hold trees."""
    source = read_source(file)
    if named or not source.format.has_trees:
        source.require_trees()
    return source


def trees_of(source: Source) -> Iterator[tuple[int, Tree | Damage]]:
    for line, text, sound in source.stretches():
        yield line, parse_tree(text) if sound else describe_damage(text, line)


def scan_trees(path: PathName) -> Iterator[tuple[Path, int, Tree | Damage]]:
    """Each tree or damaged stretch of a file or folder, with its file and first line, one at a time."""
    path, found = Path(path), False
    for file in treebank_files(path):
        for line, item in trees_of(tree_source(file, file == path)):
            found = True
            yield file, line, item
    if not found:
        raise InputError("the folder holds no trees", path)


def read_trees(path: PathName) -> list[Tree]:
    """The sound trees of a file or folder. Each damaged one is passed over with a DamageWarning."""
    trees, damaged = [], []
    with without_collection():  # Trees have no cycles, and looking for some takes a third of the time.
        for file, line, item in scan_trees(path):
            if isinstance(item, Tree):
                trees.append(item)
            else:
                damaged.append(InputError(item.cause, file, line))
    if not trees:
        raise damaged[0]
    for problem in damaged:
        warnings.warn(str(problem), DamageWarning, stacklevel=2)
    return trees


def sentence_sources(path: Path, tokenized: bool = False) -> list[Source]:
    """Each can be gone through again, a pipe too. A text file takes no memory while it is parsed."""
    sources = [read_source(file, tokenized).left_on_disk() for file in treebank_files(path, True, tokenized)]
    for source in sources:
        with blaming(source.path):
            source.encoding.require_sure()
    if sources[0].path == path and sources[0].format is BRACKETS:
        sources[0].require_trees()
    return sources


def sentences_of(
    source: Source, tokenized: bool = False, cut: Callable[[str], Iterable[Word]] = place_words
) -> Iterator[InputSentence]:
    """Trees without words are passed over, and damaged ones too, with a DamageWarning."""
    path = source.path or STANDARD_INPUT
    if source.format is TEXT:
        with blaming(path):
            for sentence in sentence_texts(source.text_lines(), tokenized):
                placed = placed_words(sentence, tokenized, cut)
                words, offsets = [word for word, _, _ in placed], [(start, end) for _, start, end in placed]
                yield InputSentence(path, sentence.line, words, offsets=offsets)
        return
    exact_words = iter(source.imported_words)
    for line, item in trees_of(source):
        if words := list(next(exact_words, ()) or item.words):
            tags, name = (given_tags(item), id_of(item)) if isinstance(item, Tree) else (None, "")
            yield InputSentence(path, line, words, tags, id=name)
        elif isinstance(item, Damage):
            warn_of_damage(path, line, item.cause)
