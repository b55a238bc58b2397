"""What an edit has to tell the annotator."""

from collections.abc import Iterable
from typing import NamedTuple


class Notice(NamedTuple):
    text: str
    lasts: bool = True  # It stays with the sentence until it is dismissed. Otherwise it is told once.
    is_loss: bool = False  # An index, an empty element or a function tag is gone or has moved.
    of_index: str = ""  # the one that it is about


def told(notices: Iterable[Notice]) -> str:
    return " ".join(dict.fromkeys(notice.text for notice in notices))


def on_show(shown: str, notices: Iterable[Notice]) -> str:
    """A sentence's notice, with those of the new ones that last."""
    return f"{shown} {told(each for each in notices if each.lasts and each.text not in shown)}".strip()
