"""Where a pop-up goes, so that it does not cover what it is about."""

from PySide6.QtCore import QPoint, QRect, QSize

_GAP = 8
NARROWEST = 280


def clear_of(subject: QRect, size: QSize, bounds: QRect, may_narrow: bool = False) -> QRect:
    """Above the subject, or else below it or to one side: the first of these that covers least of it."""
    inside, across = bounds.adjusted(_GAP, _GAP, -_GAP, -_GAP), subject.center().x() - size.width() // 2
    narrowed = QSize(size)
    if may_narrow:
        narrowed.setWidth(min(size.width(), max(subject.left() - inside.left() - _GAP, NARROWEST)))
    places = [
        QRect(QPoint(across, subject.top() - size.height() - _GAP), size),
        QRect(QPoint(across, subject.bottom() + _GAP), size),
        QRect(QPoint(subject.right() + _GAP, subject.top()), size),
        QRect(QPoint(subject.left() - narrowed.width() - _GAP, subject.top()), narrowed),
    ]
    for place in places:
        place.moveLeft(max(min(place.left(), inside.right() - place.width()), inside.left()))
        place.moveTop(max(min(place.top(), inside.bottom() - place.height()), inside.top()))
    return min(places, key=lambda place: (covered := place & subject).width() * covered.height())
