"""The key sheet: every action with its keys, which can be changed there."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QKeySequenceEdit, QLineEdit, QTreeWidgetItem

from app.commands.action_set import MENUS
from app.commands.editor import Editor
from app.widgets.dialogs import Dialog
from app.widgets.parts import Label, button, row, table
from app.widgets.rows import WholeRowsDelegate
from parser_core.basics.errors import InputError

_ADVICE = "To change a key, choose its action and press Enter or double-click, then press the new key."


class KeySheet(Dialog):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor.window, "Keys", 1000, 620)
        self._editor, self._actions = editor, editor.actions
        self.search = QLineEdit(placeholderText="Search actions and keys", clearButtonEnabled=True)
        self.tree = table("Keys", ["Action", "Keys", "What it does"], stretched=2)
        self.tree.setItemDelegate(WholeRowsDelegate(self.tree))
        for number, width in enumerate((330, 190)):
            self.tree.header().setSectionResizeMode(number, QHeaderView.ResizeMode.Interactive)
            self.tree.setColumnWidth(number, width)
        self.recorder = QKeySequenceEdit(maximumSequenceLength=1)
        self.recorder.hide()
        self.message = Label(_ADVICE, "muted", wrap=True)
        self.rows: dict[str, QTreeWidgetItem] = {}
        self._add_rows()
        buttons = (
            button("&No key", lambda: self._assign([])),
            button("&Default", lambda: self._assign(None)),
            button("Reset &all", self._reset),
        )
        self.fill(self.search, self.tree, row(self.message, self.recorder, *buttons, grows=self.message))
        self.search.textChanged.connect(self._refresh)
        self.tree.itemActivated.connect(self._record)
        self.recorder.editingFinished.connect(self._take_key)
        self._refresh()

    def _add_rows(self) -> None:
        for menu in dict.fromkeys([*MENUS, *(action.top_menu for action in self._actions.table.values())]):
            heading = QTreeWidgetItem(self.tree, [menu])
            heading.setFlags(Qt.ItemFlag.ItemIsEnabled)
            bold = heading.font(0)
            bold.setBold(True)
            heading.setFont(0, bold)
            for action in self._actions.table.values():
                if action.top_menu == menu:
                    self.rows[action.id] = QTreeWidgetItem(
                        heading, [self._actions.caption(action.id), "", action.help]
                    )
        self.tree.expandAll()

    def _refresh(self) -> None:
        wanted = self.search.text().casefold()
        for action_id, item in self.rows.items():
            item.setText(1, self._actions.key_text(action_id, every=True))
            item.setHidden(not any(wanted in item.text(at).casefold() for at in range(3)))
        for heading in self.tree.findItems("*", Qt.MatchFlag.MatchWildcard):
            heading.setHidden(all(item.isHidden() for item in self.rows.values() if item.parent() is heading))
        self._editor.attempted.emit()

    def _chosen(self) -> str | None:
        return next((name for name, item in self.rows.items() if item is self.tree.currentItem()), None)

    def _record(self) -> None:
        if action_id := self._chosen():
            self.message.setText(f"Press the new key for “{self._actions.caption(action_id)}”.")
            self.recorder.clear()
            self.recorder.show()
            self.recorder.setFocus()

    def _take_key(self) -> None:
        key = self.recorder.keySequence().toString()
        if not self.recorder.isHidden():
            self.recorder.blockSignals(True)
            self.tree.setFocus()
            self.recorder.hide()
            self.recorder.blockSignals(False)
            if key:
                self._assign([key])

    def _assign(self, keys: list[str] | None) -> None:
        if action_id := self._chosen():
            try:
                losers = ", ".join(
                    f"“{self._actions.caption(name)}”" for name in self._actions.set_keys(action_id, keys)
                )
                self.message.setText(f"That key was taken from {losers}." if losers else _ADVICE)
            except InputError as error:
                self.message.setText(str(error))
            self._refresh()

    def _reset(self) -> None:
        self._actions.reset_keys()
        self._refresh()
