"""The user's preferences, recent files and places, in one versioned JSON file."""

import json
import logging
from copy import deepcopy
from pathlib import Path
from typing import Any

from parser_core.basics.errors import InputError
from parser_core.basics.folders import settings_folder
from parser_core.basics.saving import write_atomically
from parser_core.models.format import DEFAULT_MODEL, STARTS
from parser_core.parsing.setup import Setup
from parser_core.project.file import EDITIONS, Project
from parser_core.upgrades import versions

COMPLETING = "propose_empty_elements"
EDITION = "scheme"
IN_ENGLISH = "english_model_anyway"  # files in other languages
LEARNING = "learn_while_annotating"
_SWITCHES = {"redecode": True, "confidence": True, "iobes": False, COMPLETING: True, LEARNING: True}
_RECENT_FILES = 12
_PLACES = 500
_log = logging.getLogger(__name__)


class Settings:
    """A file that is damaged or too new is left as it is, and the defaults are used."""

    def __init__(self) -> None:
        self.path = settings_folder() / "settings.json"
        self.problem = ""
        self._values = self._read()

    def get(self, name: str, default: Any) -> Any:
        """The stored value, if it has the default's type."""
        value = self._values.get(name)
        return deepcopy(value) if isinstance(value, type(default)) else default

    def set(self, name: str, value: Any) -> None:
        self.update({name: value})

    def update(self, values: dict[str, Any]) -> None:
        if all(self._values.get(name) == value for name, value in values.items()):
            return
        # Another window may have stored something since this one read the file.
        self._values = {**self._values, **self._read(), **values, "version": versions.SETTINGS.number}
        if self.problem:
            return
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self.path, json.dumps(self._values, indent=1).encode())
        except (OSError, InputError) as error:
            _log.warning("The settings were not stored: %s", error)

    def is_on(self, switch: str) -> bool:
        return self.get(switch, _SWITCHES[switch])

    @property
    def annotator(self) -> str:
        return self.get("annotator", "")

    @property
    def theme(self) -> str:
        return self.get("theme", "system")

    def parser_setup(self) -> Setup:
        """The user's own choices, which a project may override."""
        edition = self.get(EDITION, "")
        return Setup(
            self.get("model", "") or None,
            edition if edition in EDITIONS else EDITIONS[0],
            complete=self.is_on(COMPLETING),
        )

    def model_in(self, project: Project) -> str | None:
        """The one that the project names, unless the user has chosen another for it."""
        named, own = project.model or project.start, self.get("project_models", {}).get(str(project.path))
        return own if named and isinstance(own, str) else named

    def remember_model(self, model: str | None, project: Project | None) -> None:
        if project and (project.model or project.start):
            own = self.get("project_models", {}) | {str(project.path): model or DEFAULT_MODEL}
            self.set("project_models", own)
        elif model not in STARTS:  # A start would parse nothing in the next English file.
            self.set("model", model or "")

    def recent_files(self) -> list[dict[str, Any]]:
        """Newest first: {"path", "tokenized"}, and for a folder the "file" that was open in it."""
        entries = self.get("recent", [])
        return [entry for entry in entries if isinstance(entry, dict) and isinstance(entry.get("path"), str)]

    def usual_folder(self) -> Path:
        recent = self.recent_files()
        return Path(recent[0]["path"]).parent if recent else Path.home()

    def file_in(self, folder: Path) -> Path | None:
        return next(
            (Path(str(entry.get("file"))) for entry in self.recent_files() if entry["path"] == str(folder)),
            None,
        )

    def encoding_of(self, path: Path | None) -> str | None:
        """The one that the user has named for a file or a folder."""
        name = self.get("encodings", {}).get(str(path))
        return name if isinstance(name, str) and name else None

    def remember_encoding(self, path: Path, name: str | None) -> None:
        others = {other: each for other, each in self.get("encodings", {}).items() if other != str(path)}
        self.set("encodings", others | ({str(path): name} if name else {}))

    def place_in(self, path: Path) -> int:
        place = self.get("places", {}).get(str(path))
        return place if isinstance(place, int) else 0

    def remember_place(
        self, path: Path, sentence: int, tokenized: bool = False, folder: Path | None = None
    ) -> None:
        self._values |= self._read()
        entry = {"path": str(folder or path), "tokenized": tokenized}
        if folder:
            entry["file"] = str(path)
        others = [other for other in self.recent_files() if other["path"] != entry["path"]]
        places = [place for place in self.get("places", {}).items() if place[0] != str(path)][-_PLACES:]
        self.update(
            {"recent": [entry, *others][:_RECENT_FILES], "places": dict([*places, (str(path), sentence)])}
        )

    def _read(self) -> dict[str, Any]:
        try:
            values: dict[str, Any] = json.loads(self.path.read_bytes())
            if values["version"] <= versions.SETTINGS.number:
                return values
            cause = "comes from a newer Espalier"
        except FileNotFoundError:
            return {}
        except (OSError, ValueError, KeyError, TypeError):
            cause = "cannot be read"
        self.problem = (
            f"{self.path} {cause}. The default settings are in use, and changes to them are not kept."
        )
        return {}
