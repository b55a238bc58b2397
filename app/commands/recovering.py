"""Offering the unsaved work that a crash has left: edits to documents, and choices in adjudications."""

import time
from functools import partial

from app.commands import saving
from app.commands.editor import Editor
from app.session.wording import count_of
from app.widgets import dialogs
from parser_core.basics.errors import InputError
from parser_core.basics.folders import adjudications_folder
from parser_core.corpus.storage.recovery import Recoverable, recoverable
from parser_core.corpus.storage.stored import StoredDocument


def offer_at_start(editor: Editor) -> None:
    """Choices in a merge conflict come back by themselves when that conflict is opened."""
    adjudications = [item for item in recoverable(adjudications_folder()) if item.other != item.path]
    _offer(editor, recoverable() + adjudications)


def recover(editor: Editor) -> None:
    if not (found := recoverable() + recoverable(adjudications_folder())):
        raise InputError("There is no unsaved work to recover.")
    _offer(editor, found)


def _work(item: Recoverable) -> str:
    if item.other is None:
        return f"work on {item.name}"
    if item.other == item.path:
        return f"adjudication of the merge conflict in {item.name}"
    return f"adjudication of {item.name} and {item.other.name}"


def _offer(editor: Editor, found: list[Recoverable]) -> None:
    if not found:
        return
    item, *others = found

    def load() -> None:
        editor.session.open(StoredDocument.recover(item))
        saving.show_typing(editor)
        editor.tell(f"Recovered {item.name}. It has not been saved yet.")
        if others:
            more = f"There is unsaved work in {count_of(len(others), 'more document')}. Save this one first."
            editor.banner.say(
                lambda: more * any(each.folder.exists() for each in others),
                {"Recover…": partial(editor.actions.run, "recover")},
            )

    def take() -> None:
        if item.other:
            editor.adjudication_wanted.emit(item)
        else:
            saving.replace_with(editor, load)

    def discard() -> None:
        item.discard()
        _offer(editor, others)

    when = time.strftime("%d %B at %H:%M", time.localtime(item.time))
    dialogs.ask(
        editor.window,
        f"Espalier stopped before your {_work(item)} was saved.",
        f"The {'choices' if item.other else 'edits'} up to {when} can be recovered."
        + "".join(f"\nAlso unsaved: your {_work(each)}." for each in others[:8]),
        {"Recover": take, "Discard": discard, "Later": partial(_offer, editor, others)},
    )
