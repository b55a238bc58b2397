"""Edits to function tags and indices."""

import re
from collections.abc import Container, Iterable, Sequence

from parser_core.basics.errors import InputError
from parser_core.edits.fixing import Edit, finished, pins_on, settle
from parser_core.edits.links import fresh_index, marks
from parser_core.edits.losses import index_losses
from parser_core.edits.nodes import is_note, is_wrapper, place_of, with_label, with_node
from parser_core.edits.notices import Notice
from parser_core.trees.fixes import Fix
from parser_core.trees.labels import category, split_label, split_trace
from parser_core.trees.tree import Address, Leaf, Tree
from parser_core.trees.wordless import label_of

_FUNCTION_TAG = re.compile(r"(?!\d+$)[^\s()=-]+")
_INDEX_PART = re.compile(r"=[^-=]+|-\d+(?![^-=])")
_NEVER_INDEXED = frozenset({"0", "*U*", "*?*", "*NOT*"})


def with_function_tags(label: str, tags: Iterable[str]) -> str:
    """The label with these function tags, and its indices as they were written."""
    tags, name = list(dict.fromkeys(tags)), category(label)
    for tag in tags:
        if not _FUNCTION_TAG.fullmatch(tag):
            raise InputError(f"{tag!r} cannot be a function tag: it must be one word, without - or =")
    return "-".join([name, *tags]) + "".join(_INDEX_PART.findall(label, len(name)))


def set_function_tags(tree: Tree, fixes: Sequence[Fix], address: Address, tags: Iterable[str]) -> Edit:
    address = _labelled(tree, address)
    label = with_function_tags(label_of(tree.at(address)), tags)
    return annotated(with_label(tree, address, label), fixes, [address])


def toggle_function_tag(
    tree: Tree, fixes: Sequence[Fix], address: Address, tag: str, rivals: Container[str] = ()
) -> Edit:
    """A tag that is added takes the place of its `rivals`."""
    tags = split_label(label_of(tree.at(_labelled(tree, address)))).function_tags
    if tag in tags:
        return set_function_tags(tree, fixes, address, [other for other in tags if other != tag])
    return set_function_tags(tree, fixes, address, [*(tag if it in rivals else it for it in tags), tag])


def set_index(tree: Tree, fixes: Sequence[Fix], address: Address, index: str, gap: bool = False) -> Edit:
    """Write an index by number, or clear it with "". On an empty element it follows the text: *T*-1."""
    if not re.fullmatch(r"[0-9]{0,6}", index):
        raise InputError(f"{index!r} cannot be an index: it must be a number")
    if not gap and _is_trace(place_of(tree, address).node):
        return annotated(_with_trace_index(tree, address, index), fixes, [address])
    address = _labelled(tree, address)
    return annotated(_with_index(tree, address, index, gap), fixes, [address])


def coindex(
    tree: Tree, fixes: Sequence[Fix], antecedent: Address, other: Address, index_on_label: bool | None = None
) -> Edit:
    """Link a trace or a bracket to its antecedent, with the antecedent's index or a fresh one.

    With `index_on_label` a trace is written (NP-1 (-NONE- *T*)), as in CRAFT. By default the tree decides.
    """
    antecedent, index, after = _indexed_antecedent(tree, antecedent, other)
    trace = _trace_under(tree, other)
    if trace is not None and not (indexes_labels([tree]) if index_on_label is None else index_on_label):
        after = _with_trace_index(after, trace, index)
    else:
        after = _with_index(after, _labelled(tree, other), index)
    return annotated(after, fixes, [other, antecedent], index_losses(tree, after, intended=True))


def gap_coindex(tree: Tree, fixes: Sequence[Fix], antecedent: Address, other: Address) -> Edit:
    """Mark `other` as the counterpart of a bracket in the complete conjunct: NP-1 … NP=1."""
    antecedent, index, after = _indexed_antecedent(tree, antecedent, other, gap=True)
    after = _with_index(after, _labelled(tree, other), index, gap=True)
    return annotated(after, fixes, [other, antecedent], index_losses(tree, after, intended=True))


