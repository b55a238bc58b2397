"""Light and dark themes. The accents are blue, orange and yellow, which colour-blind readers tell apart."""

from dataclasses import asdict, dataclass
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

import resources


@dataclass(frozen=True)
class Theme:
    window: str
    canvas: str
    band: str
    border: str
    text: str
    muted: str
    line: str
    bar: str
    accent: str
    on_accent: str
    wash: str  # the accent, faint enough to lie behind text
    doubt: str
    changed: str
    index: str


LIGHT = Theme(
    window="#f3f4f6", canvas="#ffffff", band="#f7f8fa", border="#d9dce1", text="#1c2128", muted="#626b77",
    line="#9aa3ae", bar="#e9ecf0", accent="#0b63b0", on_accent="#ffffff", wash="#dcebfa", doubt="#b34a00",
    changed="#ffe27a", index="#8a4a9c",
)  # fmt: skip
DARK = Theme(
    window="#22262c", canvas="#181b20", band="#1d2127", border="#373d46", text="#e4e8ee", muted="#99a3b0",
    line="#66707d", bar="#30363f", accent="#66b5f2", on_accent="#0c1722", wash="#1f3a54", doubt="#f5a04a",
    changed="#6e5c12", index="#d3a0e0",
)  # fmt: skip

_TICK_GROUND = "#1f78c8"  # under a white tick, in both themes
_STYLE = """
QToolBar {{ border: 0; border-bottom: 1px solid {border}; padding: 4px 6px; spacing: 2px; }}
QToolBar::separator {{ background: {border}; width: 1px; margin: 5px 6px; }}
QToolButton {{ border: 0; border-radius: 5px; padding: 5px; }}
QToolButton:hover {{ background: {bar}; }}
QToolButton:checked, QToolButton:pressed {{ background: {wash}; }}
QMainWindow::separator {{ background: {border}; width: 1px; height: 1px; }}
QMainWindow > QTabBar {{ qproperty-drawBase: false; }}
QMainWindow > QTabBar::tab {{ padding: 6px 7px; }}
#close {{ qproperty-icon: url("{icons}/close.svg"); padding: 1px; }}
QDockWidget QAbstractScrollArea {{ border: 0; }}
QComboBox QAbstractItemView {{ border: 1px solid {line}; }}
QAbstractItemView {{ selection-background-color: {wash}; selection-color: {text}; }}
QListWidget::item {{ padding: 3px 4px; }}
QTreeView::item:selected, QListView::item:selected {{ background: {wash}; color: {text}; }}
QHeaderView {{ background: {canvas}; }}
QHeaderView::section {{
    background: {canvas}; color: {muted}; border: 0; border-bottom: 1px solid {border}; padding: 4px 9px;
}}
QSplitter::handle {{ background: transparent; }}
QScrollBar {{ background: {canvas}; border: 0; }}
QScrollBar:horizontal {{ height: 12px; }}
QScrollBar:vertical {{ width: 12px; }}
QScrollBar::handle {{ background: {border}; border-radius: 4px; margin: 2px; min-width: 28px; }}
QScrollBar::handle:vertical {{ min-width: 0; min-height: 28px; }}
QScrollBar::handle:hover {{ background: {line}; }}
QScrollBar::handle:disabled {{ background: {canvas}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QAbstractScrollArea::corner {{ background: {canvas}; border: 0; }}
QTabBar::tab {{ border: 0; border-bottom: 2px solid {border}; padding: 6px 11px; color: {muted}; }}
QTabBar::tab:selected {{ border-bottom-color: {accent}; color: {text}; }}
QMenu {{ background: {canvas}; border: 1px solid {line}; padding: 3px; }}
QMenu::item {{ padding: 3px 24px 3px 10px; border-radius: 4px; }}
QMenu::item:selected {{ background: {wash}; color: {text}; }}
QMenu::item:disabled {{ color: {line}; }}
QMenu::separator {{ background: {border}; height: 1px; margin: 3px 6px; }}
QMenu::indicator {{ left: 5px; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QCheckBox::indicator, QRadioButton::indicator, QAbstractItemView::indicator, QMenu::indicator {{
    width: 13px; height: 13px; border: 1px solid {muted}; border-radius: 3px; background: {canvas};
}}
QRadioButton::indicator {{ border-radius: 7px; }}
QCheckBox::indicator:checked, QAbstractItemView::indicator:checked, QMenu::indicator:checked {{
    background: {tick}; border-color: {tick}; image: url("{icons}/tick.svg");
}}
QRadioButton::indicator:checked {{ width: 7px; height: 7px; border: 4px solid {accent}; }}
QCheckBox::indicator:focus, QRadioButton::indicator:focus {{ border-color: {text}; }}
QCheckBox::indicator:disabled, QRadioButton::indicator:disabled {{ border-color: {line}; background: {border}; }}
QStatusBar {{ border-top: 1px solid {border}; }}
QStatusBar::item {{ border: 0; }}
QStatusBar QLabel {{ padding: 2px 8px; }}
QLabel[role="muted"] {{ color: {muted}; }}
QLabel[role="warning"] {{ color: {doubt}; }}
QLabel[role="title"] {{ font-weight: 600; }}
#prompt {{ background: {canvas}; border: 1px solid {line}; border-radius: 8px; }}
#prompt QLineEdit {{ border: 1px solid {accent}; border-radius: 5px; padding: 5px 6px; }}
#prompt QListView {{ border: 0; }}
#banner {{ background: {wash}; border-bottom: 1px solid {border}; }}
#card {{ background: {canvas}; border: 1px solid {border}; border-radius: 6px; }}
#card QToolButton {{ color: {accent}; padding: 2px 5px; }}
#empty {{ background: {canvas}; }}
#header {{ background: {canvas}; border-bottom: 1px solid {border}; }}
#sentence {{ border: 0; background: transparent; }}
"""

_current = LIGHT


def current_theme() -> Theme:
    return _current


def apply_theme(name: str) -> None:
    """`name` is "light", "dark" or "system"."""
    global _current
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    theme = DARK if name == "dark" or (name == "system" and system_is_dark) else LIGHT
    style = _STYLE.format(**asdict(theme), tick=_TICK_GROUND, icons=(resources.FOLDER / "icons").as_posix())
    _current = theme
    if application.styleSheet() == style:
        return
    if not application.styleSheet():
        application.setStyle("Fusion")
    palette = QPalette(QColor(theme.window), QColor(theme.window))
    role = QPalette.ColorRole
    for roles, colour in [
        ((role.Base, role.ToolTipBase), theme.canvas),
        ((role.AlternateBase,), theme.band),
        ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText), theme.text),
        ((role.PlaceholderText,), theme.muted),
        ((role.Highlight, role.Link, role.Accent), theme.accent),
        ((role.HighlightedText,), theme.on_accent),
    ]:
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.line))
    application.setPalette(palette)
    application.setStyleSheet(style)


@cache
def _icon(name: str, theme: Theme) -> QIcon:
    drawing = (resources.FOLDER / "icons" / f"{name}.svg").read_text(encoding="utf-8")
    result = QIcon()
    for mode, colour in ((QIcon.Mode.Normal, theme.text), (QIcon.Mode.Disabled, theme.line)):
        renderer = QSvgRenderer(drawing.replace("currentColor", colour).encode())
        for size in (32, 64, 256) if name == "espalier" else (20, 40, 60):
            pixmap = QPixmap(size, size)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                renderer.render(painter)
            result.addPixmap(pixmap, mode)
    return result


def icon(name: str) -> QIcon:
    """resources/icons/NAME.svg in the theme's text colour."""
    return _icon(name, _current)
