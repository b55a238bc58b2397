"""One gesture for one decision: attaching a phrase to a host, and coordinating."""

from collections.abc import Callable

from app.commands.editor import Editor
from app.session.selection import Selection
from app.widgets.prompt import Choice, Question, matching, numbered
from parser_core.basics.errors import InputError
from parser_core.edits import attaching, coordinating
from parser_core.edits.brackets import move_nodes, move_targets
from parser_core.edits.regrouping import Phrases
from parser_core.trees.tree import Address, Span, Tree


def _phrases(editor: Editor) -> Phrases:
    return Phrases(editor.session.tree, editor.session.scheme)


def hosts_in(nodes: Selection) -> list[Address]:
    """The brackets over words, in the order in which `Phrases` numbers them."""
    places = nodes.outline.nodes.values()
    return [place.address for place in places if isinstance(place.node, Tree) and place.start < place.end]


def _is_phrase(nodes: Selection) -> bool:
    """What starts or ends with an empty element is moved node by node: a span cannot say where it goes."""
    return nodes.has_words and not nodes.has_empty_edge


def targets(editor: Editor, nodes: Selection) -> list[Address]:
    if not _is_phrase(nodes):
        return move_targets(editor.session.tree, *nodes.sisters())
    hosts = hosts_in(nodes)
    return [hosts[each.host] for each in attaching.attachments(_phrases(editor), nodes.span, far=True)]


def move(editor: Editor, nodes: Selection, target: Address, position: int | None = None) -> None:
    session = editor.session
    if _is_phrase(nodes) and target in (hosts := hosts_in(nodes)):
        _attach(editor, nodes.span, hosts.index(target))
    else:
        session.edit("Move", move_nodes(session.tree, session.fixes, *nodes.sisters(), target, position))


def _attach(editor: Editor, span: Span, host: int) -> None:
    session, phrases = editor.session, _phrases(editor)
    edit = attaching.attach(phrases, session.fixes, span, host)
    session.edit(f"Attach to {' '.join(_name_host(editor, phrases, span, host))}", edit, select=span)


def _name_host(editor: Editor, phrases: Phrases, span: Span, host: int) -> tuple[str, str]:
    """Its category, and its words apart from the phrase."""
    start, end, _ = bracket = phrases.brackets[host]
    own = phrases.words[start : min(end, span[0])] or phrases.words[max(start, span[1]) : end]
    return bracket.category, editor.session.vocabulary.quote(own)


def hold_or_move(editor: Editor) -> None:
    session = editor.session
    selection, held = session.selected(), session.held
    if held is None:
        selection.sisters()
        session.hold(selection)
    elif held.contains(selection.focus):
        session.hold(None)
    else:
        move(editor, held, selection.focus if selection.is_bracket else selection.focus[:-1])


def raise_selection(editor: Editor) -> None:
    selection = editor.session.selected()
    if _is_phrase(selection) and len(_phrases(editor).around(selection.span)) > 1:
        _step(editor, attaching.upper_host)
        return
    parent = selection.sisters()[0][:-1]
    if parent not in selection.outline.nodes:
        raise InputError("The selection is already at the top of the tree.")
    move(editor, selection, parent[:-1])


def lower_selection(editor: Editor) -> None:
    _step(editor, attaching.lower_host)


def _step(editor: Editor, next_host: Callable[[Phrases, Span], int]) -> None:
    span = editor.session.selected_words().span
    _attach(editor, span, next_host(_phrases(editor), span))


def ask_for_host(editor: Editor) -> None:
    """Each host has a digit, so that any attachment takes two keys."""
    span, phrases = editor.session.selected_words().span, _phrases(editor)
    hosts = [each.host for each in attaching.attachments(phrases, span)]
    if not hosts:
        raise InputError("No other bracket can take these words in their order.")
    choices = [
        Choice(*_name_host(editor, phrases, span, host), str(number), str(number))
        for number, host in enumerate(hosts, 1)
    ]

    def offered(typed: str) -> list[Choice]:
        return [each for each in choices if each.answer == typed.strip()] or matching(choices, typed)

    def answer(number: str) -> None:
        host, present = phrases.brackets[numbered(hosts, number)], _phrases(editor).brackets
        if host not in present:
            raise InputError("The parser has just changed that bracket. Press Esc, and ask again.")
        _attach(editor, span, present.index(host))

    title = f"Attach {editor.session.vocabulary.quote(phrases.words[slice(*span)])} to"
    editor.ask(Question(title, answer, choices=offered, width=460, answers_digits=len(hosts) < 10))


def coordinate(editor: Editor) -> None:
    session = editor.session
    span = session.selected_words().span
    session.edit("Coordinate", coordinating.coordinate(_phrases(editor), session.fixes, span))
