"""Writing trees as bracket text: in a named style, or in the white space that a file already has."""

import re
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import replace
from difflib import SequenceMatcher

from parser_core.basics.errors import InputError
from parser_core.formats.brackets.errors import LINE_END, BracketError
from parser_core.formats.brackets.layout import (
    TAB,
    Layout,
    PennLayout,
    Spacing,
    Spelled,
    advance,
    breaks_line,
    measure,
    observe,
    places,
    spell,
)
from parser_core.formats.brackets.reader import parse_stored, parse_tree, parse_with_spelling
from parser_core.formats.brackets.spelling import respell, split_tail
from parser_core.trees.labels import category
from parser_core.trees.tree import METADATA, Leaf, Tree, escape_word

_MAX_LEAVES_TO_ALIGN = 400  # Alignment is quadratic at worst. Past this, changed leaves are laid out afresh.


def _align(old: list[str], new: list[str]) -> dict[int, int]:
    """For each new leaf that has one, the old leaf in its place."""
    if len(old) == len(new):
        return {at: at for at in range(len(new))}
    shorter = min(len(old), len(new))
    head = next((at for at in range(shorter) if old[at] != new[at]), shorter)
    tail = next((at for at in range(shorter - head) if old[-1 - at] != new[-1 - at]), shorter - head)
    pairs = {at: at for at in range(head)} | {len(new) - at: len(old) - at for at in range(1, tail + 1)}
    if shorter - head - tail <= _MAX_LEAVES_TO_ALIGN:
        matcher = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail], False)
        for old_start, new_start, size in matcher.get_matching_blocks():
            pairs.update({head + new_start + at: head + old_start + at for at in range(size)})
    return pairs


def _counterparts(old_root: Spelled, new_root: Spelled) -> dict[Spelled, Spelled]:
    """For each node of the edited tree that has one, the node that it was."""
    old_nodes, new_nodes = list(old_root.walk()), list(new_root.walk())
    old_leaves, new_leaves = ([n for n in nodes if not n.children] for nodes in (old_nodes, new_nodes))
    was = _align(*([str(leaf.node) for leaf in leaves] for leaves in (old_leaves, new_leaves)))
    pairs = {new_leaves[new]: old_leaves[old] for new, old in was.items()}
    keys: list[Callable[[object, object, str], object]] = [
        lambda first, last, label: (first, last, label),
        lambda first, last, label: (first, label),
        lambda first, last, label: (last, label),
        lambda first, last, label: (first, last),
    ]
    for key in keys:
        taken = set(pairs.values())
        free: dict[object, deque[Spelled]] = defaultdict(deque)
        for old in old_nodes:
            if isinstance(old.node, Tree) and old not in taken:
                free[key(old.first, old.last, old.node.label)].append(old)
        for new in new_nodes:
            if isinstance(new.node, Tree) and new not in pairs:
                candidates = free[key(was.get(new.first), was.get(new.last), new.node.label)]
                if candidates:
                    pairs[new] = candidates.popleft()
    return pairs


