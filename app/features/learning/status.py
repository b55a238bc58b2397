"""Shows how learning stands: quietly in the status bar, and in a banner when the user must know or act."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QProgressBar

from app.commands.editor import Editor
from app.commands.installing import with_torch
from app.features.learning.heads import HeadsKeeper
from app.session.wording import count_of
from app.widgets.parts import Label, as_sentence, named
from parser_core.basics import torch_setup

_FEW = 3  # trees, which are learnt too soon for a bar to be worth showing


class LearningStatus(QObject):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor.window)
        self._editor, self._heads = editor, editor.part(HeadsKeeper)
        self.label, self.banner = Label(role="muted"), editor.add_banner()
        self.bar = named("Learning", QProgressBar(maximum=100, textVisible=False))
        self.bar.setFixedSize(110, 8)
        for place, widget in enumerate((self.label, self.bar), 2):
            editor.window.statusBar().insertPermanentWidget(place, widget)
        self._said = ""
        self._heads.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        heads = self._heads
        count, known = heads.accepted.texts.total(), len(heads.learnt or ())
        is_long = heads.share is not None and (not heads.is_learning or abs(count - known) > _FEW)
        if not heads.is_wanted or heads.trouble or torch_setup.is_missing():
            text = ""
        elif heads.is_learning and count:
            text = f"Learning {count_of(count, 'tree')}…" if is_long else "Learning…"
        else:
            text = "Relearning…" if is_long else f"Learnt {count_of(known, 'tree')}" if known else ""
        self.label.setText(text)
        self.label.setVisible(bool(text))
        self.bar.setValue(round(100 * (heads.share or 0)))
        self.bar.setVisible(bool(text) and is_long)
        notice, buttons = self._notice()
        if notice != self._said:  # One that was dismissed stays away.
            self._said = notice
            self.banner.say(notice, buttons) if notice else self.banner.clear()

    def _notice(self) -> tuple[str, dict[str, Callable[[], object]]]:
        heads = self._heads
        if not heads.is_wanted:
            return "", {}
        if torch_setup.is_missing():
            install = partial(with_torch, self._editor, "Learning", heads.try_again)
            text = "To learn from the trees that you accept, the parser needs PyTorch."
            return text, {"Install PyTorch…": install}
        if heads.trouble:
            text = f"⚠ The parser could not learn, but no tree is lost. {as_sentence(heads.trouble)}"
            return text, {"Try again": heads.try_again}
        if heads.clash:
            return f"⚠ {heads.clash}", {}
        if heads.accepted.is_complete and not heads.accepted.texts:
            key = self._editor.actions.key_text
            return (
                f"The first tree is yours to make: tag each word ({key('tag')}), bracket the phrases "
                f"({key('label')}), and accept it ({key('accept')}). The parser learns from each one."
            ), {}
        return "", {}
