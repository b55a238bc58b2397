"""Showing which encoding a file was read in, and what its words would be in the others."""

import contextlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from app.commands.editor import Editor
from app.widgets.banner import Banner
from app.widgets.parts import capitalised
from app.widgets.prompt import Choice, Question, matching
from parser_core.basics.errors import InputError
from parser_core.corpus.sources import read_bytes
from parser_core.formats.choosing_encoding import encoding_of, preview
from parser_core.formats.encoding import TITLES, encoding_name

Reopen = Callable[[str | None], object]  # in the named encoding; None leaves the choice to Espalier

_AUTOMATIC = "automatic"
_RIVALS_SHOWN, _BUTTON_LENGTH = 2, 16


def ask_for_encoding(editor: Editor, file: Path | None, reopen: Reopen) -> None:
    """The likeliest encodings come first, each with the file's own words."""
    data = read_bytes(file) if file else b""
    guess = encoding_of(data)
    listed = [
        Choice(name, TITLES.get(name, ""), preview(data, name))
        for name in dict.fromkeys([guess.name, *guess.rivals, *TITLES])
    ]
    listed.append(Choice(_AUTOMATIC, "The project's, or else Espalier's guess"))

    def choices(typed: str) -> list[Choice]:
        return matching(listed, typed) or [Choice(typed, is_new=True)]

    def answer(name: str) -> None:
        reopen(None if name == _AUTOMATIC else encoding_name(name))

    title = f"The encoding of {file.name}" if file else "The encoding of these files"
    editor.ask(Question(title, answer, choices=choices, width=680), at_selection=False)


def show_encoding(editor: Editor, banner: Banner, reopen: Reopen) -> None:
    """The encoding that was taken and its nearest rivals, each on a button that shows how it reads."""
    banner.clear()
    if (document := editor.session.document) is None or not (encoding := document.read_as).notice:
        return
    buttons: dict[str, Callable[[], object]] = {}
    with contextlib.suppress(InputError):  # The file of a recovered document may be gone.
        if file := document.source_path:
            data = read_bytes(file)
            for name in (encoding.name, *encoding.rivals[:_RIVALS_SHOWN]):
                words = preview(data, name)[:_BUTTON_LENGTH].strip().replace("&", "&&")
                buttons[f"{name}: {words}"] = partial(reopen, name)
            buttons["Other…"] = partial(ask_for_encoding, editor, file, reopen)
    banner.say(f"{capitalised(encoding.notice)}.", buttons)
