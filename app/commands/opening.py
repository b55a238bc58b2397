"""Opening files, folders, pasted text and recovered work. A failure leaves the last good document on screen."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication

from app.commands import recovering, saving
from app.commands.editor import Editor, Options
from app.commands.encodings import ask_for_encoding
from app.session.session import Session
from app.session.wording import NOT_OPENED, count_of
from app.widgets import dialogs
from app.widgets.prompt import Choice
from parser_core.basics.errors import InputError
from parser_core.corpus.collection import Corpus
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.formats.encoding import UnknownEncodingError
from parser_core.formats.table import BRACKETS, IMPORTED_ENDINGS
from parser_core.formats.text.raw_text import EndlessSentenceError

_SUFFIXES = sorted({*BRACKETS.endings, *IMPORTED_ENDINGS, ".txt", ".out", ".cod"})
_FILTERS = dialogs.file_filters("Treebanks and text", _SUFFIXES)


def start(editor: Editor, paths: Sequence[Path]) -> None:
    """What a new window opens: these paths, or else the last document, or else the sample."""
    recent = editor.settings.recent_files()
    if paths:
        open_paths(editor, paths)
    elif recent and Path(recent[0]["path"]).exists():
        open_paths(editor, [Path(recent[0]["path"])], bool(recent[0].get("tokenized")))
    else:
        open_sample(editor)
    if editor.settings.problem:
        editor.banner.say(lambda: editor.settings.problem)
    recovering.offer_at_start(editor)


def choose(editor: Editor, kind: str = "open", tokenized: bool = False) -> None:
    title = "Open a folder" if kind == "folder" else "Open tokenized text" if tokenized else "Open"

    def chosen(path: Path) -> None:
        open_paths(editor, [path], tokenized)

    dialogs.choose_path(editor.window, title, chosen, kind, editor.settings.usual_folder(), _FILTERS)


def recent_files(editor: Editor) -> Options:
    return {
        Choice(path.name, str(path.parent), value=str(path)): partial(
            open_paths, editor, [path], bool(entry.get("tokenized"))
        )
        for entry in editor.settings.recent_files()
        for path in [Path(entry["path"])]
    }


def open_paths(editor: Editor, paths: Sequence[Path], tokenized: bool = False) -> None:
    paths = [path.absolute() for path in paths]
    _open_as(editor, paths, tokenized, editor.settings.encoding_of(paths[0]))


def _open_as(editor: Editor, paths: Sequence[Path], tokenized: bool, encoding: str | None) -> None:
    def load(tokenized: bool) -> None:
        try:
            _open(editor.session, paths, tokenized, encoding)
        except UnknownEncodingError as error:
            file = Path(error.path) if error.path else None
            again = partial(_open_as, editor, paths, tokenized)
            answers = {"Name an encoding…": partial(ask_for_encoding, editor, file, again), "Cancel": None}
            dialogs.ask(editor.window, NOT_OPENED, str(error), answers)
        else:
            editor.settings.remember_encoding(paths[0], encoding)

    saving.replace_with(editor, partial(_or_by_lines, editor, load, tokenized))


def _or_by_lines(editor: Editor, load: Callable[[bool], object], tokenized: bool) -> None:
    try:
        load(tokenized)
    except EndlessSentenceError as error:
        if not error.several_lines:
            raise
        by_lines = partial(dialogs.guarded, editor.window, NOT_OPENED, partial(load, True))
        dialogs.ask(
            editor.window, NOT_OPENED, str(error), {"Read one sentence a line": by_lines, "Cancel": None}
        )


def open_data(editor: Editor, data: QMimeData | None) -> None:
    """Files or text, pasted or dropped."""
    if data and (paths := [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]):
        open_paths(editor, paths)
    elif data and (text := data.text()).strip():

        def load(tokenized: bool) -> None:
            editor.session.open(StoredDocument.from_text(text, tokenized))

        saving.replace_with(editor, partial(_or_by_lines, editor, load, False))
    else:
        raise InputError("There is no text to paste.")


def paste(editor: Editor) -> None:
    open_data(editor, QApplication.clipboard().mimeData())


def open_sample(editor: Editor) -> None:
    """It opens as pasted text does, so nothing is ever written where Espalier is installed."""

    def load() -> None:
        text = files("resources").joinpath("samples", "garden.txt").read_text(encoding="utf-8")
        editor.session.open(sample := StoredDocument.from_text(text))
        greeting = (
            "This is a sample to practise on. Select words and type a label, such as NP, then press Enter."
        )
        editor.banner.say(
            lambda: "" if sample.path else greeting,
            {
                "Open a file…": partial(choose, editor),
                "Start a project in another language…": partial(editor.actions.run, "start_project"),
                "Show the keys": partial(editor.actions.run, "keys"),
            },
        )

    saving.replace_with(editor, load)


def close(editor: Editor) -> None:
    saving.replace_with(editor, partial(editor.session.open, None))


def _opened_path(session: Session) -> Path:
    session.require_document()
    if not (path := session.folder or session.path):
        raise InputError("This document has no file.")
    return path


def reload(editor: Editor) -> None:
    open_paths(editor, [_opened_path(editor.session)], editor.session.tokenized)


def reopen(editor: Editor, encoding: str | None) -> None:
    _open_as(editor, [_opened_path(editor.session)], editor.session.tokenized, encoding)


def reopen_in_encoding(editor: Editor) -> None:
    _opened_path(editor.session)
    document = editor.session.require_document()
    ask_for_encoding(editor, document.path or document.source_path, partial(reopen, editor))


def _open(session: Session, paths: Sequence[Path], tokenized: bool, encoding: str | None) -> None:
    if len(paths) == 1 and not paths[0].is_dir():
        session.open(StoredDocument.open(paths[0], tokenized, encoding), tokenized=tokenized)
        return
    corpus = Corpus(paths, tokenized, encoding)
    last = session.settings.file_in(paths[0])
    errors = []
    for index in sorted(range(len(corpus)), key=lambda index: corpus.files[index] != last):
        try:
            document = corpus.document(index)
        except InputError as error:
            errors.append(error)
        else:
            document.notices += corpus.notices
            session.open(document, corpus, paths[0] if len(paths) == 1 else None, tokenized)
            return
    raise errors[0] if errors else InputError("there are no treebank or text files here", paths[0])


def greet_document(editor: Editor) -> None:
    """Claim the document that has just come on screen, and say what there is to know about it."""
    editor.banner.clear()
    if (document := editor.session.document) is None:
        return
    if document.notices:
        editor.banner.say(lambda: " ".join(document.notices), _way_out(editor, document))
    editor.tell(f"{document.name}: {count_of(len(document), 'sentence')}.")
    if not document.lock():
        dialogs.ask(
            editor.window,
            f"{document.name} is already open in another Espalier window.",
            "If both windows change it, the second to save will have to choose between the two versions.",
            {"Close it here": partial(close, editor), "Edit it here too": None},
        )


def _way_out(editor: Editor, document: StoredDocument) -> dict[str, Callable[[], object]]:
    damaged = (document[at].damage for at in range(len(document)) if document.is_damaged(at))
    if any(damage and damage.conflict for damage in damaged):
        return {"Adjudicate the merge conflict…": partial(editor.actions.run, "settle_conflict")}
    return {}


def notice_outside_change(editor: Editor) -> None:
    document = editor.session.document
    if document is not None and document.changed_on_disk():
        text = f"Another program has changed {document.name}."
        editor.banner.say(
            lambda: text if document.changed_on_disk() else "", {"Reload": partial(reload, editor)}
        )
    editor.banner.refresh()
