"""Draws a laid-out tree in any view, on screen and in pictures. No colour is without a shape or text beside it."""

from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from app.canvas.arrows import paint_arc, paint_badge
from app.canvas.ink import draw_rounded, draw_text, is_mirrored, measure, pen, qt_rect
from app.canvas.layout import Line, Placed, SceneLayout
from app.canvas.levels_layout import IOBES_HEIGHT
from app.canvas.look import DOUBTFUL_BELOW, Look
from app.canvas.scene import Box, Kind, Rect
from app.session.wording import percent
from app.widgets.theme import Theme
from parser_core.trees.labels import category
from parser_core.trees.levels import iobes_tags, to_levels
from parser_core.trees.wordless import NodeName

_THINNEST_LABELLED = 10.0
_PERCENTAGE = 30.0
_TINT = 70  # of a scheme's colour, out of 255, so that text reads on it in both themes


class TreePainter:
    """Paints in the layout's coordinates, and only what lies in `visible`."""

    def __init__(
        self, painter: QPainter, layout: SceneLayout, look: Look, theme: Theme, visible: Rect
    ) -> None:
        self.painter, self.layout, self.look, self.theme, self.visible = painter, layout, look, theme, visible
        self._rounded, self._text = partial(draw_rounded, painter), partial(draw_text, painter)
        self._selected = layout.cover(*look.selected_span) if look.selected_span else []
        self._selected_indices = {
            arc.index
            for arc in layout.arcs
            for box in (arc.source, arc.target)
            if {box.address, _top_of_wordless(box).address} & look.selected
        }
        levels = to_levels(layout.tree.chains()) if layout.options.iobes else []
        self._iobes = {at: iobes_tags(level, len(layout.word_columns)) for at, level in enumerate(levels, 1)}
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)

    def paint(self) -> None:
        layout, look, theme = self.layout, self.look, self.theme
        for words in self._selected:
            outline = pen(theme.accent, 2) if look.selected_words else None
            self._rounded(qt_rect(words).adjusted(-1, 0, 1, 0), theme.wash, outline)
            if space := layout.space_over(words):
                self.painter.fillRect(qt_rect(space).adjusted(-2, 0, 2, 0), _faint(theme.accent, 16))
        self._lines(layout.lines, getattr(theme, layout.line_colour))
        self._lines(layout.underlines, theme.index, 1.2)
        if layout.words_in_a_row and self._iobes:
            self._iobes_rows()
        for column in layout.columns:
            if self._shows(*column.rect):
                self._column(column)
        # A selected bracket's frame lies over its neighbours.
        for box in sorted(layout.brackets, key=lambda box: box.address in look.selected):
            self._bracket(box)
        for arc in layout.arcs:
            paint_arc(self.painter, arc, theme, arc.index in self._selected_indices)
        for arc in layout.arcs:
            paint_badge(self.painter, arc, theme, arc.index in self._selected_indices)
        for placed in sorted(layout.marks, key=lambda placed: placed.mark.strong):
            self._mark(placed)
        for ghost in look.ghosts:
            self._ghost(ghost)

    def _shows(self, left: float, top: float, right: float, bottom: float) -> bool:
        view = self.visible
        return right >= view.left and left <= view.right and bottom >= view.top and top <= view.bottom

    def _in_view(self, rect: QRectF) -> QRectF:
        """The part of a wide bar that is on screen, so that its label is never scrolled out of sight."""
        left, right = max(rect.left(), self.visible.left), min(rect.right(), self.visible.right)
        return QRectF(left, rect.top(), right - left, rect.height()) if right - left > 50 else QRectF(rect)

    def _lines(self, lines: Sequence[Line], colour: str, width: float = 1.0, dashed: bool = False) -> None:
        self.painter.setPen(pen(colour, width, dashed))
        for x, y, to_x, to_y in lines:
            if self._shows(min(x, to_x), min(y, to_y), max(x, to_x), max(y, to_y)):
                self.painter.drawLine(QLineF(x, y, to_x, to_y))

    def _iobes_rows(self) -> None:
        words = [box for box in self.layout.columns if box.kind is Kind.WORD and self._shows(*box.rect)]
        for band in self.layout.bands:
            is_tall = band.level in self._iobes and band.bottom - band.top > IOBES_HEIGHT
            floor = min(
                (column.top for column in self.layout.columns if column.top >= band.bottom), default=0
            )
            for column in (column for column in words if is_tall and column.top == floor):
                tag = self._iobes[band.level][column.start]
                width = min(column.right - column.left + 4, measure(tag, "small") + 6)
                rect = QRectF(column.middle - width / 2, band.bottom - IOBES_HEIGHT, width, 13)
                self._rounded(rect, self.theme.canvas)
                self._iobes_tag(rect, tag)

    def _iobes_tag(self, rect: QRectF, tag: str) -> None:
        self._text(rect, tag, "small", self.theme.line if tag == "O" else self.theme.text)

    def _is_changed(self, box: Box) -> bool:
        return box.span in self.look.changed or box.address in self.look.changed_nodes

    def _bracket(self, box: Box) -> None:
        theme, look, layout = self.theme, self.look, self.layout
        pinned, proposed = box.span in look.pinned, box.span in look.proposed
        figure = look.empty_confidence.get(box.address, look.confidence.get(box.span, 1.0))
        doubtful, changed = figure < DOUBTFUL_BELOW and not pinned, self._is_changed(box) and not pinned
        is_framed, radius = layout.frames_labels or look.predicted, 10 if look.predicted and not pinned else 4
        fill = (theme.canvas if look.predicted else theme.bar) if is_framed else None
        fill = theme.accent if pinned else theme.changed if changed else fill
        outline = None
        if doubtful:
            outline = pen(theme.doubt, 1.3, True)
        elif (is_framed or proposed) and not pinned:
            outline = pen(theme.index if box.start == box.end else theme.line, 1, proposed)
        for number, piece in enumerate(box.pieces):
            if not self._shows(*piece):
                continue
            rect, open_ends = qt_rect(piece), (number > 0, number < len(box.later_pieces))
            if box.level == look.level and not layout.bands:
                self._rounded(rect.adjusted(-3, -3, 3, 3), theme.wash, None, radius + 2)
            if rect.height() < _THINNEST_LABELLED:
                ink = theme.accent if pinned else theme.doubt if doubtful or changed else theme.line
                self._bar(rect, _faint(ink, 220), None, 1, open_ends)
            else:
                self._bar(rect, fill, outline, radius, open_ends)
                if (colour := look.colours.get(box.label)) and not (pinned or changed):
                    self._bar(rect, _faint(colour, _TINT), None, radius, open_ends)
                if not number:
                    self._label(box, self._in_view(rect), figure if doubtful else None, changed)
                elif rect.width() > measure(text := f"… {box.label}", "tag") + 8:
                    self._text(rect, text, "tag", theme.on_accent if pinned else theme.muted)
            for frame in self._frames(box):
                self._bar(rect.adjusted(-2, -2, 2, 2), None, frame, radius + 2, open_ends)
        if box in layout.handles:
            self._handle(qt_rect(layout.handles[box]).center(), box.children[0].kind is Kind.FOLDED)

    def _bar(
        self,
        rect: QRectF,
        fill: str | QColor | None,
        outline: QPen | None,
        radius: float,
        open_ends: tuple[bool, bool],
    ) -> None:
        """An open end is cut off, to show that the bracket goes on in another line."""
        radius = min(radius, rect.height() / 2)
        if not any(open_ends):
            self._rounded(rect, fill, outline, radius)
            return
        start, end = open_ends
        self.painter.save()
        self.painter.setClipRect(
            rect.adjusted(-3 * (not start), -3, 3 * (not end), 3), Qt.ClipOperation.IntersectClip
        )
        self._rounded(rect.adjusted(-16 * start, 0, 16 * end, 0), fill, outline, radius)
        self.painter.restore()

    def _label(self, box: Box, bar: QRectF, doubt: float | None, changed: bool) -> None:
        """With what there is room for of its pin or its mark of change, and its percentage."""
        theme, look, pinned = self.theme, self.look, box.span in self.look.pinned
        label, ink = self.layout.shortened(box.label), theme.on_accent if pinned else theme.text
        function = look.label_confidence.get(box.address, 1.0)
        if doubt is None and function < DOUBTFUL_BELOW and not pinned:
            doubt = function
        has_new_tags = box.address in look.changed_function_tags and not changed
        width = min(measure(label, "label"), bar.width())
        sign = 10 * (pinned or changed or has_new_tags)
        is_inside = bar.width() >= width + sign + 4
        has_figure = doubt is not None and box.start < box.end
        is_hemmed_in = self.layout.words_in_a_row and box.address in look.selected  # by its own frame
        figure = _PERCENTAGE * (has_figure and bar.width() >= width + sign + _PERCENTAGE + 6)
        text = QRectF(
            bar.center().x() - (width - sign * is_inside + figure) / 2, bar.top(), width, bar.height()
        )
        if has_new_tags:
            self._rounded(self._suffix(text, label).adjusted(-2, 1, 2, -1), theme.changed, None, 3)
            ink = theme.text
        self._text(text.adjusted(-1, 0, 1, 0), label, "label", ink)
        if function < DOUBTFUL_BELOW:
            self._squiggle(self._suffix(text, label), theme.on_accent if pinned else theme.doubt)
        corner = QPointF(text.left() - 6, bar.center().y()) if is_inside else bar.topLeft() + QPointF(2, -1)
        if pinned:
            self._pin(corner, theme.on_accent if is_inside else theme.accent)
        elif sign:
            self._delta(corner)
        if figure:
            self._text(
                QRectF(text.right(), bar.top(), figure, bar.height()), percent(doubt), "small", theme.doubt
            )
        elif (
            has_figure
            and not is_hemmed_in
            and not (box.parent and box.parent.span == box.span)
            and (aside := self.layout.aside(box))
        ):
            self._rounded(qt_rect(aside), None if self.layout.bands else theme.canvas)
            self._text(qt_rect(aside), percent(doubt), "small", theme.doubt)

    def _suffix(self, text: QRectF, label: str) -> QRectF:
        """The part of a label after its category, or all of a label that has none."""
        head = measure(category(label), "label") * (category(label) != label)
        return text.adjusted(0, 0, -head, 0) if is_mirrored(self.painter) else text.adjusted(head, 0, 0, 0)

    def _squiggle(self, text: QRectF, colour: str) -> None:
        y, steps = text.center().y() + 6.3, range(int(text.width() / 2.5) + 1)
        self.painter.setPen(pen(colour, 1.2))
        self.painter.drawPolyline([QPointF(text.left() + 2.5 * step, y + 1.8 * (step % 2)) for step in steps])

    def _delta(self, at: QPointF) -> None:
        self.painter.setPen(pen(self.theme.text))
        self.painter.setBrush(QColor(self.theme.changed))
        self.painter.drawPolygon([at + QPointF(*corner) for corner in ((0, -3.5), (3.5, 3.5), (-3.5, 3.5))])

    def _pin(self, at: QPointF, colour: str) -> None:
        self.painter.setPen(pen(colour, 1.2))
        self.painter.setBrush(QColor(colour))
        self.painter.drawLine(at, at + QPointF(0, 5))
        self.painter.drawEllipse(at + QPointF(0, -2), 2, 2)

    def _handle(self, at: QPointF, is_folded: bool) -> None:
        corners = [(-1.5, -3.5), (2, 0), (-1.5, 3.5)] if is_folded else [(-2.5, -1.5), (1, 2), (4.5, -1.5)]
        self.painter.setPen(pen(self.theme.muted, 1.4))
        self.painter.drawPolyline([at + QPointF(*corner) for corner in corners])

    def _frames(self, box: Box) -> Iterator[QPen]:
        if box.address in self.look.selected:
            yield pen(self.theme.text if box.level else self.theme.accent, 2)
        if box.address in self.look.held:
            yield pen(self.theme.index, 3.5, True)

    def _column(self, box: Box) -> None:
        theme, look, rect = self.theme, self.look, qt_rect(box.rect)
        parts = {name: qt_rect(part) for name, part in self.layout.parts(box).items()}
        is_word = box.kind is Kind.WORD
        tag, tag_ink = box.label, theme.muted
        if is_word and box.start in look.pinned_tags:
            self._rounded(parts["tag"], theme.accent)
            tag_ink = theme.on_accent
        elif is_word and box.start in look.changed_tags:
            self._rounded(parts["tag"], theme.changed)
            self._delta(parts["tag"].topLeft() + QPointF(0, 2))
            tag_ink = theme.text
        elif box.kind is Kind.EMPTY:
            tag, tag_ink = self._empty_element(box, rect, parts["tag"])
        elif is_word and (colour := look.colours.get(tag)):
            self._rounded(parts["tag"], _faint(colour, _TINT))
            tag_ink = theme.text
        if (
            is_word
            and box.start not in look.pinned_tags
            and look.label_confidence.get(box.address, 1) < DOUBTFUL_BELOW
        ):
            half = parts["tag"].width() / 2 - max(measure(tag, "tag"), 10) / 2
            self._squiggle(parts["tag"].adjusted(half, 0, -half, 0), tag_ink := theme.doubt)
        if "tag" in parts and look.shows_tags:
            self._text(parts["tag"], tag, "tag", tag_ink)
        ink = {Kind.WORD: theme.text, Kind.EMPTY: theme.index}.get(box.kind, theme.muted)
        self._text(parts["word"], box.text, "word" if is_word else "empty", ink)
        if box.lemma:
            self._text(parts["lemma"], box.lemma, "lemma", theme.muted)
        if is_word and "iobes" in parts and (tags := self._iobes.get(max(look.level, 1))):
            self._iobes_tag(parts["iobes"], tags[box.start])
        for frame in self._frames(box) if box.kind is not Kind.FOLDED else ():
            self._rounded(rect.adjusted(-1, 0, 1, 0), None, frame)

    def _empty_element(self, box: Box, rect: QRectF, tag_rect: QRectF) -> tuple[str, str]:
        """Returns its tag and ink. A percentage takes the place of -NONE-, where no bracket can cover it."""
        theme, look, top = self.theme, self.look, _top_of_wordless(box)
        is_bare = top is box  # With no bracket of its own, as 0 has none, it bears the marks itself.
        if box.span in look.pinned:
            self._rounded(tag_rect, theme.accent if is_bare else None)
            return box.label, theme.on_accent if is_bare else theme.muted
        confidence, changed = look.empty_confidence.get(top.address), is_bare and self._is_changed(box)
        doubtful = confidence is not None and confidence < DOUBTFUL_BELOW
        marked, colour = doubtful or box.span in look.proposed, theme.doubt if doubtful else theme.index
        if is_bare:
            outline = pen(colour, 1, True) if marked else None
            self._rounded(rect.adjusted(1, 1, -1, -1), theme.changed if changed else None, outline, 8)
        if changed:
            self._delta(rect.topLeft() + QPointF(2, 2))
        tag = f"{box.label.removeprefix('-NONE-')} {percent(confidence)}".lstrip()
        has_figure = marked and confidence is not None and measure(tag, "tag") <= tag_rect.width()
        return tag if has_figure else box.label, colour if marked else theme.muted

    def _mark(self, placed: Placed) -> None:
        mark, text, rect = placed.mark, placed.text, qt_rect(placed.rect)
        colour = getattr(self.theme, mark.colour)
        underlines = [(left, bottom + 1, right, bottom + 1) for left, _, right, bottom in placed.underlines]
        self._lines(underlines, colour, 2 if mark.strong else 1, not mark.strong)
        self._rounded(rect, colour if mark.strong else self.theme.canvas, pen(colour, 1, not mark.strong))
        ink = self.theme.canvas if mark.strong else colour
        self._text(self._in_view(rect), text, "tag", ink)

    def _ghost(self, ghost: NodeName) -> None:
        """A dashed bar with its label struck out."""
        theme, pieces = self.theme, [qt_rect(each) for each in self.layout.ghost(ghost.start, ghost.end)]
        self.painter.setOpacity(self.look.ghost_strength)
        for piece in pieces:
            self._rounded(piece, _faint(theme.muted, 45), pen(theme.muted, 1, True), 7)
        if pieces:
            label = QRectF(pieces[0].left(), pieces[0].top(), measure(ghost.category, "tag") + 12, 15)
            self._rounded(label, theme.muted, None, 7)
            self._text(label, ghost.category, "tag", theme.canvas)
            self.painter.drawLine(
                QLineF(label.left() + 4, label.center().y(), label.right() - 4, label.center().y())
            )
        self.painter.setOpacity(1)


def _faint(colour: str, alpha: int) -> QColor:
    faint = QColor(colour)
    faint.setAlpha(alpha)
    return faint


def _top_of_wordless(box: Box) -> Box:
    while box.start == box.end and box.parent and box.parent.span == box.span:
        box = box.parent
    return box
