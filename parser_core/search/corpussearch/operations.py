"""The revision functions: reading one, and what it does to the flagged nodes of a match.

A function that would leave no tree, or change the order of the words, raises InputError and changes nothing.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from parser_core.basics.errors import InputError
from parser_core.formats.brackets.reader import parse_tree
from parser_core.search.corpussearch.functions import index_in
from parser_core.search.scanner import Scanner
from parser_core.search.surgery.nodes import LooseNode, Patient
from parser_core.trees.tree import METADATA, Leaf


class Flagged(NamedTuple):
    """One use of a function. `indexed` are the nodes of this tree that the query has given an index."""

    patient: Patient
    first: LooseNode
    second: LooseNode  # the same, if the function has one flag
    text: str
    indexed: set[LooseNode]

    def new_leaf(self) -> LooseNode:
        return Patient(parse_tree(f"( {self.text})")).top.children[0].children[0]


def _bracket(node: LooseNode) -> LooseNode:
    """A word is moved and deleted with its tag."""
    parent = node.place()[0]
    return parent if node.is_word and len(parent.children) == 1 else node


def _inside(node: LooseNode) -> tuple[LooseNode, int]:
    """The place of a node that is below the sentence's root."""
    parent, at = node.place()
    if parent.parent is None or not parent.label:
        raise InputError("the node is the root")
    return parent, at


def _holds_word(node: LooseNode) -> bool:
    return node.is_word or (len(node.children) == 1 and node.children[0].is_word)


def _relabel(new_label: Callable[[str, str], str]) -> Callable[[Flagged], None]:
    def relabel(flagged: Flagged) -> None:
        if not (label := new_label(flagged.first.label, flagged.text)):
            raise InputError("nothing would be left of the label")
        flagged.first.label = label

    return relabel


def _concat(flagged: Flagged) -> None:
    flagged.second.label += f":{flagged.first.label}"


def _add_leaf(flagged: Flagged, after: bool = False, beside: LooseNode | None = None) -> LooseNode:
    parent, at = _inside(_bracket(beside or flagged.first))
    parent.adopt([leaf := flagged.new_leaf()], at + after)
    return leaf


def _share_index(flagged: Flagged, *nodes: LooseNode) -> None:
    own = [index for node in nodes if node not in flagged.indexed and (index := index_in(node.label))]
    index = own[0] if own else str(flagged.patient.fresh_index())
    for node in nodes:
        if not index_in(node.label):
            node.label += f"-{index}"
            flagged.indexed.add(node)


def _co_index(flagged: Flagged) -> None:
    nodes = flagged.first, flagged.second
    if flagged.indexed.intersection(nodes) or all(index_in(node.label) for node in nodes):
        raise InputError("a node has an index already")
    _share_index(flagged, *nodes)


def _trace(flagged: Flagged, after: bool = False) -> None:
    """As in CorpusSearch, an antecedent's second trace gets an index of its own."""
    *_, (trace, _) = _add_leaf(flagged, after, beside=flagged.second).walk()
    if flagged.first in flagged.indexed:
        flagged.patient.notices.append("A trace has no antecedent: that node was given another trace first.")
    _share_index(flagged, flagged.first, trace)


def renumber(patient: Patient) -> None:
    """Indices count from 1 in the order of the text."""
    numbers: dict[str, int] = {}
    for node, _ in patient.nodes():
        is_trace = node.label.startswith(("*", "0")) and node.place()[0].label not in METADATA
        if is_trace or not node.is_word:
            node.label = re.sub(
                r"(?<=.[-=])\d+(?=[-=]|$)",
                lambda index: str(numbers.setdefault(index[0], len(numbers) + 1)),
                node.label,
            )


def _move_up(flagged: Flagged) -> None:
    nodes = _bracket(flagged.first).sisters_to(_bracket(flagged.second))
    parent, at = nodes[0].place()
    above, place = _inside(parent)
    if len(nodes) == len(parent.children):
        raise InputError("the parent would be left empty")
    if at and nodes[-1] is not parent.children[-1]:
        raise InputError("a middle child cannot move up")
    above.adopt(nodes, place + bool(at))


def _add_internal_node(flagged: Flagged) -> None:
    nodes = _bracket(flagged.first).sisters_to(_bracket(flagged.second))
    parent, at = nodes[0].place()
    parent.adopt([LooseNode(flagged.text).adopt(nodes)], at)


