"""Reading and writing for the commands that change a treebank's trees. Statuses and fixes go with them."""

import sys
from pathlib import Path

from parser_core.basics.errors import InputError
from parser_core.basics.files import is_same_file
from parser_core.cli.outputs import keeping_copies, names_folder, write_outputs
from parser_core.corpus.reading import warn_of_damage
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.formats.table import require_bracket_name


def open_trees(file: Path) -> StoredDocument:
    document = StoredDocument.open(file)
    document.close()  # It can still be changed and saved, but leaves no edits for the window to recover.
    if document.path is None and all(map(document.needs_parse, range(len(document)))):
        raise InputError("the file holds no trees", file)
    return document


def _joined(documents: dict[Path, StoredDocument]) -> bytes:
    return b"".join(document.encoding.joinable(document.to_bytes()) for document in documents.values())


def write_documents(documents: dict[Path, StoredDocument], source: Path, destination: str) -> None:
    output = Path(destination)
    to_folder = names_folder(destination, source.is_dir())
    keeps_its_name = output == source and all(document.path for document in documents.values())
    require_bracket_name(None if to_folder or keeps_its_name else output)
    if destination == "-":
        sys.stdout.buffer.write(_joined(documents) if source.is_dir() else documents[source].to_bytes())
    elif source.is_dir() and not to_folder:
        write_outputs({output: _joined(documents)})
    else:
        base = source if source.is_dir() else source.parent
        targets = {}
        for file, document in documents.items():
            name = file.relative_to(base) if document.path else file.relative_to(base).with_suffix(".mrg")
            target = output / name if to_folder else output
            if document.is_modified or not is_same_file(target, file):
                document.to_bytes()  # A word that the encoding cannot hold must show before any file is written.
                targets[target] = document
        with keeping_copies(targets):
            for target, document in targets.items():
                if to_folder:
                    target.parent.mkdir(parents=True, exist_ok=True)
                if not (document.path and is_same_file(target, document.path)):
                    document.forget_gone()
                document.save_as(target)
    for file, document in documents.items():
        for at in filter(document.is_damaged, range(len(document))):
            if damage := document[at].damage:
                warn_of_damage(file, damage.line, f"the tree is damaged: {damage.cause}; copied as it is")
