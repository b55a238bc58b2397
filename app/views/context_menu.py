"""The canvas's right-click menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtWidgets import QMenu

from app.canvas.scene import Box, Kind
from app.commands import attaching, empty_elements
from app.commands.action_set import menu_text
from app.commands.editor import Editor
from app.session.selection import Selection
from app.widgets.popups import clear_of

_ON_BRACKETS = (
    "label function_tag pin remove lift | attach move_out move_in hold | coordinate bracket_above |"
    " empty_before empty_after index | fold"
)
_ON_WORDS = (
    "label tag lift | attach coordinate | correct_word split_word merge_words split_sentence |"
    " empty_before empty_after"
)
_ON_EMPTY_NODES = "label correct_word function_tag remove | index remove_index hold"
_ON_NOTES = "correct_word remove | insert_code"
_ELSEWHERE = "accept flag comment | fresh_parse lift_all | export_picture"


def show_context_menu(editor: Editor, box: Box | None, at: QPoint) -> None:
    session, menu = editor.session, QMenu(editor.canvas)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    selection = session.selected()
    if box and not selection.contains(box.address):
        if selection.is_single and not selection.is_word and box.address:
            _offer_links(editor, menu, selection, box)
        session.select_node(box.address)
    elif box and selection.is_single:
        session.select_node(box.address)
    selection = session.selected()
    if box is None:
        names = _ELSEWHERE
    elif box.kind is Kind.NOTE:
        names = _ON_NOTES
    elif box.lemma:
        names = f"{_ON_WORDS} | correct_lemma function_tag"
    else:
        names = _ON_EMPTY_NODES if not selection.has_words else _ON_BRACKETS if box.level else _ON_WORDS
    menu.addSeparator()
    editor.actions.add_to(menu, names)
    if area := editor.selected_area():
        area.moveTopLeft(editor.canvas.viewport().mapToGlobal(area.topLeft()))
        if area.intersects(QRect(at, menu.sizeHint())):
            at = clear_of(area, menu.sizeHint(), editor.canvas.screen().availableGeometry()).topLeft()
    menu.popup(at)


def _offer_links(editor: Editor, menu: QMenu, antecedent: Selection, box: Box) -> None:
    def add(owner: QMenu, text: str, command: Callable[[], None]) -> None:
        def run() -> None:
            # The addresses belong to the tree that was clicked, which a re-decode may have replaced.
            if editor.session.outline is antecedent.outline:
                editor.attempt(command)

        owner.addAction(menu_text(text)).triggered.connect(run)

    label = antecedent.label
    for after in (False, True):
        title = f"Trace of {label} {'after' if after else 'before'} {box.text or box.label}"
        menu.addMenu(kinds := QMenu(menu_text(title), menu))
        for kind, meaning in empty_elements.kinds(editor, antecedent).items():
            insert = partial(empty_elements.insert, editor, box.address, after, kind, antecedent)
            add(kinds, f"{kind} – {meaning}", insert)
    if box.start == box.end:
        link = partial(empty_elements.link, editor, antecedent.focus, box.address, gap=False)
        add(menu, f"Coindex with {label}", link)
    if box.parent and box.parent.address != antecedent.focus[:-1]:
        move = partial(attaching.move, editor, antecedent, box.parent.address)
        add(menu, f"Attach {label} to {box.parent.label}", move)
