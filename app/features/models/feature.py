"""The rows of the actions table for managing models, switching labels off and choosing a scheme."""

from functools import partial

from app.commands.editor import Action, Editor
from app.session.session import Session
from parser_core.basics.errors import InputError
from parser_core.project.file import SCHEMES, Project, find_project, set_scheme

_SCHEME_NAMES = {"current": "Current Penn conventions", "ptb1995": "Conventions of the 1995 Penn Treebank"}


def _project(session: Session) -> Project | None:
    return find_project(session.path) if session.path else None


def _follow_project(session: Session) -> None:
    """Hands the open file's scheme, and the labels that its project has switched off, to the parser."""
    try:
        project = _project(session)
    except InputError as error:
        project = None
        session.tell(str(error), warning=True)
    own = session.settings.get("scheme", "")
    scheme = (project and project.scheme) or (own if own in SCHEMES else SCHEMES[0])
    session.set_disabled_labels(project.disabled_labels if project else (), scheme)


def _choose_scheme(editor: Editor, scheme: str) -> None:
    session, before = editor.session, editor.session.client.scheme
    if (project := _project(session)) and project.path.exists():
        set_scheme(project, scheme)
        place = f"this project ({project.path})"
    else:
        editor.settings.set("scheme", scheme)
        place = "files whose project names none"
    _follow_project(session)
    if scheme != before:
        editor.assistant.lookahead.parse_again()
    editor.tell(f"{_SCHEME_NAMES[scheme]}, for {place}. Trees that you loaded or edited stay as they are.")


def _manage_models(editor: Editor) -> None:
    from app.features.models.manager import ModelManager

    ModelManager(editor).open()


def _choose_labels(editor: Editor) -> None:
    from app.features.models.labels_dialog import LabelsDialog

    editor.session.require_document()
    if (project := _project(editor.session)) is None:
        raise InputError("Save this text first: the choice of labels is kept beside the file.")
    if not editor.session.client.info:
        raise InputError("The labels come from the model, which has not loaded.")
    LabelsDialog(editor, project).open()


def install(editor: Editor) -> None:
    for signal in (editor.session.document_changed, editor.session.saved):
        signal.connect(partial(_follow_project, editor.session))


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
            f"scheme_{scheme}", "Model/Conventions", name, partial(_choose_scheme, scheme=scheme), (),
            "For what is predicted from now on",
            checked=partial(lambda scheme, e: e.session.client.scheme == scheme, scheme),
        )
        for scheme, name in _SCHEME_NAMES.items()
    ),
]  # fmt: skip
