"""The actions for managing models, switching labels off and choosing an edition of Penn's scheme."""

from functools import partial

from app.commands.editor import Action, Editor
from app.session.settings import EDITION
from parser_core.basics.errors import InputError
from parser_core.project.file import write_settings

_EDITION_NAMES = {"current": "Current Penn conventions", "ptb1995": "Conventions of the 1995 Penn Treebank"}


def _choose_edition(editor: Editor, edition: str) -> None:
    session, before = editor.session, editor.session.client.setup.edition
    session.follow_project()
    if (project := session.project) and project.path.exists():
        write_settings(project, scheme=edition)
        place = f"this project ({project.path})"
    else:
        editor.settings.set(EDITION, edition)
        place = "files whose project names none"
    session.follow_project()
    if edition != before:
        editor.assistant.lookahead.parse_again()
    editor.tell(f"{_EDITION_NAMES[edition]}, for {place}. Trees that you loaded or edited stay as they are.")


def _manage_models(editor: Editor) -> None:
    from app.features.models.manager import ModelManager

    ModelManager(editor).open()


def _choose_labels(editor: Editor) -> None:
    from app.features.models.labels_dialog import LabelsDialog

    editor.session.require_document()
    editor.session.follow_project()
    if (project := editor.session.project) is None:
        raise InputError("Save this text first: the choice of labels is kept beside the file.")
    if not editor.session.client.info:
        raise InputError("The labels come from the model, which has not loaded.")
    LabelsDialog(editor, project).open()


def install(editor: Editor) -> None:
    """Its actions are all that it adds."""


ACTIONS = [
    Action(
        "manage_models", "Model", "Manage models…", _manage_models, ("Ctrl+Shift+M",),
        "See each model's card; import, export and delete models",
    ),
    Action(
        "project_labels", "Model", "Switch labels off…", _choose_labels, (),
        "Choose the labels that the parser may use in this project",
    ),
    *(
        Action(
            f"scheme_{edition}", "Model/Conventions", name, partial(_choose_edition, edition=edition), (),
            "For what is predicted from now on",
            checked=partial(lambda edition, e: e.session.client.setup.edition == edition, edition),
        )
        for edition, name in _EDITION_NAMES.items()
    ),
]  # fmt: skip
