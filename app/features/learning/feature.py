"""Learning's rows of the actions table. What they need loads after the first paint."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from app.commands import application
from app.commands.action_table import has_tree
from app.commands.editor import Action, Editor
from app.session.settings import LEARNING
from app.widgets.prompt import Question
from parser_core.basics.errors import InputError

if TYPE_CHECKING:
    from app.features.learning.heads import HeadsKeeper


def heads(editor: Editor) -> HeadsKeeper:
    from app.features.learning.heads import HeadsKeeper

    return editor.part(HeadsKeeper)


def _follow(editor: Editor) -> None:
    from app.features.learning.precedents import PrecedentsKeeper
    from app.features.learning.status import LearningStatus

    editor.part(PrecedentsKeeper).follow()
    editor.part(LearningStatus)
    heads(editor).follow()


def install(editor: Editor) -> None:
    QTimer.singleShot(0, editor, partial(_follow, editor))


def _start_project(editor: Editor) -> None:
    from app.features.learning.start_dialog import StartDialog

    StartDialog(editor).open()


def _show_precedents(editor: Editor) -> None:
    from app.features.learning.lookup import show_precedents

    show_precedents(editor)


def _switch_learning(editor: Editor) -> None:
    application.switch(editor, LEARNING, "Learning from accepted trees")
    _follow(editor)


def _trains(editor: Editor) -> bool:
    return editor.session.client.info.get("trains", False) and editor.settings.is_on(LEARNING)


def _ask_to_save_model(editor: Editor) -> None:
    from parser_core.models import library

    def save(name: str) -> None:
        if (folder := library.folder_for(name.strip())).exists():
            raise InputError(f"You already have a model named “{folder.name}”.")
        editor.tell("Saving the model…")
        heads(editor).save_model(
            folder, lambda: editor.tell(f"Saved the model {folder.name}: see Model > Manage models.")
        )

    accepted = heads(editor).accepted
    if not accepted.texts:
        raise InputError("Nothing has been learnt yet: accept a tree first.")
    name = library.unused_name(accepted.place.stem if accepted.place else "my-model")
    editor.ask(Question("Name of the new model", save, name, select_text=True), at_selection=False)


# fmt: off
ACTIONS = [
    Action("start_project", "File", "Start a project in another language…", _start_project, ("Ctrl+Shift+N",),
           "The parser learns your language and scheme from the trees that you accept"),
    Action("precedents", "Review", "How did we annotate this before?", _show_precedents, ("Ctrl+P",),
           "The accepted analyses of the selected words", enabled=has_tree),
    Action("learn", "Model:learn", "Learn while I annotate", _switch_learning, (),
           "From each sentence that you accept", checked=lambda e: e.settings.is_on(LEARNING)),
    Action("roll_back", "Model:learn", "Roll back the last update", lambda e: heads(e).roll_back(), (),
           "Return to the parser as it was before it last learnt",
           enabled=lambda e: _trains(e) and heads(e).can_roll_back),
    Action("save_learnt", "Model:learn", "Save what is learnt as a model…", _ask_to_save_model, (),
           "For the commands, other projects and colleagues", enabled=_trains),
]
# fmt: on
