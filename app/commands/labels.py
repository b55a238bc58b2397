"""Labels, tags and function tags: typing them with completion, and cycling through them."""

import re
from collections.abc import Mapping, Sequence
from functools import partial

from app.commands.editor import Editor
from app.session.order import following
from app.session.vocabulary import LabelsOnOffer
from app.session.wording import percent
from app.widgets.prompt import Choice, Question
from parser_core.basics.errors import InputError
from parser_core.edits import brackets as bracket_edits
from parser_core.edits import empty_elements as empty_edits
from parser_core.edits import labels as label_edits
from parser_core.edits.historical import toggle_extensions
from parser_core.formats.exchange.imported import NO_TAG
from parser_core.trees.fixes import Require, RequireTag
from parser_core.trees.labels import category, extensions, split_label
from parser_core.trees.wordless import label_of

SUFFIXES = {"function_tags": "function tag", "extensions": "extension"}


def _share(ranking: Mapping[str, float], name: str) -> str:
    return percent(ranking[name]) if ranking.get(name, 0) >= 0.01 else ""


def complete(
    vocabulary: LabelsOnOffer, kind: str, typed: str, ranking: Mapping[str, float], head: str = ""
) -> list[Choice]:
    """Names that start with what is typed, then those whose meaning does, then the typed text itself."""
    wanted = typed.casefold()
    names = list(dict.fromkeys([*ranking, *vocabulary.names(kind)]))
    starting = [name for name in names if name.casefold().startswith(wanted)]
    starting.sort(key=lambda name: (name != typed, name.casefold() != wanted))
    meaning = [
        name
        for name in names
        if len(wanted) > 2
        and name not in starting
        and vocabulary.describe(kind, name).casefold().startswith(wanted)
    ]
    choices = [
        Choice(head + name, vocabulary.describe(kind, name), _share(ranking, name))
        for name in starting + meaning
    ]
    if typed and not any(name.casefold() == wanted for name in starting):
        new = vocabulary.spell(kind, typed)
        # Capitals are a name, not the start of a meaning. In a new scheme, P is not short for PP either.
        place = 0 if vocabulary.is_growing else len(starting) if typed.isupper() else len(choices)
        described = vocabulary.describe(kind, new)
        choices.insert(place, Choice(head + new, described or "new", is_new=not described))
    return choices


def complete_label(vocabulary: LabelsOnOffer, typed: str, ranking: Mapping[str, float]) -> list[Choice]:
    """Completes the last part of a chain such as "S VP", or of a label such as "NP-SB"."""
    *above, last = typed.lstrip().split(" ")
    if above and not last:
        *above, last = typed.split()
    head = "".join(_spell_label(vocabulary, label) + " " for label in above if label)
    stem, hyphen, tag = last.rpartition("-")
    if "=" in last or (stem and tag.isdecimal()):
        return [Choice(head + _spell_label(vocabulary, last))]
    if stem:
        stem = _spell_label(vocabulary, stem)
        return complete(vocabulary, "function_tags", tag, _fitting(vocabulary, stem), head + stem + hyphen)
    return complete(vocabulary, "labels", last, {} if above else ranking, head)


def _fitting(vocabulary: LabelsOnOffer, label: str) -> dict[str, float]:
    """The function tags that go with the label's category, as a ranking that puts them first."""
    return dict.fromkeys(vocabulary.scheme.function_tags_for(category(label)), 0.0)


def _spell_label(vocabulary: LabelsOnOffer, typed: str) -> str:
    label = split_label(typed)
    tags = tuple(vocabulary.spell("function_tags", tag) for tag in label.function_tags)
    return str(label._replace(category=vocabulary.spell("labels", label.category), function_tags=tags))