def _extend_span(flagged: Flagged) -> None:
    host = _bracket(flagged.first)
    nodes = host.sisters_to(_bracket(flagged.second))
    if _holds_word(host) and len(nodes) > 1:  # CorpusSearch makes a bracket of the word: (NP (*T*-1) (V …)).
        word = host.children[0]
        alone = Leaf(word.label, "")
        word.give_way_to([LooseNode(word.label, source=alone).adopt([LooseNode(word.label, True, alone)])])
    host.adopt([node for node in nodes if node is not host], None if nodes[0] is host else 0)


def _move_to(flagged: Flagged) -> None:
    node, host = _bracket(flagged.first), flagged.second
    parent, at = _inside(node)
    if _holds_word(host) or host.lies_in(node) or len(parent.children) == 1:
        raise InputError("the tree would not be well formed")

    def words() -> list[LooseNode]:
        return [each for each, _ in flagged.patient.nodes() if each.is_word]

    order = words()
    node.delete()
    for place in range(len(host.children) + 1):
        host.adopt([node], place)
        if words() == order:
            return
        node.delete()
    parent.adopt([node], at)
    raise InputError("the order of the words would change")


def _delete_subtree(flagged: Flagged) -> None:
    node = _bracket(flagged.first)
    if len(_inside(node)[0].children) == 1:
        raise InputError("the parent would be left empty")
    node.delete()


def _delete_leaf(flagged: Flagged) -> None:
    if not _holds_word(flagged.first):
        raise InputError("the node is not a leaf")
    _delete_subtree(flagged)


def _delete_node(flagged: Flagged) -> None:
    if _holds_word(flagged.first):
        raise InputError("a word would be left without its tag")
    if len(flagged.first.children) > 1:
        _inside(flagged.first)
    flagged.first.give_way_to(flagged.first.children)


class RevisionFunction(NamedTuple):
    """`value` is what follows the colon."""

    flags: int
    value: str
    carry_out: Callable[[Flagged], object]


REVISIONS = {
    "replace_label": RevisionFunction(1, "label", _relabel(lambda _, text: text)),
    "append_label": RevisionFunction(1, "label", _relabel(lambda label, text: label + text)),
    "prepend_label": RevisionFunction(1, "label", _relabel(lambda label, text: text + label)),
    "pre_crop_label": RevisionFunction(1, "label", _relabel(lambda label, text: label.split(text, 1)[-1])),
    "post_crop_label": RevisionFunction(1, "label", _relabel(lambda label, text: label.split(text, 1)[0])),
    "concat": RevisionFunction(2, "", _concat),
    "co_index": RevisionFunction(2, "", _co_index),
    "add_leaf_before": RevisionFunction(1, "leaf", _add_leaf),
    "add_leaf_after": RevisionFunction(1, "leaf", lambda flagged: _add_leaf(flagged, after=True)),
    "trace_before": RevisionFunction(2, "leaf", _trace),
    "trace_after": RevisionFunction(2, "leaf", lambda flagged: _trace(flagged, after=True)),
    "add_internal_node": RevisionFunction(2, "label", _add_internal_node),
    "move_up_node": RevisionFunction(1, "", _move_up),
    "move_up_nodes": RevisionFunction(2, "", _move_up),
    "move_to": RevisionFunction(2, "", _move_to),
    "extend_span": RevisionFunction(2, "", _extend_span),
    "delete_leaf": RevisionFunction(1, "", _delete_leaf),
    "delete_node": RevisionFunction(1, "", _delete_node),
    "delete_subtree": RevisionFunction(1, "", _delete_subtree),
}


class Revision(NamedTuple):
    name: str
    flags: list[str]
    text: str
    line: int
    offset: int


def read_revision(scanner: Scanner, command: re.Match[str], line: int) -> Revision:
    """The scanner has just passed the `command`: a name, flags in braces, and a colon."""
    name, flags = command[1].lower(), re.findall(r"[^\s,]+", command[2] or "")
    function, text = REVISIONS[name], ""
    if len(flags) != function.flags and (name, len(flags)) != ("add_internal_node", 1):
        wanted = "{1}" if function.flags == 1 else "{1, 2}"
        raise scanner.fault(f"the flags must follow as in {name}{wanted}:", command.start())
    if function.value == "label":
        text = scanner.need(r"(?!\w+\s*\{[\d\s,]+\}\s*:)[^\s()]+", "a label")[0]
    elif function.value == "leaf":
        start, depth = scanner.need(r"\((?=\s*[^\s()]+\s*[^\s)])", "a leaf, such as (NP *T*),").start(), 1
        while depth:
            depth += 1 if scanner.need(r"[^()]*[()]", "a closing )")[0].endswith("(") else -1
        text = scanner.text[start : scanner.at]
    return Revision(name, flags, text, line, command.start())
