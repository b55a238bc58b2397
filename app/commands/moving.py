"""Moving through words, brackets, levels, sentences and files."""

import sys
from functools import partial

from app.canvas.layout import Direction
from app.commands import ids
from app.commands.editor import Editor
from app.session.selection import is_inside
from app.session.wording import NOT_OPENED
from app.widgets.dialogs import guarded
from app.widgets.prompt import Question
from parser_core.basics.errors import InputError

_MIRRORED: dict[Direction, Direction] = {"left": "right", "right": "left"}


def follow_arrow(editor: Editor, direction: Direction) -> None:
    """To what is seen in that direction, which depends on the view."""
    session = editor.session
    if editor.canvas.is_mirrored:
        direction = _MIRRORED.get(direction, direction)
    selection, is_sideways = session.selected(), direction in ("left", "right")
    editor.assistant.advice.preview(None)
    layout, is_onward = editor.canvas.tree_layout, direction in ("right", "down")
    box = editor.canvas.box_of((max if is_onward else min)(selection.anchor, selection.focus))
    if layout and box and (seen := layout.neighbour(box, direction)):
        reached = selection.outline.select(seen.address)
    elif is_sideways:
        reached = selection.stepped(1 if is_onward else -1, session.folded, session.level)
    elif is_onward:
        reached = selection.child(session.climbed_from)
    else:
        if not is_inside(session.climbed_from, selection.focus):
            session.climbed_from = selection.focus
        reached = selection.parent()
    session.select(reached, follow_level=not (is_sideways and editor.canvas.has_row_of_words))


def grow(editor: Editor, direction: int) -> None:
    """To the right (1) or the left (-1), as the sentence is seen."""
    editor.session.select(
        editor.session.selected().grown(-direction if editor.canvas.is_mirrored else direction)
    )


def select_all(editor: Editor) -> None:
    if words := editor.session.selected().outline.words:
        editor.session.select_span((0, len(words)))


def go_to_end(editor: Editor, end: int) -> None:
    outline = editor.session.selected().outline
    editor.session.select_node((outline.words or outline.leaves)[end].address)


def change_level(editor: Editor, direction: int) -> None:
    editor.session.go_to_level(editor.session.level + direction)


def let_go(editor: Editor) -> None:
    """Escape: ends the first of these that is going on."""
    session = editor.session
    if editor.assistant.lookahead.is_parsing_all:
        editor.assistant.lookahead.cancel()
    elif editor.assistant.advice.previewed:
        editor.assistant.advice.preview(None)
    elif session.held:
        session.hold(None)
    elif session.selection and not session.selection.is_single:
        session.select_node(session.selection.focus)
    else:
        editor.banner.clear()


def show_file(editor: Editor, file: int, sentence: int | None = None) -> bool:
    """Whether that file of the corpus could be opened."""
    editor.finishing_typing.emit()
    return guarded(editor.window, NOT_OPENED, partial(editor.session.show_file, file, sentence))


def step_file(editor: Editor, direction: int) -> None:
    if not 0 <= (file := editor.session.file + direction) < editor.session.file_count:
        raise InputError(f"There is no {'next' if direction > 0 else 'previous'} file.")
    show_file(editor, file)


def go_on(editor: Editor, direction: int) -> bool:
    """To the next or previous sentence in the list, and from the end of one file on to the next."""
    session = editor.session
    if following := session.order.neighbours(session.index, direction, 1):
        session.go_to(following[0])
        return True
    file = session.file + direction
    return 0 <= file < session.file_count and show_file(editor, file, 0 if direction > 0 else sys.maxsize)


def step_sentence(editor: Editor, direction: int) -> None:
    if not go_on(editor, direction):
        raise InputError(f"This is the {'last' if direction > 0 else 'first'} sentence in the list.")


def go_to_list_end(editor: Editor, end: int) -> None:
    if rows := editor.session.order.rows:
        editor.session.go_to(rows[end])


def go_to_unreviewed(editor: Editor) -> None:
    session = editor.session
    session.require_document()
    index = session.order.next_unaccepted(session.index)
    if index is None:
        raise InputError("Every other sentence in the list is accepted.")
    session.go_to(index)


def ask_for_sentence(editor: Editor) -> None:
    count = len(editor.session.require_document())

    def go(text: str) -> None:
        digits = text.strip().replace(",", "")
        if digits.isdecimal() and len(digits) < 12 and 1 <= int(digits) <= count:
            editor.session.go_to(int(digits) - 1)
        elif place := ids.find_id(editor.session, text):
            show_file(editor, *place)
        else:
            raise InputError(f"Type a number from 1 to {count:,}, or an ID that a sentence has.")

    editor.ask(Question(f"Go to sentence: a number from 1 to {count:,}, or an ID", go), at_selection=False)


def fold(editor: Editor) -> None:
    session = editor.session
    selection = session.selected()
    if not selection.is_bracket:
        selection = selection.parent()
    if not (selection.is_bracket and selection.has_words):
        raise InputError("Select a bracket to fold.")
    session.select_span(selection.span)
    session.set_folded(session.folded ^ {selection.span})
