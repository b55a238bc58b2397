"""What waits for the user, in the open file or the whole folder."""

from collections.abc import Callable
from functools import partial

from app.commands import moving
from app.commands.editor import Editor
from app.commands.review import ask_for_name
from app.session.wording import count_of
from app.widgets.prompt import Choice
from parser_core.corpus.comments import open_text
from parser_core.corpus.state.review import TO_REVIEW, why_waiting


def _go(editor: Editor, file: int, index: int) -> None:
    """The list then holds only what waits, so that Enter goes from one such sentence to the next."""
    if file == editor.session.file or moving.show_file(editor, file):
        editor.session.go_to(index)
        editor.session.arrange(False, "waiting")
        editor.show_panel("sentences", focus=False)


def list_waiting(editor: Editor) -> None:
    """Sentences to review are many, so each file has one line for them, after the rest."""
    if not (name := editor.settings.annotator):
        ask_for_name(editor, then=partial(list_waiting, editor))
        return
    asked: dict[Choice, Callable[[], object]] = {}
    to_review = dict(asked)
    for file, document in editor.session.each_document():
        title = editor.session.name_of(file)
        reasons = [why_waiting(document.state(at), name) for at in range(len(document))]
        for at, why in enumerate(reasons):
            if why not in ("", TO_REVIEW):
                said = open_text(document.state(at).comments, signed=True) or document.preview(at)
                choice = Choice(f"{title}, {at + 1:,}", said, why, f"{file} {at}")
                asked[choice] = partial(_go, editor, file, at)
        if count := reasons.count(TO_REVIEW):
            choice = Choice(title, count_of(count, "sentence"), TO_REVIEW, str(file))
            to_review[choice] = partial(_go, editor, file, reasons.index(TO_REVIEW))
    if not asked and not to_review:
        editor.tell(f"Nothing waits for {name}.")
        return
    editor.choose(f"Waiting for {name}", asked | to_review)
