"""Retakes docs/images in the real window: python -m docs.take_screenshots [SCRIPT...]

A script is a module in docs/pictures with a function `take(camera)`. Each gets a new window and new settings.
"""

import contextlib
import importlib
import sys
from pathlib import Path

from PySide6.QtGui import QFont, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.commands import opening
from tests.benchmarks.windows import ready_window, run_until, scratch_home

IMAGES, SCRIPTS = Path(__file__).with_name("images"), Path(__file__).with_name("pictures")


class Camera:
    def __init__(self, window, folder):
        self.window, self.editor, self.session = window, window.editor, window.session
        self.folder = folder  # empty, and deleted afterwards

    def open(self, name=None, text=""):
        """A new file with this text, or else the sample."""
        if name:
            (self.folder / name).write_text(text, encoding="utf-8")
            opening.open_paths(self.editor, [self.folder / name])
        else:
            opening.open_sample(self.editor)
            self.editor.banner.clear()
        self.settle()

    def run(self, *actions):
        for action in actions:
            self.editor.actions.run(action)
            self.settle()

    def settle(self):
        run_until(lambda: self.session.client.is_idle)

    def take(self, name, widget=None):
        """Writes images/NAME.png: of a widget such as a dialog, a panel or `window`, or else of the sentence."""
        QTest.qWait(400)  # The alternatives are asked for once the selection has rested.
        self.settle()
        QTest.qWait(1000)  # An empty panel lingers.
        picture = widget.grab() if widget else self.window.grab(self.window.centralWidget().geometry())
        picture.toImage().convertToFormat(QImage.Format.Format_RGB888).save(
            str(IMAGES / f"{name}.png"), quality=0
        )


@contextlib.contextmanager
def _plain_type():
    """Type that is smoothed for one screen has coloured fringes on another, and makes the files large."""
    application = QApplication.instance() or QApplication([])
    font = application.font()
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    application.setFont(font)
    yield


if __name__ == "__main__":
    for script in sys.argv[1:] or sorted(path.stem for path in SCRIPTS.glob("*.py")):
        with scratch_home() as home, _plain_type(), ready_window() as opened:
            opened.resize(1360, 720)
            importlib.import_module(f"docs.pictures.{script}").take(Camera(opened, home))
