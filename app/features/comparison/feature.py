"""Comparison's rows of the actions table, and the offer to recover an unsaved adjudication."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer

from app.commands.action_table import has_document
from app.commands.editor import Action, Editor
from app.widgets.dialogs import ask, present
from parser_core.basics.folders import adjudications_folder
from parser_core.corpus.storage.recovery import Recoverable, recoverable


def _compare(editor: Editor, unsaved: Recoverable | None = None) -> None:
    from app.features.comparison.comparison_window import ComparisonWindow

    present(window := editor.part(ComparisonWindow))
    if unsaved:
        for field, path in zip(window.paths, (unsaved.path, unsaved.other), strict=True):
            field.setText(str(path))
        window.compare_button.click()


def _settle_conflict(editor: Editor) -> None:
    from app.features.comparison.conflict_window import ConflictWindow

    present(editor.part(ConflictWindow))


def offer_recovery(editor: Editor) -> None:
    """Choices in a merge conflict, which has one source, come back when that conflict is opened."""
    for item in recoverable(adjudications_folder()):
        if item.other and item.other != item.path:
            text = (
                f"Espalier stopped before your adjudication of {item.name} and {item.other.name} was saved."
            )
            answers: dict[str, Callable[[], object] | None] = {
                "Recover": partial(_compare, editor, item),
                "Discard": item.discard,
                "Later": None,
            }
            ask(editor.window, text, "Your choices can be recovered.", answers)
            return


# fmt: off
ACTIONS = [
    Action("compare", "Review:corpus", "Compare and adjudicate…", _compare, (),
           "Two annotations of the same text"),
    Action("settle_conflict", "Review:corpus", "Adjudicate a merge conflict…", _settle_conflict, (),
           "The two sides that git left", enabled=has_document),
]
# fmt: on


def install(editor: Editor) -> None:
    QTimer.singleShot(0, editor, partial(offer_recovery, editor))
