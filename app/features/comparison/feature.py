"""Comparison's rows of the actions table, and recovering an unsaved adjudication."""

from functools import partial
from pathlib import Path

from app.commands import saving
from app.commands.action_table import has_document
from app.commands.editor import Action, Editor
from app.widgets.dialogs import present
from parser_core.corpus.storage.recovery import Recoverable
from parser_core.corpus.storage.stored import StoredDocument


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


def _recover(editor: Editor, item: Recoverable) -> None:
    def open_conflict(path: Path) -> None:
        editor.session.open(StoredDocument.open(path, encoding=editor.settings.encoding_of(path)))
        _settle_conflict(editor)

    if item.other != item.path or (path := item.path) is None:
        _compare(editor, item)
    elif editor.session.path == path:
        editor.actions.run("settle_conflict")
    else:
        saving.replace_with(editor, partial(open_conflict, path))


# fmt: off
ACTIONS = [
    Action("compare", "Review:corpus", "Compare and adjudicate…", _compare, (),
           "Two annotations of the same text"),
    Action("settle_conflict", "Review:corpus", "Adjudicate a merge conflict…", _settle_conflict, (),
           "The two sides that git left", enabled=has_document),
]
# fmt: on


def install(editor: Editor) -> None:
    editor.adjudication_wanted.connect(partial(_recover, editor))
