"""Inserting, changing, moving and deleting empty elements."""

import re
from collections.abc import Sequence

from parser_core.basics.errors import InputError
from parser_core.edits.brackets import add_bracket, move_nodes, relabel
from parser_core.edits.fixing import Edit, restructured
from parser_core.edits.labels import annotated, coindex, indexes_labels, without_lone_indices
from parser_core.edits.links import marks
from parser_core.edits.losses import index_losses
from parser_core.edits.nodes import bracket_at, check_label, is_note, place_of, splice, with_node, with_nodes
from parser_core.trees.fixes import Fix
from parser_core.trees.labels import category, is_writable, split_label, split_trace
from parser_core.trees.tree import Address, Leaf, Tree
from parser_core.trees.wordless import label_of

NEED_ANTECEDENTS = frozenset({"*T*", "*ICH*", "*EXP*", "*RNR*", "*PPA*"})
_USUAL_LABELS = {"0": "", "*U*": "", "*?*": "VP", "*EXP*": "S"}
_WH_PHRASE = re.compile(r"WH?(NP|PP|ADVP|ADJP|QP)")


def is_historical(tree: Tree) -> bool:
    """A guess at whether a tree follows the Penn historical treebanks, which have no -NONE- tag."""
    nodes = [place.node for place in tree.locate()]
    if any(label_of(node) == "-NONE-" for node in nodes):
        return False
    return any(
        node.is_empty_element if isinstance(node, Leaf) else node.label.startswith(("IP-", "CP-"))
        for node in nodes
    )


def insert_empty_element(
    tree: Tree,
    fixes: Sequence[Fix],
    parent: Address,
    position: int,
    kind: str,
    label: str | None = None,
    antecedent: Address | None = None,
    historical: bool | None = None,
    index_on_label: bool | None = None,
) -> Edit:
    """Insert an empty element as a bracket's child, under `label` ("" for none), linked to an antecedent."""
    bracket = bracket_at(tree, parent)
    if not 0 <= position <= len(bracket.children):
        raise InputError("there is no such place in that bracket")
    if label is None:
        label = _usual_label(tree, bracket, position, kind, antecedent)
    if label:
        check_label(label)
    node: Tree | Leaf
    if is_historical(tree) if historical is None else historical:
        node = _empty_leaf(label or ("C" if kind == "0" else "XP"), kind)
    else:
        node = Tree(label, (_empty_leaf("-NONE-", kind),)) if label else _empty_leaf("-NONE-", kind)
    address = (*parent, position)
    edit = annotated(splice(tree, parent, position, position, [node]), fixes, [address, parent])
    if antecedent is None:
        return edit
    depth = len(parent)
    if antecedent[:depth] == parent and len(antecedent) > depth and antecedent[depth] >= position:
        antecedent = (*parent, antecedent[depth] + 1, *antecedent[depth + 1 :])
    if index_on_label is None:
        index_on_label = indexes_labels([tree])
    return coindex(edit.tree, edit.fixes, antecedent, address, index_on_label and bool(label))


def change_empty_element(tree: Tree, fixes: Sequence[Fix], address: Address, kind: str) -> Edit:
    """Make an empty element one of another kind. Its index stays."""
    node = _wordless(tree, address)
    while isinstance(node, Tree) and len(node.children) == 1:
        node, address = node.children[0], (*address, 0)
    if not (isinstance(node, Leaf) and node.is_empty_element) or is_note(tree, address):
        raise InputError("select one empty element")
    text = kind if split_trace(kind)[1] else "-".join([kind, *split_trace(node.text)[1]])
    return annotated(with_node(tree, address, _empty_leaf(node.tag, text)), fixes, [address])


def relabel_empty_element(tree: Tree, fixes: Sequence[Fix], address: Address, label: str) -> Edit:
    """Rename a wordless bracket, or the one around (-NONE- *). An empty element that has none gets one."""
    if label_of(_wordless(tree, address)) != "-NONE-":
        return relabel(tree, fixes, address, label)
    if len(bracket_at(tree, address[:-1]).children) == 1:
        return relabel(tree, fixes, address[:-1], label)
    return add_bracket(tree, fixes, address, address, label)


def delete_empty_element(tree: Tree, fixes: Sequence[Fix], address: Address) -> Edit:
    """Delete a node without words, the brackets that held nothing else, and indices that only it used."""
    _wordless(tree, address)
    if not address:
        raise InputError("that would leave nothing of the tree")
    after = with_nodes(tree, address, [])
    old, new = ([mark.index for mark in marks(version)] for version in (tree, after))
    after = without_lone_indices(after, {index for index in old if new.count(index) < old.count(index)})
    return restructured(tree, after, fixes)._replace(notices=tuple(index_losses(tree, after, intended=True)))


def shift_empty_element(tree: Tree, fixes: Sequence[Fix], address: Address, step: int) -> Edit:
    """Move a node without words left (-1) or right (1): past a word, or into or out of a bracket."""
    _wordless(tree, address)
    while address and len(bracket_at(tree, address[:-1]).children) == 1:
        address = address[:-1]
    parent, forward = address[:-1], step > 0
    if address and 0 <= address[-1] + step < len(bracket_at(tree, parent).children):
        sister = place_of(tree, (*parent, address[-1] + step))
        if isinstance(sister.node, Tree) and sister.start < sister.end:
            target, position = sister.address, 0 if forward else len(sister.node.children)
        else:
            target, position = parent, sister.address[-1] + forward
    elif parent:
        target, position = parent[:-1], parent[-1] + forward
    else:
        raise InputError("the selection is already at the edge of the tree")
    edit = move_nodes(tree, fixes, address, address, target, position)
    return edit._replace(notices=tuple(index_losses(tree, edit.tree)))


def _wordless(tree: Tree, address: Address) -> Tree | Leaf:
    place = place_of(tree, address)
    if place.start < place.end:
        raise InputError("select an empty element: the selection holds words")
    return place.node


def _empty_leaf(tag: str, text: str) -> Leaf:
    leaf = Leaf(tag, text)
    if not is_writable(text) or not leaf.is_empty_element:
        raise InputError(f"({tag} {text}) would not be read as an empty element")
    return leaf


def _usual_label(tree: Tree, parent: Tree, position: int, kind: str, antecedent: Address | None) -> str:
    name = _USUAL_LABELS.get(kind, "NP")
    if antecedent is not None:
        node = place_of(tree, antecedent).node
        own = category(label_of(node))
        if wh_phrase := _WH_PHRASE.fullmatch(own):
            name = wh_phrase[1]
        elif isinstance(node, Tree) and own:
            name = own
    sisters = [split_label(label_of(child)) for child in parent.children]
    before_verb = position < len(sisters) and sisters[position].category == "VP"
    is_subject = kind.islower() or (category(parent.label) in ("S", "SQ") and before_verb)
    if name == "NP" and is_subject and not any("SBJ" in sister.function_tags for sister in sisters):
        return "NP-SBJ"
    return name
