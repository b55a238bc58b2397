"""One window's quality panels and dialogs."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer

from app.commands.editor import Editor
from app.features.checks.problems_panel import ProblemsPanel
from app.features.checks.review_panel import ReviewPanel
from app.features.progress.pace import PaceRecorder
from app.features.search.panel import SearchPanel
from app.views.results.panel import ResultsPanel
from app.widgets.dialogs import ask, present
from parser_core.basics.errors import InputError
from parser_core.basics.folders import adjudications_folder
from parser_core.corpus.storage.recovery import Recoverable, recoverable
from parser_core.search.queries import pattern_like

_TITLES = {"search": ("Search", ""), "problems": ("Problems", ""), "review": ("Likely errors", "Errors")}


class Tools(QObject):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor.window)
        self._editor, self.pace = editor, PaceRecorder(editor)
        self.search, self.problems, self.review = (
            SearchPanel(editor),
            ProblemsPanel(editor),
            ReviewPanel(editor),
        )
        self._panels: dict[str, ResultsPanel] = {
            "search": self.search,
            "problems": self.problems,
            "review": self.review,
        }
        self._latest: ResultsPanel = self.search
        for name, panel in self._panels.items():
            title, tab = _TITLES[name]
            dock = editor.add_panel(
                name, title, panel, Qt.DockWidgetArea.LeftDockWidgetArea, behind="sentences", tab=tab
            )
            dock.visibilityChanged.connect(lambda shown, panel=panel: self._note_shown(panel, shown))
        self.search.rule_added.connect(self.problems.start)
        QTimer.singleShot(0, self, self.offer_recovery)

    def show_panel(self, name: str) -> None:
        self._editor.show_panel(name)
        self._latest = self._panels[name]

    def show_search(self) -> None:
        self.show_panel("search")
        self.search.query.selectAll()

    def show_review(self) -> None:
        self.show_panel("review")
        if not self.review.model.rows and not self.review.is_busy:
            self.review.start()

    def find_like(self) -> None:
        selection = self._editor.session.selected()
        words = not selection.is_single
        self.show_panel("search")
        self.search.search_for(
            " ".join(selection.words()) if words else pattern_like(selection.place.node), words
        )

    def step(self, direction: int) -> None:
        if not self._latest.model.rows:
            raise InputError("There are no results to step through. Search first.")
        self._latest.step(direction)

    def compare(self, unsaved: Recoverable | None = None) -> None:
        from app.features.comparison.comparison_window import ComparisonWindow

        present(window := self._editor.part(ComparisonWindow))
        if unsaved:
            for field, path in zip(window.paths, (unsaved.path, unsaved.other), strict=True):
                field.setText(str(path))
            window.compare_button.click()

    def offer_recovery(self) -> None:
        """Choices in a merge conflict, which has one source, come back when that conflict is opened."""
        for item in recoverable(adjudications_folder()):
            if item.other and item.other != item.path:
                text = f"Espalier stopped before your adjudication of {item.name} and {item.other.name} was saved."
                answers: dict[str, Callable[[], object] | None] = {
                    "Recover": partial(self.compare, item),
                    "Discard": item.discard,
                    "Later": None,
                }
                ask(self._editor.window, text, "Your choices can be recovered.", answers)
                return

    def settle_conflict(self) -> None:
        from app.features.comparison.conflict_window import ConflictWindow

        present(self._editor.part(ConflictWindow))

    def show_progress(self) -> None:
        from app.features.progress.dialog import ProgressDialog

        ProgressDialog(self._editor, self.pace.activity).open()

    def _note_shown(self, panel: ResultsPanel, shown: bool) -> None:
        if shown:
            self._latest = panel
        panel.set_shown(shown)
