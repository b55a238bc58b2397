"""Commands and labels are in Latin letters, also for those whose keyboard types Hebrew or Russian."""

import sys
import unicodedata

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

_ROWS = ("1234567890-=", "qwertyuiop[]", "asdfghjkl;'`", "\\zxcvbnm,./")  # of a US keyboard
_SHIFTED = dict(zip("1234567890-=[];'`\\,./", '!@#$%^&*()_+{}:"~|<>?', strict=True))
_SCAN_CODES = {
    code: key
    for first, row in zip((2, 16, 30, 43), _ROWS, strict=True)
    for code, key in enumerate(row, first)
}
_LINUX_OFFSET = 8
_MAC_CODES = dict(enumerate("asdfhgzxcv\0bqweryt123465=97-80]ou[ip\0lj'k;\\,/nm.\0\0`"))
_FIRST_BEYOND_LATIN = 0x370  # Greek


def latin_key(event: QKeyEvent) -> str:
    """What a US keyboard types in the place of a key of another script. Empty for any other key."""
    typed = event.text()[:1]
    if not typed.isprintable() or not typed:  # Ctrl is held.
        typed = chr(event.key()) if event.key() <= sys.maxunicode else " "
    if sys.platform == "darwin":
        key = _MAC_CODES.get(event.nativeVirtualKey(), "").strip("\0")
    else:
        key = _SCAN_CODES.get(event.nativeScanCode() - _LINUX_OFFSET * (sys.platform != "win32"), "")
    is_latin = ord(typed) < _FIRST_BEYOND_LATIN or unicodedata.name(typed, "").startswith("LATIN")
    if is_latin and (typed, key) != ("'", "w"):  # Hebrew has no letter on that key.
        return ""
    return _SHIFTED.get(key, key.upper()) if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else key
