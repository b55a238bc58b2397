"""Splitting one sentence in two, and merging two into one."""

from collections.abc import Callable, Sequence
from itertools import chain, count

from parser_core.basics.errors import InputError
from parser_core.edits.fixing import Edit, finished, settle
from parser_core.edits.links import marks
from parser_core.edits.losses import describe
from parser_core.edits.nodes import check_label, mapped, without_repeat
from parser_core.edits.notices import Notice
from parser_core.edits.words import follow_fixes
from parser_core.trees.fixes import Fix
from parser_core.trees.ids import SECOND_HALF, former_id, former_id_note
from parser_core.trees.labels import reindexed, split_label, without_indices
from parser_core.trees.tree import Address, Leaf, Located, Span, Tree
from parser_core.trees.wordless import label_of


def split_sentence(
    tree: Tree, fixes: Sequence[Fix], position: int, is_taken: Callable[[str], bool] = lambda name: False
) -> tuple[Edit, Edit]:
    """Two sentences, the second from the word at `position`. A bracket that holds words of both is cut.

    `is_taken` says whether the document already has an ID.
    """
    length = len(tree.words)
    if not 0 < position < length:
        raise InputError("a sentence can only be split between two of its words")
    places = {place.address: place for place in tree.locate()}
    first, second = _cut(places, (), position)
    first, second, id_notices = _share_ids(first, second, is_taken)

    def in_first(span: Span) -> Span | None:
        return span if span[1] <= position else None

    def in_second(span: Span) -> Span:
        return span[0] - position, span[1] - position

    fixes_first, notices = follow_fixes(tree, [fix for fix in fixes if fix.span[0] < position], in_first)
    fixes_second, _ = follow_fixes(tree, [fix for fix in fixes if fix.span[0] >= position], in_second)
    for mark in marks(tree):
        if mark.place.start < position < mark.place.end:
            halved = describe(mark.place, tree.words)
            notices.append(Notice(f"Index {mark.index} stays on the first half of {halved}."))
    shared = {mark.index for mark in marks(first)} & {mark.index for mark in marks(second)}
    notices += [Notice(f"Index {index} now links two sentences.") for index in sorted(shared, key=int)]
    kept, lifted = settle(first, fixes_first)
    notices += [*lifted, *id_notices]
    return finished(first, kept, notices), finished(second, *settle(second, fixes_second))


def merge_sentences(
    tree: Tree, fixes: Sequence[Fix], next_tree: Tree, next_fixes: Sequence[Fix], label: str = ""
) -> Edit:
    """One sentence with the two trees side by side, or under a new bracket with `label`."""
    used, own = ({mark.index for mark in marks(half)} for half in (tree, next_tree))
    unused = (str(number) for number in count(1) if str(number) not in used | own)
    renumbering = dict(zip(sorted(used & own, key=int), unused, strict=False))
    notices = [
        Notice(f"Index {old} of the second sentence is now {new}.", lasts=False)
        for old, new in renumbering.items()
    ]
    left, left_ids = _contents(tree)
    right, right_ids = _contents(_renumbered(next_tree, renumbering))
    ids = left_ids or right_ids
    for other in right_ids if left_ids else ():
        if other.text != left_ids[0].text + SECOND_HALF:
            left.append(former_id_note(other.text))
            notices.append(Notice(f"The ID {other.text} is kept in a CODE node.", lasts=False))
    children = [*left, *right]
    if label and children:
        check_label(label)
        children = [Tree(label, tuple(children))]
    wrapper = next((half.label for half in (tree, next_tree) if half.is_wrapper), None)
    bare = wrapper is None
    merged = Tree(label, (*left, *right)) if bare and label else Tree(wrapper or "", (*children, *ids))
    offset = len(tree.words)
    moved, _ = follow_fixes(next_tree, next_fixes, lambda span: (span[0] + offset, span[1] + offset))
    kept, lifted = settle(merged, [*fixes, *moved])
    return finished(merged, kept, [*notices, *lifted])


def _cut(places: dict[Address, Located], address: Address, position: int) -> tuple[Tree, Tree]:
    node = places[address].node
    assert isinstance(node, Tree)
    left: list[Tree | Leaf] = []
    right: list[Tree | Leaf] = []
    for at in range(len(node.children)):
        child = places[*address, at]
        if child.start < position < child.end:
            halves = _cut(places, child.address, position)
            left.append(halves[0])
            right.append(halves[1])
        elif right or child.end > position or (child.start == position and _opens_sentence(child.node)):
            right.append(child.node)
        else:
            left.append(child.node)
    label = without_indices(node.label)
    return without_repeat(Tree(node.label, tuple(left))), without_repeat(Tree(label, tuple(right)))


def _opens_sentence(node: Tree | Leaf) -> bool:
    """Whether a node without words, at the very place of the split, belongs with what follows."""
    label = label_of(node)
    return label in ("CODE", "METADATA") or "SBJ" in split_label(label).function_tags


def _contents(tree: Tree) -> tuple[list[Tree | Leaf], list[Leaf]]:
    """What stands under the wrapper, apart from the IDs; and the IDs."""
    if not tree.is_wrapper:
        return [tree], []
    children = tree.wrappers()[-1].children
    ids = [child for child in children if isinstance(child, Leaf) and child.tag == "ID"]
    return [child for child in children if child not in ids], ids


def _share_ids(first: Tree, second: Tree, is_taken: Callable[[str], bool]) -> tuple[Tree, Tree, list[Notice]]:
    (left, left_ids), (right, right_ids) = _contents(first), _contents(second)
    if bool(left_ids) == bool(right_ids):
        return first, second, []
    ids = left_ids or right_ids
    former = former_id(right[0])
    endings = chain([SECOND_HALF], (f"{SECOND_HALF}{number}" for number in count(2)))
    names = (ids[0].text + ending for ending in endings)
    name = former or next(name for name in names if not is_taken(name))
    second = Tree(second.label, (*right[bool(former) :], Leaf("ID", name)))
    notice = Notice(f"The second sentence has the ID {name}.", lasts=False)
    return Tree(first.label, (*left, *ids)), second, [notice]


def _renumbered(tree: Tree, numbers: dict[str, str]) -> Tree:
    def renumber(text: str) -> str:
        return reindexed(text, lambda index: numbers.get(index, index))

    def renumber_leaf(leaf: Leaf) -> Leaf:
        return Leaf(
            renumber(leaf.tag), renumber(leaf.text) if leaf.is_empty_element else leaf.text, leaf.lemma
        )

    return mapped(tree, renumber_leaf, renumber) if numbers else tree
