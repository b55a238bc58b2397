"""The second opinion's rows of the actions table, and its panel."""

from app.commands.action_table import has_tree
from app.commands.editor import Action, Editor
from app.features.second_opinion.panel import DOCK, OpinionPanel


def panel(editor: Editor) -> OpinionPanel:
    return editor.part(OpinionPanel)


# fmt: off
ACTIONS = [
    Action("second_opinion", "Review:second", "Second opinion", lambda e: panel(e).switch(), ("F9",),
           "Mark where another parser disagrees, and list its best trees",
           checked=lambda e: DOCK in e.panels and not e.panels[DOCK].isHidden()),
    Action("next_disagreement", "Review:second", "Second opinion: next disagreement",
           lambda e: panel(e).preview_next_part(), ("F4",), "Preview one bracket", enabled=has_tree),
    Action("next_opinion", "Review:second", "Second opinion: next tree", lambda e: panel(e).preview_next_tree(),
           ("Shift+F4",), "Preview a whole tree", enabled=has_tree),
    Action("choose_second_model", "Model", "Find a model for the second opinion…",
           lambda e: panel(e).ask_for_model()),
]
# fmt: on


def install(editor: Editor) -> None:
    widget = OpinionPanel(editor)
    dock = editor.add_panel(DOCK, "Second opinion", widget, behind="sentences", tab="Opinion")
    dock.visibilityChanged.connect(widget.follow_dock)
