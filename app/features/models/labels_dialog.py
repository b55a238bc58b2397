"""Model > Switch labels off: which of the model's labels the project uses."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidgetItem

from app.commands.editor import Editor
from app.widgets.dialogs import Dialog
from app.widgets.parts import Label, table
from parser_core.basics.errors import InputError
from parser_core.project.file import Project, write_settings


class LabelsDialog(Dialog):
    def __init__(self, editor: Editor, project: Project) -> None:
        super().__init__(editor.window, "Labels of this project", 480, 580)
        self._session, self._project = editor.session, project
        self.list = table("Labels", ["Label", "Meaning"], stretched=1)
        self.list.header().setMinimumSectionSize(130)
        for name in sorted({*self._session.client.info["labels"], *project.disabled_labels}):
            item = QTreeWidgetItem(self.list, [name, self._session.vocabulary.describe("labels", name)])
            item.setCheckState(
                0, Qt.CheckState.Unchecked if name in project.disabled_labels else Qt.CheckState.Checked
            )
        self.problem = Label(role="warning", wrap=True)
        self.problem.hide()
        buttons, _ = self.confirming("Save")
        buttons.accepted.connect(self._save)
        about = "The parser never proposes a label that is switched off. Your own trees keep theirs."
        kept = Label(f"Kept for the whole project in {project.path}", "muted", wrap=True)
        self.fill(Label(about, wrap=True), self.list, kept, self.problem, buttons, grows=self.list)

    def _save(self) -> None:
        items = self.list.findItems("", Qt.MatchFlag.MatchContains)
        off = [item.text(0) for item in items if item.checkState(0) == Qt.CheckState.Unchecked]
        try:
            if len(off) == len(items):
                raise InputError("at least one label must stay on")
            if set(off) != set(self._project.disabled_labels):
                write_settings(self._project, disabled_labels=off)
        except InputError as error:
            self.problem.complain(str(error))
            return
        self._session.follow_project()
        self._session.tell(f"Switched off: {', '.join(off)}." if off else "Every label is switched on.")
        self.accept()
