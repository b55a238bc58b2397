"""Changing the labels of many matches, with a preview of each."""

from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtWidgets import QLineEdit

from app.commands.editor import Editor
from app.features.search.bulk_change import BulkChange
from app.session.wording import will_change
from app.widgets.parts import combo, named, row
from app.widgets.tables import WORDS, Column
from parser_core.basics.errors import InputError
from parser_core.search.relabelling import LabelChange
from parser_core.trees.labels import WRAPPERS
from parser_core.trees.tree import METADATA, Tree
from parser_core.worker.results import Hit

_KINDS = {"relabel": "Relabel as", "add": "Add the function tag", "remove": "Remove the function tag"}
_new_label = lru_cache(maxsize=1024)(LabelChange.new_label)


class BulkDialog(BulkChange):
    def __init__(self, editor: Editor, results: Sequence[Hit], chosen: Sequence[int] | None) -> None:
        """The `chosen` results start ticked; by default, all."""
        columns = [
            Column("Now", lambda match: match.label, 120),
            Column("Becomes", self._becomes, 130),
            WORDS,
        ]
        super().__init__(editor, "Change labels", (960, 540), columns)
        self._change: LabelChange | None = None
        self.model.set_rows(list(results))
        self.operation = combo("Change", _KINDS)
        self.name = named("Label or function tag", QLineEdit())
        self.name.setMaximumWidth(200)
        top = row(self.operation, self.name, None, *self.ticks)
        self.fill(top, self.view, self.footer)
        self.operation.currentIndexChanged.connect(self._preview)
        self.name.textChanged.connect(self._preview)
        self._preview()
        if chosen is not None:
            self.model.tick(False)
            self.model.tick(True, [results[at] for at in chosen])
        self.name.setFocus()

    def step_title(self) -> str:
        assert self._change is not None
        return f"{self.operation.currentText()} {self._change.name}"

    def changing(self) -> list[Hit]:
        return [match for match in self.model.rows if self._label_for(match) != match.label]

    def outcome(self, tree: Tree, rows: list[Hit]) -> Tree:
        assert self._change is not None
        return self._change.apply(tree, [match.address or () for match in rows])

    def count(self) -> None:
        super().count()
        count = len(self.changing())
        self.apply_button.setEnabled(count > 0)
        self.summary.say(self._problem or will_change(count, len(self.model.rows), "match", "matches"))

    def _label_for(self, match: Hit) -> str:
        label = match.label
        is_fixed = (
            label in (*METADATA, "-NONE-")
            or match.address is None
            or (label in WRAPPERS and not match.is_word)
        )
        if is_fixed or not (self._change and self.model.is_ticked(match)):
            return label
        return _new_label(self._change, label, match.is_word)

    def _becomes(self, match: Hit) -> str:
        label = self._label_for(match)
        return "unchanged" if label == match.label else f"→ {label}"

    def _preview(self) -> None:
        kind, name = self.operation.currentData(), self.name.text().strip()
        if kind != "relabel":
            name = self.session.vocabulary.spell("function_tags", name.lstrip("-"))
        elif name:
            name = self.session.vocabulary.spell("tags" if self.model.rows[0].is_word else "labels", name)
        try:
            self._change, self._problem = LabelChange(kind, name), ""
        except InputError as error:
            self._change, self._problem = None, str(error) if name else "Type a name to see the change."
        self.model.refresh()