class _Writer:
    def __init__(self, layout: Layout, was: dict[Spelled, Spelled], column: int, line_end: str) -> None:
        self.layout, self.was, self.line_end = layout, was, line_end
        self.margin = self.column = column
        self.parts: list[str] = []

    def emit(self, text: str) -> None:
        self.parts.append(text)
        self.column = advance(self.column, text)

    def space(self, bracket: Spelled, gap: Spacing, original: str | None) -> str:
        if gap.offset is None:
            return gap.spaces
        column = (bracket.children[0] if gap.aligned else bracket).column + gap.offset
        if original is not None and advance(0, original) == column:
            return original
        column = max(column, self.margin + 1)  # At the margin, a bracket would look like the next tree.
        tabs = column // TAB if self.layout.tabs else 0
        return gap.spaces + self.line_end + "\t" * tabs + " " * (column - tabs * TAB)

    def original_space(self, bracket: Spelled, position: int) -> str | None:
        """The white space that stood before this child, or the closer, if its place is the same."""
        old_bracket = self.was.get(bracket)
        if old_bracket is None:
            return None
        if position == len(bracket.children):
            same_ending = bool(old_bracket.children[-1].children) == bool(bracket.children[-1].children)
            return old_bracket.before_closer if same_ending else None
        old = self.was.get(bracket.children[position])
        if old is None or old.parent is not old_bracket or (old.position == 0) != (position == 0):
            return None
        same_sister = not position or (
            self.was.get(bracket.children[position - 1]) is old_bracket.children[old.position - 1]
        )
        return old.before if same_sister or breaks_line(old.before) else None

    def write(self, spelled: Spelled) -> None:
        spelled.column, old = self.column, self.was.get(spelled)
        if isinstance(spelled.node, Leaf):
            unchanged = old is not None and old.node == spelled.node and not spelled.node.text.endswith("\\")
            self.emit(old.text if old and unchanged else spelled.text)
            return
        self.emit(spelled.text)
        for position, place in enumerate(places(spelled)):
            original = self.original_space(spelled, position)
            gap = self.layout.gap(place) if old is None or original is None else observe(old, original)
            space = self.space(spelled, gap, original)
            if place.closing:
                self.emit(space + ")")
            else:
                child = spelled.children[position]
                self.emit(space or ("" if child.text.startswith("(") else " "))
                self.write(child)


def format_tree(tree: Tree, style: str | Layout = "line", column: int = 0) -> str:
    """The tree in the style "line" or "penn", or in a learned layout."""
    if style == "line":
        return str(tree)
    if isinstance(style, str):
        if style != "penn":
            raise InputError(f"there is no style called {style!r}")
        style = PennLayout()
    writer = _Writer(style, {}, column, style.line_end)
    writer.write(measure(tree))
    return "".join(writer.parts)


def _as_stored(tree: Tree, example: str) -> tuple[Tree, str]:
    """The brackets to write for a tree in the example's spelling, and what follows them on their line."""
    old, spelling = parse_with_spelling(example)
    text = example if tree == old else respell(tree, old, spelling)
    return (tree, "") if text is None else (parse_stored(text).tree, split_tail(text)[1])


def format_like(tree: Tree, example: str, style: str | Layout = "line", column: int = 0) -> str:
    """As `format_tree`, with lemmas, positions and notes spelt as the example's tree has them."""
    stored, tail = _as_stored(tree, example)
    return format_tree(stored, "line" if tail else style, column) + tail


def rewrite(tree: Tree, original: str, layout: Layout, column: int = 0) -> str:
    """The text of an edited tree. It keeps the original's white space wherever the edit left things alone."""
    stored, tail = _as_stored(tree, original)
    old, new = spell(original, column), measure(stored)
    if old.node == stored:
        return split_tail(original)[0] + tail
    line_end = LINE_END.search(original)
    if line_end is None and old.width > 200:  # One long line, whatever the rest of the file does.
        layout = Layout([old])
    writer = _Writer(layout, _counterparts(old, new), column, line_end[0] if line_end else layout.line_end)
    writer.write(new)
    return "".join(writer.parts) + tail


def read_back(text: str, tree: Tree) -> Tree:
    """The tree that this text gives. Refuses text that is not the tree it was written from."""
    try:
        again = parse_tree(text)
    except BracketError as error:
        raise InputError(f"this tree cannot be written: {error.cause}") from None
    if again != tree and (
        str(again).split() != str(tree).split()
        or " ".join(again.words).split() != escape_word(" ".join(tree.words)).split()
    ):
        raise InputError("this tree cannot be written: it would read back as another tree")
    return again


def strip(tree: Tree) -> Tree | None:
    """The tree without empty elements, function tags and indices; None if nothing is left of it."""
    if tree.label in METADATA:
        return tree
    children: list[Tree | Leaf] = []
    for child in tree.children:
        if isinstance(child, Tree):
            if stripped := strip(child):
                children.append(stripped)
        elif not child.is_empty_element:
            # A tag is kept whole (N-D, v-fin), except for an index.
            tag = re.sub(r"(?<=[A-Za-z$])(?:[-=]\d+)+$", "", child.tag) if child.tag[-1:].isdigit() else None
            children.append(child if tag is None else replace(child, tag=tag))
    return Tree(category(tree.label), tuple(children)) if children else None
