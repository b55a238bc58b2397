"""Fixes to brackets: pinning, removing, moving an edge, accepting a level, lifting a fix."""

from collections.abc import Sequence
from typing import Literal

from app.commands import labels
from app.commands.editor import Editor
from app.session.wording import count_of
from parser_core.basics.errors import InputError
from parser_core.edits import brackets as bracket_edits
from parser_core.edits import empty_elements as empty_edits
from parser_core.edits import fixing
from parser_core.trees.fixes import Fix, Forbid, Require, RequireTag, contains, empty_pins
from parser_core.trees.tree import Span


def pin(editor: Editor) -> None:
    """Pins the selection as it is. Over words, makes a bracket and leaves its label to the parser."""
    session = editor.session
    if session.selected().wordless_top():
        session.fix("Pin an empty element", empty_pins(session.tree, session.selected().span[:1]))
        return
    selection = session.selected_words()
    if chain := session.tree.chains().get(selection.span):
        session.fix(f"Pin {' '.join(chain)}", [fixing.pin(selection.span, chain)], select=selection.span)
    elif session.will_redecode:
        session.fix("Pin a bracket", [Require(*selection.span)], select=selection.span)
    else:
        labels.ask_for_label(editor)


def remove(editor: Editor) -> None:
    session = editor.session
    selection, tree, fixes = session.selected(), session.tree, session.fixes
    if selection.is_single and not selection.has_words:
        session.edit(
            "Delete an empty element", empty_edits.delete_empty_element(tree, fixes, selection.focus)
        )
    elif selection.is_bracket:
        edit = bracket_edits.remove_bracket(tree, fixes, selection.focus)
        session.edit(f"Remove {selection.label}", edit, select=selection.span)
    elif selection.span in tree.chains():
        session.fix("Remove a bracket", [Forbid(*selection.span)])
    else:
        raise InputError("Select a bracket or an empty element to remove.")


def step_edge(editor: Editor, edge: Literal["start", "end"], step: Literal[-1, 1]) -> None:
    """The keys name the edge and the step as they are seen, so in a mirrored sentence they mean the others."""
    session = editor.session
    selection = session.selected()
    if editor.canvas.is_mirrored:
        edge, step = "end" if edge == "start" else "start", 1 if step < 0 else -1
    if selection.is_single and not selection.has_words:
        session.apply("Move an empty element", empty_edits.shift_empty_element, selection.focus, step)
    elif selection.is_bracket:
        move_edge(editor, selection.span, bracket_edits.step_edge(session.tree, selection.span, edge, step))
    else:
        raise InputError("Select a bracket to move its edge.")


def move_edge(editor: Editor, span: Span, new_span: Span) -> None:
    session = editor.session
    if new_span != span:
        edit = bracket_edits.move_edge(session.tree, session.fixes, span, new_span)
        session.edit("Move an edge", edit, select=new_span)


def accept_level(editor: Editor) -> None:
    session = editor.session
    top = max(session.selected().outline.levels.values(), default=0)
    level = min(session.level, top)
    if not top:
        raise InputError("There are no brackets to accept yet.")
    edit = fixing.accept_level(session.tree, session.fixes, level)
    if set(edit.fixes) != set(session.fixes):
        session.edit(f"Accept level {level}", edit)
    if level < top:
        session.go_to_level(level + 1)
        session.tell(f"Level {level} is pinned. Level {level + 1} of {top} is next.")
    else:
        session.tell(f"All levels are pinned. {editor.actions.key_text('accept')} accepts the sentence.")


def accept_subtree(editor: Editor) -> None:
    session = editor.session
    span = session.selected_words().span
    session.apply("Pin a subtree", fixing.accept_level, span[1], span)


def lift(editor: Editor) -> None:
    """Lifts the fixes on exactly the selection or, with none, the bans and tags inside it, or a ban around it."""
    session = editor.session
    selection = session.selected()
    exact = [fix for fix in session.fixes if fix.span == selection.span]
    fitting = [fix for fix in exact if isinstance(fix, RequireTag) == selection.is_word]
    inside = [
        fix for fix in session.fixes if contains(selection.span, fix.span) and not isinstance(fix, Require)
    ]
    around = [fix for fix in session.fixes if isinstance(fix, Forbid) and contains(fix.span, selection.span)]
    if not (lifted := fitting or exact or inside or around[-1:]):
        place = f"on {session.vocabulary.quote(selection.words())}" if selection.has_words else "here"
        raise InputError(f"There is no fix {place}.")
    lift_fixes(editor, lifted)


def lift_all(editor: Editor) -> None:
    if not editor.session.fixes:
        raise InputError("This sentence has no fixes.")
    lift_fixes(editor, editor.session.fixes)


def lift_fixes(editor: Editor, lifted: Sequence[Fix]) -> None:
    session = editor.session
    session.apply(f"Lift {count_of(len(lifted), 'fix', 'fixes')}", fixing.lift_fixes, lifted)
