"""The trees that a project has accepted: reading them from its files, and taking in trees that exist already."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from parser_core.basics.errors import InputError
from parser_core.basics.saving import unused_path
from parser_core.corpus.document import Document
from parser_core.corpus.reading import files_and_notice, is_treebank
from parser_core.corpus.sentence import Origin, Sentence, Status
from parser_core.corpus.storage.stored import StoredDocument


def accepted_text(document: Document, index: int) -> str | None:
    return document.bracket_text(index) if document.has_accepted_tree(index) else None


def files_with_state(folder: Path) -> Iterator[Path]:
    """Only these can hold accepted trees."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        stated = {name.removesuffix(".espalier") for name in names if name.endswith(".espalier")}
        for file in (Path(parent, name) for name in sorted(stated.intersection(names))):
            if file.suffix != ".bak":
                yield file


def take_in(sources: Iterable[Path], folder: Path) -> list[Path]:
    """Puts finished trees in a project's folder as accepted ones, and returns their files there.

    A file that is elsewhere is copied. Nothing is written unless all can be read.
    """
    files = [file for source in sources for file in files_and_notice(source, False, False)[0]]
    if strays := [file for file in files if not is_treebank(file)]:
        raise InputError("this file holds no trees", strays[0])
    documents = [StoredDocument.open(file) for file in files]
    for file, document in zip(files, documents, strict=True):
        document.replace(0, len(document), [_as_finished(sentence) for sentence in document])
        if document.path and file.resolve().is_relative_to(folder.resolve()):
            document.save()
        else:
            document.save_as(unused_path(folder / (document.path or file.with_suffix(".mrg")).name))
        document.close()
    return [document.path for document in documents if document.path]


def _as_finished(sentence: Sentence) -> Sentence:
    """Predictions, and what somebody has flagged or is still working on, stay as they are."""
    is_finished = sentence.tree and sentence.origin is Origin.LOADED and sentence.status is Status.UNTOUCHED
    return replace(sentence, status=Status.ACCEPTED) if is_finished else sentence
