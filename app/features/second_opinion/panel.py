"""Lists the second parser's trees and their disagreements. Previews and marks go on the main canvas."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QModelIndex, QSize, Qt
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from app.assistant.suggestions import Suggestion
from app.canvas.look import Mark
from app.commands import application, review
from app.commands.action_set import menu_text
from app.commands.editor import Editor, Options
from app.commands.installing import with_model
from app.features.second_opinion.opinion import Opinion
from app.features.second_opinion.proposals import Proposal
from app.session.models import model_folder, model_name
from app.session.wording import count_of, percent
from app.widgets.parts import Label, OrElse, button, column, named, row
from app.widgets.prompt import Choice, ChoiceList
from parser_core.basics.errors import InputError
from parser_core.models.format import STARTS, lacks_torch

DOCK = "second_opinion"


class OpinionPanel(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor, self._advice = editor, editor.assistant.advice
        self.opinion = Opinion(editor.session)
        self._proposals: list[Proposal] = []
        self._chosen = 0
        self._previewed: Suggestion | None = None  # the last preview that came from here
        self._when_answered: tuple[int, Callable[[], object]] | None = None
        self._build()
        self.opinion.changed.connect(self._take_proposals)
        self._advice.changed.connect(self._refresh)
        editor.closing.connect(partial(self.opinion.switch, False))

    def _build(self) -> None:
        self.model_button, menu = named("The second opinion’s model", QPushButton()), QMenu(self)
        self.model_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # The keys stay with the tree.
        self.model_button.setMenu(menu)
        self._editor.offer_in_menu(menu, self._models)
        self.trees = named("The second parser’s trees", ChoiceList())
        self.parts = named("The chosen tree’s disagreements", ChoiceList())
        self.trees.clicked.connect(self._on_tree_clicked)
        self.parts.clicked.connect(self._on_part_clicked)
        self.parts_title = Label(role="muted")
        self.take_tree = button(
            "Take the tree", lambda: self._take(self._proposals[self._chosen].whole), focus=False
        )
        self.take_part = button("Take the bracket", lambda: self._take(self._advice.previewed), focus=False)
        line = partial(row, margins=(10, 5, 8, 5))
        self.lists = OrElse(
            column(
                self.trees,
                line(self.parts_title),
                self.parts,
                line(self.take_tree, self.take_part),
                spacing=0,
            )
        )
        top = line(Label("Best trees of", "muted"), self.model_button)
        self.setLayout(column(top, self.lists, grows=self.lists, spacing=0))

    def sizeHint(self) -> QSize:
        return QSize(320, 420)

    def switch(self) -> None:
        """The second opinion runs while its panel is open, even behind another."""
        if self._editor.panels[DOCK].isHidden():
            with_model(self._editor, self.opinion.model, self._open)
        else:
            self._editor.panels[DOCK].close()

    def follow_dock(self) -> None:
        dock = self._editor.panels[DOCK]
        # A window that is closing hides its panels, and must not start a worker.
        self.opinion.switch(not dock.isHidden() and (self.opinion.is_on or dock.isVisible()))

    def _open(self) -> None:
        self._editor.show_panel(DOCK, focus=False)

    def _open_afresh(self) -> None:
        self.opinion.try_again()
        self._open()

    def ask_for_model(self) -> None:
        self._editor.choose("Take the second opinion from", self._models())

    def _models(self) -> Options:
        options = application.model_options(model_folder(self.opinion.model), self._use)
        return {choice: use for choice, use in options.items() if choice.name not in STARTS}

    def _use(self, folder: Path) -> None:
        def use() -> None:
            self.opinion.choose_model(model_name(folder))
            self._open()

        with_model(self._editor, folder, use)

    def _is_answered(self, then: Callable[[], object]) -> bool:
        """If the answer is still to come, `then` runs when it does, unless the user has moved on."""
        if lacks_torch(self.opinion.model):
            with_model(self._editor, self.opinion.model, self._open_afresh)
            return False
        self._open()
        if self.opinion.is_waiting:
            self._when_answered = self._editor.session.index, then
        elif not self._proposals:
            raise InputError(self.opinion.silence)
        return not self.opinion.is_waiting

    def preview_next_tree(self) -> None:
        """Goes round the trees that differ from the one on screen."""
        if not self._is_answered(self.preview_next_tree):
            return
        differing = [at for at, proposal in enumerate(self._proposals) if proposal.parts]
        if not differing:
            raise InputError("The second parser has no other tree under these fixes.")
        first = self._chosen + self._shows_whole()
        self._choose(next((at for at in differing if at >= first), differing[0]))

    def preview_next_part(self) -> None:
        """Goes round the chosen tree's disagreements."""
        if not self._is_answered(self.preview_next_part):
            return
        if parts := self._parts():
            self._preview_part(review.next_suggestion(self._editor, parts, self._advice.previewed))
        else:
            self._editor.tell(f"{self.opinion.model_name} agrees with this tree.")

    def _parts(self) -> list[Suggestion]:
        return self._proposals[self._chosen].parts if self._proposals else []

    def _shows_whole(self) -> bool:
        previewed = self._advice.previewed
        return previewed is not None and previewed is self._previewed and previewed not in self._parts()

    def _on_tree_clicked(self, index: QModelIndex) -> None:
        self._editor.attempt(partial(self._choose, index.row()))

    def _on_part_clicked(self, index: QModelIndex) -> None:
        self._editor.attempt(partial(self._preview_part, self._parts()[index.row()]))

    def _choose(self, at: int) -> None:
        self._chosen, proposal = at, self._proposals[at]
        if proposal.parts:
            self._preview(proposal.whole, f"Tree {proposal.rank} of {self.opinion.model_name}.")
        else:
            self._advice.preview(None)
            self._editor.tell(f"Tree {proposal.rank} is the tree on screen.")
        self._refresh()

    def _preview_part(self, part: Suggestion) -> None:
        session = self._editor.session
        session.go_to(session.index, span=part.span)
        self._preview(part, f"{self.opinion.model_name} suggests: {part.name} on {part.detail}.")

    def _preview(self, suggestion: Suggestion, message: str) -> None:
        self._previewed = suggestion
        self._advice.preview(suggestion)
        self._editor.canvas.setFocus()
        self._editor.tell(message)

    def _take(self, suggestion: Suggestion | None) -> None:
        if suggestion:
            self._editor.attempt(partial(review.take, self._editor, suggestion))

    def _take_proposals(self) -> None:
        if self.opinion.proposals != self._proposals:
            self._proposals, self._chosen = self.opinion.proposals, 0
            if self._advice.previewed is self._previewed:
                self._advice.preview(None)
        self._refresh()
        if self._when_answered and not self.opinion.is_waiting:
            (index, then), self._when_answered = self._when_answered, None
            if self.opinion.is_on and index == self._editor.session.index:
                self._editor.attempt(then)

    def _refresh(self) -> None:
        parts, previewed = self._parts(), self._advice.previewed
        marks = [Mark(*part.span, f"2nd: {part.mark}", "index", strong=part == previewed) for part in parts]
        self._editor.canvas.set_overlay(DOCK, marks)
        self.model_button.setText(menu_text(self.opinion.model_name))
        self.lists.show_content(bool(self._proposals), self.opinion.silence)
        self.trees.show_choices([_describe(proposal) for proposal in self._proposals], self._chosen)
        rows = [Choice(part.name, part.detail) for part in parts]
        self.parts.show_choices(rows, parts.index(previewed) if previewed in parts else -1)
        self.parts_title.setText(
            f"Where tree {self._chosen + 1} disagrees"
            if parts
            else f"Tree {self._chosen + 1} agrees with the tree on screen"
        )
        self.take_tree.setEnabled(bool(parts))
        self.take_part.setEnabled(previewed in parts)


def _describe(proposal: Proposal) -> Choice:
    detail = count_of(len(proposal.parts), "disagreement") if proposal.parts else "as on screen"
    return Choice(f"Tree {proposal.rank}", detail, percent(proposal.share))
