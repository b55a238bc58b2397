"""The quality tools' rows of the actions table."""

from app.commands.action_table import has_document
from app.commands.editor import Action, Editor
from app.commands.proposals import require_completion
from app.features.quality.tools import Tools


def tools(editor: Editor) -> Tools:
    return editor.part(Tools)


def _propose_for_file(editor: Editor) -> None:
    from app.features.checks.proposals_dialog import ProposalsDialog

    require_completion(editor)
    editor.assistant.redecoder.when_settled(lambda: ProposalsDialog(editor).open())


# fmt: off
ACTIONS = [
    Action("propose_for_file", "Annotate:propose", "Propose missing empty elements in the file…",
           _propose_for_file, ("Ctrl+Shift+C",), "With a preview of each sentence, as one undo step",
           enabled=has_document),
    Action("search", "Review:search", "Search…", lambda e: tools(e).show_search(), ("Ctrl+F",),
           "By words, or by a tgrep or Tregex pattern", icon="search", enabled=has_document),
    Action("find_like", "Review:search", "Find more like this", lambda e: tools(e).find_like(), ("Ctrl+Shift+F",),
           "Search with a pattern made from the selection", enabled=has_document),
    Action("next_result", "Review:search", "Next result", lambda e: tools(e).step(1), ("F3",),
           "In the search, problems or review panel", enabled=has_document),
    Action("previous_result", "Review:search", "Previous result", lambda e: tools(e).step(-1), ("Shift+F3",),
           enabled=has_document),
    Action("rewrite", "Review:search", "Rewrite with a script…", lambda e: tools(e).search.rewrite(), (),
           "Run Tsurgeon rules, and see each tree before and after", enabled=has_document),
    Action("problems", "Review:corpus", "Problems", lambda e: tools(e).show_panel("problems"), ("F7",),
           "Unknown labels, broken indices, missing traces and the project's own rules", enabled=has_document),
    Action("review_queue", "Review:corpus", "Likely errors", lambda e: tools(e).show_review(), ("F8",),
           "Brackets that the parser rejects or the corpus contradicts", enabled=has_document),
    Action("compare", "Review:corpus", "Compare and adjudicate…", lambda e: tools(e).compare(), (),
           "Two annotations of the same text"),
    Action("settle_conflict", "Review:corpus", "Adjudicate a merge conflict…",
           lambda e: tools(e).settle_conflict(), (), "The two sides that git left", enabled=has_document),
    Action("progress", "Review:corpus", "Progress…", lambda e: tools(e).show_progress(), (),
           "Sentences by status, and your own pace"),
]
# fmt: on


def install(editor: Editor) -> None:
    Tools(editor)
