"""The main window. It adds files to an editor's window: their name, dropping them, and asking before it closes."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QByteArray, QEvent, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent

from app.commands import application, opening, saving
from app.commands.editor import Action
from app.session.session import Session
from app.views.editor_window import EditorWindow
from app.widgets import dialogs, theme

_PANELS_VERSION = 1


class MainWindow(EditorWindow):
    def __init__(self, session: Session, actions: Sequence[Action]) -> None:
        theme.apply_theme(session.settings.theme)
        super().__init__(session, actions)
        self._may_close = False
        self._build_lists()
        self.setAcceptDrops(True)
        self.setWindowIcon(theme.icon("espalier"))

    def start(self) -> None:
        """Once every panel has been added."""
        settings = self.session.settings
        if not self.restoreGeometry(QByteArray.fromBase64(settings.get("geometry", "").encode())):
            dialogs.size_within_screen(self, dialogs.ROOMY)
        self._restore_panels(QByteArray.fromBase64(settings.get("panels", "").encode()))
        self._apply_theme()
        self.session.open(None)
        self.canvas.setFocus()

    def _restore_panels(self, state: QByteArray) -> None:
        panels = self.editor.panels
        if not self.restoreState(state, _PANELS_VERSION) and self.restoreState(state):
            # The first version opened the lists of results under the sentence, which left it little room.
            for panel in panels.values():
                if self.dockWidgetArea(panel) == Qt.DockWidgetArea.BottomDockWidgetArea and panel.isHidden():
                    self.tabifyDockWidget(panels["sentences"], panel)

    def _build_lists(self) -> None:
        actions = self.editor.actions
        for owner, name, before, options in (
            ("File", "Recent files", "open_recent", opening.recent_files),
            ("Model", "Use a model", "choose_model", application.models),
        ):
            menu = actions.menu(f"{owner}/{name}")
            actions.menu(owner).insertMenu(actions[before], menu)
            self.editor.offer_in_menu(menu, partial(options, self.editor))

    def _refresh(self) -> None:
        super()._refresh()
        document = self.session.document
        name = "" if document is None else document.name.replace("[*]", "[*][*]")
        self.setWindowTitle(f"{name}[*] – Espalier" if name else "Espalier[*]")
        self.setWindowModified(bool(self.session.unsaved()))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            opening.notice_outside_change(self.editor)
        super().changeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        data = event.mimeData()
        if any(url.isLocalFile() for url in data.urls()) or (data.hasText() and not data.hasUrls()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self.editor.attempt(partial(opening.open_data, self.editor, event.mimeData()))

    def close_now(self) -> None:
        """Close without asking about unsaved work."""
        self._may_close = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        session = self.session
        self.editor.finishing_typing.emit()
        if not self._may_close and (session.unsaved() or session.has_typing):
            event.ignore()
            saving.settle_unsaved_work(self.editor, self.close_now)
            return
        self.editor.closing.emit()
        if self.editor.has_whole_window:
            self.editor.switch_panels()
        for panel in self.editor.panels.values():
            panel.come_back()
        shape = {"geometry": self.saveGeometry(), "panels": self.saveState(_PANELS_VERSION)}
        session.settings.update(
            {name: bytes(data.toBase64().data()).decode() for name, data in shape.items()}
        )
        session.close()
        session.client.stop()
        event.accept()
