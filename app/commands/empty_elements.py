"""Empty elements and indices."""

from functools import partial

from app.commands.editor import Editor
from app.session.selection import Selection
from app.widgets.prompt import Choice, Question
from parser_core.basics.errors import InputError
from parser_core.edits import empty_elements as empty_edits
from parser_core.edits import labels as label_edits
from parser_core.trees.labels import split_label
from parser_core.trees.tree import Address
from parser_core.trees.wordless import empty_leaves


def kinds(editor: Editor, antecedent: Selection | None = None) -> dict[str, str]:
    """Each kind with its meaning. The likeliest for the antecedent comes first."""
    known = editor.session.scheme.empty_elements
    if antecedent is None:
        return dict(known)
    label = split_label(antecedent.label)
    if label.category.startswith("W") or "TPC" in label.function_tags:
        likeliest = "*T*"
    else:
        likeliest = "*" if label.category == "NP" else "*ICH*"
    return {likeliest: known.get(likeliest, ""), **known}


def _choices(editor: Editor, typed: str, antecedent: Selection | None) -> list[Choice]:
    kind, _, label = typed.strip().partition(" ")
    label, wanted, known = label.strip().upper(), kind.casefold(), kinds(editor, antecedent)
    found = [
        name for name in known if any(form.casefold().startswith(wanted) for form in (name, name.strip("*")))
    ]
    found.sort(key=lambda name: bool(kind) and wanted not in (name.casefold(), name.strip("*").casefold()))
    if kind.startswith("*") and kind not in found:
        found.append(kind)
    return [Choice(f"{name} {label}".strip(), known.get(name, "new")) for name in found]


def insert(editor: Editor, beside: Address, after: bool, text: str, antecedent: Selection | None) -> None:
    """`text` is a kind, and then perhaps a label."""
    session = editor.session
    kind, _, label = text.strip().partition(" ")
    session.apply(
        f"Insert {kind}",
        empty_edits.insert_empty_element,
        beside[:-1],
        beside[-1] + after,
        kind,
        label=label or None,
        antecedent=antecedent.focus if antecedent else None,
        historical=session.vocabulary.historical,
        index_on_label=_index_on_label(editor),
    )


def insert_trace(editor: Editor, antecedent: Selection, beside: Address, after: bool) -> None:
    if not antecedent.is_single or antecedent.is_word:
        raise InputError("Select the antecedent first: one bracket.")
    insert(editor, beside, after, next(iter(kinds(editor, antecedent))), antecedent)


def _index_on_label(editor: Editor) -> bool:
    """Some corpora, CRAFT among them, write a trace's index on the bracket around it."""
    return label_edits.indexes_labels([*editor.session.vocabulary.trees, editor.session.tree])


def neighbour(editor: Editor, after: bool) -> Address:
    selection = editor.session.selected()
    address = sorted((selection.anchor, selection.focus))[after]
    if not address:
        raise InputError("An empty element needs a bracket around it. Select something inside this one.")
    return address


def ask_to_insert(editor: Editor, after: bool) -> None:
    antecedent = editor.session.held
    neighbour(editor, after)
    title = f"Empty element {'after' if after else 'before'} the selection"
    title += f", with the index of {antecedent.label}" if antecedent else ". A label may follow."

    def answer(text: str) -> None:
        insert(editor, neighbour(editor, after), after, text, editor.session.held)

    editor.ask(Question(title, answer, choices=partial(_choices, editor, antecedent=antecedent), width=500))


def ask_to_change(editor: Editor) -> None:
    selection = editor.session.selected()
    elements = empty_leaves(selection.place.node) if selection.is_single else []
    if len(elements) != 1:
        raise InputError("Select one word or one empty element to correct.")
    node = elements[0]
    title, choices = f"Change {node.text} to", partial(_choices, editor, antecedent=None)
    editor.ask(Question(title, partial(change, editor), choices=choices, width=500))


def change(editor: Editor, text: str) -> None:
    """The selected empty element. `text` is a kind, and then perhaps a label."""
    session = editor.session
    kind, _, label = text.strip().partition(" ")
    edit = empty_edits.change_empty_element(session.tree, session.fixes, session.selected().focus, kind)
    if label and edit.focus:
        edit = empty_edits.relabel_empty_element(edit.tree, edit.fixes, edit.focus, label)
    session.edit(f"Change to {kind}", edit)


def link(editor: Editor, antecedent: Address, other: Address, gap: bool) -> None:
    if gap:
        editor.session.apply("Gap index", label_edits.gap_coindex, antecedent, other)
    else:
        editor.session.apply("Coindex", label_edits.coindex, antecedent, other, _index_on_label(editor))


def coindex(editor: Editor, gap: bool) -> None:
    """Links the selection to the held bracket. With nothing held, asks for the number."""
    session = editor.session
    selection = session.selected()
    if session.held:
        link(editor, session.held.focus, selection.focus, gap)
        return

    def set_index(text: str) -> None:
        session.apply("Set an index", label_edits.set_index, session.selected().focus, text.strip(), gap)

    label = split_label(selection.label)
    title = f"{'Gap index' if gap else 'Index'} of {selection.label}: a number, or nothing to clear it"
    editor.ask(Question(title, set_index, label.gap_index if gap else label.index, select_text=True))


def remove_index(editor: Editor) -> None:
    session = editor.session
    session.apply("Remove an index", label_edits.remove_index, session.selected().focus)
