"""The corpus's warnings, checked again for each sentence as it is edited."""

from PySide6.QtCore import QTimer

from app.canvas.look import Mark
from app.commands.editor import Editor
from app.session.wording import count_of
from app.views.results.panel import ResultsPanel
from app.views.results.scope import sound_text
from app.widgets.parts import capitalised, delay
from app.widgets.tables import WORDS, Column
from parser_core.project.file import add_name, find_project
from parser_core.worker.results import Finding
from parser_core.worker.survey import Check, Recheck, Summary

_NAME_LISTS = {"unknown-label": "labels", "unknown-tag": "tags", "unknown-function-tag": "function_tags"}
_MANY_SENTENCES = 2000


def _sentence_case(row: Finding) -> str:
    return row.message if row.kind == "rule" else capitalised(row.message)


class ProblemsPanel(ResultsPanel):
    """It works only while it is on show, and catches up when it is shown again."""

    dock_name = "problems"

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor, "Problems", [Column("Problem", _sentence_case, 330), WORDS])
        self._needs_all, self._halted = True, False
        self._edited: set[tuple[int, int]] = set()
        self._notes: list[str] = []
        self._waiting = delay(self, 200, lambda: editor.attempt(self._catch_up))
        self.allow_button = self.add_button("Add name to project", self.allow_name)
        self.add_button("Check again", self.start)
        self.session.sentence_changed.connect(self._mark_sentence)
        self.session.sentences_replaced.connect(self._note_edit)
        self.session.client.loaded.connect(self._model_changed)
        self.session.project_changed.connect(self.start)
        self._model = self.session.client.model

    def start(self) -> None:
        self._needs_all, self._halted = True, False
        self.survey.stop()
        self._catch_up()

    def set_shown(self, shown: bool) -> None:
        super().set_shown(shown)
        self._mark_sentence()
        self._waiting.start()

    def halt(self) -> None:
        super().halt()
        self._needs_all = self._halted = True

    def cancel(self) -> None:
        self.halt()
        self.say("Stopped. If one of the project’s rules never ends, mend it and check again.")

    def fail(self, cause: str, column: int = 0) -> None:
        self.halt()
        super().fail(cause)

    def reset(self) -> None:
        super().reset()
        self._halted = False
        self._waiting.start()

    def update_controls(self) -> None:
        super().update_controls()
        row = self.chosen_row()
        self.allow_button.setEnabled(bool(row and row.kind in _NAME_LISTS and self.session.path))

    def allow_name(self) -> None:
        row, path = self.chosen_row(), self.session.path
        assert row is not None and path is not None
        project, key = find_project(self.session.folder or path), _NAME_LISTS[row.kind]
        add_name(project, key, row.name)
        self.session.follow_project()
        self.session.tell(f"{row.name} is now listed in {project.path}.")
        self.start()

    def _model_changed(self) -> None:
        if self._model != self.session.client.model:
            self._model = self.session.client.model
            self.start()

    def _note_edit(self, file: int, start: int, gone: int, came: int) -> None:
        # Results that are on their way would land on the wrong sentences after a split or a merge.
        self._needs_all |= gone != came and (self.is_busy or bool(self._edited) or not came)
        self._edited |= {(file, index) for index in range(start, start + came)}
        self._waiting.start()

    def _catch_up(self) -> None:
        if not self.is_shown or self._halted or self.is_busy or self.session.document is None:
            return
        if self._needs_all or len(self._edited) > _MANY_SENTENCES:
            self._check_all()
        elif self._edited:
            self._check_edited()

    def _check_all(self) -> None:
        self._needs_all, self._edited = False, set()
        treebank = self.session.folder or self.session.path
        request = Check(self.scope.sources(), treebank, self._model)
        self.model.set_rows([])
        self.survey.run(request, self._finish, self.model.add_rows)
        self.say("Checking…")

    def _check_edited(self) -> None:
        edited, self._edited = self._edited, set()
        texts = {}
        for file, index in edited:
            document = self.scope.opened(file)
            if document is not None and index < len(document) and (text := sound_text(document, index)):
                texts[file, index] = text
        found: list[Finding] = []

        def finish(end: Summary) -> None:
            kept = [row for row in self.model.rows if row.key not in edited]
            self._show([*kept, *found])

        self.survey.run(Recheck(texts), finish, found.extend)
        # Stop appears only if this takes long enough for someone to want it.
        QTimer.singleShot(1500, self, self.update_controls)

    def _finish(self, end: Summary) -> None:
        self._notes = list(end.notes)
        self._show(self.model.rows)

    def _show(self, rows: list[Finding]) -> None:
        self.rearrange(sorted(rows, key=lambda row: (row.key, row.span)))
        sentences = len({row.key for row in rows})
        found = (
            f"{count_of(len(rows), 'warning')} in {count_of(sentences, 'sentence')}."
            if rows
            else "No problems."
        )
        self.say(" ".join([found, *self._notes]), warning=bool(self._notes))
        self._mark_sentence()
        self._waiting.start()

    def _mark_sentence(self) -> None:
        place = (self.session.file, self.session.index)
        rows = [row for row in self.model.rows if row.key == place] if self.is_shown else []
        marks = [
            Mark(row.span[0], row.span[1], f"⚠ {row.name or row.kind.replace('-', ' ')}") for row in rows
        ]
        self.editor.canvas.set_overlay("problems", marks)
