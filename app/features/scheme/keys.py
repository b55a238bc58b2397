"""The keys of a scheme. Each cycles through labels, function tags, cases or empty elements."""

from collections.abc import Callable, Sequence
from functools import partial

from app.commands import empty_elements, labels
from app.commands.action_table import has_tree
from app.commands.editor import Action, Editor
from app.session.order import following
from parser_core.edits import cases
from parser_core.edits import labels as label_edits
from parser_core.edits.brackets import relabel
from parser_core.trees.labels import extensions, split_label, split_trace
from parser_core.trees.scheme import ANY_CATEGORY, Scheme
from parser_core.trees.wordless import empty_leaves

_MENU = "Annotate/Keys of the scheme"


def _cycle_labels(editor: Editor, names: Sequence[str]) -> None:
    """A bracket keeps its indices, and the function tags that go with any category."""
    session = editor.session
    selection = session.selected()
    if not selection.is_single or selection.is_word:
        labels.set_label(editor, following(names, selection.label if selection.is_word else ""))
        return
    bracket = session.selected_bracket()
    address, label = bracket.focus, split_label(bracket.label)
    anywhere = set(session.scheme.function_tags_of.get(ANY_CATEGORY, ()))
    anywhere -= {tag for name in names for tag in split_label(name).function_tags}
    kept = [tag for tag in label.function_tags if tag in anywhere]
    now = "-".join([label.category, *(tag for tag in label.function_tags if tag not in anywhere)])
    new = split_label(name := following(names, now))
    # First the function tags, since relabelling would report the old ones as lost.
    edit = label_edits.set_function_tags(session.tree, session.fixes, address, [*new.function_tags, *kept])
    if new.category != label.category:
        edit = relabel(edit.tree, edit.fixes, address, new.category)
    session.edit(f"Relabel as {name}", edit)


def _cycle_function_tags(editor: Editor, tags: Sequence[str]) -> None:
    """After the last comes none, so that a key with one function tag toggles it."""
    session = editor.session
    if labels.suffix_kind(editor) == "extensions" and set(tags) & set(session.vocabulary.names("extensions")):
        now = next((tag for tag in extensions(session.selected().label) if tag in tags), "")
        labels.toggle_function_tags(editor, list(filter(None, [now, following([*tags, ""], now)])))
        return
    bracket = session.selected_bracket()
    present = split_label(bracket.label).function_tags
    now = next((tag for tag in present if tag in tags), "")
    new = following([*tags, ""], now)
    gone = {now, *session.scheme.rivals_of(new)}
    after = [*(tag for tag in present if tag not in gone), *filter(None, [new])]
    session.apply(f"Function tag {new or now}", label_edits.set_function_tags, bracket.focus, after)


def _cycle_cases(editor: Editor, names: Sequence[str]) -> None:
    session = editor.session
    selection, scheme = session.selected_words(), session.scheme
    address = selection.focus if selection.is_single else session.selected_bracket().focus
    case = following(names, cases.case_of(session.tree, address, scheme))
    fixes = cases.case_fixes(session.tree, address, case, scheme, session.vocabulary.case_follows_caret)
    title = f"Case {session.vocabulary.describe('extensions', case) or case}"
    session.fix(title, fixes)
    words = [session.tree.words[fix.position] for fix in fixes]
    session.tell(
        f"{title}: {session.vocabulary.quote(words)}" if words else f"{title}: no word had to change."
    )


def _cycle_empty_elements(editor: Editor, written: Sequence[str]) -> None:
    """Inserts the first before the selection. On one of them, changes it to the next."""
    session = editor.session
    selection = session.selected()
    labelled = {kind: label for label, _, kind in (each.strip("()").rpartition(" ") for each in written)}
    present = empty_leaves(selection.place.node) if selection.is_single and not selection.has_words else []
    now = split_trace(present[0].text)[0] if len(present) == 1 else ""
    kind = following(list(labelled), now)
    if now not in labelled or now == kind:
        beside = empty_elements.neighbour(editor, after=False)
        empty_elements.insert(editor, beside, False, f"{kind} {labelled[kind]}", session.held)
    else:
        empty_elements.change(editor, kind if labelled[kind] == labelled[now] else f"{kind} {labelled[kind]}")


def _command(items: Sequence[str], scheme: Scheme) -> tuple[str, Callable[[Editor], None]]:
    suffixes = [item.removeprefix("-") for item in items]
    if items[0].startswith("("):
        return "Empty element " + " ".join(items), partial(_cycle_empty_elements, written=items)
    if not items[0].startswith("-") or items[0].endswith("-"):
        return "Label " + ", ".join(items), partial(_cycle_labels, names=items)
    if set(suffixes) <= set(scheme.cases):
        return "Case " + ", ".join(suffixes), partial(_cycle_cases, names=suffixes)
    return "Function tag " + ", ".join(suffixes), partial(_cycle_function_tags, tags=suffixes)


def scheme_actions(scheme: Scheme) -> list[Action]:
    commands = {key: _command(items, scheme) for key, items in scheme.keys.items() if items}
    return [
        Action(f"scheme_key_{key}", _MENU, text, run, (key,), on_tree=True, enabled=has_tree)
        for key, (text, run) in commands.items()
    ]
