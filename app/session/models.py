"""Which model is in use, and the one way to change it."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer

from app.processes.parser_client import State
from app.session.session import Session
from parser_core.basics.errors import InputError
from parser_core.models.format import EMBEDDED, find_model


def model_name(folder: Path) -> str:
    """As the settings keep it. A built-in model goes by its name, since the program may move."""
    return folder.name if folder.parent == EMBEDDED else str(folder)


def model_folder(name: str | None) -> Path | None:
    try:
        return find_model(name)
    except InputError:
        return None


def is_same_model(folder: Path, other: Path | None) -> bool:
    return other is not None and folder.resolve() == other.resolve()


def current_model(session: Session) -> Path | None:
    """None if no model works just now."""
    return None if session.client.state is State.FAILED else model_folder(session.client.model)


def switch_model(session: Session, folder: Path | None) -> None:
    """None is the default model. If it does not load, the one in use stays in use."""
    client, name = session.client, model_name(folder) if folder else None
    fallback = client.model if client.state is not State.FAILED else None

    def settle() -> None:
        if client.state is State.LOADING and client.model == name:
            return
        client.state_changed.disconnect(settle)
        if client.model == name and client.state is State.READY:
            session.settings.remember_model(name, session.project)
            session.tell(f"Now using the model {(folder or find_model(None)).name}.")
        elif client.model == name != fallback and client.state is State.FAILED:
            # Later, so that the client has finished with its failure.
            QTimer.singleShot(0, session, partial(go_back, client.error))

    def go_back(error: str) -> None:
        client.load(fallback)
        session.tell(f"The model was not changed. {error}", warning=True)

    client.load(name)
    client.state_changed.connect(settle)
