"""Review's rows of the actions table, and the Comments panel."""

from app.commands import comments
from app.commands.action_table import has_document
from app.commands.editor import Action, Editor
from app.features.review.gone import GoneComments
from app.features.review.panel import CommentsPanel
from app.features.review.waiting import list_waiting

# fmt: off
ACTIONS = [
    Action("send_back", "Review:team", "Send back…", comments.send_back, ("Shift+Return", "Shift+Enter"),
           "To the sentence's annotator, with a comment", on_tree=True, enabled=has_document),
    Action("waiting", "Review:team", "What waits for me…", list_waiting, ("Ctrl+Shift+I",),
           "Sentences sent back, comments to answer, and sentences to review", enabled=has_document),
    Action("comments", "Review:team", "Comments", lambda editor: editor.show_panel("comments", focus=False), (),
           "Read, answer and resolve this sentence's comments", enabled=has_document),
    Action("gone_comments", "Review:team", "Comments of sentences that are gone…",
           lambda editor: GoneComments(editor).open(), enabled=has_document),
]
# fmt: on


def install(editor: Editor) -> None:
    editor.add_panel("comments", "Comments", CommentsPanel(editor), behind="sentences")
