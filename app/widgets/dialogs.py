"""Dialogs that return at once and call back, so that no command ever waits inside an event loop."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QHeaderView,
    QMessageBox,
    QPushButton,
    QToolButton,
    QTreeView,
    QWidget,
)

from app.widgets.parts import Part, column
from app.widgets.theme import icon
from parser_core.basics.errors import InputError, message_of

ROOMY = QSize(1480, 880)  # for a window with trees in it
_FILE_DIALOG_ICONS = {"backButton": "previous", "forwardButton": "next", "toParentButton": "level"}


def size_within_screen(window: QWidget, size: QSize) -> None:
    window.resize(size.boundedTo(window.screen().availableSize() * 0.94))


def fill_a_small_screen(window: QWidget) -> None:
    """On a laptop, trees need every pixel."""
    screen = window.screen().availableSize()
    if screen.width() < ROOMY.width() or screen.height() < ROOMY.height():
        window.setWindowState(Qt.WindowState.WindowMaximized)


class Dialog(QDialog):
    """Closing it deletes it, unless it is `lasting`."""

    def __init__(
        self, parent: QWidget | None, title: str, width: int, height: int, lasting: bool = False
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, not lasting)
        size_within_screen(self, QSize(width, height))

    def fill(self, *parts: Part, grows: Part = None) -> None:
        self.setLayout(column(*parts, grows=grows, spacing=10, margins=(16, 14, 16, 14)))

    def button_box(
        self, leave: QDialogButtonBox.StandardButton = QDialogButtonBox.StandardButton.Close
    ) -> QDialogButtonBox:
        """Further buttons that are added to it stand in the platform's order."""
        box = QDialogButtonBox(leave)
        box.rejected.connect(self.reject)
        return box

    def confirming(self, verb: str) -> tuple[QDialogButtonBox, QPushButton]:
        """A box with Cancel and a default button, and that button."""
        box = self.button_box(QDialogButtonBox.StandardButton.Cancel)
        confirm = box.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        confirm.setDefault(True)
        return box, confirm


def ask(
    parent: QWidget,
    text: str,
    detail: str,
    answers: Mapping[str, Callable[[], object] | None],
    default: int = 0,
) -> QMessageBox:
    """One button an answer. Enter gives the one at `default`, and Escape the last."""
    box = QMessageBox(parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setWindowTitle("Espalier")
    box.setIcon(QMessageBox.Icon.Question if len(answers) > 1 else QMessageBox.Icon.Warning)
    box.setTextFormat(Qt.TextFormat.PlainText)
    # The informative text ignores the format, and a file's name may look like HTML.
    box.setText(f"{text}\n\n{detail}" if detail else text)
    roles = [QMessageBox.ButtonRole.AcceptRole] * (len(answers) - 1) + [QMessageBox.ButtonRole.RejectRole]
    buttons = [box.addButton(name, role) for name, role in zip(answers, roles, strict=True)]
    box.setDefaultButton(buttons[default])
    box.setEscapeButton(buttons[-1])

    def answered() -> None:
        clicked = box.clickedButton()
        if action := list(answers.values())[buttons.index(clicked) if clicked in buttons else -1]:
            action()

    box.finished.connect(answered)
    box.open()
    return box


def warn(parent: QWidget, text: str, detail: str = "") -> QMessageBox:
    return ask(parent, text, detail, {"OK": None})


def guarded(parent: QWidget, refusal: str, command: Callable[[], object]) -> bool:
    """Whether the command worked. If not, a warning gives the refusal and its cause."""
    try:
        command()
    except (InputError, OSError) as error:
        warn(parent, refusal, message_of(error))
        return False
    return True


def present(window: QWidget) -> None:
    window.show()
    window.raise_()
    window.activateWindow()


def file_filters(title: str, endings: Iterable[str]) -> list[str]:
    return [f"{title} (*{' *'.join(endings)})", "All files (*)"]


def _with_ending(path: Path, filters: Sequence[str]) -> Path:
    """Not left to the dialog: GNOME's adds no ending, and so does not ask about the file that has it."""
    ending = re.search(r"\*(\.[\w-]+)", " ".join(filters))
    if not ending or path.exists() or re.fullmatch(r"\.\d*[^\W\d][\w-]*", path.suffix):
        return path
    return path.with_name(path.name.rstrip(".") + ending[1])


def choose_path(
    parent: QWidget,
    title: str,
    on_chosen: Callable[[Path], object],
    kind: str = "open",
    start: Path | None = None,
    filters: Sequence[str] = (),
) -> QFileDialog:
    """`kind` is "open", "save" or "folder", which takes no filters. A saved name is given an ending."""
    dialog = QFileDialog(parent, title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    size_within_screen(dialog, QSize(860, 520))
    if filters and kind != "folder":
        dialog.setNameFilters(list(filters))
    if start:
        dialog.setDirectory(str(start.parent if kind == "save" else start))
    if kind == "save":
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.selectFile(start.name if start else "")
    else:
        dialog.setFileMode(
            QFileDialog.FileMode.Directory if kind == "folder" else QFileDialog.FileMode.ExistingFile
        )

    def accepted() -> None:
        path = Path(dialog.selectedFiles()[0])
        named = _with_ending(path, [dialog.selectedNameFilter(), *filters]) if kind == "save" else path
        if named != path and named.exists():
            answers = {"Replace": partial(on_chosen, named), "Cancel": None}
            ask(parent, f"{named.name} already exists.", "Do you want to replace it?", answers, default=1)
        else:
            on_chosen(named)

    dialog.accepted.connect(accepted)
    dialog.open()
    # Where the system has no dialog of its own, Qt's has black arrows even in a dark theme, and narrow columns.
    for name, picture in _FILE_DIALOG_ICONS.items():
        if arrow := dialog.findChild(QToolButton, name):
            arrow.setIcon(icon(picture))
    if files := dialog.findChild(QTreeView):
        files.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    return dialog
