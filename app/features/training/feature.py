"""Training's rows of the actions table. Its dialogs load only when they are asked for."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from app.commands.editor import Action, Editor
from app.commands.installing import with_torch
from parser_core.basics import folders

if TYPE_CHECKING:
    from app.features.training.dialog import TrainDialog


def train_dialog(editor: Editor) -> TrainDialog:
    from app.features.training.dialog import TrainDialog

    return editor.part(TrainDialog)


def _train(editor: Editor) -> None:
    with_torch(editor, "Training", lambda: train_dialog(editor).present())


def _start_up(editor: Editor) -> None:
    if any(folders.models_folder().glob(".*.training/checkpoint.safetensors")):
        editor.tell("A training run is unfinished. Model > Train resumes it.")


def install(editor: Editor) -> None:
    QTimer.singleShot(0, editor, lambda: _start_up(editor))


# fmt: off
ACTIONS = [
    Action("train", "Model:train", "Train…", _train, ("Ctrl+Shift+T",),
           "Adapt the model to your trees, or make a new one"),
]
# fmt: on
