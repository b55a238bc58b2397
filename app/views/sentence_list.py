"""The sentence list, and above it the files of a corpus. Only the rows on screen are ever read.

The current sentence and those before and after it are written out in full.
"""

from collections.abc import Callable

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from app.canvas.ink import font, measure, pen
from app.commands import moving
from app.commands.editor import Editor
from app.session.order import FILTERS
from app.session.session import Session
from app.widgets.parts import column, combo, delay, named, row
from app.widgets.rows import ROOT, Index, direction_of, is_cut, keep_in_view, paint_current, paint_text
from app.widgets.theme import current_theme
from parser_core.corpus.comments import open_threads
from parser_core.corpus.sentence import Status
from parser_core.corpus.state.review import SENT_BACK, Progress, standing

_ROW_PADDING = 11
_ASIDES = 26  # kept free beside text that wraps
_MOST_LETTERS = 3000


def paint_status(painter: QPainter, at: QPointF, status: str | None) -> None:
    """A ring, half a disc, a tick, a ringed tick, a flag or an arrow back. None is a damaged tree."""
    theme, ring = current_theme(), QRectF(-5.5, -5.5, 11, 11)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(at)
    if status is None:
        painter.setPen(pen(theme.doubt, 2))
        painter.drawLines([QPointF(-4, -4), QPointF(4, 4), QPointF(-4, 4), QPointF(4, -4)])
    elif status == SENT_BACK:
        painter.setPen(pen(theme.doubt, 1.7))
        painter.drawPolyline([QPointF(5, -4.5), QPointF(5, 1.5), QPointF(-5, 1.5)])
        painter.drawPolyline([QPointF(-1.5, -2), QPointF(-5, 1.5), QPointF(-1.5, 5)])
    elif status == Status.FLAGGED:
        painter.setPen(pen(theme.doubt, 1.4))
        painter.setBrush(QColor(theme.doubt))
        painter.drawLine(QPointF(-4, 6), QPointF(-4, -5))
        painter.drawPolygon([QPointF(-4, -5), QPointF(5, -2), QPointF(-4, 1)])
    else:
        painter.setPen(pen(theme.line if status == Status.UNTOUCHED else theme.accent, 1.3))
        painter.drawEllipse(ring.adjusted(-2.7, -2.7, 2.7, 2.7) if status == "reviewed" else ring)
        painter.setBrush(QColor(theme.accent))
        if status == Status.IN_PROGRESS:
            painter.drawPie(ring, 90 * 16, 180 * 16)
        elif status != Status.UNTOUCHED:
            painter.drawEllipse(ring)
            painter.setPen(pen(theme.on_accent, 1.6))
            painter.drawPolyline([QPointF(-2.8, 0.2), QPointF(-0.8, 2.3), QPointF(3, -2.2)])
    painter.restore()


class _TextModel(QAbstractListModel):
    """The delegates paint the rows. Their text is here for screen readers."""

    def __init__(self, count: Callable[[], int], text: Callable[[int], str]) -> None:
        super().__init__()
        self._count, self._text = count, text

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._count()

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        is_text = role == Qt.ItemDataRole.DisplayRole and index.row() < self._count()
        return self._text(index.row()) if is_text else None

    def reload(self) -> None:
        self.beginResetModel()
        self.endResetModel()


