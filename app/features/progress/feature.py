"""The progress view's row of the actions table."""

from app.commands.editor import Action, Editor
from app.features.progress.pace import PaceRecorder


def _show_progress(editor: Editor) -> None:
    from app.features.progress.dialog import ProgressDialog

    ProgressDialog(editor, editor.part(PaceRecorder).activity).open()


ACTIONS = [
    Action(
        "progress", "Review:corpus", "Progress…", _show_progress, (), "Sentences by status, and your own pace"
    )
]


def install(editor: Editor) -> None:
    PaceRecorder(editor)
