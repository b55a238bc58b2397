"""Edits to the shape of a tree: labels, unary chains, edges and attachment."""

from collections.abc import Sequence
from typing import Literal

from parser_core.basics.errors import InputError
from parser_core.edits.fixing import Edit, chain_addresses, list_brackets, restructured
from parser_core.edits.graft import inherited, rebracket, with_category
from parser_core.edits.nodes import (
    bracket_at,
    check_label,
    is_note,
    is_wrapper,
    place_of,
    splice,
    with_label,
    with_node,
    with_nodes,
    without_repeat,
)
from parser_core.trees.fixes import Fix, RequireFunctionTags, contains, crosses
from parser_core.trees.labels import category, split_label
from parser_core.trees.tree import Address, Leaf, Located, Span, Tree
from parser_core.trees.wordless import label_of, node_names

# Stands where a moved node was until the move is done, so that every address stays valid.
_HOLE = Leaf("-NONE-", "")


def relabel(tree: Tree, fixes: Sequence[Fix], address: Address, label: str) -> Edit:
    """Rename a bracket or retag a word. Indices stay, and function tags unless new ones are given."""
    check_label(label)
    node, _, start, end = place_of(tree, address)
    if is_note(tree, address) or is_wrapper(tree, address) or label_of(node) == "-NONE-":
        raise InputError("only a bracket's label or a word's tag can be changed")
    typed_tags = split_label(label).function_tags
    if label == category(label) and not (isinstance(node, Leaf) and node.is_word):
        label = with_category(label_of(node), label)
    else:
        label = inherited(label, label_of(node), function_tags=False)
    redecode = start < end and category(label) != category(label_of(node))
    after = with_label(tree, address, label)
    if typed_tags and isinstance(node, Tree) and start < end:
        fixes = [*fixes, RequireFunctionTags(node_names(after.locate())[address], typed_tags)]
    return restructured(tree, after, fixes, address, [address], redecode)


def add_bracket(tree: Tree, fixes: Sequence[Fix], first: Address, last: Address, label: str) -> Edit:
    """Put a new bracket over a range of sisters, and change nothing else. Over one, that makes a unary chain."""
    check_label(label)
    if first == last == () and not tree.is_wrapper:
        return restructured(tree, Tree(label, (tree,)), fixes, (), keep=[()])
    parent, start, stop = _sisters(tree, first, last)
    after = splice(tree, parent, start, stop, [Tree(label, bracket_at(tree, parent).children[start:stop])])
    return restructured(tree, after, fixes, (*parent, start), keep=[(*parent, start)])


def remove_bracket(tree: Tree, fixes: Sequence[Fix], address: Address) -> Edit:
    """Take one bracket away and leave its children in its place."""
    node = place_of(tree, address).node
    if not isinstance(node, Tree) or is_note(tree, address) or is_wrapper(tree, address):
        raise InputError("only a bracket can be removed")
    children = list(node.children)
    namesakes = [at for at, child in enumerate(children) if category(label_of(child)) == category(node.label)]
    heirs = [0] if len(children) == 1 else namesakes
    if len(heirs) == 1:
        children[heirs[0]] = _as_heir(children[heirs[0]], node)
    if address:
        after = with_nodes(tree, address, children)
    else:
        after = with_node(tree, (), children[0]) if len(children) == 1 else Tree("", tuple(children))
    return restructured(tree, after, fixes, redecode=True)


def _as_heir(node: Tree | Leaf, gone: Tree) -> Tree | Leaf:
    if isinstance(node, Leaf) or is_note(node, ()):
        return node
    return Tree(inherited(node.label, gone.label), node.children)


def step_edge(tree: Tree, span: Span, edge: Literal["start", "end"], step: int) -> Span:
    """The span with one edge moved left (-1) or right (1) across one whole word or bracket."""
    side = int(edge == "end")
    at = span[side]
    passed = [other for other in tree.chains() if other[step < 0] == at and not contains(other, span)]
    if step > 0:
        at = max((end for _, end in passed), default=at + 1)
    else:
        at = min((start for start, _ in passed), default=at - 1)
    start, end = (span[0], at) if side else (at, span[1])
    if start < 0 or end > len(tree.words):
        raise InputError("the bracket is already at the edge of the sentence")
    if start >= end:
        raise InputError("a bracket must keep at least one word")
    return start, end


