"""Choosing the view."""

from app.canvas.scene import Options
from app.canvas.views import VIEWS
from app.commands.editor import Editor
from app.session.order import following
from app.session.session import Session


def options(session: Session) -> Options:
    view = session.settings.get("view", "")
    return Options(
        view if view in VIEWS else Options.view,
        session.folded,
        session.settings.is_on("iobes"),
        session.vocabulary.has_lemmas,
    )


def is_shown(editor: Editor, name: str) -> bool:
    return options(editor.session).view == name


def show_view(editor: Editor, name: str) -> None:
    editor.settings.set("view", name)
    editor.session.options_changed.emit()
    editor.tell(f"View: {VIEWS[name].title}.")


def show_next_view(editor: Editor) -> None:
    show_view(editor, following(list(VIEWS), options(editor.session).view))
