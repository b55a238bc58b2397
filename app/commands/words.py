"""Correcting, splitting and merging words and sentences."""

from collections.abc import Callable
from dataclasses import replace

from app.commands import empty_elements, ids
from app.commands.editor import Editor
from app.session.history import Change
from app.widgets.prompt import Question
from parser_core.basics.errors import InputError
from parser_core.basics.limits import MAX_WORDS_TO_PARSE
from parser_core.corpus.comments import shifted, split_at
from parser_core.corpus.sentence import Origin, Sentence, Status, shown_tree
from parser_core.edits import sentences as sentence_edits
from parser_core.edits import words as word_edits
from parser_core.edits.fixing import Edit
from parser_core.edits.losses import quote
from parser_core.edits.notices import Notice, told
from parser_core.parsing.route import advance, as_prediction, unchanged
from parser_core.trees.lemmas import split_lemma


def selected_word(editor: Editor) -> tuple[int, str]:
    selection = editor.session.selected_words()
    if len(words := selection.words()) != 1:
        raise InputError("Select one word.")
    return selection.span[0], words[0]


def ask_and_apply(
    editor: Editor, question: str, text: str, title: str, make: Callable[..., Edit], position: int
) -> None:
    """Asks for a text in place of `text`, and has `make` put it at a word's position."""

    def answer(typed: str) -> None:
        editor.session.apply(title, make, position, typed.strip())

    editor.ask(Question(question, answer, text, select_text=True))


def ask_to_correct(editor: Editor) -> None:
    if not editor.session.selected().has_words:
        empty_elements.ask_to_change(editor)
        return
    at, word = selected_word(editor)
    ask_and_apply(editor, f"Correct {quote([word])}", word, "Correct a word", word_edits.correct_word, at)


def ask_to_split(editor: Editor) -> None:
    session = editor.session
    position, word = selected_word(editor)
    form, lemma = split_lemma(word) if session.vocabulary.has_lemmas else (word, "")

    def split(text: str) -> None:
        parts = [part for part in text.split(" ") if part]
        if lemma and parts:
            parts[0] += session.vocabulary.lemma_mark + lemma
        session.apply("Split a word", word_edits.split_word, position, parts)

    note = "; the first keeps the lemma" if lemma else ""
    editor.ask(Question(f"Split {quote([form])}: put spaces between its parts{note}", split, form))


def merge_words(editor: Editor) -> None:
    """The selected words, or one word and the next."""
    session = editor.session
    start, end = session.selected_words().span
    if (end := max(end, start + 2)) > len(session.tree.words):
        raise InputError("There is no word after this one.")
    session.apply("Merge words", word_edits.merge_words, start, end)


def ask_to_insert(editor: Editor, after: bool) -> None:
    question = f"New word {'after' if after else 'before'} the selection"
    position = editor.session.selected().span[after]
    ask_and_apply(editor, question, "", "Insert a word", word_edits.insert_word, position)


def delete_word(editor: Editor) -> None:
    session = editor.session
    session.apply("Delete a word", word_edits.delete_word, selected_word(editor)[0])


def _replace(
    editor: Editor, title: str, before: list[Sentence], after: list[Sentence], notices: tuple[Notice, ...]
) -> None:
    session = editor.session
    afresh = session.will_redecode and all(session.latitude(each).mode == "decode" for each in before)
    step = session.commit(title, [Change(session.require_document(), session.index, before, after)])
    session.tell(told(notices) or title, warning=bool(notices))
    for offset, sentence in enumerate(after):
        if afresh and sentence.tree and len(sentence.words) <= MAX_WORDS_TO_PARSE:
            editor.assistant.redecoder.follow(step, unchanged(sentence), "fresh", offset)


def split_sentence(editor: Editor) -> None:
    session, sentence = editor.session, editor.session.require_sentence()
    position = session.selected_words().span[0]
    if position == 0:
        raise InputError("Select the word that starts the second sentence.")
    if sentence.needs_parse:
        halves = [
            replace(sentence, words=sentence.words[:position]),
            Sentence(sentence.words[position:], origin=sentence.origin),
        ]
        _replace(editor, "Split the sentence", [sentence], halves, ())
        return
    first, second = sentence_edits.split_sentence(
        session.tree, session.fixes, position, lambda name: ids.sentence_with_id(session, name) is not None
    )
    left, right = split_at(sentence.comments, position)
    rest = Sentence(tree=second.tree, origin=sentence.origin, comments=right, annotator=sentence.annotator)
    halves = [advance(replace(sentence, comments=left), first), advance(rest, second)]
    _replace(editor, "Split the sentence", [sentence], halves, (*first.notices, *second.notices))


def merge_sentences(editor: Editor) -> None:
    session, first = editor.session, editor.session.require_sentence()
    document = session.require_document()
    if session.index + 1 >= len(document):
        raise InputError("There is no sentence after this one.")
    second = document[session.index + 1]
    before = [first, second]
    if first.damage or second.damage:
        raise InputError("A damaged tree cannot be merged. Mend it first.")
    work = [each.origin for each in before if session.latitude(each).mode == "repair"]
    origin = work[0] if work else Origin.PREDICTED if session.latitude(second).may_propose else first.origin
    if origin is Origin.PREDICTED:
        first, second = (each if each.needs_parse else as_prediction(each) for each in (first, second))
    both = replace(
        first,
        comments=first.comments + shifted(second.comments, len(first.words)),
        notice=" ".join(filter(None, [first.notice, second.notice])),
        origin=origin,
        status=Status.FLAGGED if second.status is Status.FLAGGED else first.status,
    )
    if first.needs_parse and second.needs_parse:
        _replace(editor, "Merge sentences", before, [replace(both, words=first.words + second.words)], ())
        return
    edit = sentence_edits.merge_sentences(session.tree, first.fixes, shown_tree(second), second.fixes)
    merged = replace(advance(both, edit), origin=origin) if work else advance(both, edit)
    _replace(editor, "Merge sentences", before, [merged], edit.notices)


def delete_sentence(editor: Editor) -> None:
    if len(editor.session.require_document()) == 1:
        raise InputError("The only sentence of a document cannot be deleted.")
    _replace(editor, "Delete the sentence", [editor.session.require_sentence()], [], ())
