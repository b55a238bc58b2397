"""A tree that operations change in place. Between them it need not be a well-formed tree."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from parser_core.basics.errors import InputError
from parser_core.basics.limits import MAX_DEPTH
from parser_core.formats.brackets.reader import TOO_DEEP, parse_tree
from parser_core.trees.labels import is_writable
from parser_core.trees.tree import Leaf, Tree
from parser_core.trees.wordless import label_of

FOOT = "@"
_INDEX = re.compile(r"(?<=.)[-=]([0-9]{1,9})(?=[-=]|$)")


@dataclass(eq=False)
class LooseNode:
    """A bracket, a tag or a word. Only the nodes of a script's own trees have `names`; FOOT is one."""

    label: str
    is_word: bool = False
    source: Tree | Leaf | None = None
    names: tuple[str, ...] = ()
    parent: LooseNode | None = field(default=None, repr=False)
    children: list[LooseNode] = field(default_factory=list)

    def walk(self) -> Iterator[tuple[LooseNode, int]]:
        """Itself and its descendants with their depths, parents first."""
        waiting = [(self, 0)]
        while waiting:
            yield (found := waiting.pop())
            waiting += [(child, found[1] + 1) for child in reversed(found[0].children)]

    def lies_in(self, other: LooseNode) -> bool:
        node: LooseNode | None = self
        while node and node is not other:
            node = node.parent
        return node is other

    def copy(self, named: dict[str, LooseNode]) -> LooseNode:
        """The copies of named nodes are entered in `named`."""
        copies: dict[LooseNode | None, LooseNode] = {}
        for node, depth in self.walk():
            copies[node] = LooseNode(node.label, node.is_word, node.source)
            named.update(dict.fromkeys(node.names, copies[node]))
            if depth:
                copies[node.parent].adopt([copies[node]])
        return copies[self]

    def adopt(self, nodes: Iterable[LooseNode], at: int | None = None) -> LooseNode:
        """Take nodes from wherever they are, as the last children or from a position on."""
        nodes = list(nodes)
        for node in nodes:
            node.delete()
            node.parent = self
        at = len(self.children) if at is None else at
        self.children[at:at] = nodes
        return self

    def place(self) -> tuple[LooseNode, int]:
        if self.parent is None:
            raise InputError(f"an earlier operation has taken {self.label} out of the tree")
        return self.parent, self.parent.children.index(self)

    def sisters_to(self, other: LooseNode) -> list[LooseNode]:
        """The two nodes and those between them, from the left."""
        (parent, start), (other_parent, end) = self.place(), other.place()
        if parent is not other_parent:
            raise InputError(f"{self.label} and {other.label} are not sisters")
        return parent.children[min(start, end) : max(start, end) + 1]

    def delete(self) -> None:
        if self.parent:
            self.parent.children.remove(self)
            self.parent = None

    def prune(self) -> None:
        node = self
        while node.parent and node.parent.parent and len(node.parent.children) == 1:
            node = node.parent
        node.delete()

    def give_way_to(self, nodes: Sequence[LooseNode]) -> None:
        parent, at = self.place()
        self.delete()
        parent.adopt(nodes, at)


class Patient:
    """One tree under a script. `top` stands above the root, so that the root can be changed like any node."""

    def __init__(self, tree: Tree) -> None:
        def leaf(source: Leaf) -> LooseNode:
            word = LooseNode(source.word, True, source)
            return LooseNode(source.tag, source=source).adopt([word]) if source.tag else word

        root = tree.fold(leaf, lambda node, children: LooseNode(node.label, source=node).adopt(children))
        self.before, self.top = tree, LooseNode("").adopt([root])
        self.notices: list[str] = []

    def nodes(self) -> list[tuple[LooseNode, int]]:
        """As the matcher numbers them, with their depths. There are none once the tree has been deleted."""
        if len(self.top.children) > 1:
            raise InputError("it would leave the tree with several roots")
        nodes = [found for root in self.top.children for found in root.walk()]
        if any(depth > MAX_DEPTH + 1 for _, depth in nodes):
            raise InputError(TOO_DEEP)
        return nodes

    def outline(self) -> list[tuple[str, int]]:
        return [(node.label, depth) for node, depth in self.nodes()]

    def fresh_index(self) -> int:
        used = (int(index) for node, _ in self.top.walk() for index in _INDEX.findall(node.label))
        return max(used, default=0) + 1

    def result(self) -> Tree | None:
        """The tree, if any of it is left. Brackets that are empty go."""
        built: dict[LooseNode, Tree | Leaf] = {}
        for node, _ in reversed(self.nodes()):
            kept = [child for child in node.children if child in built]
            if node.is_word and not node.children:
                built[node] = _word(node)
            elif kept:
                built[node] = _bracket(node, kept, [built[child] for child in kept])
            else:
                self.notices.append(f"The bracket {node.label} was left empty, and is removed.")
        root = built.get(self.top.children[0]) if self.top.children else None
        if root is None:
            self.notices = ["The whole tree is deleted."]
            return None
        if not (isinstance(root, Tree) and all(root.tags)):
            # Bracket text has its own reading of words without tags, and the file will be read that way.
            root = parse_tree(str(root) if isinstance(root, Tree) or root.tag else f"( {root})")
        self.notices += ["The words have changed."] * (root.words != self.before.words)
        return root


def _word(node: LooseNode) -> Leaf:
    if not node.label.strip():
        raise InputError("it would leave an empty word")
    return Leaf("", node.label, node.source.lemma if isinstance(node.source, Leaf) else "")


def _bracket(node: LooseNode, children: list[LooseNode], built: list[Tree | Leaf]) -> Tree | Leaf:
    was_labelled = node.source is not None and label_of(node.source)
    if (node.label or was_labelled) and not is_writable(node.label) and not _is_bare_wrapper(node):
        raise InputError(f"{node.label!r} cannot be a label: it must be text without spaces or brackets")
    word, was = built[0], children[0].source
    if len(built) > 1 or not isinstance(word, Leaf) or word.tag or not node.label:
        return Tree(node.label, tuple(built))
    if isinstance(was, Leaf) and not was.tag and isinstance(node.source, Tree):  # a tree that has no tags
        return Tree(node.label, (word,))
    if isinstance(was, Leaf) and (was.tag, was.word) == (node.label, word.text):
        return was
    return replace(word, tag=node.label)


def _is_bare_wrapper(node: LooseNode) -> bool:
    return not node.label and node.parent is not None and node.parent.parent is None
