"""About: the version, the user's folders, and the credits and licences of all that ships with Espalier."""

from pathlib import Path

from PySide6.QtWidgets import QListWidget, QPlainTextEdit, QTabWidget, QWidget

import resources
from app.features.help.logs import versions
from app.features.help.manual import manual_folder
from app.widgets.dialogs import Dialog
from app.widgets.facts import FactsView
from app.widgets.parts import fixed_font, named, page, row
from parser_core.basics import folders
from parser_core.version import VERSION

LICENCES = resources.FOLDER / "licences"
CREDITS = LICENCES / "Models and corpora.txt"
_FIRST = ("Espalier", CREDITS.stem, "Qt and PySide", "LGPL-3.0", "GPL-3.0", "Qt third parties")


def licence_files() -> dict[str, Path]:
    """A bundle adds one for each library that it holds."""
    files = {
        path.stem: path for path in sorted(LICENCES.glob("*.txt"), key=lambda path: path.name.casefold())
    }
    files["Espalier"] = manual_folder().parent / "LICENSE"
    return {name: files[name] for name in (*_FIRST, *files)}


def _facts() -> dict[str, str]:
    return {
        "Purpose": "Correct constituency trees level by level, while a parser rebuilds the rest.",
        "Licence": "Free software under the MIT licence, with no warranty. "
        "It uses Qt and PySide under the GNU LGPL, version 3.",
        "Running": versions(),
        "Settings": str(folders.settings_folder()),
        "Your models": str(folders.models_folder()),
        "Recovery files": str(folders.recovery_folder()),
        "Logs": str(folders.logs_folder()),
    }


class About(Dialog):
    def __init__(self, parent: QWidget) -> None:
        self._licences = licence_files()
        super().__init__(parent, "About Espalier", 900, 560, lasting=True)
        self.facts = FactsView("About Espalier")
        self.facts.show_facts(_facts(), f"Espalier {VERSION}")
        self.credits = named("Credits", QPlainTextEdit(CREDITS.read_text("utf-8"), readOnly=True))
        self.credits.document().setDocumentMargin(12)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.facts, "&About")
        self.tabs.addTab(self.credits, "C&redits")
        self.tabs.addTab(self._build_licences(), "&Licences")
        self.fill(self.tabs, self.button_box())

    def _build_licences(self) -> QWidget:
        self.components = named("Components", QListWidget())
        self.terms = named("Licence", QPlainTextEdit(readOnly=True))
        self.components.setFixedWidth(190)
        self.components.addItems(list(self._licences))
        self.components.currentTextChanged.connect(self._show_terms)
        self.components.setCurrentRow(0)
        self.terms.setFont(fixed_font())
        return page(row(self.components, self.terms, margins=(9, 9, 9, 9)))

    def _show_terms(self, name: str) -> None:
        self.terms.setPlainText(self._licences[name].read_text("utf-8", "replace"))
