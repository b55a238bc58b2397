"""A tree to look at, beside others."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent

from app.canvas.scene import Options
from app.canvas.tree_canvas import TreeCanvas
from app.commands.viewing import options
from app.session.session import Session
from app.session.vocabulary import LabelsOnOffer
from parser_core.trees.tree import Span, Tree


class Preview(TreeCanvas):
    """It has the view that the user works in, and keeps what it was asked to show in sight as it is resized."""

    shrinking = 0.8

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self._session = session
        self._spans: list[Span] = []
        self.setAccessibleName(name)
        self.setFrameShape(TreeCanvas.Shape.StyledPanel)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        session.options_changed.connect(self._follow_view)

    def set_tree(self, tree: Tree | None, keep_place: bool = False) -> None:
        has_lemmas = tree is not None and LabelsOnOffer([tree]).has_lemmas
        self.show_tree(tree, keep_place, Options(options(self._session).view, lemmas=has_lemmas))

    def show_spans(self, spans: list[Span]) -> None:
        """As much of them as there is room for: their ends, and the bracket over the first."""
        self._spans = spans
        if layout := self.tree_layout:
            edges = {edge for start, end in spans for edge in (start, max(start, end - 1))}
            words = [box for box in layout.columns if box.start in edges]
            brackets = [box for box in layout.brackets if box.span in spans]
            for box in [*reversed(words), *brackets[:1]]:
                self.reveal(box)

    def _follow_view(self) -> None:
        if self.tree_layout and options(self._session).view != self.options.view:
            self.set_tree(self.tree_layout.tree)
            self.show_spans(self._spans)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.show_spans(self._spans)
