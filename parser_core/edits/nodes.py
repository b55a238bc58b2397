"""Replacing nodes by address, and the checks that all edits share."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace

from parser_core.basics.errors import InputError
from parser_core.basics.limits import MAX_DEPTH
from parser_core.edits.graft import inherited
from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.labels import category, is_writable
from parser_core.trees.tree import METADATA, Address, Leaf, Located, Tree

UNKNOWN_TAG = "XX"


def place_of(tree: Tree, address: Address) -> Located:
    for place in tree.locate():
        if place.address == address:
            return place
    raise InputError("the selection is no longer part of the tree")


def is_note(tree: Tree, address: Address) -> bool:
    """Whether a node is, or lies inside, an ID, CODE or METADATA node."""
    node: Tree | Leaf = tree
    for position in address:
        if not isinstance(node, Tree) or node.label in METADATA:
            return True
        node = node.children[position]
    return node.is_metadata if isinstance(node, Leaf) else node.label in METADATA


def is_wrapper(tree: Tree, address: Address) -> bool:
    return len(address) < len(tree.wrappers())


def bracket_at(tree: Tree, address: Address) -> Tree:
    """The node at an address, which must be one that can take children."""
    node = place_of(tree, address).node
    if not isinstance(node, Tree) or is_note(tree, address):
        raise InputError("only a bracket can hold other nodes")
    return node


def without_repeat(node: Tree) -> Tree:
    """(NP-SBJ (NP …)), left behind when the outer one lost its other children, as one bracket."""
    inner = node.children[0]
    if len(node.children) > 1 or not isinstance(inner, Tree) or node.is_wrapper:
        return node
    name = category(node.label)
    if name != category(inner.label) or name not in (node.label, inner.label):
        return node
    return Tree(inherited(node.label, inner.label), inner.children)


def splice(tree: Tree, parent: Address, start: int, stop: int, nodes: Iterable[Tree | Leaf]) -> Tree:
    """Put nodes in the place of a bracket's children start:stop. A bracket left with none goes too."""
    node = tree.at(parent)
    assert isinstance(node, Tree)
    children = (*node.children[:start], *nodes, *node.children[stop:])
    if parent:
        kept = [Tree(node.label, children)] if children else []
        return splice(tree, parent[:-1], parent[-1], parent[-1] + 1, kept)
    if not children:
        raise InputError("that would leave nothing of the tree")
    return Tree(node.label, children)


def with_nodes(tree: Tree, address: Address, nodes: Iterable[Tree | Leaf]) -> Tree:
    """Put any number of nodes in the place of one that is not the root."""
    return splice(tree, address[:-1], address[-1], address[-1] + 1, nodes)


def with_node(tree: Tree, address: Address, node: Tree | Leaf) -> Tree:
    if not address:
        return node if isinstance(node, Tree) else Tree("", (node,))
    return with_nodes(tree, address, [node])


def with_label(tree: Tree, address: Address, label: str) -> Tree:
    node = tree.at(address)
    if isinstance(node, Tree):
        return with_node(tree, address, Tree(label, node.children))
    leaf = Leaf(label, node.word, node.lemma)
    if node.is_word:
        check_word(leaf)
    elif leaf.is_word:
        raise InputError(f"{leaf} would be read as a word")
    return with_node(tree, address, leaf)


def mapped(tree: Tree, leaf: Callable[[Leaf], Leaf], label: Callable[[str], str] = str) -> Tree:
    """With every leaf and label changed by these functions, except in a note such as (METADATA …)."""
    if tree.label in METADATA:
        return tree
    children = (mapped(it, leaf, label) if isinstance(it, Tree) else leaf(it) for it in tree.children)
    return Tree(label(tree.label), tuple(children))


def check_word(leaf: Leaf) -> None:
    if not leaf.is_word:
        raise InputError(f"{leaf} would be read as an empty element or a note, not as a word")
    if " " in leaf.text and len(parse_tree(f"(X {leaf})").words) > 1:
        raise InputError(f"{leaf} would be read as a bracket over several words")


def check_label(label: str) -> None:
    if not is_writable(label):
        raise InputError(f"{label!r} cannot be a label: it must be text without spaces or brackets")
    if category(label) in METADATA or label == "-NONE-":
        raise InputError(
            f"{label} cannot be a bracket's label: it marks text that is not part of the sentence"
        )


def check_wrappers(before: Tree, after: Tree) -> None:
    """A bracket such as TOP that comes to stand around everything would no longer count as a bracket."""
    old, new = (Counter(each.label for each in tree.wrappers() if each.label) for tree in (before, after))
    for name in new - old:
        raise InputError(f"{name} cannot label the whole sentence: there it is read as the tree's wrapper")


def check_depth(tree: Tree) -> None:
    level, depth = [tree], 1
    while level:
        level = [child for node in level for child in node.children if isinstance(child, Tree)]
        depth += 1
    if depth > MAX_DEPTH:
        raise InputError(f"that would nest brackets more than {MAX_DEPTH} deep")


def with_readable_words(tree: Tree) -> Tree:
    """Words without tags get one if the text would be misread otherwise: (X ran) is a tagged word."""
    tags = tree.tags
    if all(tags):
        return tree
    reread = parse_tree(str(tree))
    if (reread.tags, reread.brackets()) == (tags, tree.brackets()):
        return tree
    return mapped(tree, lambda leaf: replace(leaf, tag=leaf.tag or UNKNOWN_TAG))
