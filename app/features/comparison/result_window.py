"""The result of an adjudication in an editor of its own, under the two annotators' trees."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QWidget

from app.commands.action_table import ACTIONS, has_document
from app.commands.editor import Action, Editor
from app.session.session import Session
from app.views.editor_window import EditorWindow
from app.views.preview import Preview
from app.widgets import dialogs
from app.widgets.parts import Label, column, page, pane
from parser_core.corpus.sentence import Sentence, Status, shown_tree
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.trees.tree import Span

_SIDES_SHARE = 0.5  # of the window's height


def side_canvas(session: Session, name: str) -> Preview:
    canvas = Preview(session, name)
    canvas.placeholder = "No such sentence on this side."
    return canvas


def match_zoom(canvases: Sequence[Preview]) -> None:
    """So that each word stands above itself."""
    for canvas in canvases:
        canvas.fit(whole=False)
    zoom = min((canvas.zoom for canvas in canvases if canvas.tree_layout), default=1)
    for canvas in canvases:
        canvas.set_zoom(zoom)


def _actions(main: Editor) -> list[Action]:
    """All that work on a sentence. Files, and the choice of a model, stay with the main window."""
    elsewhere = {"paste", "renumber_ids", "draft", "choose_model", "next_file", "previous_file"}
    back = Action("save", "File", "Back to the adjudication", lambda e: e.window.close(), ("Ctrl+S", "Ctrl+W"),
                  icon="save", enabled=has_document)  # fmt: skip
    return [
        back,
        *(each for each in ACTIONS if each.top_menu != "File" and each.id not in elsewhere),
        replace(main.actions.table["keys"], run=lambda _: main.actions.run("keys")),
    ]


class _ResultSession(Session):
    """Its sentences have no file. The project, and with it the parser's set-up, is the main window's."""

    def __init__(self, main: Session) -> None:
        super().__init__(main.client, main.settings)
        self._main = main

    def follow_project(self) -> None:
        self.project = self._main.project
        self.vocabulary.use_project(self.project)


class ResultWindow(EditorWindow):
    changed = Signal(list)  # the sentences as they now are
    closed = Signal(bool)  # whether the result was accepted as it stands

    def __init__(self, main: Editor, parent: QWidget) -> None:
        super().__init__(_ResultSession(main.session), _actions(main), parent)
        self.session.setParent(self)
        self.setWindowFlag(Qt.WindowType.Window)
        self.setWindowTitle("Edit the result")
        self.titles = [Label(role="title").clipped() for _ in "AB"]
        self.sides = [side_canvas(self.session, name) for name in "AB"]
        both = column(*map(pane, self.titles, self.sides), spacing=0, margins=(10, 0, 10, 2))
        dock = self.editor.add_panel(
            "sides", "Annotators", page(both), Qt.DockWidgetArea.TopDockWidgetArea, shown=True
        )
        for name in ("sentences", "suggestions", "text"):
            self.editor.panels[name].hide()
        self.session.sentences_replaced.connect(self._report)
        self.session.edited.connect(self._close_if_accepted, Qt.ConnectionType.QueuedConnection)
        self.session.selection_changed.connect(self._follow_selection)
        self.closed.connect(main.session.options_changed)  # The view and the theme are shared.
        dialogs.size_within_screen(self, dialogs.ROOMY)
        dialogs.fill_a_small_screen(self)
        self.resizeDocks([dock], [round(self.height() * _SIDES_SHARE)], Qt.Orientation.Vertical)
        self._apply_theme()

    def edit(self, sentences: Sequence[Sentence], selected: Span | None) -> None:
        document = StoredDocument.from_text("\n".join(str(shown_tree(sentence)) for sentence in sentences))
        document.close()  # It needs no journal: the adjudication's has every edit.
        reopened = (
            replace(each, status=Status.IN_PROGRESS) if each.status is Status.ACCEPTED else each
            for each in sentences
        )
        document.replace(0, len(document), list(reopened))
        self.session.open(document)
        self.editor.tell("Enter accepts the result as it stands. Ctrl+S goes back with your edits.")
        dialogs.present(self)
        match_zoom(self.sides)
        self.session.go_to(0, span=selected)
        self.canvas.setFocus()

    def _follow_selection(self) -> None:
        if self.session.selection and self.session.index == 0:
            for side in self.sides:
                side.show_spans([self.session.selection.span])

    def _sentences(self) -> list[Sentence]:
        return list(self.session.document or ())

    def _report(self) -> None:
        self.changed.emit(self._sentences())

    def _is_accepted(self) -> bool:
        return {sentence.status for sentence in self._sentences()} == {Status.ACCEPTED}

    def _close_if_accepted(self) -> None:
        if self._is_accepted():
            self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.editor.finishing_typing.emit()
        if self.session.has_typing:
            event.ignore()
            self.editor.show_panel("text")
            self.editor.tell(
                "The bracket text that you typed has an error. Mend it, or press Esc.", warning=True
            )
        elif self.session.document is not None:
            accepted = self._is_accepted()
            self.session.open(None)
            self.closed.emit(accepted)
