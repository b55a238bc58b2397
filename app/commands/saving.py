"""Saving and exporting. Each step that needs an answer calls the next one back."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt

from app.commands import moving
from app.commands.editor import Editor
from app.session.wording import NOT_OPENED, count_of
from app.widgets import dialogs
from app.widgets.export_dialog import ExportDialog
from parser_core.basics.errors import InputError
from parser_core.basics.saving import FileChangedError
from parser_core.corpus.storage.on_disk import stamp
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.formats.encoding import EncodingError
from parser_core.formats.table import BRACKETS, WRITTEN

Then = Callable[[], object] | None
_FILTERS = dialogs.file_filters("Bracket files", BRACKETS.endings)


def replace_with(editor: Editor, load: Callable[[], object]) -> None:
    """Open something else, once unsaved work has been saved or given up."""
    editor.session.remember_place()
    settle_unsaved_work(editor, partial(dialogs.guarded, editor.window, NOT_OPENED, load))


def settle_unsaved_work(editor: Editor, then: Callable[[], object]) -> None:
    """`then` runs once nothing would be lost, or the user has given it up."""

    def drop_typing() -> None:
        editor.session.drop_typing()
        settle_unsaved_work(editor, then)

    editor.finishing_typing.emit()
    answers: dict[str, Then]
    if editor.session.has_typing:
        text = "Some bracket text that you typed has an error, and is not part of its tree yet."
        answers = {"Show it": partial(show_typing, editor), "Discard the text": drop_typing, "Cancel": None}
        dialogs.ask(editor.window, text, "", answers)
    elif unsaved := editor.session.unsaved():
        name = unsaved[0].name if len(unsaved) == 1 else count_of(len(unsaved), "file")
        answers = {"Save": partial(save, editor, then), "Discard": then, "Cancel": None}
        detail = "Changes that are not saved will be lost."
        dialogs.ask(editor.window, f"Save your changes to {name}?", detail, answers)
    else:
        then()


def show_typing(editor: Editor) -> None:
    """Go to a sentence whose typed bracket text has not been applied."""
    session = editor.session
    if (document := next((each for each in session.open_documents() if each.typing), None)) is not None:
        session.show_file(session.file_of(document), document.typed_at.get(next(iter(document.typing))))
        editor.show_panel("text")


def save(editor: Editor, then: Then = None) -> None:
    """The document on screen, and every other file of the corpus that has changed."""
    document, unsaved = editor.session.require_document(), editor.session.unsaved()
    stamps = {each: each.path and stamp(each.path) for each in (document, *unsaved)}

    def report() -> None:
        written = sum(
            each in unsaved or (each.path and stamp(each.path)) != old for each, old in stamps.items()
        )
        if editor.session.corpus:
            editor.session.tell_too(
                f"{count_of(written, 'file')} written." if written else "No file had changed."
            )
        if then:
            then()

    rest = partial(_save_others, editor, report)
    if unsaved and document not in unsaved:
        rest()
    elif document.path is None:
        save_as(editor, rest)
    else:
        _when_parsed(editor, partial(_write, editor, document, document.save, rest))


def _save_others(editor: Editor, then: Then) -> None:
    if not (unsaved := editor.session.unsaved()):
        if then:
            then()
    elif (document := unsaved[0]).path:
        _write(editor, document, document.save, partial(_save_others, editor, then))
    elif moving.show_file(editor, editor.session.file_of(document)):
        save(editor, then)


def save_as(editor: Editor, then: Then = None, document: StoredDocument | None = None) -> None:
    chosen = partial(save_to, editor, then=then, document=document)
    dialogs.choose_path(editor.window, "Save as", chosen, "save", _beside(editor, "", document), _FILTERS)


def save_to(editor: Editor, path: Path, then: Then = None, document: StoredDocument | None = None) -> None:
    saved = editor.session.require_document() if document is None else document
    _when_parsed(editor, partial(_write, editor, saved, partial(saved.save_as, path), then))


def _when_parsed(editor: Editor, write: Callable[[], object]) -> None:
    """A parser that is still learning would only predict trees that it will better when they are reached."""
    if editor.session.client.info.get("trains"):
        write()
    else:
        editor.assistant.lookahead.parse_all(write)


def _beside(editor: Editor, addition: str, document: StoredDocument | None = None) -> Path:
    path = (editor.session.require_document() if document is None else document).suggested_path
    path = path if path.is_absolute() else editor.settings.usual_folder() / path
    return path.with_stem(path.stem + addition)


def _write(editor: Editor, document: StoredDocument, write: Callable[[], Path | None], then: Then) -> None:
    def write_as_utf8() -> None:
        document.convert_to_utf8(reads_rightly=True)
        _write(editor, document, write, then)

    answers: dict[str, Then] = {"Save as…": partial(save_as, editor, then, document)}
    try:
        backup = write()
    except InputError as error:
        detail, default = str(error), 0
        if isinstance(error, FileChangedError):
            overwrite = partial(document.save, overwrite=True)
            answers["Overwrite and keep a backup"] = partial(_write, editor, document, overwrite, then)
        elif isinstance(error, EncodingError) and document.encoding.is_sure:
            answers = {"Save as UTF-8": write_as_utf8}
        elif isinstance(error, EncodingError):
            detail += (
                f".\n\nConverting keeps the words as they are shown now, but {document.encoding.notice}."
            )
            answers, default = {"The words are right: save as UTF-8": write_as_utf8}, 1
        dialogs.ask(
            editor.window, f"{document.name} was not saved.", detail, answers | {"Cancel": None}, default
        )
        return
    if editor.assistant.redecoder.is_busy:
        _save_again_when_redecoded(editor, document)
    progress = document.progress()
    message = f"Saved {document.name}: {progress.accepted:,} of {progress.total:,} accepted."
    if unparsed := sum(map(document.needs_parse, range(len(document)))):
        message += f" {unparsed:,} saved without a tree, as UNPARSED."
    editor.session.saved.emit()
    editor.tell(f"{message} The other version is in {backup.name}." if backup else message)
    if then:
        then()


def _save_again_when_redecoded(editor: Editor, document: StoredDocument) -> None:
    """A save that overtook a re-decode is made again, unless the user has edited since."""
    session, step = editor.session, editor.session.history.last_done

    def save_again() -> None:
        if session.history.last_done is step and document in session.unsaved():
            _write(editor, document, document.save, None)

    editor.assistant.redecoder.settled.connect(save_again, Qt.ConnectionType.SingleShotConnection)


def ask_to_export(editor: Editor) -> None:
    def choose_file(format: str, style: str, strip: bool, accepted_only: bool) -> None:
        chosen = partial(export, editor, style=style, strip=strip, accepted_only=accepted_only, format=format)
        start, row, filters = _beside(editor, "-export"), WRITTEN[format], _FILTERS
        if row is not BRACKETS:
            start = start.with_suffix(row.endings[0])
            filters = dialogs.file_filters(row.title, row.endings[:1])
        dialogs.choose_path(editor.window, "Export", chosen, "save", start, filters)

    ExportDialog(editor.window, editor.session.require_document().progress(), choose_file).open()


def export(
    editor: Editor,
    path: Path,
    style: str = "keep",
    strip: bool = False,
    accepted_only: bool = False,
    format: str | None = None,
) -> None:
    document = editor.session.require_document()

    def write() -> None:
        count = document.export(path, style, strip, accepted_only, format)
        left_out = (document.progress().accepted if accepted_only else len(document)) - count
        message = f"Exported {count_of(count, 'sentence')} to {path.name}."
        editor.tell(
            f"{message} Left out, for want of a tree: {left_out:,}." if left_out else message, bool(left_out)
        )

    guarded_write = partial(dialogs.guarded, editor.window, "Nothing was exported.", write)
    if accepted_only:
        guarded_write()
    else:
        editor.assistant.lookahead.parse_all(guarded_write)


def ask_to_export_picture(editor: Editor) -> None:
    from app.canvas import pictures

    tree = editor.session.tree

    def write(path: Path) -> None:
        draw = partial(pictures.export_picture, tree, path, editor.canvas.options)
        if dialogs.guarded(editor.window, "The picture was not written.", draw):
            editor.tell(f"Exported the tree to {path.name}.")

    filters = [f"{name} (*{ending})" for ending, name in pictures.FORMATS.items()]
    start = _beside(editor, f"-{editor.session.index + 1}").with_suffix("")
    dialogs.choose_path(editor.window, "Export the tree as a picture", write, "save", start, filters)
