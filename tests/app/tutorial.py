"""The tutorial as a script, for the test that plays it and for its pictures."""

import re
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

_TUTORIAL = Path(__file__).parents[2] / "docs" / "tutorial.md"
_STEP_OR_PICTURE = re.compile(r"^(\d+)\. ((?:`[^`]+` ?)+):|^!\[.*\(images/(.+)\.png\)", re.MULTILINE)


def play(settle):
    """Presses the keys of each step and yields its number. Where a picture stands, yields its name."""
    for number, keys, picture in _STEP_OR_PICTURE.findall(_TUTORIAL.read_text(encoding="utf-8")):
        for key in keys.replace("`", "").split():
            _press(key)
            settle()
        yield picture or int(number)


def _press(key):
    if len(key) == 1 and key.isupper():
        QTest.keyClick(QApplication.focusWidget(), key, Qt.KeyboardModifier.ShiftModifier)
    else:
        combination = QKeySequence(
            key.replace("↑", "Up").replace("→", "Right").replace("←", "Left").replace("Enter", "Return")
        )[0]
        QTest.keyClick(QApplication.focusWidget(), combination.key(), combination.keyboardModifiers())
