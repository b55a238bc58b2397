"""A dock that can step aside for a while, and then comes back as the user left it."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QToolButton, QWidget

from app.widgets.parts import Label, named, page, row

# A widget or, so that the window need not wait for it, what puts one in when the panel is first shown.
Content = QWidget | Callable[[], object]
Reason = Literal["empty", "room"]  # It has nothing to show, or the sentence has the whole window.


class Panel(QDockWidget):
    dismissed = Signal()  # closed while it was in front

    def __init__(self, name: str, title: str, content: Content, window: QMainWindow, tab: str = "") -> None:
        """`tab` is a shorter title, since the tabs of all the panels share one narrow column."""
        self._content = content
        super().__init__(tab or title, window)
        self.toggleViewAction().setText(title)
        close = named(f"Close {title}", QToolButton())
        close.setObjectName("close")
        close.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        close.clicked.connect(self.close)
        self.setTitleBarWidget(page(row(Label(title, "title"), None, close, margins=(10, 4, 4, 3))))
        self._window = window
        self._reasons: set[Reason] = set()
        self._was_open = False
        self.setObjectName(name)
        features = QDockWidget.DockWidgetFeature
        self.setFeatures(features.DockWidgetClosable | features.DockWidgetMovable)
        if isinstance(content, QWidget):
            self.setWidget(content)

    def setVisible(self, visible: bool) -> None:
        if visible and self.widget() is None and callable(self._content):
            self._content()
        super().setVisible(visible)

    @property
    def is_alone(self) -> bool:
        """Whether the canvas would change its size if this panel came or went."""
        area = self._window.dockWidgetArea
        others = (other for other in self._window.findChildren(Panel) if other is not self)
        return not any(area(other) == area(self) and not other.isHidden() for other in others)

    def step_aside(self, reason: Reason, away: bool = True) -> None:
        if away == (reason in self._reasons):
            return
        if not (self._reasons and self.isHidden()):
            self._was_open = not self.isHidden()
        self._reasons ^= {reason}
        if away:
            self.hide()
        elif self._was_open and not self._reasons:
            self.show()

    def come_back(self) -> None:
        for reason in list(self._reasons):
            self.step_aside(reason, False)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.visibleRegion().isEmpty():
            self.dismissed.emit()
        super().closeEvent(event)