def ask_for_label(editor: Editor, typed: str = "") -> None:
    session, advice = editor.session, editor.assistant.advice
    selection, vocabulary = session.selected(), session.vocabulary

    def choices(text: str) -> list[Choice]:
        found = complete_label(vocabulary, text, advice.ranking("labels"))
        if selection.is_word and (tag := _only_a_tag(vocabulary, text.strip())):
            meaning = vocabulary.describe("tags", tag)
            found = [choice for choice in found if not choice.is_new]
            found.append(Choice(tag, f"tag: {meaning}" if meaning else "tag"))
        return found

    if not selection.has_words:
        title = "Label of the empty node"
    elif selection.is_bracket:
        title = f"Relabel {selection.label} over {vocabulary.quote(selection.words())}"
    else:
        title = f"New bracket over {vocabulary.quote(selection.words())}"
    advice.want_ranking()
    editor.ask(Question(title, partial(set_label, editor), typed, choices))


def _only_a_tag(vocabulary: LabelsOnOffer, typed: str) -> str:
    tag = vocabulary.spell("tags", typed)
    is_label = category(tag) in vocabulary.names("labels")
    return tag if tag in vocabulary.names("tags") and not is_label else ""


def set_label(editor: Editor, text: str) -> None:
    session = editor.session
    selection, chain = session.selected(), text.split()
    if not chain:
        raise InputError("Type a label.")
    if selection.is_word and _only_a_tag(session.vocabulary, text):
        set_tag(editor, text)
    elif not selection.has_words:
        session.apply("Relabel", empty_edits.relabel_empty_element, selection.focus, text)
    elif (
        selection.is_bracket
        and text == category(selection.label)
        and split_label(selection.label).function_tags
    ):
        # Typing ADVP over ADVP-TMP keeps its category, so it can only mean the function tags.
        session.apply(f"Relabel as {text}", label_edits.set_function_tags, selection.focus, ())
    elif selection.is_bracket and len(chain) == 1:
        session.apply(f"Relabel as {text}", bracket_edits.relabel, selection.focus, text)
    elif len(chain) == 1 and selection.has_empty_edge:
        add_above(editor, text)
    else:
        session.fix(f"Pin {text}", [Require(*selection.span, *chain)], select=selection.span)


def ask_for_bracket_above(editor: Editor) -> None:
    editor.session.selected().sisters()
    choices = partial(complete_label, editor.session.vocabulary, ranking={})
    editor.ask(Question("New bracket above the selection", partial(add_above, editor), choices=choices))


def add_above(editor: Editor, label: str) -> None:
    session = editor.session
    first, last = session.selected().sisters()
    session.apply(f"Add {label}", bracket_edits.add_bracket, first, last, label)


def ask_for_tag(editor: Editor) -> None:
    session, advice = editor.session, editor.assistant.advice
    session.select_word(session.selected_words().span[0])
    advice.want_ranking()

    def answer(tag: str) -> None:
        """Words that have no tag yet are asked for one after the other."""
        at, tags = session.selected().span[0], session.tree.tags
        set_tag(editor, tag)
        if tags[at : at + 2] == [NO_TAG, NO_TAG]:
            session.select_word(at + 1)
            ask_for_tag(editor)

    def choices(text: str) -> list[Choice]:
        return complete(session.vocabulary, "tags", text.strip(), advice.ranking("tags"))

    title = f"Tag of {session.vocabulary.quote(session.selected().words())}"
    editor.ask(Question(title, answer, choices=choices))


def set_tag(editor: Editor, tag: str) -> None:
    editor.session.fix(f"Tag as {tag}", [RequireTag(editor.session.selected_words().span[0], tag)])


def cycle(editor: Editor, step: int) -> None:
    """The next label (or a word's next tag) in the model's order."""
    session = editor.session
    selection = session.selected_words()
    span, is_word = selection.span, selection.is_word
    kind = "tags" if is_word else "labels"

    def turn(ranking: Mapping[str, float]) -> None:
        names = list(dict.fromkeys([*ranking, *session.vocabulary.names(kind)]))
        now = session.tree.tags[span[0]] if is_word else " ".join(session.tree.chains().get(span, ()))
        name = following(names, now, step)
        if is_word:
            session.fix(f"Tag as {name}", [RequireTag(span[0], name)])
        else:
            session.fix(f"Relabel as {name}", [Require(*span, *name.split())], select=span)
        facts = [session.vocabulary.describe(kind, name), _share(ranking, name)]
        session.tell(" · ".join(filter(None, [name, *facts, f"{names.index(name) + 1} of {len(names)}"])))

    editor.assistant.advice.want_ranking(lambda rankings: editor.attempt(lambda: turn(rankings[kind])))