def remove_index(tree: Tree, fixes: Sequence[Fix], address: Address) -> Edit:
    """Clear a node's indices, and its partner's where nothing else uses them."""
    place_of(tree, address)
    own = {address, _trace_under(tree, address)}
    if _trace_under(tree, address[:-1]) == address:
        own.add(address[:-1])
    found = [mark for mark in marks(tree) if mark.place.address in own]
    if not found:
        raise InputError("the selection has no index")
    after = tree
    for mark in found:
        after = _without_mark(after, mark.place.address, mark.kind)
    after = without_lone_indices(after, {mark.index for mark in found})
    return annotated(after, fixes, [], index_losses(tree, after, intended=True))._replace(focus=address)


def indexes_labels(trees: Iterable[Tree]) -> bool:
    """Whether these trees mostly write a trace's index on the bracket around it, not on the trace."""
    balance = 0
    for tree in trees:
        found = marks(tree)
        balance -= sum(mark.kind == "trace" for mark in found)
        balance += sum(
            mark.kind == "label" and _trace_under(tree, mark.place.address) is not None for mark in found
        )
    return balance > 0


def without_lone_indices(tree: Tree, indices: set[str]) -> Tree:
    """Clear those of the indices that only one node still carries."""
    for index in indices:
        found = [mark for mark in marks(tree) if mark.index == index]
        if len(found) == 1:
            tree = _without_mark(tree, found[0].place.address, found[0].kind)
    return tree


def annotated(
    after: Tree, fixes: Sequence[Fix], nodes: Sequence[Address], notices: Iterable[Notice] = ()
) -> Edit:
    """The edit that annotated these nodes. They are pinned, so that no re-decode takes the work away."""
    kept, lifted = settle(after, fixes, pins_on(after, nodes))
    return finished(after, kept, [*lifted, *notices], nodes[0] if nodes else None)


def _labelled(tree: Tree, address: Address) -> Address:
    """The node whose label annotates this one: for (-NONE- *), the bracket around it."""
    if label_of(place_of(tree, address).node) == "-NONE-" and address:
        parent = place_of(tree, address[:-1])
        address = parent.address if parent.start == parent.end else address
    label = label_of(tree.at(address))
    if is_note(tree, address) or is_wrapper(tree, address) or category(label + "-1") != category(label):
        raise InputError("the selection has no label that can carry a function tag or an index")
    return address


def _indexed_antecedent(
    tree: Tree, antecedent: Address, other: Address, gap: bool = False
) -> tuple[Address, str, Tree]:
    place_of(tree, other)
    antecedent = _labelled(tree, antecedent)
    if antecedent in (other, other[:-1] if label_of(tree.at(other)) == "-NONE-" else other):
        raise InputError("a node cannot be its own antecedent")
    label = split_label(label_of(tree.at(antecedent)))
    index = label.index or (label.gap_index if gap else "")
    if index:
        return antecedent, index, tree
    index = fresh_index(tree)
    return antecedent, index, _with_index(tree, antecedent, index)


def _is_trace(node: Tree | Leaf) -> bool:
    """Null words (0, *U*) and the historical treebanks' empty subjects (*con*) are indexed on a label."""
    if not (isinstance(node, Leaf) and node.is_empty_element):
        return False
    kind = split_trace(node.text)[0]
    return kind not in _NEVER_INDEXED and not kind.islower()


def _trace_under(tree: Tree, address: Address) -> Address | None:
    node = tree.at(address)
    if isinstance(node, Tree) and len(node.children) == 1:
        node, address = node.children[0], (*address, 0)
    return address if _is_trace(node) and not is_note(tree, address) else None


def _with_index(tree: Tree, address: Address, index: str, gap: bool = False) -> Tree:
    label = split_label(label_of(tree.at(address)))
    label = label._replace(gap_index=index) if gap else label._replace(index=index)
    return with_label(tree, address, str(label))


def _with_trace_index(tree: Tree, address: Address, index: str) -> Tree:
    node = tree.at(address)
    assert isinstance(node, Leaf)
    leaf = Leaf(node.tag, split_trace(node.text)[0] + (f"-{index}" if index else ""))
    if leaf.is_word:
        raise InputError(f"{leaf} would be read as a word")
    return with_node(tree, address, leaf)


def _without_mark(tree: Tree, address: Address, kind: str) -> Tree:
    if kind == "trace":
        return _with_trace_index(tree, address, "")
    return _with_index(tree, address, "", gap=kind == "gap")
