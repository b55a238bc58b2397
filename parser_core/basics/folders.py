"""Where Espalier keeps a user's files. ESPALIER_HOME moves all of them into one folder."""

import os
from collections.abc import Callable
from pathlib import Path

import platformdirs


def _folder(usual: Callable[..., Path], name: str) -> Path:
    home = os.environ.get("ESPALIER_HOME")
    return Path(home, name) if home else usual("Espalier", appauthor=False)


def settings_folder() -> Path:
    return _folder(platformdirs.user_config_path, "settings")


def logs_folder() -> Path:
    return _folder(platformdirs.user_log_path, "logs")


def data_folder() -> Path:
    return _folder(platformdirs.user_data_path, "data")


def cache_folder() -> Path:
    """What can be fetched or computed again."""
    return _folder(platformdirs.user_cache_path, "cache")


def models_folder() -> Path:
    return data_folder() / "models"


def recovery_folder() -> Path:
    return data_folder() / "recovery"


def adjudications_folder() -> Path:
    """Apart from the documents' journals, which an older Espalier would take these for."""
    return data_folder() / "adjudications"
