"""Commenting on a sentence or a bracket, answering and resolving, and sending a sentence back."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from app.commands import moving
from app.commands.editor import Editor
from app.commands.review import ask_for_name
from app.session.wording import subject_of
from app.widgets.prompt import Choice, Question
from parser_core.basics.errors import InputError
from parser_core.corpus.comments import Comment, Comments, open_threads, with_comment
from parser_core.corpus.sentence import Sentence
from parser_core.corpus.state.review import sent_back_by
from parser_core.trees.wordless import NodeName, node_names

_WIDTH = 640


def _signed(editor: Editor, **fields: object) -> Comment:
    return Comment.new("", editor.settings.annotator, **fields)


def _with(sentence: Sentence, comment: Comment) -> Sentence:
    return replace(sentence, comments=with_comment(sentence.comments, comment))


def _ask(
    editor: Editor, title: str, comment: Comment, take: Callable[[Comment], object], keeps: bool = True
) -> None:
    """What is being typed goes to the journal, so that a crash does not lose it."""
    document, index = editor.session.require_document(), editor.session.index

    def typed(text: str | None) -> None:
        is_new = text is not None and text.strip() not in ("", comment.text)
        document.record_comment(index, comment._replace(text=text.strip()) if text and is_new else None)

    def answer(text: str) -> None:
        take(comment._replace(text=text.strip()))

    question = Question(title, answer, comment.text, width=_WIDTH, keeps_text=keeps, on_typing=typed)
    editor.ask(question, at_selection=False)


def _add(editor: Editor, comment: Comment) -> None:
    if comment.text and comment not in (sentence := editor.session.require_sentence()).comments:
        editor.session.replace_sentence("Comment", _with(sentence, comment))


def _selected_bracket(editor: Editor) -> NodeName:
    selection = editor.session.selected_bracket()
    return node_names(selection.outline.tree.locate())[selection.focus]


def on_sentence(editor: Editor) -> None:
    _ask(editor, "Comment on this sentence", _signed(editor), partial(_add, editor))


def on_bracket(editor: Editor) -> None:
    comment = _signed(editor, bracket=_selected_bracket(editor))
    subject = subject_of(comment, editor.session.require_sentence())
    _ask(editor, f"Comment on {subject}", comment, partial(_add, editor))


def answer(editor: Editor, thread: Comments) -> None:
    title = f"Answer {thread[-1].author}" if thread[-1].author else "Answer the comment"
    _ask(editor, title, _signed(editor, answers=thread[0].thread), partial(_add, editor))


def resolve(editor: Editor, thread: Comments) -> None:
    closing = _signed(editor, answers=thread[0].thread, resolves=True)
    editor.session.replace_sentence("Resolve the comment", _with(editor.session.require_sentence(), closing))


def reword(editor: Editor, comment: Comment) -> None:
    _ask(editor, "Change your comment", comment, partial(_add, editor))


def delete(editor: Editor, thread: Comments) -> None:
    sentence = editor.session.require_sentence()
    kept = tuple(each for each in sentence.comments if each not in thread)
    editor.session.replace_sentence("Delete the comment", replace(sentence, comments=kept))


def on_open_thread(editor: Editor, command: Callable[[Editor, Comments], object]) -> None:
    """The only one, or the one that the user chooses."""
    sentence = editor.session.require_sentence()
    threads = open_threads(sentence.comments)
    if not threads:
        raise InputError("This sentence has no open comment.")
    if len(threads) == 1:
        command(editor, threads[0])
        return
    options = {}
    for thread in threads:
        first = thread[0]
        choice = Choice(subject_of(first, sentence), first.text, first.author, first.id)
        options[choice] = partial(command, editor, thread)
    editor.choose("Which comment?", options)


def send_back(editor: Editor) -> None:
    if not (name := editor.settings.annotator):
        ask_for_name(editor, then=partial(send_back, editor))
        return
    annotator, number = editor.session.require_sentence().annotator, editor.session.index + 1
    if annotator == name:
        raise InputError("This sentence is your own. Flag it to come back to it.")

    def send(reason: Comment) -> None:
        sentence = sent_back_by(editor.session.require_sentence(), name)
        editor.session.replace_sentence(
            "Send the sentence back", _with(sentence, reason) if reason.text else sentence
        )
        moving.go_on(editor, 1)
        editor.tell(f"Sentence {number:,} is sent back" + (f" to {annotator}." if annotator else "."))

    title = f"Send back to {annotator}" if annotator else "Send back"
    _ask(editor, f"{title}: what should change?", _signed(editor), send, keeps=False)
