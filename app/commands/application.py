"""Commands about the window itself: the palette, switches, models and the clipboard."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication

from app.commands.editor import Editor, Options
from app.commands.installing import with_model
from app.session.history import Change
from app.session.models import current_model, is_same_model, switch_model
from app.session.order import FILTERS
from app.session.wording import count_of
from app.widgets import theme
from app.widgets.prompt import Choice
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.models.format import available_models


def open_palette(editor: Editor) -> None:
    actions = editor.actions
    actions.refresh()
    options = {
        Choice(actions.caption(name), action.help or action.top_menu, actions.key_text(name), name): partial(
            actions.run, name
        )
        for name, action in actions.table.items()
        if actions[name].isEnabled() and name != "palette"
    }
    editor.choose("Run a command", options)


def switch(editor: Editor, setting: str, name: str) -> None:
    on = not editor.settings.is_on(setting)
    editor.settings.set(setting, on)
    editor.session.options_changed.emit()
    editor.tell(f"{name}: {'on' if on else 'off'}.")


def switch_draft(editor: Editor) -> None:
    document = editor.session.require_document()
    document.set_draft(not document.draft)
    editor.session.options_changed.emit()
    reach = "the whole sentence" if document.draft else "only the bracket around it"
    editor.tell(f"A fix to a tree from this file now re-decodes {reach}.")


def set_theme(editor: Editor, name: str) -> None:
    editor.settings.set("theme", name)
    apply_theme(editor)


def apply_theme(editor: Editor) -> None:
    theme.apply_theme(editor.settings.theme)
    editor.actions.refresh_icons()
    editor.theme_changed.emit()
    editor.session.options_changed.emit()


def sort_by_doubt(editor: Editor) -> None:
    order = editor.session.order
    editor.session.arrange(not order.by_doubt, order.filter)


def ask_for_filter(editor: Editor) -> None:
    session = editor.session
    options = {
        Choice(text): partial(session.arrange, session.order.by_doubt, name) for name, text in FILTERS.items()
    }
    editor.choose("Show in the sentence list", options)


def model_options(in_use: Path | None, use: Callable[[Path], object]) -> Options:
    return {
        Choice(
            entry.name,
            "built in" if entry.embedded else "yours",
            "in use" * is_same_model(entry.path, in_use),
            str(entry.path),
        ): partial(use, entry.path)
        for entry in available_models()
    }


def use_model(editor: Editor, folder: Path) -> None:
    with_model(editor, folder, partial(switch_model, editor.session, folder))


def models(editor: Editor) -> Options:
    return model_options(current_model(editor.session), partial(use_model, editor))


def restart_parser(editor: Editor) -> None:
    client = editor.session.client
    with_model(editor, client.model, lambda: client.load(client.model))


def copy_tree(editor: Editor) -> None:
    editor.session.require_sentence()
    QApplication.clipboard().setText(editor.session.require_document().bracket_text(editor.session.index))
    editor.tell("Copied the tree as bracket text.")


def paste_after(editor: Editor) -> None:
    session = editor.session
    document = session.require_document()
    pasted = list(StoredDocument.from_text(QApplication.clipboard().text()))
    session.commit("Paste sentences", [Change(document, session.index + 1, [], pasted)])
    session.go_to(session.index + 1)
    session.tell(f"Inserted {count_of(len(pasted), 'sentence')}.")
