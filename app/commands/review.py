"""Reviewing a sentence: its status, and the parser's doubts, alternatives and differences."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from app.assistant.suggestions import Suggestion
from app.canvas.look import DOUBTFUL_BELOW
from app.commands import moving
from app.commands.editor import Editor
from app.processes.parser_client import State
from app.session.order import following
from app.session.selection import Selection
from app.session.wording import OTHER_SCHEME, percent
from app.widgets.parts import as_sentence
from app.widgets.prompt import Question
from parser_core.basics.errors import InputError
from parser_core.basics.limits import MAX_WORDS_TO_PARSE
from parser_core.corpus.sentence import Origin, Status
from parser_core.corpus.state.review import accepted_by, standing
from parser_core.edits.fixing import Edit, in_step, lifted
from parser_core.edits.losses import losses
from parser_core.parsing.route import advance, as_prediction, unchanged
from parser_core.trees.fixes import Require, RequireEmpty, resolve
from parser_core.trees.labels import category, split_label
from parser_core.trees.tree import Address
from parser_core.trees.wordless import name_wordless


def _set_state(editor: Editor, title: str, **fields: Any) -> None:
    sentence = editor.session.require_sentence()
    if (changed := replace(sentence, **fields)) != sentence:
        editor.session.replace_sentence(title, changed)


def accept(editor: Editor) -> None:
    """While a suggestion is previewed, the same key takes that."""
    session, sentence = editor.session, editor.session.require_sentence()
    if editor.assistant.advice.previewed:
        take(editor, editor.assistant.advice.previewed)
        return
    if sentence.tree is None:
        raise InputError(
            "A damaged tree cannot be accepted." if sentence.damage else "This sentence has no tree yet."
        )
    number = session.index + 1
    origin = Origin.ONCE_ACCEPTED if session.mode == "decode" else sentence.origin
    accepted = accepted_by(replace(sentence, origin=origin), editor.settings.annotator)
    if accepted != sentence:
        session.replace_sentence("Accept the sentence", accepted)
    if moving.go_on(editor, 1):
        session.tell(f"Sentence {number:,} is {standing(accepted)}.")
    else:
        progress = session.require_document().progress()
        left = progress.total - progress.accepted
        session.tell(
            f"That was the last sentence. Not yet accepted: {left:,}."
            if left
            else "Every sentence is accepted."
        )


def flag(editor: Editor) -> None:
    if editor.session.require_sentence().status is Status.FLAGGED:
        _set_state(editor, "Remove the flag", status=Status.IN_PROGRESS)
    else:
        _set_state(editor, "Flag the sentence", status=Status.FLAGGED)


def reopen(editor: Editor) -> None:
    _set_state(editor, "Mark as in progress", status=Status.IN_PROGRESS)


def dismiss_notice(editor: Editor) -> None:
    _set_state(editor, "Dismiss the notice", notice="")


def ask_for_name(editor: Editor, then: Callable[[], object] | None = None) -> None:
    def answer(text: str) -> None:
        editor.settings.set("annotator", name := " ".join(text.split()))
        editor.tell(f"Your work is now signed {name}." if name else "Your work is not signed.")
        if name and then:
            editor.attempt(then)

    title = "Your name, which signs what you accept, send back and comment"
    editor.ask(Question(title, answer, editor.settings.annotator, select_text=True), at_selection=False)


def require_parser(editor: Editor) -> None:
    session = editor.session
    client, count = session.client, len(session.require_sentence().words)
    session.selected()
    if client.state is State.FAILED:
        raise InputError(f"The parser is not available: {client.error}")
    if bar := session.parser_bar:
        raise InputError(as_sentence(bar))
    if not 0 < count <= MAX_WORDS_TO_PARSE:
        raise InputError(
            f"The parser takes 1 to {MAX_WORDS_TO_PARSE:,} words, and this sentence has {count:,}."
        )


def _require_advice(editor: Editor) -> None:
    require_parser(editor)
    if not editor.session.parser_helps:
        raise InputError(OTHER_SCHEME)
    if not editor.assistant.advice.is_assessed:
        raise InputError("The parser has not looked at this sentence yet.")


def parse_afresh(editor: Editor) -> None:
    require_parser(editor)
    session = editor.session
    sentence = as_prediction(session.require_sentence())
    edit = unchanged(sentence)
    editor.assistant.redecoder.follow(
        session.replace_sentence("Parse afresh", advance(sentence, edit)), edit, "fresh"
    )
    session.tell("Parsed afresh. Your fixes still hold.")


def next_doubt(editor: Editor) -> None:
    """Goes round the doubtful brackets, tags, function tags and empty elements, the least likely first."""
    editor.assistant.advice.want_assessment(lambda: editor.attempt(lambda: _go_to_doubt(editor)))


def _doubts(editor: Editor) -> dict[Address, tuple[float, str]]:
    """Each one's chance and name, the least likely first. Every proposed empty element is there, to be checked."""
    session, advice = editor.session, editor.assistant.advice
    outline = session.selected().outline
    pinned = {fix.span for fix in session.fixes if isinstance(fix, Require | RequireEmpty)}
    found = {
        (top := outline.select_span(span)).focus: (share, top.label)
        for span, share in advice.confidence.items()
        if span in outline.levels and span not in pinned and share < DOUBTFUL_BELOW
    }
    for address, subtree in outline.wordless.items():
        share = advice.empty_confidence.get(subtree)
        if share is None or (subtree.position, subtree.position) in pinned:
            continue
        if session.is_predicted or share < DOUBTFUL_BELOW:
            found[address] = share, name_wordless(outline.nodes[address].node)
    for address, share in advice.label_confidence().items():
        if share < found.get(address, (DOUBTFUL_BELOW,))[0]:
            found[address] = share, _name_label(outline.select(address))
    return dict(sorted(found.items(), key=lambda each: each[1]))


