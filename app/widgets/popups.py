"""Where a pop-up goes, so that it does not cover what it is about."""

from PySide6.QtCore import QPoint, QRect, QSize

_GAP = 8
NARROWEST = 280


def clear_of(
    subject: QRect, size: QSize, bounds: QRect, may_narrow: bool = False, drawing: QRect | None = None
) -> QRect:
    """Above, below or beside the subject: the first that covers least of it, and then of `drawing`."""
    drawing = drawing or subject
    inside, across = bounds.adjusted(_GAP, _GAP, -_GAP, -_GAP), subject.center().x() - size.width() // 2
    narrowed = QSize(size)
    if may_narrow:
        narrowed.setWidth(min(size.width(), max(subject.left() - inside.left() - _GAP, NARROWEST)))
    tops = [each.top() - size.height() - _GAP for each in (drawing, subject)]
    tops += [each.bottom() + _GAP for each in (drawing, subject)]
    places = [QRect(QPoint(across, top), size) for top in tops]
    sides = [
        QRect(QPoint(subject.right() + _GAP, subject.top()), size),
        QRect(QPoint(subject.left() - narrowed.width() - _GAP, subject.top()), narrowed),
    ]
    for place in (*places, *sides):
        place.moveLeft(max(min(place.left(), inside.right() - place.width()), inside.left()))
        place.moveTop(max(min(place.top(), inside.bottom() - place.height()), inside.top()))

    def covered(place: QRect, area: QRect) -> int:
        return (place & area).width() * (place & area).height()

    # At a side it hides the neighbouring words, so that is the last resort.
    places.sort(key=lambda place: covered(place, drawing))
    return min((*places, *sides), key=lambda place: covered(place, subject))
