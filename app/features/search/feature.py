"""The search's rows of the actions table."""

from app.commands.action_table import has_document
from app.commands.editor import Action, Editor
from app.features.search.panel import SearchPanel
from app.views.results.panel import step_through_results
from parser_core.search.queries import pattern_like


def _show_search(editor: Editor) -> None:
    panel = editor.part(SearchPanel)
    panel.bring_forward()
    panel.query.selectAll()


def _find_like(editor: Editor) -> None:
    selection, panel = editor.session.selected(), editor.part(SearchPanel)
    words = not selection.is_single
    panel.bring_forward()
    panel.search_for(" ".join(selection.words()) if words else pattern_like(selection.place.node), words)


# fmt: off
ACTIONS = [
    Action("search", "Review:search", "Search…", _show_search, ("Ctrl+F",),
           "By words, a tgrep or Tregex pattern, or a CorpusSearch query", icon="search", enabled=has_document),
    Action("find_like", "Review:search", "Find more like this", _find_like, ("Ctrl+Shift+F",),
           "Search with a pattern made from the selection", enabled=has_document),
    Action("run_query", "Review:search", "Run a CorpusSearch query…", lambda e: e.part(SearchPanel).choose_query(),
           (), "Search by a .q or .c file", enabled=has_document),
    Action("next_result", "Review:search", "Next result", lambda e: step_through_results(e, 1), ("F3",),
           "In the search, problems or review panel", enabled=has_document),
    Action("previous_result", "Review:search", "Previous result", lambda e: step_through_results(e, -1),
           ("Shift+F3",), enabled=has_document),
    Action("rewrite", "Review:search", "Rewrite with a script…", lambda e: e.part(SearchPanel).rewrite(), (),
           "Run Tsurgeon rules or a revision query, and see each tree before and after", enabled=has_document),
]
# fmt: on


def install(editor: Editor) -> None:
    SearchPanel(editor).dock("search", "Search")
