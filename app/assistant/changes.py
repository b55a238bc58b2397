"""What the parser changed in a tree, which is marked until the annotator's next fix to a bracket."""

from typing import NamedTuple

from parser_core.edits.annotation import decided_positions
from parser_core.edits.fixing import function_tags
from parser_core.trees.diff import tree_diff
from parser_core.trees.tree import Span, Tree


class Changes(NamedTuple):
    spans: frozenset[Span] = frozenset()  # (3, 3) stands for the empty elements after three words
    words: frozenset[int] = frozenset()  # those with another tag


def empty_element_changes(before: Tree, after: Tree) -> frozenset[Span]:
    return frozenset((position, position) for position in decided_positions(before, after))


def function_tag_changes(before: Tree, after: Tree) -> frozenset[Span]:
    old = function_tags(before)
    return frozenset(
        (name.start, name.end) for name, tags in function_tags(after).items() if old.get(name, tags) != tags
    )


def changes_between(before: Tree, after: Tree) -> Changes:
    diff = tree_diff(before, after)
    spans = diff.made | function_tag_changes(before, after) | empty_element_changes(before, after)
    return Changes(spans, diff.retagged)
