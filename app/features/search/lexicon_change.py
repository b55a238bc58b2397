"""Changing the form, tag or lemma of many words at once, with a preview of each."""

from collections.abc import Sequence

from PySide6.QtWidgets import QLineEdit

from app.commands.editor import Editor
from app.features.search.bulk_change import BulkChange
from app.session.wording import will_change
from app.widgets.parts import Label, named, row
from app.widgets.tables import WORDS, Column
from parser_core.basics.errors import InputError
from parser_core.edits.nodes import with_node
from parser_core.trees.lemmas import LexiconEntry, with_entry
from parser_core.trees.tree import Leaf, Tree
from parser_core.worker.lexicon import Use


def _shown(entry: LexiconEntry) -> str:
    return " · ".join(filter(None, entry))


class LexiconChange(BulkChange):
    def __init__(self, editor: Editor, uses: Sequence[Use], has_lemmas: bool) -> None:
        columns = [
            Column("Now", lambda use: _shown(use.entry), 210),
            Column("Becomes", self._becomes, 210),
            WORDS,
        ]
        super().__init__(editor, "Change words", (1040, 540), columns)
        self._mark, self._problem = self.session.vocabulary.lemma_mark, ""
        self._new: dict[LexiconEntry, LexiconEntry] = {}
        self.fields = {
            part: named(part, QLineEdit(placeholderText="as it is")) for part in LexiconEntry._fields
        }
        self.model.set_rows(list(uses))
        shown = LexiconEntry._fields if has_lemmas else LexiconEntry._fields[:-1]
        top = [each for part in shown for each in (Label(part.capitalize()), self.fields[part])]
        self.fill(row(*top, None, *self.ticks), self.view, self.footer)
        for field in self.fields.values():
            field.textChanged.connect(self._preview)
        self._preview()
        self.fields["tag"].setFocus()

    def step_title(self) -> str:
        return "Change words"

    def changing(self) -> list[Use]:
        return [use for use in self.model.ticked_rows() if use.entry in self._new]

    def outcome(self, tree: Tree, rows: list[Use]) -> Tree:
        for use in rows:
            word = tree.at(address := use.address or ())
            assert isinstance(word, Leaf)
            tree = with_node(tree, address, with_entry(word, self._new[use.entry], self._mark))
        return tree

    def count(self) -> None:
        super().count()
        count = len(self.changing())
        self.apply_button.setEnabled(count > 0)
        if self._problem:
            self.summary.complain(self._problem)
        else:
            self.summary.say(will_change(count, len(self.model.rows), "word"))

    def _becomes(self, use: Use) -> str:
        is_changing = use.entry in self._new and self.model.is_ticked(use)
        return f"→ {_shown(self._new[use.entry])}" if is_changing else "unchanged"

    def _preview(self) -> None:
        typed = {part: text for part, field in self.fields.items() if (text := field.text().strip())}
        if "tag" in typed:
            typed["tag"] = self.session.vocabulary.spell("tags", typed["tag"])
        entries = {use.entry for use in self.model.rows}
        self._new, self._problem = {old: new for old in entries if (new := old._replace(**typed)) != old}, ""
        try:
            for new in self._new.values():
                new.check(self._mark)
        except InputError as error:
            self._new, self._problem = {}, str(error)
        self.model.refresh()
