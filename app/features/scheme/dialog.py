"""Annotate > Edit the scheme: it starts from what the trees use, and is saved in espalier.toml."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from PySide6.QtGui import QColor, QKeySequence
from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QFormLayout, QLineEdit, QPlainTextEdit, QTabWidget

from app.commands.action_set import key_name, types_capital
from app.commands.editor import Editor
from app.features.scheme.sheets import Sheet
from app.processes.survey import Survey
from app.views.results.scope import Scope
from app.widgets import parts
from app.widgets.dialogs import Dialog
from parser_core.basics.errors import InputError
from parser_core.project.file import NAME_LISTS, Project, write_settings
from parser_core.project.scheme import scheme_of
from parser_core.project.usage import Usage
from parser_core.trees.labels import is_writable
from parser_core.trees.scheme import ANNOTALD_KEYS, Scheme
from parser_core.worker.lexicon import CountUsage

_NAMES = dict(zip(NAME_LISTS, ("Categories", "Tags", "Function tags"), strict=True))
_LINES = {
    "cases": "Cases",
    "case_tags": "Tags that take a case",
    "case_phrases": "Categories whose words agree",
    "adjoining": "Categories that modifiers adjoin to",
    "conjunctions": "Conjunctions",
    "conjunct_wrapper": "Label around a later conjunct",
    "unlike_conjuncts": "Label over unlike conjuncts",
    "punctuation": "Tags of punctuation",
}


def _names(text: str) -> list[str]:
    """Commas may part them, but "," is a tag too."""
    names = [name.rstrip(",") or name for name in re.sub(r"(?<=\w),(?=\w)", " ", text).split()]
    if wrong := next((name for name in names if not is_writable(name)), None):
        raise InputError(f"{wrong} cannot be a name: it has a round bracket")
    return list(dict.fromkeys(names))


def _function_tags(text: str) -> list[str]:
    return [name.strip("-") for name in _names(text)]


def _items(text: str) -> list[str]:
    """What a key cycles through."""
    empty = [f"({' '.join(each.split())})" for each in re.findall(r"\(([^()]+)\)", text)]
    others = _names(re.sub(r"\([^()]+\),?", " ", text))
    if (empty and others) or len({name.startswith("-") for name in others}) > 1:
        raise InputError(f"{text}: a key takes labels, or -TAGS, or (empty elements), but no mixture")
    return empty or others


def _key(text: str) -> str:
    key = QKeySequence(text)
    if key.count() != 1 or not key.toString():
        raise InputError(f"“{text}” is not a key: write one such as w, 4 or Ctrl+5")
    if types_capital(key.toString()):
        raise InputError(f"{text} types a capital, which starts a label; choose another key")
    return key.toString()


def _colour(text: str) -> str:
    if not QColor.isValidColorName(text):
        raise InputError(f"“{text}” is not a colour: write one such as teal or #b5651d")
    return text


def _table(rows: Iterable[tuple[str, Any]], what: str) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for name, value in rows:
        if not name or name in table:
            raise InputError(f"the {what} {name} has two rows" if name else f"a row has no {what}")
        table[name] = value
    return table


class SchemeDialog(Dialog):
    def __init__(self, editor: Editor, project: Project) -> None:
        super().__init__(editor.window, "The project’s scheme", 860, 600)
        self._editor, self._project, self._family = editor, project, editor.session.scheme.family
        self.function_tags = Sheet("Function tags", ["Category", "Function tags that go with it"])
        self.rivals = Sheet("Rivals", ["Function tags that exclude each other"])
        self.keys = Sheet("Keys", ["Key", "Cycles through", "Takes the key from"], self._displaced)
        self.empty_elements = Sheet("Empty elements", ["Kind", "Meaning"])
        self.colours = Sheet("Colours", ["Name", "Colour", ""], lambda row: QColor(row[1]) if row[1] else "")
        self.names = {
            kind: parts.named(title, QPlainTextEdit(tabChangesFocus=True)) for kind, title in _NAMES.items()
        }
        self.closed = QCheckBox("These are all: report any other name, however often it is used")
        self.lines = {name: QLineEdit() for name in _LINES}
        self.tabs = QTabWidget(documentMode=True)
        self._add_pages()
        self.summary = parts.Label("Reading the project’s trees…", "muted", wrap=True)
        buttons, self.save_button = self.confirming("Save")
        # It has the focus while the trees are read, and Enter in a field must not throw the typing away.
        buttons.button(QDialogButtonBox.StandardButton.Cancel).setAutoDefault(False)
        buttons.accepted.connect(self._save)
        self.fill(self.tabs, parts.row(self.summary, buttons, grows=self.summary), grows=self.tabs)
        for widget in (self.tabs, self.save_button):
            widget.setEnabled(False)
        self._survey = Survey(self)
        self._survey.failed.connect(self.summary.complain)
        self.finished.connect(self._survey.stop)
        self._survey.run(CountUsage(Scope(editor).sources()), self._start)

    def _add_pages(self) -> None:
        form = QFormLayout()
        for name, title in _LINES.items():
            form.addRow(title, self.lines[name])
        lists = [part for kind, title in _NAMES.items() for part in (parts.Label(title), self.names[kind])]
        annotald = parts.button("Use Annotald’s keys", lambda: self._show_keys(self._annotald_keys()))
        pages: dict[str, tuple[str, Sequence[parts.Part]]] = {
            "Function tags": (
                "The row * holds those that go with any category. A category without a row takes any. "
                "Type in a blank row to add one; Delete removes a row.",
                [self.function_tags],
            ),
            "Rivals": (
                "A label has at most one function tag from each row. Adding one takes its rival away.",
                [self.rivals],
            ),
            "Keys": (
                "A key cycles through labels such as NP-SBJ, function tags such as -PRN, cases such as -D, "
                "or empty elements such as (C 0).",
                [self.keys, parts.row(annotald, None)],
            ),
            "Empty elements": (
                "The kinds that are offered. Give one a key under Keys.",
                [self.empty_elements],
            ),
            "Colours": (
                "A name is a category or a tag, such as IP, or a function tag, such as -SBJ. "
                "A colour is written as teal or #b5651d.",
                [self.colours],
            ),
            "Names": ("The names that are offered, and that the checks accept.", [*lists, self.closed]),
            "Case and structure": ("Put spaces between the names.", [form, None]),
        }
        for title, (about, content) in pages.items():
            layout = parts.column(parts.Label(about, "muted", wrap=True), *content, margins=(0, 10, 0, 0))
            self.tabs.addTab(parts.page(layout), title)

    def _annotald_keys(self) -> dict[str, Sequence[str]]:
        own = {
            QKeySequence(key).toString(): re.findall(r"\([^()]+\)|\S+", text)
            for key, text in self.keys.rows()
        }
        return own | ANNOTALD_KEYS

    def _start(self, usage: Usage) -> None:
        scheme = scheme_of(usage, self._project, psd=self._family == "historical")
        self._family = scheme.family
        self.function_tags.set_rows((name, " ".join(tags)) for name, tags in scheme.function_tags_of.items())
        self.rivals.set_rows([" ".join(group)] for group in scheme.rivals)
        self._show_keys(dict(scheme.keys))
        self.empty_elements.set_rows(scheme.empty_elements.items())
        self.colours.set_rows(scheme.colours.items())
        for kind, box in self.names.items():
            box.setPlainText(" ".join(self._in_use(scheme, kind, usage)))
        self.closed.setChecked(self._project.closed)
        for name, line in self.lines.items():
            value = getattr(scheme, name)
            line.setText(value if isinstance(value, str) else " ".join(value))
            line.setCursorPosition(0)
        self._starting_lines = {name: line.text() for name, line in self.lines.items()}
        for widget in (self.tabs, self.save_button):
            widget.setEnabled(True)
        self.function_tags.setFocus()
        self.summary.say(f"Kept for the whole project in {self._project.path}")

    def _in_use(self, scheme: Scheme, kind: str, usage: Usage) -> list[str]:
        """Of a built-in scheme's names, a project with trees starts only with those that it uses."""
        used = usage.bare_tags() if kind == "tags" else getattr(usage, kind)
        listed = self._project.scheme_settings.get(kind, ())
        names = [name for name in getattr(scheme, kind) if name in listed or used[name] or not usage.tags]
        return sorted(names, key=lambda name: -used[name])

    def _show_keys(self, keys: dict[str, Sequence[str]]) -> None:
        self.keys.set_rows((key_name(key), " ".join(items)) for key, items in keys.items())

    def _displaced(self, row: list[str]) -> str:
        actions, key = self._editor.actions, QKeySequence(row[0]).toString()
        return next((action.text.rstrip("…") for action in actions.own_rows() if key in action.keys), "")

    def _settings(self) -> dict[str, Any]:
        settings: dict[str, Any] = {"family": self._family, "closed": self.closed.isChecked()}
        settings |= {kind: _names(box.toPlainText()) for kind, box in self.names.items()}
        for name, line in self.lines.items():
            if line.text() == self._starting_lines[name]:
                continue  # It goes on following the trees, or stays as it was written.
            names = _names(line.text())
            is_one = isinstance(getattr(Scheme(), name), str)
            if is_one and len(names) > 1:
                raise InputError(f"“{_LINES[name]}” takes one label")
            settings[name] = "".join(names) if is_one else names
        table = _table(((name, _function_tags(tags)) for name, tags in self.function_tags.rows()), "category")
        listed = [*settings["function_tags"], *(tag for tags in table.values() for tag in tags)]
        return settings | {
            "function_tags": list(dict.fromkeys(listed)),
            "rivals": [_function_tags(group) for [group] in self.rivals.rows()],
            "function_tags_of": table,
            "empty_elements": _table(
                ((kind, meaning) for kind, meaning in self.empty_elements.rows()), "kind"
            ),
            "keys": _table(((_key(key), _items(items)) for key, items in self.keys.rows()), "key"),
            "colours": _table(((name, _colour(colour)) for name, colour in self.colours.rows()), "name"),
        }

    def _save(self) -> None:
        self.save_button.setFocus()  # A cell that is being typed in is taken.
        try:
            write_settings(self._project, **self._settings())
        except InputError as error:
            self.summary.complain(str(error))
            return
        self._editor.session.follow_project()
        self._editor.tell(f"The scheme is saved in {self._project.path}.")
        self.accept()
