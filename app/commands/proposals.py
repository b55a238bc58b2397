"""Asking the model for empty elements: the likeliest at the cursor, and those that a tree lacks."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from app.assistant.suggestions import Suggestion, describe_proposal, describe_wordless
from app.commands import application
from app.commands.editor import Editor
from app.commands.review import require_parser
from app.processes.parser_client import State
from app.session.settings import COMPLETING
from app.session.wording import OTHER_SCHEME, percent
from app.widgets.parts import as_sentence
from app.widgets.prompt import NO_MATCH, Choice, Question, matching
from parser_core.basics.errors import InputError
from parser_core.edits.empty_elements import delete_empty_element
from parser_core.edits.fixing import Edit, settle
from parser_core.parsing.completion import Offer
from parser_core.trees.fixes import empty_pins
from parser_core.trees.wordless import wordless_subtrees
from parser_core.worker.parsing import AddMissing, FindOffers, RatedTree, Worker
from parser_core.worker.protocol import Request

_Reply = TypeVar("_Reply")


def require_completion(editor: Editor) -> None:
    session = editor.session
    if session.client.state is State.FAILED:
        raise InputError(f"The parser is not available: {session.client.error}")
    if not session.client.info:
        raise InputError("The parser is still starting.")
    if session.parser_bar:
        raise InputError(as_sentence(session.parser_bar))
    if not session.vocabulary.model_fits:
        raise InputError(OTHER_SCHEME)
    if not session.client.info.get("completes"):
        raise InputError(
            "This model has not learnt empty elements. "
            f"{editor.actions.key_text('empty_before')} inserts one by hand."
        )


def _ask_about_tree(
    editor: Editor, request: Callable[[], Request[Worker, _Reply]], then: Callable[[_Reply], object]
) -> None:
    """Asks once the re-decodes on their way have landed."""
    session = editor.session

    def ask() -> None:
        editor.assistant.advice.about_sentence.ask(
            request(),
            lambda reply: editor.attempt(partial(then, reply)),
            lambda failure: editor.tell(str(failure), warning=True),
        )

    require_parser(editor)
    require_completion(editor)
    if session.sentence is None or session.sentence.tree is None:
        raise InputError("This sentence has no tree yet.")
    editor.assistant.redecoder.when_settled(lambda: editor.attempt(ask))


class _Offering:
    """The prompt opens before the model has answered, so that no key is lost."""

    def __init__(self, editor: Editor) -> None:
        self._editor, self._session = editor, editor.session
        self._offers: dict[Choice, Offer] | None = None
        self._early_answer: str | None = None

    def request(self) -> FindOffers:
        """A wordless subtree that is selected makes way for its rivals."""
        session = self._session
        selection, base = session.selected(), Edit(session.tree, session.fixes)
        if top := selection.wordless_top():
            base = delete_empty_element(session.tree, session.fixes, top)
        return FindOffers(base.tree, base.fixes, sorted(set(selection.span)))

    def choices(self, typed: str) -> list[Choice]:
        return matching(list(self._offers or ()), typed)

    def receive(self, offers: list[Offer]) -> None:
        self._offers = {}
        for offer in offers:
            name, place = describe_wordless(offer.tree, offer.address)
            self._offers[Choice(name, place, percent(offer.probability), f"{name} {place}")] = offer
        if self._early_answer is not None:
            self.take(self._early_answer)
        elif offers:
            self._editor.prompt.refresh()
        else:
            self._editor.prompt.dismiss()
            raise InputError("The model has nothing to offer here.")

    def take(self, answer: str) -> None:
        if self._offers is None:
            self._early_answer = answer
            return
        exact = [choice for choice in self._offers if choice.answer == answer]
        if not (choices := exact or self.choices(answer)):
            raise InputError(NO_MATCH)
        tree, address, _ = self._offers[choices[0]]
        # Taking the offer that stands there already changes no tree, but is a decision too.
        pins = empty_pins(tree, [wordless_subtrees(tree)[address].position])
        fixes, _ = settle(tree, self._session.fixes, pins)
        self._session.edit(f"Insert {choices[0].name}", Edit(tree, fixes, focus=address))


def ask_for_offer(editor: Editor) -> None:
    offering = _Offering(editor)
    _ask_about_tree(editor, offering.request, offering.receive)
    replaces = editor.session.selected().wordless_top()
    title = "In place of this empty element" if replaces else "Likeliest empty elements beside the selection"
    editor.ask(Question(title, offering.take, choices=offering.choices, width=680))


def propose_missing(editor: Editor) -> None:
    session = editor.session

    def preview(proposal: RatedTree) -> None:
        if not proposal.confidence:
            session.tell("The model finds no empty element missing here.")
            return
        added = describe_proposal(proposal)
        span, (tree, chances) = session.selected().span, proposal
        editor.assistant.advice.preview(Suggestion(span, "the proposals", added, (), tree, proposed=chances))
        if first := editor.canvas.box_of(min(chances)):
            editor.canvas.reveal(first)
        session.tell(f"Proposed: {added}.")

    _ask_about_tree(editor, lambda: AddMissing(session.tree, session.fixes), preview)


def switch_proposing(editor: Editor) -> None:
    application.switch(editor, COMPLETING, "Proposing empty elements")
    editor.session.follow_project()
    editor.assistant.lookahead.parse_again()
