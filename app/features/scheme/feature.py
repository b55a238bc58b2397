"""The action that opens the scheme's editor, and the scheme's own keys."""

from app.commands.action_table import has_document
from app.commands.editor import Action, Editor
from app.features.scheme.keys import scheme_actions
from parser_core.basics.errors import InputError
from parser_core.project.file import find_project


def _edit_scheme(editor: Editor) -> None:
    from app.features.scheme.dialog import SchemeDialog

    if (place := editor.session.folder or editor.session.path) is None:
        raise InputError("Save this text first: a scheme is kept beside the files that follow it.")
    own = editor.session.project
    SchemeDialog(editor, find_project(own.path if own and own.path.exists() else place)).open()


def install(editor: Editor) -> None:
    def follow() -> None:
        editor.actions.set_project_rows(scheme_actions(editor.session.scheme))

    editor.session.document_changed.connect(follow)
    editor.session.project_changed.connect(follow)


ACTIONS = [
    Action(
        "edit_scheme", "Annotate:scheme", "Edit the scheme…", _edit_scheme, (),
        "Its labels and what goes with what, its keys and its colours", enabled=has_document,
    ),
]  # fmt: skip
