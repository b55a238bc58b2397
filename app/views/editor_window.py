"""A window to edit trees in: the canvas with its panels and bars."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMainWindow, QWidget

from app.commands import application
from app.commands.action_table import TOOLBAR
from app.commands.editor import Action, Editor
from app.session.session import Session
from app.views.advice_panel import AdvicePanel
from app.views.bracket_panel import BracketPanel
from app.views.editor_canvas import EditorCanvas
from app.views.header import Header
from app.views.hints import HintBar
from app.views.notices import Notices
from app.views.sentence_list import SentenceList
from app.views.status_bar import StatusBar
from app.widgets.parts import column, delay, page

_COLUMN_WIDTH = 320  # Unless it is set, the column widens with each tab.
_REDECODE_MS = 100
_LINGERING_MS = 700


class EditorWindow(QMainWindow):
    def __init__(self, session: Session, actions: Sequence[Action], parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.session, self.canvas = session, EditorCanvas()
        self.editor = Editor(self, self.canvas, session, actions)
        self.canvas.follow(self.editor)
        self._build_centre()
        self._build_panels()
        self._build_bars()
        self._connect()

    def _build_centre(self) -> None:
        editor = self.editor
        self.header, self.hints, self.notices = Header(editor), HintBar(editor), Notices(editor)
        notices = (self.notices.encoding, self.notices.language, self.notices.parsing)
        above = (editor.installing, editor.banner, *notices, self.header, self.notices.sentence)
        self.setCentralWidget(page(column(*above, self.canvas, self.hints, grows=self.canvas, spacing=0)))

    def _build_panels(self) -> None:
        editor = self.editor
        self.sentence_list = SentenceList(editor)
        self.advice_panel = AdvicePanel(editor)
        self.bracket_panel = BracketPanel(editor)
        # One column holds them all, so that no panel that opens takes room from the sentence.
        editor.add_panel("sentences", "Sentences", self.sentence_list, shown=True)
        editor.add_panel("suggestions", "Suggestions", self.advice_panel, shown=True)
        editor.add_panel(
            "text", "Bracket text", self.bracket_panel, shown=True, behind="sentences", tab="Text"
        )
        editor.panels["sentences"].raise_()
        self.resizeDocks([editor.panels["sentences"]], [_COLUMN_WIDTH], Qt.Orientation.Horizontal)
        self.setCorner(Qt.Corner.BottomLeftCorner, Qt.DockWidgetArea.LeftDockWidgetArea)
        # Suggestions would flicker if it left each time that the selection passed over a word.
        self._lingering = delay(self, _LINGERING_MS, self._put_suggestions_away)
        editor.assistant.advice.changed.connect(self._follow_advice)
        editor.panels["sentences"].visibilityChanged.connect(self._share_column)
        self.session.document_changed.connect(self._follow_document)

    def _follow_document(self) -> None:
        panels, is_empty = self.editor.panels, self.session.document is None
        was_hidden = panels["sentences"].isHidden()
        for name in ("sentences", "text"):
            panels[name].step_aside("empty", is_empty)
        if was_hidden:
            panels["sentences"].raise_()
        self._put_suggestions_away()

    def _share_column(self, is_in_front: bool) -> None:
        sentences, suggestions = self.editor.panels["sentences"], self.editor.panels["suggestions"]
        is_covered = not (is_in_front or sentences.isHidden())
        self.advice_panel.make_way(
            is_covered and self.dockWidgetArea(sentences) == self.dockWidgetArea(suggestions)
        )

    def _follow_advice(self) -> None:
        if self.advice_panel.is_empty:
            self._lingering.start()
        else:
            self.editor.panels["suggestions"].step_aside("empty", False)

    def _put_suggestions_away(self) -> None:
        panel = self.editor.panels["suggestions"]
        # Alone at its side of the window, it would move the words as it came and went.
        may_go = self.session.document is None or self.editor.has_whole_window or not panel.is_alone
        panel.step_aside("empty", self.advice_panel.is_empty and may_go)

    def _build_bars(self) -> None:
        toolbar = self.addToolBar("Toolbar")
        toolbar.setObjectName("toolbar")
        toolbar.setMovable(False)
        toolbar.setIconSize(QSize(20, 20))
        self.editor.actions.add_to(toolbar, TOOLBAR)
        self.status = StatusBar(self.session, self.canvas)
        self.setStatusBar(self.status)

    def _connect(self) -> None:
        session, editor = self.session, self.editor
        self._refreshing = delay(self, 0, self._refresh)
        # Keys that are waiting must find their actions enabled, so this cannot wait for the timer.
        for signal in (session.sentence_changed, session.tree_changed):
            signal.connect(editor.actions.refresh)
        changes = (editor.attempted, editor.assistant.advice.changed, session.saved, session.order_changed)
        for signal in (*changes, self.canvas.zoom_changed):
            signal.connect(self._refresh_soon)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)

    def _apply_theme(self) -> None:
        application.apply_theme(self.editor)

    def _refresh_soon(self) -> None:
        # A re-decode will ask again, and its tree should not wait for the hints and the toolbar.
        self._refreshing.start(_REDECODE_MS if self.editor.assistant.redecoder.is_busy else 0)

    def _refresh(self) -> None:
        for part in (self.editor.actions, self.hints, self.notices):
            part.refresh()
