"""Lemmas, and the ID and CODE notes of the historical treebanks."""

from app.commands import ids, words
from app.commands.editor import Editor
from app.widgets.prompt import Question
from parser_core.basics.errors import InputError
from parser_core.edits import historical as edits
from parser_core.edits.losses import quote
from parser_core.trees.ids import id_of
from parser_core.trees.lemmas import split_lemma, stored_lemma
from parser_core.trees.tree import Leaf, is_note


def ask_to_correct(editor: Editor) -> None:
    """A note's text, a word without its lemma, or whatever else is selected."""
    session = editor.session
    selection = session.selected()
    if selection.is_single and selection.label == "ID":
        ask_for_id(editor)
    elif selection.is_single and is_note(selection.label):
        _ask_for_note(editor)
    elif selection.has_words and session.vocabulary.has_lemmas:
        _ask_for_form(editor)
    else:
        words.ask_to_correct(editor)


def _ask_for_form(editor: Editor) -> None:
    position, word = words.selected_word(editor)
    form = split_lemma(word)[0]
    question = f"Correct {quote([form])}; its lemma stays"
    words.ask_and_apply(editor, question, form, "Correct a word", edits.correct_form, position)


def ask_for_lemma(editor: Editor) -> None:
    session = editor.session
    position, word = words.selected_word(editor)
    stored = stored_lemma(session.tree.word_leaves()[position])
    if not (stored or session.vocabulary.has_lemmas):
        raise InputError("This word has no lemma.")
    form, lemma = (word, stored) if stored else split_lemma(word)
    question = f"Lemma of {quote([form])}"
    words.ask_and_apply(editor, question, lemma, "Correct a lemma", edits.correct_lemma, position)


def _ask_for_note(editor: Editor) -> None:
    session = editor.session
    selection = session.selected()
    if not isinstance(note := selection.place.node, Leaf):
        editor.show_panel("text")  # It has brackets inside it.
        return

    def correct(text: str) -> None:
        session.apply(f"Correct {note.tag}", edits.correct_note, session.selected().focus, text.strip())

    editor.ask(Question(f"Text of {note.tag}", correct, note.text, select_text=True))


def ask_to_insert_code(editor: Editor) -> None:
    session = editor.session

    def insert(text: str) -> None:
        before = min(session.selected().anchor, session.selected().focus)
        session.apply("Insert CODE", edits.insert_code, before, text.strip())

    editor.ask(Question("CODE note before the selection, such as {COM:unclear}", insert))


def ask_for_id(editor: Editor) -> None:
    session = editor.session
    present = id_of(session.tree)

    def correct(text: str) -> None:
        name = text.strip()
        edit = edits.set_id(session.tree, session.fixes, name)
        if name != present and (owner := ids.sentence_with_id(session, name)) is not None:
            raise InputError(f"Sentence {owner + 1:,} already has the ID {name}.")
        session.edit("Set the ID", edit)

    editor.ask(Question("ID of the sentence", correct, present, select_text=True))