def _name_label(selection: Selection) -> str:
    if selection.is_word:
        return f"the tag {selection.label}"
    tags = split_label(selection.label).function_tags
    return f"{'-'.join(tags) or 'no function tag'} on {category(selection.label)}"


def _go_to_doubt(editor: Editor) -> None:
    _require_advice(editor)
    session, advice, doubts = editor.session, editor.assistant.advice, _doubts(editor)
    if not doubts:
        session.tell("The parser has no doubts about this sentence.")
        return
    selection, nodes = session.selected(), list(doubts)
    going_round = advice.last_doubt == (session.index, selection.focus) and selection.focus in doubts
    place = (nodes.index(selection.focus) + 1) % len(nodes) if going_round else 0
    advice.last_doubt = (session.index, nodes[place])
    session.select_node(nodes[place])
    share, name = doubts[nodes[place]]
    session.tell(f"Doubt {place + 1} of {len(nodes)}: {name}, {percent(share)} likely.")


def _alternatives(editor: Editor) -> list[Suggestion]:
    if not editor.assistant.advice.alternatives:
        selected = editor.session.selected().is_bracket
        raise InputError(
            "The parser has no alternatives here."
            if selected
            else "Select a bracket to see its alternatives."
        )
    return editor.assistant.advice.alternatives


def preview_alternative(editor: Editor) -> None:
    advice = editor.assistant.advice

    def preview() -> None:
        advice.preview(following([*_alternatives(editor), None], advice.previewed))

    advice.want_alternatives(lambda: editor.attempt(preview))


def take_alternative(editor: Editor, rank: int) -> None:
    def take_it() -> None:
        if rank >= len(options := _alternatives(editor)):
            raise InputError(f"There is no alternative {rank + 1}.")
        take(editor, options[rank])

    editor.assistant.advice.want_alternatives(lambda: editor.attempt(take_it))


def take(editor: Editor, suggestion: Suggestion) -> None:
    """The outcome is exactly the preview: there is no further re-decode."""
    session, tree = editor.session, suggestion.tree
    standing, overruled = resolve([*session.fixes, *suggestion.fixes])
    notices = [*(lifted(fix, tree.words) for fix in overruled), *losses(session.tree, tree)]
    edit = Edit(tree, in_step(tree, standing), tuple(notices), by_hand=False)
    session.edit(f"Take {suggestion.name}", edit, select=suggestion.span)


def _offered(editor: Editor) -> Suggestion:
    if editor.assistant.advice.offered is None:
        raise InputError("Preview an alternative or go to a difference first.")
    return editor.assistant.advice.offered


def take_offered(editor: Editor) -> None:
    take(editor, _offered(editor))


def leave_offered(editor: Editor) -> None:
    """A difference that is left becomes a fix, so the parser does not raise it again."""
    session, suggestion = editor.session, _offered(editor)
    if suggestion is editor.assistant.redecoder.wish:
        editor.assistant.redecoder.forget_wish()
    if suggestion.keep is None:
        editor.assistant.advice.preview(None)
    else:
        session.fix("Leave as it is", [suggestion.keep])


def go_to_difference(editor: Editor, difference: Suggestion) -> None:
    editor.session.select_span(difference.span)
    editor.assistant.advice.point_at(difference)
    if difference.keep is None:
        editor.assistant.advice.preview(difference)
    editor.tell(f"The parser suggests: {difference.name} on {difference.detail}.")


def next_suggestion(editor: Editor, suggestions: list[Suggestion], now: Suggestion | None) -> Suggestion:
    """Going round them starts at the selection."""
    if now in suggestions:
        return following(suggestions, now)
    start = editor.session.selected().span[0]
    return next((each for each in suggestions if each.span[0] >= start), suggestions[0])


def next_difference(editor: Editor) -> None:
    advice = editor.assistant.advice
    if not advice.shows_differences:
        advice.show_differences(True)
    require_parser(editor)

    def go() -> None:
        _require_advice(editor)
        if advice.differences:
            go_to_difference(editor, next_suggestion(editor, advice.differences, advice.pointed_at))
        else:
            editor.tell("The parser agrees with this tree.")

    advice.want_assessment(lambda: editor.attempt(go))
