"""The checks' rows of the actions table."""

from __future__ import annotations

from typing import TYPE_CHECKING

from app.commands.action_table import has_document
from app.commands.editor import Action, Editor
from app.commands.proposals import require_completion

if TYPE_CHECKING:
    from app.features.checks.problems_panel import ProblemsPanel
    from app.features.checks.review_panel import ReviewPanel


def _problems(editor: Editor) -> ProblemsPanel:
    from app.features.checks.problems_panel import ProblemsPanel

    return editor.part(ProblemsPanel)


def _review(editor: Editor) -> ReviewPanel:
    from app.features.checks.review_panel import ReviewPanel

    return editor.part(ReviewPanel)


def _propose_for_file(editor: Editor) -> None:
    from app.features.checks.proposals_dialog import ProposalsDialog

    require_completion(editor)
    editor.assistant.redecoder.when_settled(lambda: ProposalsDialog(editor).open())


def _show_review(editor: Editor) -> None:
    panel = _review(editor)
    panel.bring_forward()
    if not panel.model.rows and not panel.is_busy:
        panel.start()


# fmt: off
ACTIONS = [
    Action("propose_for_file", "Annotate:propose", "Propose missing empty elements in the file…",
           _propose_for_file, ("Ctrl+Shift+C",), "With a preview of each sentence, as one undo step",
           enabled=has_document),
    Action("problems", "Review:corpus", "Problems", lambda e: _problems(e).bring_forward(), ("F7",),
           "Unknown labels, broken indices, missing traces and the project's own rules", enabled=has_document),
    Action("review_queue", "Review:corpus", "Likely errors", _show_review, ("F8",),
           "Brackets that the parser rejects or the corpus contradicts", enabled=has_document),
]
# fmt: on


def install(editor: Editor) -> None:
    editor.add_panel("problems", "Problems", lambda: _problems(editor), behind="sentences")
    editor.add_panel("review", "Likely errors", lambda: _review(editor), behind="sentences", tab="Errors")
