"""What the readers of other tools' formats give: tagged words, or trees whose words are in their own order."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import NamedTuple

from parser_core.basics.errors import InputError
from parser_core.basics.limits import MAX_DEPTH
from parser_core.formats.brackets.errors import LINE_END
from parser_core.formats.brackets.reader import ATOM, TOO_DEEP
from parser_core.trees.labels import WRAPPERS
from parser_core.trees.tree import Leaf, Tree, escape_word

NO_TAG = "XX"
COMMENT_LINES = r"(?:\s*+(?:#|%%)[^\r\n]*+)*+\s*+"


class Imported(NamedTuple):
    """A path stands for the sentences of another file."""

    line: int
    content: Tree | list[Leaf] | PurePath


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    return enumerate(LINE_END.split(text), 1)


def blocks(lines: Iterable[tuple[int, str]]) -> Iterator[list[tuple[int, str]]]:
    """The runs of lines between blank ones."""
    block: list[tuple[int, str]] = []
    for number, line in lines:
        if line.strip():
            block.append((number, line))
        elif block:
            yield block
            block = []
    if block:
        yield block


def writable_label(label: str) -> str:
    return "_".join(escape_word(label).split())


def tagged_word(tag: str, word: str, line: int) -> Leaf:
    """A tag is left out where it would make a note or an empty element of the word."""
    leaf = Leaf(writable_label(tag) or NO_TAG, " ".join(ATOM.findall(word)))
    if not leaf.text:
        raise InputError("a word is empty", line=line)
    return leaf if leaf.is_word or tag == "-NONE-" else Leaf(NO_TAG, leaf.text)


@dataclass(eq=False)
class Phrase:
    """A node of a graph whose branches may cross. A child that is a number is the word at that position."""

    label: str
    children: list["Phrase | int"] = field(default_factory=list)
    first: int = 0
    last: int = 0


def _first(node: Phrase | int) -> int:
    return node.first if isinstance(node, Phrase) else node


def _measure(root: Phrase, phrases: Sequence[Phrase], count: int, line: int) -> None:
    levels, reached = [[root]], set[Phrase | int]()
    while levels[-1]:
        children = [child for phrase in levels[-1] for child in phrase.children]
        if len(reached) + len(children) != len(reached := reached.union(children)):
            raise InputError("a node of this sentence has two parents", line=line)
        if len(levels) > MAX_DEPTH:
            raise InputError(TOO_DEEP, line=line)
        levels.append([child for child in children if isinstance(child, Phrase)])
    if len(reached - {root}) != count + len(set(phrases) - {root}):
        raise InputError("the edges of this sentence form a circle", line=line)
    for phrase in (phrase for level in reversed(levels) for phrase in level):
        # A node with no words has no place in the sentence.
        phrase.children = [child for child in phrase.children if isinstance(child, int) or child.children]
        phrase.first = min(map(_first, phrase.children), default=0)
        phrase.last = max((it.last if isinstance(it, Phrase) else it for it in phrase.children), default=0)


def _lower_punctuation(root: Phrase, leaves: Sequence[Leaf]) -> None:
    """Negra and TIGER hang punctuation on the root. It goes to the lowest phrase that stands around it."""
    for position in [at for at in root.children if isinstance(at, int)]:
        if leaves[position].tag.startswith("$") or not any(map(str.isalnum, leaves[position].text)):
            host = root
            while around := [
                c for c in host.children if isinstance(c, Phrase) and c.first < position < c.last
            ]:
                host = around[0]
            root.children.remove(position)
            host.children.append(position)


def graph_tree(phrases: Sequence[Phrase], leaves: Sequence[Leaf], line: int) -> Tree:
    """If branches cross, each word is given its position, as in 3=from, which reads back as damage."""
    attached = {child for phrase in phrases for child in phrase.children}
    nodes: list[Phrase | int] = [*phrases, *range(len(leaves))]
    tops = [node for node in nodes if node not in attached]
    root = next((top for top in tops if isinstance(top, Phrase) and top.label in WRAPPERS), Phrase("TOP"))
    root.children += [top for top in tops if top is not root]
    if not leaves:
        raise InputError("the sentence has no words", line=line)
    _measure(root, phrases, len(leaves), line)
    _lower_punctuation(root, leaves)
    order: list[int] = []

    def build(phrase: Phrase, words: Sequence[Leaf]) -> Tree:
        children: list[Tree | Leaf] = []
        for child in sorted(phrase.children, key=_first):
            if isinstance(child, Phrase):
                children.append(build(child, words))
            else:
                order.append(child)
                children.append(words[child])
        return Tree(writable_label(phrase.label), tuple(children))

    tree = build(root, leaves)
    if order == sorted(order):
        return tree
    return build(
        root, [Leaf(leaf.tag, f"{at}={leaf.text.replace(' ', '_')}") for at, leaf in enumerate(leaves)]
    )
