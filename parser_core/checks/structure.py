"""Faults of a tree's structure, in any scheme. None of them stops a file being saved."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from parser_core.checks.problem import Problem
from parser_core.edits.empty_elements import NEED_ANTECEDENTS, is_historical
from parser_core.edits.links import IndexMark, marks
from parser_core.trees.labels import category, split_trace
from parser_core.trees.tree import Address, Leaf, Tree
from parser_core.trees.wordless import label_of


def structure_problems(tree: Tree) -> list[Problem]:
    """Traces without antecedents, clashing indices and repeated brackets."""
    found = marks(tree)
    groups: dict[str, list[IndexMark]] = defaultdict(list)
    for mark in found:
        groups[mark.index].append(mark)
    problems = list(_node_problems(tree, {mark.place.address for mark in found}))
    for group in groups.values():
        problems += _index_problems(tree, group)
    return problems


def _node_problems(tree: Tree, indexed: set[Address]) -> Iterator[Problem]:
    for node, address, _, _ in tree.locate():  # `marks` has just paid for this walk.
        if isinstance(node, Leaf):
            if node.text in NEED_ANTECEDENTS and node.is_empty_element and address not in indexed:
                parent = tree.at(address[:-1])
                if not (isinstance(parent, Tree) and len(parent.children) == 1 and address[:-1] in indexed):
                    message = f"the trace {node.text} has no index, and so no antecedent"
                    yield Problem("no-antecedent", message, address, node.text)
        elif len(node.children) == 1 and not node.is_wrapper:
            child = node.children[0]
            if isinstance(child, Tree) and category(child.label) == category(node.label):
                message = f"{node.label} holds nothing but another {child.label}"
                yield Problem("repeated-bracket", message, address)


def _bare_trace(mark: IndexMark) -> str:
    """The trace of (NP-1 (-NONE- *T*)), as CRAFT writes it; "" for a node that can be an antecedent."""
    node = mark.place.node
    node = node.children[0] if isinstance(node, Tree) and len(node.children) == 1 else node
    is_trace = isinstance(node, Leaf) and node.is_empty_element and node.text.startswith("*")
    return node.text if isinstance(node, Leaf) and is_trace and not split_trace(node.text)[1] else ""


def _index_problems(tree: Tree, group: Sequence[IndexMark]) -> Iterator[Problem]:
    index = group[0].index
    labels = [mark for mark in group if mark.kind == "label"]
    antecedents = [mark for mark in labels if not _bare_trace(mark)]
    # Historical treebanks coindex an expletive and its clause with no trace between them.
    if len(antecedents) > 1 and (len(antecedents) < len(group) or not is_historical(tree)):
        names = " and ".join(label_of(mark.place.node) for mark in antecedents)
        yield Problem("clashing-index", f"index {index} is on both {names}", antecedents[1].place.address)
    for mark in group:
        node, address = mark.place[:2]
        if mark.kind == "trace" and not labels and isinstance(node, Leaf):
            yield Problem("no-antecedent", f"the trace {node.text} has no antecedent", address)
        elif len(group) == 1 and mark.kind == "gap":
            yield Problem("no-antecedent", f"the gap index of {label_of(node)} has no counterpart", address)
        elif len(group) == 1 and _bare_trace(mark) in NEED_ANTECEDENTS:
            yield Problem("no-antecedent", f"the trace under {label_of(node)} has no antecedent", address)
