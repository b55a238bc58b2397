"""The editor's canvas: it shows the session, and passes on mouse gestures and typed capitals."""

import html
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QAction,
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QResizeEvent,
)
from PySide6.QtWidgets import QToolTip

from app.assistant.changes import changes_between
from app.canvas.look import Look, Mark
from app.canvas.scene import Box, Kind
from app.canvas.tree_canvas import TreeCanvas
from app.commands import labels, viewing
from app.commands.editor import Editor
from app.session.selection import Selection, is_inside
from app.session.wording import name_fix, percent
from app.views.context_menu import show_context_menu
from app.views.gestures import Gestures
from app.widgets.keyboard import latin_key
from app.widgets.parts import delay
from parser_core.trees.fixes import Forbid, Require, RequireEmpty, RequireTag
from parser_core.trees.labels import category
from parser_core.trees.tree import Address
from parser_core.trees.wordless import NodeName

_GHOST_MS, _FADE_MS, _FADE_STEP = 2500, 60, 0.125
_NOT_TYPING = (
    Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
)


class EditorCanvas(TreeCanvas):
    def follow(self, editor: Editor) -> None:
        """The second half of building it, since an editor is itself built around a canvas."""
        self._editor, self._session, self._advice = editor, editor.session, editor.assistant.advice
        self._gestures = Gestures(editor)
        self._shown: object = None
        self._had_tree = False
        self._set_aside: list[QAction] = []
        self._ghosts: tuple[NodeName, ...] = ()
        self._fading = delay(self, 0, self._fade_ghosts)
        editor.assistant.redecoder.removed.connect(self._show_ghosts)
        for leaving in (self._session.sentence_changed, self._session.tree_changed):
            leaving.connect(self._drop_ghosts)
        self.viewport().setMouseTracking(True)
        self._session.sentence_changed.connect(self._show_sentence)
        for signal in (
            self._session.tree_changed,
            self._session.options_changed,
            self._session.project_changed,
            self._advice.changed,
        ):
            signal.connect(self.refresh)
        self._session.options_changed.connect(self.viewport().update)  # The theme is one of them.
        self._session.selection_changed.connect(self._follow_selection)

    def _show_sentence(self) -> None:
        self._shown, self._had_tree = None, False
        self._gestures.cancel()
        self.refresh()

    def _show_ghosts(self, gone: tuple[NodeName, ...]) -> None:
        self._ghosts = gone
        self.set_look(replace(self.look, ghosts=gone, ghost_strength=1))
        if gone:
            self._fading.start(_GHOST_MS)

    def _fade_ghosts(self) -> None:
        strength = self.look.ghost_strength - _FADE_STEP
        if strength > 0:
            self.set_look(replace(self.look, ghost_strength=strength))
            self._fading.start(_FADE_MS)
        else:
            self._drop_ghosts()
            self.refresh()

    def _drop_ghosts(self) -> None:
        self._ghosts = ()
        self._fading.stop()

    def refresh(self) -> None:
        session, advice = self._session, self._advice
        sentence, previewed = session.sentence, advice.previewed
        tree = session.outline.tree if session.outline else None
        shown = (previewed.tree if previewed else tree, viewing.options(session))
        fixes, is_same = session.fixes, shown == self._shown
        bans = [Mark(*fix.span, f"✕ {name_fix(fix)}", "accent") for fix in fixes if isinstance(fix, Forbid)]
        differences = [
            Mark(*each.span, each.mark, strong=each == advice.offered) for each in advice.differences
        ]
        self.set_overlay("editor", [*bans, *differences], at_once=is_same)
        if not is_same:
            self._shown, is_another_view = shown, shown[1].view != self.options.view
            self.show_tree(shown[0], self._had_tree, shown[1])
            self._had_tree = bool(sentence and sentence.tree)
            if is_another_view and (box := self.selected_box()):
                self._gestures.cancel()
                self.reveal(box)
        self.placeholder = self._placeholder()
        if self.placeholder:
            self.viewport().update()
        self.set_look(self._look())

    def _look(self) -> Look:
        session, advice = self._session, self._advice
        sentence, fixes, previewed = session.sentence, session.fixes, advice.previewed
        look = Look(
            predicted=session.is_predicted,
            shows_tags=not (sentence and sentence.needs_parse),
            pinned=frozenset(fix.span for fix in fixes if isinstance(fix, Require | RequireEmpty)),
            pinned_tags=frozenset(fix.position for fix in fixes if isinstance(fix, RequireTag)),
            level=session.level,
        )
        redecoder = self._editor.assistant.redecoder
        changes = (
            changes_between(session.tree, previewed.tree)
            if previewed and session.selection
            else redecoder.changes()
        )
        boxes = self.tree_layout.in_order if self.tree_layout else ()
        retagged = {name[:3] for name in changes.function_tags}
        look.changed, look.changed_tags = changes.spans, changes.words
        look.changed_function_tags = frozenset(
            box.address for box in boxes if (*box.span, category(box.label)) in retagged
        )
        look.ghosts, look.ghost_strength = (
            (changes.gone, 1) if previewed else (self._ghosts, self.look.ghost_strength)
        )
        wordless = session.outline.wordless if session.outline else {}
        if session.is_predicted:
            look.proposed = (
                frozenset((each.position, each.position) for each in wordless.values()) - look.pinned
            )
        if self._editor.settings.is_on("confidence") and not previewed:
            shares = advice.empty_confidence
            look.confidence, look.label_confidence = advice.confidence, advice.label_confidence()
            look.empty_confidence = {at: shares[each] for at, each in wordless.items() if each in shares}
        if previewed:
            look.proposed |= {span for span in look.changed if span[0] == span[1]}
            look.pinned -= look.changed
            look.empty_confidence = previewed.proposed
        elif selection := session.selection:
            look.selected_words = all(
                selection.outline.select(end).is_word for end in (selection.anchor, selection.focus)
            )
            look.selected = frozenset() if look.selected_words else self._ends(selection)
            look.selected_span = selection.span if selection.has_words else None
            look.held = self._ends(session.held) if session.held else frozenset()
        look.colours = {label: session.scheme.colour_of(label) for label in {box.label for box in boxes}}
        return look

    def _placeholder(self) -> str:
        sentence, key = self._session.sentence, self._editor.actions.key_text
        if sentence is None:
            return (
                f"Open a treebank or a text file ({key('open')}), drop one here,\n"
                f"or paste some text ({key('paste')}).\n\n"
                f"Not English? Start a project in another language ({key('start_project')})."
            )
        if sentence.damage:
            return (
                f"This tree cannot be read: {sentence.damage.cause}.\n\n"
                f"It is saved as it is until you mend it under Bracket text ({key('edit_text')})."
            )
        return ""

    @staticmethod
    def _ends(selection: Selection) -> frozenset[Address]:
        """The outermost nodes of a selection."""
        if selection.is_single:
            return frozenset([selection.focus])
        inside = {address for address in selection.outline.nodes if selection.contains(address)}
        last = max(selection.anchor, selection.focus)
        whole = {address for address in inside if address == last or not is_inside(last, address)}
        return frozenset(address for address in whole if address[:-1] not in whole)

    def _follow_selection(self) -> None:
        self.refresh()
        # Outside a row of words, an edit may carry the selection out of sight.
        is_wanted = self._session.selection_is_chosen or not self.has_row_of_words
        if is_wanted and not self._gestures.is_dragging and (box := self.selected_box()):
            self.reveal(box)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A header or a banner that appears must not push the selection out of sight."""
        box = self.selected_box()
        was_seen = box and self.rect_of(box).intersects(QRectF(QPointF(), event.oldSize()))
        super().resizeEvent(event)
        box = self.selected_box()
        if was_seen and box and not QRectF(self.viewport().rect()).contains(self.rect_of(box)):
            self.reveal(box)

    def selected_box(self) -> Box | None:
        selection = self._session.selection
        return self.box_of(selection.focus) if selection else None

    def event(self, event: QEvent) -> bool:
        # A capital is a label's first letter even where its key has an action, as with Caps Lock on.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:  # noqa: SIM102
            if event.text().isupper() and not event.modifiers() & _NOT_TYPING:
                event.accept()
                return True
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        # Qt counts the canvas as focused under an open menu, and would let its keys change the tree there.
        if event.reason() == Qt.FocusReason.PopupFocusReason:
            for action in self.actions():
                self.removeAction(action)
                self._set_aside.append(action)
        super().focusOutEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self._set_aside:  # A project's own actions may have been deleted meanwhile.
            self.addActions([it for it in self.window().findChildren(QAction) if it in self._set_aside])
            self._set_aside.clear()
        super().focusInEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        latin, held = latin_key(event), event.modifiers() & _NOT_TYPING
        text = latin or event.text()
        if latin and (held or not latin.isupper()):
            modifiers = event.modifiers() if latin.isalpha() else held
            if self._editor.actions.press(QKeySequence(modifiers.value | ord(latin.upper()))):
                return
        if text.isalpha() and not held:
            self._editor.attempt(partial(labels.ask_for_label, self._editor, text))
        else:
            event.ignore()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            box = self.box_at(QPointF(event.pos()))
            text = html.escape(self._describe(box)) if box else ""
            QToolTip.showText(event.globalPos(), text and f"<nobr>{text}</nobr>", self)
            return True
        return super().viewportEvent(event)

    def _describe(self, box: Box) -> str:
        if box.kind is Kind.NOTE:
            return str(box.node)
        is_bracket = box.kind is Kind.BRACKET
        facts = [box.label, self._session.vocabulary.describe("labels" if is_bracket else "tags", box.label)]
        if is_bracket and box.span in self.look.pinned:
            facts.append("pinned")
        elif is_bracket and box.span in self.look.confidence:
            facts.append(f"confidence {percent(self.look.confidence[box.span])}")
        elif box.address in self.look.empty_confidence and box.span not in self.look.pinned:
            state = "proposed, confidence" if box.span in self.look.proposed else "confidence"
            facts.append(f"{state} {percent(self.look.empty_confidence[box.address])}")
        if box.address in self.look.label_confidence:
            name = "function tags" if is_bracket else "confidence"
            facts.append(f"{name} {percent(self.look.label_confidence[box.address])}")
        return " · ".join(filter(None, facts))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() == QContextMenuEvent.Reason.Keyboard and (box := self.selected_box()):
            show_context_menu(self._editor, box, self.mapToGlobal(self.rect_of(box).center().toPoint()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._gestures.press(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._gestures.double_click(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._gestures.move(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._gestures.release(event)

    def paint_gesture(self, painter: QPainter) -> None:
        self._gestures.paint(painter)
