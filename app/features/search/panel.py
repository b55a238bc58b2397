"""Search by words or by pattern, with results that arrive while the search goes on."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QCheckBox, QLineEdit, QMenu, QPushButton

from app.commands.editor import Editor
from app.session.wording import count_of
from app.views.results.panel import ResultsPanel
from app.widgets import dialogs, parts
from app.widgets.prompt import Question
from app.widgets.tables import WORDS, Column
from parser_core.basics.errors import InputError
from parser_core.corpus.sentence import Sentence
from parser_core.project.file import Rule, add_rule, find_project
from parser_core.search.queries import Language, is_command_file, pattern_like, query_file
from parser_core.trees.wordless import label_of
from parser_core.worker.results import Hit, SentenceKey, tree_stamp
from parser_core.worker.searching import Export, ExportKind, Search, Searched

MOST_RESULTS = 50_000
_QUERIES = dialogs.file_filters("Queries", (".q", ".c"))
_LANGUAGES: dict[Language, tuple[str, str]] = {
    "words": ("Words", "Words in a row, such as: out of"),
    "tgrep": ("tgrep", "A tgrep pattern, such as: /^NP/ < (PP < (IN < of))"),
    "tregex": ("Tregex", "A Tregex pattern, such as: @VP <# /^VB/=verb < @NP"),
    "corpussearch": ("CorpusSearch", "A query file, or a query: node: IP* query: (IP* iDoms NEG)"),
}
_EXPORTS: dict[ExportKind, tuple[str, str]] = {
    "table": ("A table of the matches (CSV)…", "matches.csv"),
    "nodes": ("The matching nodes as trees…", "matches.mrg"),
    "sentences": ("Their whole sentences as trees…", "sentences.mrg"),
    "output": ("CorpusSearch's output file…", "matches.out"),
    "codings": ("The codings as a table (CSV)…", "codings.csv"),
}


class SearchPanel(ResultsPanel):
    dock_name = "search"
    introduction = "Type, then press Enter. In a pattern, A < B finds an A with a child B."

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor, "Search results", [Column("Label", lambda row: row.label, 120), WORDS])
        self._shown: tuple[Search, Searched] | None = None  # the finished search whose results are on show
        self.mode = parts.combo("Search by", {language: name for language, (name, _) in _LANGUAGES.items()})
        self.query = parts.named("Search for", QLineEdit(clearButtonEnabled=True))
        self.only_this_file = QCheckBox("This file only")
        self.problem = parts.Label(role="warning", wrap=True)
        self.file_button = self.button("File…", self.choose_query, "Run a query file (.q or .c)")
        line = parts.row(
            self.mode, self.file_button, self.only_this_file, None, self.button("Search", self.start)
        )
        self.controls.addLayout(parts.column(self.query, line, self.problem, margins=(10, 2, 10, 8)))
        self.count_button = self.add_button("Frequencies…", self.show_frequencies)
        self.export_button, menu = QPushButton("Export"), QMenu(self)
        self._exports = {
            kind: menu.addAction(title, partial(editor.attempt, partial(self.export, kind)))
            for kind, (title, _) in _EXPORTS.items()
        }
        self.export_button.setMenu(menu)
        self.footer.addWidget(self.export_button)
        self.rule_button = self.add_button("Save as rule…", self.save_rule)
        self.change_button = self.add_button("Change labels…", self.change_labels)
        tip = "Change the trees with a script or query"
        self.script_button = self.add_button("Rewrite…", self.rewrite, tip)
        self.view.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setFocusProxy(self.query)
        self.mode.setCurrentIndex(max(self.mode.findData(editor.settings.get("search_by", "")), 0))
        self.mode.currentIndexChanged.connect(self._follow_mode)
        self.query.returnPressed.connect(lambda: editor.attempt(self.start))
        self.query.textEdited.connect(self.survey.prepare)
        self._follow_mode()

    def _follow_mode(self) -> None:
        self.query.setPlaceholderText(_LANGUAGES[self.mode.currentData()][1])
        self.file_button.setVisible(self.mode.currentData() == "corpussearch")
        self.problem.hide()

    def choose_query(self) -> None:
        def run(path: Path) -> None:
            self.bring_forward()
            self.mode.setCurrentIndex(self.mode.findData("corpussearch"))
            folder = self.scope.folder
            self.query.setText(
                str(path.relative_to(folder) if folder and path.is_relative_to(folder) else path)
            )
            self.editor.attempt(self.start)

        last = self._query_file()
        start = last.parent if last else self.editor.settings.usual_folder()
        dialogs.choose_path(self, "Run a query", run, "open", start, _QUERIES)

    def _query_file(self) -> Path | None:
        path = query_file(self.query.text()) if self.mode.currentData() == "corpussearch" else None
        return path and (self.scope.folder or Path()) / path

    def ask(self) -> None:
        self.bring_forward()
        self.query.selectAll()

    def find_like(self) -> None:
        selection = self.session.selected()
        words = not selection.is_single
        self.bring_forward()
        self.search_for(" ".join(selection.words()) if words else pattern_like(selection.place.node), words)

    def search_for(self, text: str, words: bool) -> None:
        """A pattern must read the same in tgrep and Tregex."""
        if words or self.mode.currentData() not in ("tgrep", "tregex"):
            self.mode.setCurrentIndex(self.mode.findData("words" if words else "tgrep"))
        self.query.setText(text)
        self.start()

    def start(self) -> None:
        sources = self.scope.sources(self.only_this_file.isChecked())
        text, language = self.query.text(), self.mode.currentData()
        search = Search(sources, self.scope.names, text, language, MOST_RESULTS, self.scope.folder)
        self.editor.settings.set("search_by", search.language)
        self._clear()
        self.survey.run(search, partial(self._finish, search), self._add)
        self.show_progress(0)
        self.say("Searching…")

    def reset(self) -> None:
        self._clear()
        super().reset()

    def _clear(self) -> None:
        self._shown = None
        self.model.set_rows([])
        self.problem.hide()

    def update_controls(self) -> None:
        super().update_controls()
        self.only_this_file.setVisible(self.session.file_count > 1)
        has_rows = bool(self.model.rows) and not self.is_busy
        self.change_button.setEnabled(has_rows)
        language = self._shown[0].language if self._shown and not self.is_busy else None
        self.count_button.setEnabled(has_rows and language is not None)
        self.export_button.setEnabled(self.count_button.isEnabled() or language == "corpussearch")
        self._exports["output"].setVisible(language == "corpussearch")
        self._exports["codings"].setVisible(bool(self._shown and self._shown[1].has_codes))
        self.rule_button.setEnabled(language in ("tgrep", "tregex") and self.session.path is not None)

    def cancel(self) -> None:
        super().cancel()
        if self._shown:
            self.say("Stopped. Nothing was exported.")

    def fail(self, cause: str, column: int = 0) -> None:
        self.problem.complain(cause)
        self.say("Nothing was exported." if self._shown else "The search was not made.")
        if column:
            self.query.setFocus()
            self.query.setSelection(parts.utf16_length(self.query.text()[: column - 1]), 1)

    def _repeated(self) -> Search:
        """The search on show, over the trees as they are now."""
        assert self._shown is not None
        pairs = zip(self.scope.sources(), self._shown[0].sources, strict=True)
        return replace(self._shown[0], sources=[now if then else [] for now, then in pairs])

    def show_frequencies(self) -> None:
        from app.features.search.frequency_dialog import FrequencyDialog

        assert self._shown is not None
        FrequencyDialog(self.editor, self._repeated(), self._shown[1].names).open()

    def export(self, kind: ExportKind) -> None:
        search, nouns = self._repeated(), ("sentence",) if kind == "sentences" else ("match", "matches")

        def write(path: Path) -> None:
            def finish(count: int) -> None:
                what = "the output" if kind == "output" else count_of(count, *nouns)
                self.say(f"Exported {what} to {path.name}.")

            self.survey.run(Export(search, kind, path), finish)
            self.say("Exporting…")

        name = Path(_EXPORTS[kind][1])
        name = name.with_stem(file.stem) if (file := self._query_file()) else name
        name = name.with_suffix(".cod") if kind == "output" and self._exports["codings"].isVisible() else name
        self.scope.export(self, "Export the matches", str(name), write)

    def change_labels(self) -> None:
        from app.features.search.bulk_dialog import BulkDialog

        chosen = sorted(index.row() for index in self.view.selectionModel().selectedRows())
        dialog = BulkDialog(self.editor, self.model.rows, chosen if len(chosen) > 1 else None)
        dialog.applied.connect(self._relabelled)
        dialog.open()

    def rewrite(self) -> None:
        from app.features.search.script_dialog import ScriptDialog

        language = self.mode.currentData() if self.is_shown else ""
        text, file = self.query.text().strip(), self._query_file() if language else None
        if text and not file and language == "corpussearch" and not is_command_file(text):
            text = f"query: {text}"
        start = {"tregex": text.replace("%", r"\%"), "corpussearch": "" if file else text}.get(language, "")
        dialog = ScriptDialog(self.editor, start)
        dialog.open()
        if file:
            dialog.load(file)

    def save_rule(self) -> None:
        assert self._shown is not None
        pattern, language, path = self._shown[0].text, self._shown[0].language, self.session.path
        assert path is not None and (language == "tgrep" or language == "tregex")

        def save(name: str) -> None:
            if not name.strip():
                raise InputError("Say what is wrong with these matches.")
            project = add_rule(
                find_project(self.session.folder or path), Rule(name.strip(), pattern, language)
            )
            self.session.tell(f"The rule is in {project.path}. Its matches are listed under Problems.")
            self.session.follow_project()

        self.editor.ask(
            Question("Name the rule: what is wrong with its matches?", save, width=520), at_selection=False
        )

    def _relabelled(self, changed: dict[SentenceKey, list[Sentence]], message: str) -> None:
        """The results are brought up to date, ready for another change."""
        for row in self.model.rows:
            for sentence in changed.get(row.key, ()):
                assert sentence.tree is not None
                row.stamp = tree_stamp(sentence.tree)
                if row.address is not None:
                    row.label = label_of(sentence.tree.at(row.address))
        self.model.refresh()
        self.say(message)

    def _add(self, rows: list[Hit]) -> None:
        self.model.add_rows(rows)
        self.say(f"Searching… {count_of(len(self.model.rows), 'match', 'matches')} so far.")

    def _finish(self, search: Search, end: Searched) -> None:
        self._shown = search, end
        if end.remarks:
            self.problem.complain("\n⚠ ".join(map(parts.as_sentence, end.remarks[:3])))
        notes = [f"Not searched: {note}." for note in end.notes]
        if end.matches > len(self.model.rows):
            notes.insert(0, f"The first {len(self.model.rows):,} are listed.")
        if not end.matches and search.language == "words" and set(search.text) & set("<>/"):
            notes.append("To search with a pattern, choose tgrep or Tregex.")
        if end.changes_trees and end.matches:
            notes.append(
                f"Rewrite… shows the trees as this query {'codes' if end.has_codes else 'revises'} them."
            )
        nouns = ("hit",) if search.language == "corpussearch" else ("match", "matches")
        found = f"{count_of(end.matches, *nouns)} in {count_of(end.sentences, 'sentence')}."
        self.say(" ".join([found if end.matches else "No matches.", *notes]), warning=bool(end.notes))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down and self.query.hasFocus() and self.model.rows:
            self.step(1)
            self.view.setFocus()
        else:
            super().keyPressEvent(event)