class _SentenceDelegate(QStyledItemDelegate):
    def __init__(self, session: Session, parent: QTableView) -> None:
        super().__init__(parent)
        self._session, self._view = session, parent
        self.passages: dict[int, list[int]] = {}  # the rows that are written out, and the sentences in each

    def choose_passages(self) -> None:
        """A neighbour in the text that the list does not have beside the current row is written within it."""
        session, self.passages = self._session, {}
        rows, at = session.order.rows, session.order.row_of(session.index)
        if at is None or not session.document:
            return
        for step in (-1, 0, 1):
            if 0 <= (number := session.index + step) < len(session.document):
                is_beside = 0 <= at + step < len(rows) and rows[at + step] == number
                self.passages.setdefault(at + step * is_beside, []).append(number)

    def height(self, at: int) -> int:
        room = self._text_area(QRect(0, 0, self._view.columnWidth(0), 0), wraps=True)
        return sum(self._height_of(number, room) for number in self.passages[at]) + _ROW_PADDING

    def _text(self, number: int) -> str:
        document = self._session.require_document()
        text = " ".join(document[number].words) or document.preview(number)
        return self._session.vocabulary.running_text(text[:_MOST_LETTERS])

    def _height_of(self, number: int, room: QRect) -> int:
        return (
            self._view.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, self._text(number)).height()
        )

    def _text_area(self, rect: QRect, wraps: bool) -> QRect:
        digits = measure("0" * len(str(len(self._session.document or ()))), "tag")
        return rect.adjusted(38 + round(digits), 0, -_ASIDES if wraps else -8, 0)

    def _paint_passage(self, painter: QPainter, at: int, area: QRect) -> None:
        theme, line = current_theme(), self._view.fontMetrics().lineSpacing()
        area.setTop(area.top() + _ROW_PADDING // 2 + 1)
        painter.save()
        whole_lines = (self._view.viewport().height() - area.top()) // line
        painter.setClipRect(QRect(area.left(), area.top(), area.width(), whole_lines * line))
        for number in self.passages[at]:
            is_own = number == self._session.order.rows[at]
            painter.setPen(QColor(theme.text if is_own else theme.muted))
            painter.setLayoutDirection(direction_of(text := self._text(number)))
            painter.drawText(area, Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignLeading, text)
            area.setTop(area.top() + self._height_of(number, area))
        painter.restore()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        session, document, theme = self._session, self._session.document, current_theme()
        rect = QRect(option.rect)
        rect.setHeight(self._view.verticalHeader().defaultSectionSize())  # of the first line
        if (
            not document
            or index.row() >= len(session.order.rows)
            or rect.bottom() > self._view.viewport().height()
        ):
            return
        number = session.order.rows[index.row()]
        if number == session.index:
            paint_current(painter, option.rect)
        status = None if document.is_damaged(number) else standing(document.state(number))
        paint_status(painter, QPointF(rect.left() + 17, rect.center().y() + 1), status)
        painter.setFont(font("tag"))
        rect = self._text_area(rect, wraps=False)
        margin = QRect(0, rect.top(), rect.left() - 8, rect.height())
        paint_text(painter, margin, str(number + 1), theme.muted, right=True)
        doubt = session.order.doubts[number] if session.order.by_doubt else None
        asides = [
            "!" * bool(document[number].notice),
            "✎" * bool(open_threads(document.state(number).comments)),
            "" if doubt is None else f"{doubt:.1f}",
        ]
        if aside := " ".join(filter(None, asides)):
            rect.setRight(rect.right() - paint_text(painter, rect, aside, theme.doubt, right=True) - 6)
        painter.setFont(option.font)
        if index.row() in self.passages:
            self._paint_passage(painter, index.row(), self._text_area(option.rect, wraps=True))
            return
        faint = status is None or document.needs_parse(number)
        text = session.vocabulary.running_text(document.preview(number)[:200])
        is_turned = direction_of(text) is Qt.LayoutDirection.RightToLeft
        shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, rect.width())
        paint_text(painter, rect, shown, theme.muted if faint else theme.text, right=is_turned)


