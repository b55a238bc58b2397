"""The search's rows of the actions table."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt

from app.commands.action_table import has_document
from app.commands.editor import Action, Editor

if TYPE_CHECKING:
    from app.features.search.lexicon_panel import LexiconPanel
    from app.features.search.panel import SearchPanel


def _search(editor: Editor) -> SearchPanel:
    from app.features.search.panel import SearchPanel

    return editor.part(SearchPanel)


def _lexicon(editor: Editor) -> LexiconPanel:
    from app.features.search.lexicon_panel import LexiconPanel

    return editor.part(LexiconPanel)


def _step(editor: Editor, direction: int) -> None:
    from app.views.results.panel import step_through_results

    step_through_results(editor, direction)


# fmt: off
ACTIONS = [
    Action("search", "Review:search", "Search…", lambda e: _search(e).ask(), ("Ctrl+F",),
           "By words, a tgrep or Tregex pattern, or a CorpusSearch query", icon="search", enabled=has_document),
    Action("find_like", "Review:search", "Find more like this", lambda e: _search(e).find_like(),
           ("Ctrl+Shift+F",), "Search with a pattern made from the selection", enabled=has_document),
    Action("run_query", "Review:search", "Run a CorpusSearch query…", lambda e: _search(e).choose_query(),
           (), "Search by a .q or .c file", enabled=has_document),
    Action("next_result", "Review:search", "Next result", lambda e: _step(e, 1), ("F3",),
           "In the search, problems or review panel", enabled=has_document),
    Action("previous_result", "Review:search", "Previous result", lambda e: _step(e, -1), ("Shift+F3",),
           enabled=has_document),
    Action("rewrite", "Review:search", "Rewrite with a script…", lambda e: _search(e).rewrite(), (),
           "Run Tsurgeon rules or a revision query, and see each tree before and after", enabled=has_document),
    Action("lexicon", "Review:search", "Lexicon", lambda e: _lexicon(e).look_up(), ("Ctrl+Shift+L",),
           "Every form with its tag, lemma and count; change many at once", enabled=has_document),
]
# fmt: on


def install(editor: Editor) -> None:
    editor.add_panel("search", "Search", lambda: _search(editor), behind="sentences")
    # The side is too narrow for its table.
    editor.add_panel("lexicon", "Lexicon", lambda: _lexicon(editor), Qt.DockWidgetArea.BottomDockWidgetArea)
