"""Edits for the historical treebanks: lemmas, extensions on tags, and ID and CODE notes."""

import re
from collections.abc import Iterable, Sequence

from parser_core.basics.errors import InputError
from parser_core.edits.fixing import Edit, finished
from parser_core.edits.labels import with_function_tags
from parser_core.edits.nodes import place_of, splice, with_node
from parser_core.edits.words import correct_word, word_at
from parser_core.trees.fixes import Fix
from parser_core.trees.ids import with_id
from parser_core.trees.labels import extensions, split_label
from parser_core.trees.lemmas import (
    join_lemma,
    mark_of,
    split_lemma,
    stored_lemma,
    usual_mark,
    with_stored_lemma,
)
from parser_core.trees.scheme import HISTORICAL
from parser_core.trees.tree import Address, Leaf, Tree


def correct_form(tree: Tree, fixes: Sequence[Fix], position: int, form: str) -> Edit:
    """The lemma stays."""
    lemma = split_lemma(word := tree.words[position])[1]
    return correct_word(tree, fixes, position, join_lemma(form, lemma, mark_of(word)) if lemma else form)


def correct_lemma(tree: Tree, fixes: Sequence[Fix], position: int, lemma: str) -> Edit:
    address, leaf = word_at(tree, position)
    if not stored_lemma(leaf):
        mark = usual_mark(tree.words[:position] + tree.words[position + 1 :]) or mark_of(leaf.word)
        return correct_word(tree, fixes, position, join_lemma(split_lemma(leaf.word, mark)[0], lemma, mark))
    corrected = with_stored_lemma(leaf, _one_word(lemma, "a lemma"))
    return finished(with_node(tree, address, corrected), fixes, (), address)


def toggle_extensions(tag: str, names: Iterable[str], caret: bool = False, cases: Sequence[str] = ()) -> str:
    """A new case takes the place of the old one. With `caret` it is written N^D."""
    present, cases = list(extensions(tag)), cases or HISTORICAL.cases
    for name in names:
        gone = cases if name in cases else [name]
        present = [other for other in present if other not in gone] + [name] * (name not in present)
    category = split_label(tag).category
    base, *after_caret = category.split("^")
    if not base[:1].isalpha():
        raise InputError(f"the tag {tag} cannot take an extension")
    raised = [name for name in present if name in after_caret or (caret and name in cases)]
    others = [name for name in present if name not in raised]
    return with_function_tags("^".join([base, *raised]) + tag[len(category) :], others)


def correct_note(tree: Tree, fixes: Sequence[Fix], address: Address, text: str) -> Edit:
    note = place_of(tree, address).node
    if not (isinstance(note, Leaf) and note.is_metadata):
        raise InputError("a note with brackets inside it can only be changed in the bracket text")
    return finished(with_node(tree, address, _note(note.tag, text)), fixes, (), address)


def insert_code(tree: Tree, fixes: Sequence[Fix], before: Address, text: str) -> Edit:
    place_of(tree, before)
    if not before:
        tree, before = Tree("", (tree,)), (0,)
    after = splice(tree, before[:-1], before[-1], before[-1], [_note("CODE", text)])
    return finished(after, fixes, (), before)


def set_id(tree: Tree, fixes: Sequence[Fix], text: str) -> Edit:
    """A sentence without an ID gets one at the end of its wrapper."""
    after = with_id(tree, _one_word(text, "the text of ID"))
    address = next(at.address for at in after.locate() if isinstance(at.node, Leaf) and at.node.tag == "ID")
    return finished(after, fixes, (), address)


def _note(tag: str, text: str) -> Leaf:
    return Leaf(tag, _one_word(text, f"the text of {tag}"))


def _one_word(text: str, name: str) -> str:
    if not re.fullmatch(r"[^\s()\x00-\x1f\ud800-\udfff]+", text):
        raise InputError(f"{name} must be one word without round brackets: write _ for a space")
    return text
