import sys

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from app.widgets.keyboard import latin_key

_CODES = {"x": (45, 7), "j": (36, 38), "v": (47, 9), "p": (25, 35), "[": (26, 33)}  # a PC's, and a Mac's


def key(text, place, modifiers=Qt.KeyboardModifier.NoModifier):
    scan, mac = _CODES[place]
    scan += 8 * (sys.platform != "win32")
    return QKeyEvent(QEvent.Type.KeyPress, ord(text.upper()), modifiers, scan, mac, 0, text)


def test_keys_of_another_script_go_by_their_place_and_latin_ones_by_their_letter():
    assert [latin_key(key(text, "x")) for text in "чסءχ"] == ["x"] * 4
    assert latin_key(key("Х", "[", Qt.KeyboardModifier.ShiftModifier)) == "{"
    assert [latin_key(key(text, "[")) for text in "qüư"] == [""] * 3


def test_commands_and_labels_work_on_a_russian_or_hebrew_layout(editor, tmp_path):
    def press(*event):
        QApplication.sendEvent(QApplication.focusWidget(), key(*event))

    editor.open(tmp_path / "a.mrg", "(S (NP (PRP It)) (VP (VBD fell)))\n(S (NP (PRP We)) (NP (VBD ran)))\n")
    press("ח", "j")
    assert editor.session.index == 1
    editor.session.go_to(1, span=(1, 2))
    press("М", "v", Qt.KeyboardModifier.ShiftModifier)
    press("З", "p", Qt.KeyboardModifier.ShiftModifier)
    editor.press("Return")
    assert "(VP (VBD ran))" in editor.text
