"""What the parser changed in a tree, which is marked until the annotator's next fix to a bracket."""

from typing import NamedTuple

from parser_core.edits.annotation import decided_positions
from parser_core.edits.fixing import function_tags
from parser_core.trees.correspondence import correspond
from parser_core.trees.diff import tree_diff
from parser_core.trees.tree import Span, Tree
from parser_core.trees.wordless import NodeName


class Changes(NamedTuple):
    spans: frozenset[Span] = frozenset()  # (3, 3) stands for the empty elements after three words
    words: frozenset[int] = frozenset()  # those with another tag
    function_tags: frozenset[NodeName] = frozenset()  # the brackets with others
    gone: tuple[NodeName, ...] = ()


def empty_element_changes(before: Tree, after: Tree) -> frozenset[Span]:
    return frozenset((position, position) for position in decided_positions(before, after))


def _function_tag_changes(before: Tree, after: Tree) -> frozenset[NodeName]:
    old = function_tags(before)
    return frozenset(name for name, tags in function_tags(after).items() if old.get(name, tags) != tags)


def changes_between(before: Tree, after: Tree) -> Changes:
    diff = tree_diff(before, after)
    spans, gone = diff.made | empty_element_changes(before, after), tuple(correspond(before, after).gone)
    return Changes(spans, diff.retagged, _function_tag_changes(before, after), gone)