class _FileDelegate(QStyledItemDelegate):
    def __init__(self, session: Session, progress: dict[int, Progress], parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._progress = session, progress

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        corpus, theme, file = self._session.corpus, current_theme(), index.row()
        if corpus is None or is_cut(option):
            return
        if file == self._session.file:
            paint_current(painter, option.rect)
        rect = option.rect.adjusted(11, 0, -8, -4)
        if progress := self._progress.get(file):
            bar = QRect(rect.left(), rect.bottom() - 1, rect.width(), 2)
            painter.fillRect(bar, QColor(theme.border))
            bar.setWidth(bar.width() * progress.accepted // max(progress.total, 1))
            painter.fillRect(bar, QColor(theme.accent))
            painter.setFont(font("tag"))
            count = f"{progress.accepted:,} / {progress.total:,}"
            rect.setRight(rect.right() - paint_text(painter, rect, count, theme.muted, right=True) - 6)
        painter.setFont(option.font)
        modified = file in corpus.opened and corpus.opened[file].is_modified
        paint_text(painter, rect, "• " * modified + corpus.name(file), theme.text)


def _rows_view(model: QAbstractListModel, name: str, padding: int) -> QTableView:
    """A table, because a list view visits every row whenever it is laid out."""
    view = named(name, QTableView())
    view.setModel(model)
    view.setShowGrid(False)
    view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    view.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
    view.horizontalHeader().hide()
    view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    view.verticalHeader().hide()
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + padding)
    return view


class SentenceList(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor, self._session = editor, editor.session
        session = editor.session
        self.file_progress: dict[int, Progress] = {}
        self._corpus: object = None
        self._file_model = _TextModel(lambda: len(session.corpus or ()), session.name_of)
        self.model = _TextModel(
            lambda: len(session.order.rows),
            lambda at: session.require_document().preview(session.order.rows[at]),
        )
        self.files = _rows_view(self._file_model, "Files", 16)
        self.files.setItemDelegate(_FileDelegate(session, self.file_progress, self))
        self.view = _rows_view(self.model, "Sentences", _ROW_PADDING)
        self._delegate = _SentenceDelegate(session, self.view)
        self.view.setItemDelegate(self._delegate)
        self.view.horizontalHeader().sectionResized.connect(self._write_out)
        self.filter = combo("Show", {str(name): text for name, text in FILTERS.items()})
        self.sorting = combo("Sort", {False: "In order", True: "By doubt"})
        for box in (self.filter, self.sorting):
            box.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            box.activated.connect(self._arrange)
        choices = row(self.filter, self.sorting, spacing=6, margins=(8, 6, 8, 6))
        self.setLayout(column(self.files, choices, self.view, grows=self.view, spacing=0))
        self.files.hide()
        self._rewriting = delay(self, 200, self._write_out)  # An edit may have changed the words.
        self._counting = delay(self, 30, self._count_next_file)
        self.files.verticalScrollBar().valueChanged.connect(self._count_next_file)
        self.view.pressed.connect(self._go_to_row)
        self.files.pressed.connect(self._go_to_file)
        session.document_changed.connect(self._show_document)
        session.order_changed.connect(self._show_order)
        session.sentence_changed.connect(self._show_current)
        session.sentences_replaced.connect(self._repaint_row)
        session.saved.connect(self._count_this_file)

    def sizeHint(self) -> QSize:
        return QSize(320, 420)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if (at := self._session.order.row_of(self._session.index)) is not None:
            keep_in_view(self.view, self.model.index(at), event)

    def _arrange(self) -> None:
        self._session.arrange(self.sorting.currentIndex() == 1, self.filter.currentData())

    def _go_to_row(self, index: QModelIndex) -> None:
        self._editor.canvas.setFocus()
        self._session.go_to(self._session.order.rows[index.row()])

    def _go_to_file(self, index: QModelIndex) -> None:
        self._editor.canvas.setFocus()
        moving.show_file(self._editor, index.row())

    def _show_document(self) -> None:
        corpus = self._session.corpus
        if corpus is not self._corpus:
            self._corpus = corpus
            self.file_progress.clear()
            self._file_model.reload()
            self.files.setVisible(corpus is not None)
            self.files.setFixedHeight(
                min(len(corpus or ()), 6) * self.files.verticalHeader().defaultSectionSize() + 2
            )
        if corpus:
            self.files.scrollTo(self._file_model.index(self._session.file))
            self.files.viewport().update()
            self._counting.start()
        self._show_order()

    def _count_next_file(self) -> None:
        """Only files that are in view are read, one at a time."""
        corpus = self._session.corpus
        first = max(self.files.rowAt(0), 0)
        in_view = range(first, min(first + 7, len(corpus or ())))
        file = next((file for file in in_view if file not in self.file_progress), None)
        if corpus and file is not None:
            self.file_progress[file] = corpus.progress(file)
            self.files.viewport().update()
            self._counting.start()

    def _show_order(self) -> None:
        self.filter.setCurrentIndex(self.filter.findData(str(self._session.order.filter)))
        self.sorting.setCurrentIndex(self._session.order.by_doubt)
        self.model.reload()
        if self._session.order.by_doubt:
            self._write_out()
            self.view.scrollToTop()
        else:
            self._show_current()

    def _write_out(self) -> None:
        for at in self._delegate.passages:
            self.view.setRowHeight(at, self.view.verticalHeader().defaultSectionSize())
        self._delegate.choose_passages()
        for at in self._delegate.passages:
            self.view.setRowHeight(at, self._delegate.height(at))
        self.view.updateGeometries()

    def _show_current(self) -> None:
        self._write_out()
        if (at := self._session.order.row_of(self._session.index)) is not None:
            for near in (min(at + 2, self.model.rowCount() - 1), max(at - 1, 0), at):
                self.view.scrollTo(self.model.index(near))
        self.view.viewport().update()

    def _repaint_row(self, file: int, start: int) -> None:
        if (at := self._session.order.row_of(start)) is not None:
            self.view.update(self.model.index(at))
        if abs(start - self._session.index) <= 1:
            self._rewriting.start()
        self._recount(file)

    def _count_this_file(self) -> None:
        self._recount(self._session.file)

    def _recount(self, file: int) -> None:
        self.file_progress.pop(file, None)
        self._counting.start()
