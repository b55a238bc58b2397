"""A search's matches, or one of its named nodes, counted by label, words or file."""

from collections.abc import Sequence

from PySide6.QtWidgets import QDialogButtonBox

from app.commands.editor import Editor
from app.processes.survey import Survey
from app.session.wording import count_of
from app.views.results.scope import Scope
from app.widgets import dialogs, parts
from app.widgets.tables import Column, RowsModel, RowsView
from parser_core.search.reports import FEATURES
from parser_core.worker.searching import Count, Search


class FrequencyDialog(dialogs.Dialog):
    def __init__(self, editor: Editor, search: Search, names: Sequence[str]) -> None:
        super().__init__(editor.window, "Frequencies", 620, 560)
        self._search, self._total = search, 0
        self.survey = Survey(self)
        self.node = parts.combo("Count", {"": "the matches"} | {it: f"the nodes named {it}" for it in names})
        self.node.setCurrentIndex(len(names))
        self.feature = parts.combo("By", {name: name for name in FEATURES})
        self.feature.setCurrentText("words")
        columns = [
            Column("Value", lambda row: row[0]),
            Column("Count", lambda row: row[1], 90, True),
            Column("Percent", lambda row: round(100 * row[1] / self._total, 1), 90, True),
        ]
        self.model = RowsModel(columns, self)
        self.summary = parts.Label(role="muted").clipped()
        buttons = self.button_box()
        self.export_button = buttons.addButton("Export CSV…", QDialogButtonBox.ButtonRole.ActionRole)
        self.export_button.clicked.connect(
            lambda: Scope(editor).export_table(self, "frequencies.csv", self.model)
        )
        self.fill(
            parts.Label(search.text, "title").clipped(),
            parts.row(parts.Label("Count"), self.node, parts.Label("by"), self.feature, None),
            RowsView(self.model, "Frequencies"),
            parts.row(self.summary, buttons, grows=self.summary),
        )
        self.node.currentIndexChanged.connect(self._count)
        self.feature.currentIndexChanged.connect(self._count)
        self.survey.progressed.connect(lambda share: self.summary.say(f"Counting… {share:.0%}"))
        self.survey.failed.connect(self.summary.complain)
        self.finished.connect(self.survey.stop)
        self._count()

    def _count(self) -> None:
        self.model.set_rows([])
        self.export_button.setEnabled(False)
        self.summary.say("Counting…")
        feature = FEATURES[self.feature.currentIndex()]
        request = Count(self._search, self.node.currentData(), feature)
        self.survey.run(request, self._show)

    def _show(self, table: list[tuple[str, int]]) -> None:
        self._total = sum(count for _, count in table)
        self.model.set_rows(table)
        self.export_button.setEnabled(bool(table))
        self.summary.say(f"{self._total:,} in all, with {count_of(len(table), 'different value')}.")
