"""Reading indices: which nodes carry them, and the links that they make."""

from collections import Counter, defaultdict
from typing import Literal, NamedTuple

from parser_core.trees.labels import split_label, split_trace
from parser_core.trees.tree import Leaf, Located, Tree, remembered
from parser_core.trees.wordless import label_of


class IndexMark(NamedTuple):
    """An index on a label (NP-1), on an empty element (*T*-1) or after an equals sign (NP=1)."""

    index: str  # type: ignore[assignment]
    kind: Literal["label", "trace", "gap"]
    place: Located


class Link(NamedTuple):
    """An arc from a trace, gapped or coindexed node to its antecedent, which is None if there is none."""

    index: str  # type: ignore[assignment]
    kind: Literal["trace", "gap", "coindex"]
    source: Located
    target: Located | None


@remembered
def marks(tree: Tree) -> list[IndexMark]:
    """Every index in the tree, in the order of the bracket text."""
    found = []
    for place in tree.locate():
        node = place.node
        label = split_label(label_of(node))
        if label.gap_index.isdecimal():
            found.append(IndexMark(label.gap_index, "gap", place))
        if label.index:
            found.append(IndexMark(label.index, "label", place))
        if isinstance(node, Leaf) and place.start == place.end and node.is_empty_element:
            found += [IndexMark(index, "trace", place) for index in split_trace(node.text)[1]]
    return found


def links(tree: Tree) -> list[Link]:
    """The arcs of a tree. Of several labels with one index, the first that holds words is the antecedent."""
    groups: dict[str, list[IndexMark]] = defaultdict(list)
    for mark in marks(tree):
        groups[mark.index].append(mark)
    found = []
    for index, group in groups.items():
        labels = [mark for mark in group if mark.kind == "label"]
        # CRAFT and the later Penn corpora write both sides of a gap with an equals sign.
        gaps = [mark for mark in group if mark.kind == "gap"]
        candidates = labels or (gaps if len(gaps) > 1 else [])
        head = min(candidates, key=lambda mark: mark.place.start == mark.place.end, default=None)
        for mark in group:
            if mark is not head:
                target = head.place if head and (labels or mark.kind == "gap") else None
                found.append(
                    Link(index, "coindex" if mark.kind == "label" else mark.kind, mark.place, target)
                )
    return found


def lone_indices(tree: Tree) -> list[str]:
    """Those that link nothing, as while a link is being typed by number."""
    return [index for index, uses in Counter(mark.index for mark in marks(tree)).items() if uses == 1]


def fresh_index(tree: Tree) -> str:
    return str(max((int(mark.index) for mark in marks(tree)), default=0) + 1)
