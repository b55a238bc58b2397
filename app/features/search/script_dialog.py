"""A Tsurgeon script or a CorpusSearch query, and each tree that it would change, before and after."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit

from app.canvas.look import Look
from app.commands.editor import Editor
from app.features.search.bulk_change import BulkChange
from app.processes.survey import Survey
from app.session.wording import count_of, will_change
from app.views.preview import Preview
from app.widgets import dialogs, parts
from app.widgets.tables import WORDS, Column
from parser_core.basics.errors import InputError
from parser_core.basics.saving import write_atomically
from parser_core.corpus.sources import read_text
from parser_core.formats.brackets.reader import parse_tree
from parser_core.search.queries import is_command_file
from parser_core.search.rewriting import broken_fixes, changes_in
from parser_core.trees.tree import Tree
from parser_core.worker.results import Rewriting
from parser_core.worker.searching import Rewrite
from parser_core.worker.survey import Summary

_EXAMPLE = (
    "A Tregex pattern, a blank line, then operations:\n\nTO=to > @PP\n\nrelabel to IN\n\n"
    "Or a CorpusSearch query that revises or codes:\n\nquery: (PP iDoms {1}NP)\nappend_label{1}: -OBL"
)


class ScriptDialog(BulkChange):
    def __init__(self, editor: Editor, pattern: str = "") -> None:
        """It opens with the last script, unless there is a `pattern` that the script does not use yet."""
        columns = [WORDS, Column("Notes", lambda row: row.message, 170)]
        super().__init__(editor, "Rewrite with a script", (1180, 760), columns)
        self.survey, self._is_complete = Survey(self), False
        self._path: Path | None = None  # of the file that was opened
        self.script = parts.named("Script", QPlainTextEdit(placeholderText=_EXAMPLE, tabChangesFocus=True))
        self.script.setFont(parts.fixed_font())
        self.script.setPlainText(editor.settings.get("script", ""))
        self.script.moveCursor(QTextCursor.MoveOperation.End)
        if pattern not in self.script.toPlainText():
            self.script.selectAll()  # Replaced as an edit, so that Undo brings the last script back.
            self.script.insertPlainText(pattern + "\n\n")
        self.only_this_file = QCheckBox("This file only")
        self.preview_button = parts.button("Preview", self.preview, "Ctrl+Enter")
        self.problem, self.notes = (parts.Label(role="warning", wrap=True) for _ in range(2))
        self.canvases = [Preview(editor.session, title) for title in ("Before", "After")]
        self._lay_out()
        self.only_this_file.setVisible(self.session.file_count > 1)
        for key in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(QKeySequence(key), self).activated.connect(self.preview)
        self.script.textChanged.connect(self._forget)
        self.script.textChanged.connect(self.survey.prepare)
        self.only_this_file.toggled.connect(self._forget)
        self.view.selectionModel().currentRowChanged.connect(self._show_trees)
        self.survey.progressed.connect(lambda share: self.summary.say(f"Running… {share:.0%}"))
        self.survey.failed.connect(self._fail)
        self.finished.connect(self._leave)
        self._forget()
        self.script.setFocus()

    def _lay_out(self) -> None:
        files = (parts.button("Open…", self._open), parts.button("Save…", self._save))
        below_script = parts.row(*files, None, self.only_this_file, self.preview_button)
        script = parts.pane(parts.Label("Script", "title"), self.script, self.problem, below_script)
        title = parts.Label("Trees that would change", "title")
        listing = parts.pane(title, self.view, parts.row(None, *self.ticks))
        before, after = (parts.pane(parts.Label(it.accessibleName(), "title"), it) for it in self.canvases)
        across = Qt.Orientation.Horizontal
        top, bottom = parts.split(across, script, listing, 1.5), parts.split(across, before, after)
        whole = parts.split(Qt.Orientation.Vertical, top, bottom, 1.5)
        self.fill(whole, self.notes, self.footer, grows=whole)

    def preview(self) -> None:
        """While it runs, the same button stops it."""
        was_busy = self.survey.is_busy
        self._forget()
        if not was_busy:
            text, sources = self.script.toPlainText(), self.scope.sources(self.only_this_file.isChecked())
            self.editor.settings.set("script", text)
            path = self._path if is_command_file(text) else None
            request = Rewrite(sources, self.scope.names, text, path, self.scope.folder)
            self.survey.run(request, self._finish, self._add)
            self.count()

    def step_title(self) -> str:
        return "Rewrite with a script"

    def changing(self) -> list[Rewriting]:
        return self.model.ticked_rows()

    def outcome(self, tree: Tree, rows: list[Rewriting]) -> Tree | None:
        return parse_tree(result) if (result := rows[0].new_tree) else None

    def count(self) -> None:
        super().count()
        ticked = self.changing()
        self.apply_button.setEnabled(self._is_complete and bool(ticked))
        self.preview_button.setText("Stop" if self.survey.is_busy else "Preview")
        if not self._is_complete:
            self.summary.say(
                "Running…" if self.survey.is_busy else "Nothing changes until you have seen the preview."
            )
        elif not self.model.rows:
            self.summary.say("The script changes no tree.")
        else:
            message = will_change(len(ticked), len(self.model.rows), "tree")
            if broken := sum(row.broken_fixes for row in ticked):
                message += f" That breaks {count_of(broken, 'fix', 'fixes')}."
            self.summary.say(message, warning=bool(broken))

    def _forget(self) -> None:
        self.survey.cancel()
        self._is_complete = False
        self.model.set_rows([])
        self.problem.hide()
        self._show_trees()
        self.count()

    def _add(self, rows: list[Rewriting]) -> None:
        for row in rows:
            try:
                sentence = self.sentence_of(row)
            except InputError:
                sentence = None  # Changing it will say why.
            notices = []
            if sentence and sentence.tree and sentence.fixes:
                notices = broken_fixes(sentence, self.outcome(sentence.tree, [row]))
            row.broken_fixes, row.message = len(notices), " ".join([*notices, row.message]).strip()
        self.model.add_rows(rows)
        if rows and self.view.current_row() is None:
            self.view.make_current(0)

    def _finish(self, summary: Summary) -> None:
        self._is_complete = True
        self.problem.say("\n".join(map(parts.as_sentence, summary.notes[:5])), warning=True)
        self.problem.setVisible(bool(summary.notes))
        self.count()
        if self.model.rows:
            self.view.setFocus()

    def _fail(self, cause: str, column: int) -> None:
        """`column` counts through the whole script."""
        self._forget()
        self.problem.complain(cause)
        self.script.setFocus()
        if column:
            cursor = self.script.textCursor()
            cursor.setPosition(parts.utf16_length(self.script.toPlainText()[: column - 1]))
            cursor.movePosition(QTextCursor.MoveOperation.NextCharacter, QTextCursor.MoveMode.KeepAnchor)
            self.script.setTextCursor(cursor)

    def _show_trees(self) -> None:
        row = self.view.current_row()
        sentence = self.sentence_of(row) if row else None
        before = sentence.tree if sentence else None
        after = self.outcome(before, [row]) if before else None
        self.notes.setText(row.message if row else "")
        self.canvases[1].placeholder = "The sentence is deleted." if before else ""
        for canvas, tree, other in zip(self.canvases, (before, after), (after, before), strict=True):
            spans, words = changes_in(tree, other) if tree and other else ([], [])
            canvas.set_tree(tree)
            canvas.set_look(Look(changed=frozenset(spans), changed_tags=frozenset(words)))
            canvas.show_spans([*spans[:1], (row.span[0],) * 2] if row else [])

    def load(self, path: Path) -> None:
        """Undo brings the last script back."""

        def read() -> None:
            text = read_text(path)
            self.script.selectAll()
            self.script.insertPlainText(text)
            self.script.moveCursor(QTextCursor.MoveOperation.Start)
            self._path = path
            self.preview()

        dialogs.guarded(self, "The script could not be opened.", read)

    def _open(self) -> None:
        start = self._path.parent if self._path else self.editor.settings.usual_folder()
        dialogs.choose_path(self, "Open a script", self.load, start=start)

    def _save(self) -> None:
        data = self.script.toPlainText().encode(errors="replace")
        name = "revision.q" if is_command_file(self.script.toPlainText()) else "rules.tsurgeon"
        if self._path and (self._path.suffix in (".q", ".c")) == name.endswith(".q"):
            name = str(self._path)
        self.scope.export(self, "Save the script", name, lambda path: write_atomically(path, data))

    def _leave(self) -> None:
        self.survey.stop()
        self.editor.settings.set("script", self.script.toPlainText())
