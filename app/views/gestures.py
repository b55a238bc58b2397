"""What the mouse does on the editor's canvas, in any view."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from typing import Literal

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QApplication

from app.canvas.ink import draw_rounded, pen
from app.canvas.layout import Edge, SceneLayout, nearest
from app.canvas.scene import Box, Kind
from app.commands import attaching, brackets, empty_elements
from app.commands.editor import Editor
from app.session.selection import Selection
from app.views.context_menu import show_context_menu
from app.widgets.theme import current_theme
from parser_core.basics.errors import InputError
from parser_core.trees.tree import Address, Span

_EDGE_GRIP = 7
_SCROLL_STEP = 15
_ON_PARTS = {"tag": "tag", "lemma": "correct_lemma"}


@dataclass
class _Drag:
    kind: Edge | Literal["words", "move"]
    box: Box
    origin: QPointF
    sweeps: bool  # It began on a word, and selects words until it comes among the brackets.
    carries: Selection | None  # the range that it began in, which it takes along among the brackets
    point: QPointF | None = None  # None until the mouse has moved far enough
    targets: Collection[Address] | None = None


class Gestures:
    def __init__(self, editor: Editor) -> None:
        self._editor, self._session, self._canvas = editor, editor.session, editor.canvas
        self._drag: _Drag | None = None

    @property
    def is_dragging(self) -> bool:
        return self._drag is not None

    def cancel(self) -> None:
        self._drag = None

    @property
    def _layout(self) -> SceneLayout:
        assert self._canvas.tree_layout is not None
        return self._canvas.tree_layout

    def press(self, event: QMouseEvent) -> None:
        self._drag = None
        self._editor.assistant.advice.preview(None)
        session, point, box = self._session, event.position(), self._canvas.box_at(event.position())
        if session.selection is None:
            return
        if event.button() == Qt.MouseButton.RightButton:
            self._right_click(box, event)
        elif event.button() != Qt.MouseButton.LeftButton:
            return
        elif self._canvas.is_in_gutter(point):
            if level := self._canvas.level_at(point):
                session.go_to_level(level)
        elif box is None:
            self._click_beside(point)
        elif event.modifiers() & Qt.KeyboardModifier.ControlModifier and box.address:
            after = self._canvas.to_layout(point)[0] > box.middle
            self._editor.attempt(
                partial(empty_elements.insert_trace, self._editor, session.selection, box.address, after)
            )
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            session.select(Selection(session.selection.outline, session.selection.anchor, box.address))
        else:
            self._begin_drag(box, point)

    def double_click(self, event: QMouseEvent) -> None:
        box = self._canvas.box_at(event.position())
        if event.button() != Qt.MouseButton.LeftButton or event.modifiers():
            return
        if box is None:
            self.press(event)
            return
        self._session.select_node(box.address)
        if box.kind is Kind.WORD:
            part = self._layout.part_at(box, *self._canvas.to_layout(event.position()))
            self._editor.actions.run(_ON_PARTS.get(part, "correct_word"))
        else:
            self._editor.actions.run(
                {Kind.FOLDED: "fold", Kind.BRACKET: "label"}.get(box.kind, "correct_word")
            )

    def move(self, event: QMouseEvent) -> None:
        drag, point, viewport = self._drag, event.position(), self._canvas.viewport()
        if drag is None:
            on_edge = self._edge_at(self._canvas.box_at(point), point)
            viewport.setCursor(Qt.CursorShape.SizeHorCursor if on_edge else Qt.CursorShape.ArrowCursor)
            return
        if not self._still_applies(drag):
            return
        if drag.point is None and (point - drag.origin).manhattanLength() < QApplication.startDragDistance():
            return
        drag.point = point
        self._canvas.scroll_by(
            _SCROLL_STEP * ((point.x() > viewport.width() - 12) - (point.x() < 12)),
            _SCROLL_STEP * ((point.y() > viewport.height() - 12) - (point.y() < 12)),
        )
        if drag.sweeps:
            self._sweep(drag, point)
        if drag.kind == "move" and drag.targets is None:
            try:
                drag.targets = attaching.targets(self._editor, self._session.selected())
            except InputError as error:
                drag.targets = ()
                self._session.tell(str(error), warning=True)
        viewport.update()

    def release(self, event: QMouseEvent) -> None:
        drag, point = self._drag, event.position()
        if drag is None or not self._still_applies(drag):
            return
        self._drag = None
        selection, target = self._session.selected(), self._host_at(drag, point)
        if drag.point is None:
            self._session.select_node(drag.box.address)
        elif drag.kind in ("start", "end"):
            span = self._dragged_span(drag, point)
            self._editor.attempt(partial(brackets.move_edge, self._editor, drag.box.span, span))
        elif drag.kind == "move" and target and target.level and not selection.contains(target.address):
            position = self._position_in(target, point)
            self._editor.attempt(partial(attaching.move, self._editor, selection, target.address, position))
        self._canvas.viewport().update()

    def _host_at(self, drag: _Drag, point: QPointF) -> Box | None:
        """A bracket that is dropped on a word goes to that word's phrase."""
        box = self._canvas.box_at(point)
        return box.parent if box and box.kind is Kind.WORD and drag.box.level else box

    def _edge_at(self, box: Box | None, point: QPointF) -> Edge | None:
        if box is None or box.kind is not Kind.BRACKET or box.start == box.end:
            return None
        return self._layout.edge_at(box, *self._canvas.to_layout(point), _EDGE_GRIP / self._canvas.zoom)

    def _click_beside(self, point: QPointF) -> None:
        """On a mark, or on the handle that folds a bracket."""
        layout, at = self._layout, self._canvas.to_layout(point)
        for placed in layout.marks:
            if not placed.rect.distance(*at):
                self._session.go_to(self._session.index, span=(placed.mark.start, placed.mark.end))
        for box, handle in layout.handles.items():
            if not handle.distance(*at):
                self._session.select_node(box.address)
                self._editor.actions.run("fold")

    def _begin_drag(self, box: Box, point: QPointF) -> None:
        selection = self._session.selected()
        in_range = not selection.is_single and selection.contains(box.address)
        kind = self._edge_at(box, point) or ("move" if box.level else "words")
        self._drag = _Drag(kind, box, point, kind == "words", selection if in_range else None)
        if not in_range:
            self._session.select_node(box.address)

    def _right_click(self, box: Box | None, event: QMouseEvent) -> None:
        selection = self._session.selected()
        is_elsewhere = box and not selection.contains(box.address) and box.address != selection.parent().focus
        if box and box.level and is_elsewhere and self._session.selection_is_chosen:
            self._editor.attempt(partial(attaching.move, self._editor, selection, box.address))
        else:
            show_context_menu(self._editor, box, event.globalPosition().toPoint())

    def _sweep(self, drag: _Drag, point: QPointF) -> None:
        """Up from a row of words, a drag carries all that it has selected.

        In the other views the way to a bracket leads over other words, so it carries only its first.
        """
        layout, (x, y) = self._layout, self._canvas.to_layout(point)
        over = layout.box_at(x, y)
        if layout.is_over_words(y) if layout.words_in_a_row else over and over.level:
            drag.kind = "move"
            if drag.carries and drag.carries.outline is self._session.outline:
                self._session.select(drag.carries)
            elif not layout.words_in_a_row:
                self._session.select_node(drag.box.address)
        else:
            drag.kind, drag.targets = "words", None
            outline = self._session.selected().outline
            self._session.select(Selection(outline, drag.box.address, nearest(layout.columns, x, y).address))

    def _still_applies(self, drag: _Drag) -> bool:
        """A re-decode may land, or a key be pressed, in the middle of a drag."""
        box = self._canvas.box_of(drag.box.address)
        if box is None or (box.address, box.span) != (drag.box.address, drag.box.span):
            self._drag = None
            self._canvas.viewport().update()
        return self._drag is not None

    def _dragged_span(self, drag: _Drag, point: QPointF) -> Span:
        layout, at, (start, end) = self._layout, self._canvas.to_layout(point), drag.box.span
        if drag.kind == "start":
            return layout.edge_word(layout.word_columns[:end], "start", *at).start, end
        return start, layout.edge_word(layout.word_columns[start:], "end", *at).end

    def _position_in(self, target: Box, point: QPointF) -> int | None:
        """Words keep their order, so only what has none is given a place."""
        if self._session.selected().has_words:
            return None
        return self._layout.position_in(target, *self._canvas.to_layout(point))

    def paint(self, painter: QPainter) -> None:
        drag, canvas, accent = self._drag, self._canvas, current_theme().accent
        if drag is None or drag.point is None or drag.kind == "words" or not self._still_applies(drag):
            return
        dashed, rect = pen(accent, 2, dashed=True), canvas.rect_of(drag.box)
        if drag.kind == "move" or not self._layout.words_in_a_row:
            painter.setPen(dashed)
            painter.drawLine(QLineF(rect.center(), drag.point))
        if drag.kind == "move":
            self._paint_targets(painter, drag.targets or (), self._host_at(drag, drag.point), drag.point)
            return
        for words in self._layout.cover(*self._dragged_span(drag, drag.point)):
            space = self._layout.space_over(words) or words
            top = drag.box.top if space.top <= drag.box.top < space.bottom else space.top
            draw_rounded(painter, canvas.from_layout(words._replace(top=top)), None, dashed, 6)

    def _paint_targets(
        self, painter: QPainter, targets: Collection[Address], host: Box | None, point: QPointF
    ) -> None:
        accent = current_theme().accent
        for box in self._layout.brackets:
            if box.address not in targets:
                continue
            is_under = host is box
            outline = pen(accent, 3) if is_under else pen(accent, 1.5, dashed=True)
            for piece in box.pieces if is_under else [box.rect]:
                draw_rounded(
                    painter, self._canvas.from_layout(piece).adjusted(-1, -1, 1, 1), None, outline, 6
                )
            if is_under and (position := self._position_in(box, point)) is not None:
                is_last = position == len(box.children)
                child = box.children[-1].pieces[-1] if is_last else box.children[position].rect
                x = child.right + 2 if is_last else child.left - 2
                line = self._canvas.from_layout(child._replace(left=x, right=x))
                painter.drawLine(QLineF(line.topLeft(), line.bottomLeft()))
