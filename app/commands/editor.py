"""All that a command, a view or a feature may touch."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QMainWindow, QMenu, QToolBar

from app.assistant.assistant import Assistant
from app.canvas.scene import Rect, around
from app.canvas.tree_canvas import TreeCanvas
from app.commands.action_set import ActionRow, ActionSet, menu_text
from app.session.session import Session
from app.widgets.banner import Banner
from app.widgets.panel import Content, Panel
from app.widgets.prompt import NO_MATCH, Choice, Prompt, Question, matching
from parser_core.basics.errors import InputError

Options = Mapping[Choice, Callable[[], object]]
_Part = TypeVar("_Part", bound=QObject)


class Editor(QObject):
    """`window` is for Qt alone: the parent of dialogs, and the holder of panels and bars."""

    attempted = Signal()  # a command has run, or has been refused
    finishing_typing = Signal()  # what is half typed should be taken in now, before the place changes
    theme_changed = Signal()
    adjudication_wanted = Signal(object)  # a Recoverable, which the comparison feature opens
    closing = Signal()

    def __init__(
        self, window: QMainWindow, canvas: TreeCanvas, session: Session, table: "Sequence[Action]"
    ) -> None:
        super().__init__(window)
        self.window, self.canvas = window, canvas
        self.session, self.settings, self.assistant = session, session.settings, Assistant(session)
        self.actions = ActionSet(self, table, self._run, window, canvas, self.settings)
        self.banner = Banner(self.attempt, canvas)
        self.installing = Banner(self.attempt, canvas)  # apart, since it must outlast other notices
        self.prompt = Prompt(window, canvas)
        self.panels: dict[str, Panel] = {}
        self.has_whole_window = False
        self._in_front: list[Panel] = []
        self.finishing_typing.connect(self.prompt.keep_text)
        session.sentence_changed.connect(self.prompt.dismiss)
        self.assistant.advice.ranked.connect(self.prompt.refresh)

    def attempt(self, command: Callable[[], object]) -> None:
        """Run a command. A refusal goes to the status bar."""
        try:
            command()
        except InputError as error:
            self.tell(str(error), warning=True)
        self.attempted.emit()

    def _run(self, command: Callable[[], object]) -> None:
        self.finishing_typing.emit()
        self.attempt(command)

    def tell(self, message: str, warning: bool = False) -> None:
        self.session.tell(message, warning)

    def ask(self, question: Question, at_selection: bool = True) -> None:
        """Open the prompt beside the selection, or at the top of the canvas."""
        self.assistant.advice.preview(None)
        if at_selection and (near := self.selected_area()) and (layout := self.canvas.tree_layout):
            corner = self.canvas.viewport().mapTo(self.window, QPoint())
            tree = self.canvas.from_layout(Rect(0, layout.top, layout.width, layout.bottom)).toRect()
            self.prompt.ask(question, near.translated(corner), tree.translated(corner))
        else:
            centre = self.window.centralWidget() or self.canvas
            near = QRect(centre.mapTo(self.window, QPoint(centre.width() // 2, 0)), QSize(1, 1))
            self.prompt.ask(question, near)

    def selected_area(self) -> QRect | None:
        """The selection with its words, in the canvas's viewport."""
        selection, layout = self.session.selection, self.canvas.tree_layout
        if not (selection and layout and (box := layout.visible_box(selection.focus))):
            return None
        leaves = [column.rect for column in layout.columns if selection.contains(column.address)]
        area = self.canvas.from_layout(around([box.rect, *leaves])).toRect()
        return area & self.canvas.viewport().rect() or None

    def choose(self, title: str, options: Options) -> None:
        """Ask for one of several things by name."""

        def answer(value: str) -> None:
            command = next((command for choice, command in options.items() if choice.answer == value), None)
            if command is None:
                raise InputError(NO_MATCH)
            self.attempt(command)

        question = Question(title, answer, choices=partial(matching, list(options)), width=680)
        self.ask(question, at_selection=False)

    def offer_in_menu(self, menu: QMenu, options: Callable[[], Options]) -> None:
        """The menu is filled each time that it opens. A choice with an aside is ticked."""

        def run(command: Callable[[], object], checked: bool = False) -> None:
            self.attempt(command)

        def fill() -> None:
            menu.clear()
            for choice, command in options().items():
                action = menu.addAction(menu_text(f"{choice.name} – {choice.meaning}"))
                action.setCheckable(bool(choice.aside))
                action.setChecked(bool(choice.aside))
                action.triggered.connect(partial(run, command))
            if menu.isEmpty():
                menu.addAction("None yet").setEnabled(False)

        menu.aboutToShow.connect(fill)

    def add_panel(
        self,
        name: str,
        title: str,
        content: Content,
        area: Qt.DockWidgetArea = Qt.DockWidgetArea.LeftDockWidgetArea,
        shown: bool = False,
        behind: str = "",
        tab: str = "",
    ) -> Panel:
        """It is listed in View > Panels, and its place is remembered. It may share that of the panel `behind`."""
        self.panels[name] = panel = Panel(name, title, content, self.window, tab)
        self.window.addDockWidget(area, panel)
        panel.setVisible(shown)
        if behind:
            self.window.tabifyDockWidget(self.panels[behind], panel)
            panel.dismissed.connect(self.panels[behind].raise_)
        self.actions.menu("View/Panels").addAction(panel.toggleViewAction())
        return panel

    def add_banner(self) -> Banner:
        """One more at the top, for a notice that must outlast the others."""
        centre = self.window.centralWidget()
        layout = centre and centre.layout()
        assert isinstance(layout, QBoxLayout)
        layout.insertWidget(0, banner := Banner(self.attempt, self.canvas))
        return banner

    def show_panel(self, name: str, focus: bool = True) -> None:
        self.panels[name].show()
        self.panels[name].raise_()
        if focus and (widget := self.panels[name].widget()):
            widget.setFocus()

    def switch_panels(self) -> None:
        """Give the tree the whole window, or bring back the toolbar and the panels that were open."""
        self.has_whole_window = away = not self.has_whole_window
        if away:
            self._in_front = [panel for panel in self.panels.values() if not panel.visibleRegion().isEmpty()]
        for panel in self.panels.values():
            panel.step_aside("room", away)
        for panel in self._in_front:
            panel.raise_()
        for toolbar in self.window.findChildren(QToolBar, options=Qt.FindChildOption.FindDirectChildrenOnly):
            toolbar.setVisible(not away)
        if away:
            self.tell(f"{self.actions.key_text('panels')} brings the panels back.")
        self.canvas.setFocus()

    def part(self, kind: type[_Part]) -> _Part:
        """The window's one object of a class that is built from an editor. It is built when first needed."""
        build: Any = kind
        return self.window.findChild(kind) or build(self)


Action = ActionRow[Editor]
