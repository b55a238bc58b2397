"""Under the canvas: what the keys would do to the present selection."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from app.canvas.ink import draw_rounded, draw_text, measure, pen
from app.commands.editor import Editor
from app.commands.labels import common_function_tag, suffix_kind
from app.widgets.theme import current_theme
from parser_core.trees.labels import category
from parser_core.trees.tree import is_note

_TYPING = "A–Z"


def _scheme_keys(editor: Editor, name: str) -> list[tuple[str, str]]:
    """The first that cycles through this category, and the first of a case."""
    scheme = editor.session.scheme
    labels = [(key, f"next {name}") for key, items in scheme.keys.items() if name in map(category, items)]
    cases = [
        (key, f"case {items[0][1:]}" + "…" * (len(scheme.cases) > 1))
        for key, items in scheme.keys.items()
        if name in scheme.case_phrases and items and items[0][:1] == "-" and items[0][1:] in scheme.cases
    ]
    return [(f"scheme_key_{key}", text) for key, text in (*labels[:1], *cases[:1])]


def _useful_actions(editor: Editor) -> list[tuple[str, str]]:
    session, advice, selection = editor.session, editor.assistant.advice, editor.session.selection
    if session.sentence is None:
        return [("open", "open"), ("paste", "paste text"), ("palette", "all commands")]
    if selection is None:
        return [("edit_text", "mend the text"), ("next_sentence", "next sentence")]
    if advice.previewed:
        return [
            ("take", f"take {advice.previewed.name}"),
            *([("alternatives", "next alternative")] if advice.previewed.fixes else []),
            ("let_go", "cancel"),
        ]
    if session.held:
        return [
            ("hold", f"move {session.held.label} here"),
            ("empty_before", "trace before"),
            ("empty_after", "trace after"),
            ("index", "coindex"),
            ("gap_index", "gap"),
            ("let_go", "let go"),
        ]
    doubt = [("next_doubt", "next doubt")] if session.parser_helps else []
    has_offers = session.parser_helps and session.client.info.get("completes")
    always = [("accept_level", f"accept level {session.level}"), ("accept", "accept sentence"), *doubt]
    keyed = [(f"function_tag_{rank + 1}", common_function_tag(editor, rank)) for rank in range(9)]
    name, scheme = category(selection.label), session.scheme
    tags = [
        (action, tag) for action, tag in keyed if tag and (selection.is_word or scheme.goes_with(name, tag))
    ][:4]
    lift = [("lift", "lift fix")] if any(fix.span == selection.span for fix in session.fixes) else []
    if advice.offered:
        return [
            ("take", f"take {advice.offered.name}"),
            ("leave", "leave"),
            ("next_difference", "next difference"),
            *always,
        ]
    if selection.is_single and is_note(selection.label):
        return [("correct_word", "change the text"), ("remove", "delete"), *always]
    if not selection.has_words:
        return [
            ("remove", "delete"),
            ("offer_empty", "replace") if has_offers else ("correct_word", "change its kind"),
            *(lift or [("pin", "pin")]),
            *doubt,
            ("start_left", "left"),
            ("end_right", "right"),
            (_TYPING, "label"),
            ("index", "index"),
            *tags,
        ]
    if selection.is_bracket:
        main = [
            (_TYPING, "relabel"),
            ("next_label", "next label"),
            ("remove", "remove"),
            ("attach", "attach"),
            ("alternatives", "alternatives"),
        ]
        if selection.span in session.folded or editor.canvas.verticalScrollBar().maximum():
            main.append(("fold", "unfold" if selection.span in session.folded else "fold"))
        return [
            *main,
            *lift,
            *_scheme_keys(editor, name),
            *always[:2],
            *tags,
            ("hold", "hold"),
            ("end_right", "widen"),
        ]
    if selection.is_word:
        return [
            *([("coordinate", "coordinate")] if name in scheme.conjunctions else []),
            ("grow_right", "select more"),
            ("up", "bracket above") if editor.canvas.options.view != "outline" else ("left", "back"),
            (_TYPING, "new bracket"),
            ("tag", "tag"),
            *(tags if suffix_kind(editor) == "extensions" else []),
            *([("correct_lemma", "lemma")] if session.vocabulary.has_lemmas else []),
            ("offer_empty" if has_offers else "empty_before", "empty element"),
            *lift,
            *always,
        ]
    return [
        (_TYPING, "new bracket"),
        ("pin", "bracket, parser’s label"),
        *lift,
        ("attach", "attach"),
        ("coordinate", "coordinate"),
        ("merge_words", "merge"),
    ]


def hints(editor: Editor) -> list[tuple[str, str]]:
    """(key, what it does), the most useful first."""
    keyed = [
        (name if name == _TYPING else editor.actions.key_text(name), text)
        for name, text in _useful_actions(editor)
    ]
    return [hint for hint in keyed if hint[0]]


class HintBar(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._shown: list[tuple[str, str]] = []
        self.setFixedHeight(32)
        editor.theme_changed.connect(self.update)

    def refresh(self) -> None:
        if hints(self._editor) != self._shown:
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, last = current_theme(), (self._editor.actions.key_text("keys"), "keys")
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), QColor(theme.window))
            x, end = 12.0, self.width() - self._width(last)
            self._paint_hint(painter, end, last)
            self._shown = hints(self._editor)
            for hint in self._shown:
                if x + self._width(hint) > end:
                    break
                self._paint_hint(painter, x, hint)
                x += self._width(hint)

    @staticmethod
    def _width(hint: tuple[str, str]) -> float:
        return max(measure(hint[0], "tag") + 10, 18) + measure(hint[1], "tag") + 19

    @staticmethod
    def _paint_hint(painter: QPainter, x: float, hint: tuple[str, str]) -> None:
        theme, (key, meaning) = current_theme(), hint
        cap = QRectF(round(x) + 0.5, 6.5, round(max(measure(key, "tag") + 10, 18)), 18)
        draw_rounded(painter, cap, theme.canvas, pen(theme.border))
        draw_text(painter, cap, key, "tag", theme.text)
        beside = QRectF(cap.right() + 4, cap.top(), measure(meaning, "tag") + 2, 18)
        draw_text(painter, beside, meaning, "tag", theme.muted)
