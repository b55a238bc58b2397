"""Sentence IDs, as the historical treebanks write them: (ID 1888.GRIMUR.NAR-FIC,.12)."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import PurePath

from parser_core.trees.tree import Leaf, Tree

# A tree has one ID. A merged sentence's own is kept in a CODE note, from which a split takes it back.
_FORMER_ID = re.compile(r"\{ID:(.+)\}")
SECOND_HALF = "b"  # ends the ID of a sentence that was split off
_SPLIT_ENDING = re.compile(rf"(?:{SECOND_HALF}\d*)+$")
_NUMBER = re.compile(r"[0-9]+")


def id_of(tree: Tree) -> str:
    """It stands in the wrapper or, in some corpora, inside the sentence."""
    for child in reversed(tree.children):
        if name := id_of(child) if isinstance(child, Tree) else child.text * (child.tag == "ID"):
            return name
    return ""


def new_id(file: str, number: int) -> str:
    return re.sub(r"[\s()]+", "_", PurePath(file).stem.upper()) + f",.{number}"


def with_id(tree: Tree, name: str) -> Tree:
    """A tree that has none gets it at the end of its wrapper."""
    if id_of(tree):
        return _renamed(tree, name)
    label, children = (tree.label, tree.children) if tree.is_wrapper else ("", (tree,))
    return Tree(label, (*children, Leaf("ID", name)))


def _renamed(tree: Tree, name: str) -> Tree:
    children = (
        _renamed(it, name) if isinstance(it, Tree) else Leaf("ID", name) if it.tag == "ID" else it
        for it in tree.children
    )
    return Tree(tree.label, tuple(children))


def former_id_note(name: str) -> Leaf:
    return Leaf("CODE", f"{{ID:{name}}}")


def former_id(node: Tree | Leaf) -> str:
    """The ID that such a note keeps, or "" for any other node."""
    found = isinstance(node, Leaf) and node.tag == "CODE" and _FORMER_ID.fullmatch(node.text)
    return found[1] if found else ""


def without_former_ids(tree: Tree) -> Tree:
    children = (without_former_ids(child) if isinstance(child, Tree) else child for child in tree.children)
    return Tree(tree.label, tuple(it for it in children if not former_id(it)) or tree.children)


def _counting_place(names: Sequence[str]) -> int:
    """Which of an ID's numbers counts the sentences, the first or the last: others may be a year or a page."""
    steps: Counter[int] = Counter({-1: 0, 0: 0})
    for one, other in pairwise(filter(None, map(_NUMBER.findall, names))):
        steps.update(place for place in (-1, 0) if int(other[place]) == int(one[place]) + 1)
    return steps.most_common(1)[0][0]


def renumbered(names: Sequence[str], file: str) -> list[str]:
    """The IDs, counted up from the first, with all else in them kept. "" gets one like its neighbour's.

    Where the numbers start again under another name, as with a file's second text, so do the new ones.
    """
    whole = set(names)
    names = [
        stem if (stem := _SPLIT_ENDING.sub("", name))[-1:].isdigit() or stem in whole else name
        for name in names
    ]
    place, new = _counting_place(names), []
    pattern = next(filter(_NUMBER.search, names), new_id(file, 1))
    number, last = 0, None
    for name in names:
        if name and not _NUMBER.search(name):
            new.append(name)
            continue
        pattern = name or pattern
        digits = list(_NUMBER.finditer(pattern))[place]
        before, old, after = pattern[: digits.start()], int(digits[0]), pattern[digits.end() :]
        starts_again = last is None or (old < last[1] and (before, after) != last[0])
        number, last = old if starts_again else number + 1, ((before, after), old)
        new.append(f"{before}{number:0{len(digits[0]) if digits[0][0] == '0' else 1}}{after}")
    return new