def suffix_kind(editor: Editor) -> str:
    """On a word whose tag can take extensions, the commands for function tags edit those."""
    selection = editor.session.selection
    on_word = selection and selection.is_word and editor.session.vocabulary.has_extensions
    return "extensions" if on_word else "function_tags"


def _keyed_suffixes(editor: Editor) -> list[str]:
    vocabulary = editor.session.vocabulary
    if suffix_kind(editor) == "extensions":
        return vocabulary.names("extensions")[:9]
    return vocabulary.keyed_function_tags()


def common_function_tag(editor: Editor, rank: int) -> str:
    names = _keyed_suffixes(editor)
    return names[rank] if rank < len(names) else ""


def toggle_common_function_tag(editor: Editor, rank: int) -> None:
    if not (tag := common_function_tag(editor, rank)):
        raise InputError(f"No {SUFFIXES[suffix_kind(editor)]} has this key.")
    toggle_function_tags(editor, [tag])


def toggle_function_tags(editor: Editor, tags: Sequence[str], beside_rivals: bool = False) -> None:
    """Tags that are typed together stay together, rivals or not."""
    session = editor.session
    if not tags:
        raise InputError(f"Type the {SUFFIXES[suffix_kind(editor)]}.")
    if suffix_kind(editor) == "extensions":
        caret = session.vocabulary.case_follows_caret
        set_tag(editor, toggle_extensions(session.selected().label, tags, caret, session.scheme.cases))
        return
    address, tree, fixes = session.selected_bracket().focus, session.tree, session.fixes
    for tag in tags:
        rivals = () if beside_rivals else session.scheme.rivals_of(tag).difference(tags)
        edit = label_edits.toggle_function_tag(tree, fixes, address, tag, rivals)
        tree, fixes = edit.tree, edit.fixes
    was, now = (split_label(label_of(each.at(address))).function_tags for each in (session.tree, tree))
    replaced = "-".join(tag for tag in was if tag not in (*now, *tags))
    title = f"Function tag {'-'.join(tags)}" + f" in place of {replaced}" * bool(replaced)
    session.edit(title, edit._replace(focus=address))


def ask_for_function_tag(editor: Editor) -> None:
    session, kind, common = editor.session, suffix_kind(editor), _keyed_suffixes(editor)
    label = (session.selected() if kind == "extensions" else session.selected_bracket()).label
    present = extensions(label) if kind == "extensions" else split_label(label).function_tags
    fitting = _fitting(session.vocabulary, label) if kind == "function_tags" else {}

    def choices(text: str) -> list[Choice]:
        plus, typed = "+" * text.lstrip().startswith("+"), text.strip(" -+")
        found = complete(session.vocabulary, kind, typed, fitting)
        found.sort(key=lambda choice: bool(typed) or choice.name not in present)
        return [Choice(each.name, each.meaning, aside(each.name, plus), plus + each.name) for each in found]

    def aside(tag: str, plus: str) -> str:
        if tag in present:
            return "remove"
        if rivals := [each for each in present if each in session.scheme.rivals_of(tag) and not plus]:
            return f"replaces {'-'.join(rivals)}"
        return editor.actions.key_text(f"function_tag_{common.index(tag) + 1}") if tag in common else ""

    def answer(text: str) -> None:
        toggle_function_tags(editor, re.findall(r"[^-+\s]+", text), beside_rivals="+" in text)

    hint = ". Type + first to keep a rival." if present and fitting else ""
    editor.ask(Question(f"Add or remove {SUFFIXES[kind]}s of {label}{hint}", answer, choices=choices))