def move_edge(tree: Tree, fixes: Sequence[Fix], span: Span, new_span: Span) -> Edit:
    """Give the brackets over a span other words. Brackets that they then cross are removed."""
    chains = tree.chains()
    if span not in chains:
        raise InputError("there is no bracket over those words")
    if not 0 <= new_span[0] < new_span[1] <= len(tree.words):
        raise InputError("a bracket must hold at least one word of the sentence")
    chain = tree.chains(whole_labels=True)[span]
    del chains[span]
    chains = {other: labels for other, labels in chains.items() if not crosses(other, new_span)}
    there = chains.get(new_span, ())
    upper, lower = (chain, there) if contains(span, new_span) else (there, chain)
    chains[new_span] = upper + (lower[1:] if there and category(upper[-1]) == category(lower[0]) else lower)
    after = rebracket(tree, list_brackets(chains), tree.tags)
    return restructured(tree, after, fixes, next(iter(chain_addresses(after, new_span)), None), redecode=True)


def move_targets(tree: Tree, first: Address, last: Address) -> list[Address]:
    """The brackets that `move_nodes` would accept as the new parent."""
    parent, start, stop = _sisters(tree, first, last)
    begins, ends = place_of(tree, (*parent, start)).start, place_of(tree, (*parent, stop - 1)).end
    places = splice(tree, parent, start, stop, [_HOLE] * (stop - start)).locate()[1:]
    found = dict.fromkeys(place.address[:-1] for place in places if begins == ends or begins in place[2:])
    return [target for target in found if target != parent and not is_note(tree, target)]


def move_nodes(
    tree: Tree,
    fixes: Sequence[Fix],
    first: Address,
    last: Address,
    target: Address,
    position: int | None = None,
) -> Edit:
    """Make a range of sisters children of another bracket, as long as the words keep their order."""
    parent, start, stop = _sisters(tree, first, last)
    bracket_at(tree, target)
    if target[: len(parent)] == parent and len(target) > len(parent) and start <= target[len(parent)] < stop:
        raise InputError("a bracket cannot be moved into itself")
    source = bracket_at(tree, parent)
    nodes = source.children[start:stop]
    moved = place_of(tree, (*parent, start))._replace(end=place_of(tree, (*parent, stop - 1)).end)
    if target == parent and (position is None or moved.start < moved.end):
        raise InputError("the selection is already in that bracket")
    if len(source.children) == 1 and not is_wrapper(tree, parent):
        nodes = (_as_heir(nodes[0], source),)
    holed = splice(tree, parent, start, stop, [_HOLE] * len(nodes))
    position = _landing(holed, moved, target, position)
    after = _without_holes(splice(holed, target, position, position, nodes))
    assert isinstance(after, Tree)
    landed = [place.address for place in after.locate() if any(place.node is node for node in nodes)]
    # The new parent and the moved brackets are what the annotator has vouched for.
    keep = [address for address in landed if isinstance(after.at(address), Tree)]
    keep += [address[:-1] for address in landed[:1]]
    return restructured(tree, after, fixes, landed[0] if landed else None, keep)


def _sisters(tree: Tree, first: Address, last: Address) -> tuple[Address, int, int]:
    for address in (first, last):
        place_of(tree, address)
    if not first or not last or is_wrapper(tree, first):
        raise InputError("select words or brackets inside the tree")
    if first[:-1] != last[:-1]:
        raise InputError("the selected nodes must have the same parent")
    if is_note(tree, first[:-1]):
        raise InputError("the parts of a note stay together")
    return first[:-1], min(first[-1], last[-1]), max(first[-1], last[-1]) + 1


def _landing(holed: Tree, moved: Located, target: Address, position: int | None) -> int:
    """The child position in the target that is nearest to where the nodes were."""
    children = [place for place in holed.locate() if place.address and place.address[:-1] == target]
    distances = [abs(at - moved.start) for at in [children[0].start, *(child.end for child in children)]]
    if position is None:
        nearest = [at for at, distance in enumerate(distances) if distance == min(distances)]
        position = max((at for at in nearest if (*target, at) <= moved.address), default=nearest[0])
    if not 0 <= position < len(distances):
        raise InputError("there is no such place in that bracket")
    if moved.start < moved.end and distances[position]:
        raise InputError("that move would change the order of the words")
    return position


def _without_holes(node: Tree | Leaf) -> Tree | Leaf | None:
    if isinstance(node, Leaf):
        return None if node is _HOLE else node
    children = tuple(child for child in map(_without_holes, node.children) if child is not None)
    if len(children) < len(node.children):
        return without_repeat(Tree(node.label, children)) if children else None
    unchanged = all(new is old for new, old in zip(children, node.children, strict=True))
    return node if unchanged else Tree(node.label, children)
