"""Model > Manage models: every model with its card, to use, import, export or delete."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication
from PySide6.QtWidgets import QTreeWidgetItem

from app.commands import application
from app.commands.editor import Editor
from app.features.models.card_view import card_facts
from app.processes import runs
from app.session.models import current_model, is_same_model
from app.widgets.dialogs import Dialog, ask, choose_path, warn
from app.widgets.facts import FactsView
from app.widgets.parts import Label, as_sentence, button, row, table
from app.widgets.theme import current_theme
from parser_core.basics.errors import InputError, message_of
from parser_core.models import format as model_format
from parser_core.models import library
from parser_core.models.library import ARCHIVE_SUFFIX

_ARCHIVES = f"Espalier models (*{ARCHIVE_SUFFIX})"


class ModelManager(Dialog):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor.window, "Models", 920, 560)
        self._editor = editor
        self._entries: list[model_format.ModelEntry] = []
        self.list = table("Models", ["Model", "Kind"])
        self.list.currentItemChanged.connect(self._show_card)
        self.list.itemDoubleClicked.connect(self._use)
        self.card = FactsView("Model card")
        self.message = Label(role="muted", wrap=True)
        self.import_button = button("Import…", self._import)
        self.export_button = button("Export…", self._export)
        self.delete_button = button("Delete…", self._delete)
        self.use_button = button("Use this model", self._use)
        self.use_button.setDefault(True)
        panes = row(self.list, self.card)
        panes.setStretch(0, 2)
        panes.setStretch(1, 3)
        managing = self.import_button, self.export_button, self.delete_button
        buttons = row(*managing, None, button("Close", self.reject), self.use_button)
        self.fill(panes, self.message, buttons, grows=panes)
        editor.session.client.state_changed.connect(self._refresh)
        self._refresh(current_model(editor.session))

    @property
    def _chosen(self) -> model_format.ModelEntry | None:
        number = self.list.currentIndex().row()
        return self._entries[number] if 0 <= number < len(self._entries) else None

    def _is_in_use(self, entry: model_format.ModelEntry) -> bool:
        return is_same_model(entry.path, current_model(self._editor.session))

    def _refresh(self, select: Path | None = None) -> None:
        select = select or (self._chosen.path if self._chosen else None)
        self.list.clear()
        self._entries = model_format.available_models()
        for entry in self._entries:
            kind = ("Built in" if entry.embedded else "Yours") + ", in use" * self._is_in_use(entry)
            item = QTreeWidgetItem(self.list, [entry.name, kind])
            font = self.list.font()
            font.setBold(self._is_in_use(entry))
            item.setFont(0, font)
            try:
                model_format.read_card(entry.path)
            except (InputError, OSError):
                item.setText(1, "Cannot be used")
                item.setForeground(1, QColor(current_theme().doubt))
            if entry.path == select or self.list.currentItem() is None:
                self.list.setCurrentItem(item)
        self._show_card()

    def _show_card(self) -> None:
        entry, sound = self._chosen, False
        if entry:
            try:
                facts, sound = card_facts(model_format.read_card(entry.path)), True
                self.card.show_facts(
                    facts | {"Folder": "" if entry.embedded else str(entry.path)}, entry.name
                )
            except (InputError, OSError) as error:
                self.card.show_facts({}, entry.name, [as_sentence(message_of(error))])
        spare = entry is not None and not self._is_in_use(entry)
        self.use_button.setEnabled(sound and spare)
        self.export_button.setEnabled(sound)
        self.delete_button.setEnabled(entry is not None and spare and not entry.embedded)

    def _attempt(self, refusal: str, command: Callable[[], object]) -> None:
        self.message.clear()
        QGuiApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
        try:
            command()
        except (InputError, OSError) as error:
            warn(self, refusal, as_sentence(message_of(error)))
        finally:
            QGuiApplication.restoreOverrideCursor()

    def _use(self) -> None:
        def use(folder: Path) -> None:
            library.check_model(folder)
            if model_format.lacks_torch(folder):
                self.accept()  # The question and the progress are the window's.
            application.use_model(self._editor, folder)

        if entry := self._chosen:
            self._attempt(f"“{entry.name}” cannot be used.", partial(use, entry.path))

    def _import(self) -> None:
        def take(path: Path) -> None:
            folder = library.import_model(path.parent if path.name == model_format.MANIFEST else path)
            self._refresh(folder)
            self.message.setText(f"Imported as “{folder.name}”.")

        def chosen(path: Path) -> None:
            self._attempt(f"“{path.name}” was not imported.", partial(take, path))

        filters = [f"Espalier models (*{ARCHIVE_SUFFIX} *.zip {model_format.MANIFEST})", "All files (*)"]
        choose_path(self, "Import a model", chosen, filters=filters)

    def _export(self) -> None:
        def write(folder: Path, archive: Path) -> None:
            library.export_model(folder, archive)
            self.message.setText(f"Exported to {archive}")

        def chosen(folder: Path, archive: Path) -> None:
            self._attempt(f"“{folder.name}” was not exported.", partial(write, folder, archive))

        if entry := self._chosen:
            start = Path.home() / f"{entry.name}{ARCHIVE_SUFFIX}"
            choose_path(self, "Export the model", partial(chosen, entry.path), "save", start, [_ARCHIVES])

    def _delete(self) -> None:
        def delete(folder: Path) -> None:
            self._attempt(f"“{folder.name}” was not deleted.", partial(runs.delete_unneeded_model, folder))
            self._refresh()

        if entry := self._chosen:
            answers = {"Delete": partial(delete, entry.path), "Keep": None}
            ask(self, f"Delete the model “{entry.name}”?", "This cannot be undone.", answers, default=-1)
