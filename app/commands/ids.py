"""Finding a sentence by its ID, and renumbering the IDs."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import filterfalse

from app.commands.editor import Editor
from app.session.history import Change
from app.session.session import Session
from app.session.wording import count_of
from parser_core.basics.errors import InputError
from parser_core.corpus.document import Document
from parser_core.trees.ids import id_of, renumbered, with_id, without_former_ids

_ID = re.compile(r"\(ID\s+([^\s()]+)|\{ID:([^\s()]+)\}")


def _ids_in(document: Document) -> Iterator[tuple[str, int]]:
    """Each sentence's own, and those that it keeps from before a merge."""
    for index in filterfalse(document.needs_parse, range(len(document))):
        yield from ((own or former, index) for own, former in _ID.findall(document.bracket_text(index)))


def sentence_with_id(session: Session, wanted: str) -> int | None:
    return next((index for name, index in _ids_in(session.require_document()) if name == wanted), None)


def _ids(session: Session) -> Iterator[tuple[str, int, int]]:
    """Each ID with its file and sentence: the open file's first, then the folder's others."""
    for file, document in session.each_document([session.file]):
        yield from ((name, file, index) for name, index in _ids_in(document))


def find_id(session: Session, typed: str) -> tuple[int, int] | None:
    """The file and sentence that has this ID or, failing that, the first whose ID ends or else starts so."""
    wanted = typed.strip("() ").removeprefix("ID ").strip().casefold()
    near: dict[bool, tuple[int, int]] = {}
    for name, file, index in _ids(session) if wanted else ():
        if (name := name.casefold()) == wanted:
            return file, index
        if name.endswith(wanted) or name.startswith(wanted):
            near.setdefault(name.endswith(wanted), (file, index))
    return near.get(True) or near.get(False)


def renumber(editor: Editor) -> None:
    session, document = editor.session, editor.session.require_document()
    trees = {index: tree for index in range(len(document)) if (tree := document[index].tree)}
    trees = {index: tree for index, tree in trees.items() if id_of(tree) or tree.words}
    names = renumbered(list(map(id_of, trees.values())), document.name)
    changes = [
        Change.of(document, index, replace(document[index], tree=after))
        for (index, tree), name in zip(trees.items(), names, strict=True)
        if (after := with_id(without_former_ids(tree), name)) != tree
    ]
    if not changes:
        raise InputError("The IDs are in order already.")
    session.commit("Renumber the IDs", changes)
    session.tell(f"Renumbered {count_of(len(changes), 'ID')}. The last is now {names[-1]}.")
