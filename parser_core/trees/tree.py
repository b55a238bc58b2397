"""Immutable trees. Spans are half-open and count words only: never empty elements, ID or CODE leaves."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, wraps
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from parser_core.trees.labels import PENN_TAGS, WRAPPERS, category

if TYPE_CHECKING:
    import nltk

Folded = TypeVar("Folded")
Walked = TypeVar("Walked", list[Any], dict[Any, Any])
Span = tuple[int, int]
Chain = tuple[str, ...]  # the labels over one span, top first
Address = tuple[int, ...]  # child positions from the root

METADATA = frozenset({"ID", "CODE", "METADATA", "VERSION"})
_TRACE = re.compile(r"\*[^*\s]+\*(?:[-=].*)?|\*(?:-\d+)+")
_SURE_TRACE = re.compile(r"\*(?i:T\d*|ICH|EXP|RNR|PPA|OP|PRO|CON|ARB|CL|NOT|[U0?])\*|.*\*(?:[-=]\d+)+")
# Without -NONE-, treebanks write an empty element under a phrase label, or for an elided function word or verb.
_TAGS_OF_SILENCE = re.compile(
    r"(?:(?:N|NUM|ADJ|ADV|CONJ|[CIPQVWX])P|S|SBAR|NX|PRN|W(?!P\b|DT|RB)[A-Z]+|C|P|TO|CONJ|SCON|CND|PASS|BREAK"
    r"|(?:VB|MD|BE|DO|HV|RD|AX|SR|ET|TR)[A-Z0-9]{0,2}|[BDHV]A[GN])(?:[-=;][\w{*].*)?"
)
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPES |= {"\\/": "/", "\\*": "*", "\\(": "(", "\\)": ")", "*LRB*": "(", "*RRB*": ")"}
_BARE_BRACKET = re.compile(r"(?<!\\)[()]")
_REMEMBERED_TREES = 8


def remembered(walk: Callable[[Tree], Walked]) -> Callable[[Tree], Walked]:
    """One fix asks the same of a few trees dozens of times. Each caller gets a copy of its own."""
    recent: dict[int, tuple[Tree, Walked]] = {}  # Holding a tree keeps its id from being used again.

    @wraps(walk)
    def recalled(tree: Tree) -> Walked:
        if (known := recent.get(id(tree))) is None:
            if len(recent) >= _REMEMBERED_TREES:
                recent.clear()
            known = recent[id(tree)] = tree, walk(tree)
        return known[1].copy()

    return recalled


@lru_cache(maxsize=4096)
def is_note(label: str) -> bool:
    """CorpusSearch writes its coding strings under CODING-IP-MAT and the like."""
    return label in METADATA or label.startswith(("CODING", "COMMENT"))


def escape_word(text: str) -> str:
    """A word as bracket text holds it. Brackets that a file escaped with a backslash stay as they are."""
    text = _BARE_BRACKET.sub(lambda found: "-LRB-" if found[0] == "(" else "-RRB-", text)
    # The space keeps a final backslash from escaping the bracket that closes the leaf.
    return text + " " if text.endswith("\\") else text


def unescape_round_brackets(word: str) -> str:
    return word.replace("-LRB-", "(").replace("-RRB-", ")")


def unescape_word(word: str) -> str:
    """A word as the text had it, without any of the treebanks' escapes."""
    for escape, plain in _ESCAPES.items():
        word = word.replace(escape, plain)
    return word


@dataclass(frozen=True, slots=True)
class Leaf:
    """A word, an empty element or a note such as (ID x).

    A word with no tag has the tag "". Punctuation written as (,) has the tag "," and the text "".
    `lemma` is what a file stores after the word, as it is stored: `goose` or `(lemma goose)`. SPMRL's
    `##lem=goose|n=p##`, which follows the tag, is kept there too.
    """

    tag: str
    text: str
    lemma: str = ""

    @property
    def word(self) -> str:
        return self.text or self.tag

    @property
    def is_metadata(self) -> bool:
        return is_note(self.tag)

    @property
    def is_empty_element(self) -> bool:
        """True under -NONE-, and for the historical treebanks' (C 0) and (NP *T*-1)."""
        if self.tag == "-NONE-":
            return True
        if not self.text.startswith(("*", "0")) or self.is_metadata:
            return False
        if self.text in ("0", "*"):
            return not self.lemma and _TAGS_OF_SILENCE.fullmatch(self.tag) is not None
        if self.tag in PENN_TAGS or self.text in _ESCAPES or not _TRACE.fullmatch(self.text):
            return False
        return bool(not self.tag or _TAGS_OF_SILENCE.fullmatch(self.tag) or _SURE_TRACE.fullmatch(self.text))

    @property
    def is_word(self) -> bool:
        may_be_empty = self.tag == "-NONE-" or self.text[:1] in "*0"  # This spares most words the long test.
        return not (is_note(self.tag) or (may_be_empty and self.is_empty_element))

    def __str__(self) -> str:
        if not self.tag:
            return escape_word(self.text)
        return f"({self.tag} {escape_word(self.text)})" if self.text else f"({self.tag})"


class Located(NamedTuple):
    """A node with its place in a tree. A node without words has start == end."""

    node: Tree | Leaf
    address: Address
    start: int
    end: int


@dataclass(frozen=True, slots=True, repr=False, eq=False)
class Tree:
    """A bracket with its label as stored (NP-SBJ-1; "" for an unlabelled wrapper) and its children.

    No method takes more than one frame a bracket, so the deepest tree fits Python's default recursion limit.
    """

    label: str
    children: tuple[Tree | Leaf, ...]

    @property
    def is_wrapper(self) -> bool:
        return self.label in WRAPPERS

    def wrappers(self) -> list[Tree]:
        """Those around the whole sentence, outermost first. The sentence is the last one's children."""
        found = []
        node: Tree | Leaf | None = self
        while isinstance(node, Tree) and node.is_wrapper:
            found.append(node)
            node = node.children[0] if len(node.children) == 1 else None
        return found

    @remembered
    def word_leaves(self) -> list[Leaf]:
        leaves: list[Leaf] = []
        waiting: list[Tree | Leaf] = [self]
        while waiting:
            node = waiting.pop()
            if isinstance(node, Leaf):
                if node.is_word:
                    leaves.append(node)
            elif node.label not in METADATA:
                waiting.extend(reversed(node.children))
        return leaves

    @property
    def words(self) -> list[str]:
        return [leaf.word for leaf in self.word_leaves()]

    @property
    def tags(self) -> list[str]:
        return [leaf.tag for leaf in self.word_leaves()]

    @remembered
    def locate(self) -> list[Located]:
        """Every node with its address and span, parents first."""
        found: list[Any] = []

        def visit(node: Tree | Leaf, address: Address, start: int, counts: bool) -> int:
            if isinstance(node, Leaf):
                end = start + (counts and node.is_word)
                found.append(Located(node, address, start, end))
                return end
            slot, end = len(found), start
            found.append(None)
            for position, child in enumerate(node.children):
                end = visit(child, (*address, position), end, counts and node.label not in METADATA)
            found[slot] = Located(node, address, start, end)
            return end

        visit(self, (), 0, True)
        return found

    @remembered
    def labelled_brackets(self) -> list[tuple[int, int, str]]:
        """As `brackets`, with each label whole."""
        found: list[Any] = []

        def visit(node: Tree, start: int, wrapper: bool) -> int:
            if node.label in METADATA:
                return start
            slot, end = len(found), start
            found.append(None)
            for child in node.children:
                if isinstance(child, Leaf):
                    end += child.is_word
                else:
                    end = visit(child, end, wrapper and child.is_wrapper and len(node.children) == 1)
            if end > start and not wrapper:
                found[slot] = (start, end, node.label)
            return end

        visit(self, 0, self.is_wrapper)
        return [bracket for bracket in found if bracket]

    def brackets(self) -> list[tuple[int, int, str]]:
        """(start, end, category), parents first: no wrapper, tags, function tags or wordless nodes."""
        return [(start, end, category(label)) for start, end, label in self.labelled_brackets()]

    def chains(self, whole_labels: bool = False) -> dict[Span, Chain]:
        """Each bracketed span with its categories (or whole labels), top first."""
        chains: dict[Span, Chain] = {}
        for start, end, label in self.labelled_brackets() if whole_labels else self.brackets():
            chains[start, end] = (*chains.get((start, end), ()), label)
        return chains

    def at(self, address: Address) -> Tree | Leaf:
        node: Any = self
        for position in address:
            node = node.children[position]
        return node

    def fold(self, leaf: Callable[[Leaf], Folded], bracket: Callable[[Tree, list[Folded]], Folded]) -> Folded:
        """A value made from the leaves up: `bracket` is given each bracket with its children's values."""
        values = []
        for child in self.children:
            values.append(leaf(child) if isinstance(child, Leaf) else child.fold(leaf, bracket))
        return bracket(self, values)

    def to_nltk(self) -> nltk.Tree:
        import nltk

        return self.fold(
            lambda leaf: nltk.Tree(leaf.tag, [leaf.word]) if leaf.tag else leaf.text,
            lambda tree, children: nltk.Tree(tree.label, children),
        )

    def _outline(self) -> Iterator[tuple[str, int] | Leaf]:
        """The leaves, and each bracket's label and number of children, parents first."""
        waiting: list[Tree | Leaf] = [self]
        while waiting:
            node = waiting.pop()
            if isinstance(node, Leaf):
                yield node
            else:
                yield node.label, len(node.children)
                waiting.extend(reversed(node.children))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tree):
            return NotImplemented
        waiting: list[tuple[Tree | Leaf, Tree | Leaf]] = [(self, other)]
        while waiting:
            mine, theirs = waiting.pop()
            if mine is theirs:  # An edit shares the subtrees that it leaves alone.
                continue
            if isinstance(mine, Tree) and isinstance(theirs, Tree):
                if mine.label != theirs.label or len(mine.children) != len(theirs.children):
                    return False
                waiting.extend(zip(mine.children, theirs.children, strict=True))
            elif mine != theirs:
                return False
        return True

    def __hash__(self) -> int:
        return hash(tuple(self._outline()))

    def __reduce__(self) -> tuple[Any, ...]:
        return _from_outline, (list(self._outline()),)

    def __str__(self) -> str:
        return self.fold(Leaf.__str__, lambda tree, children: f"({tree.label} {' '.join(children)})")

    def __repr__(self) -> str:
        return f"<Tree {self}>"


def _from_outline(outline: list[tuple[str, int] | Leaf]) -> Tree | Leaf:
    built: list[Tree | Leaf] = []
    for item in reversed(outline):
        built.append(
            item if isinstance(item, Leaf) else Tree(item[0], tuple(built.pop() for _ in range(item[1])))
        )
    return built[0]


def categories_of(chains: Mapping[Span, Chain]) -> dict[Span, Chain]:
    """Chains of whole labels, without their function tags and indices."""
    return {span: tuple(map(category, chain)) for span, chain in chains.items()}


def build_tree(leaves: Sequence[Leaf], chains: Mapping[Span, Chain], wrapper: str = "TOP") -> Tree:
    """The tree with these words and brackets. No two spans may cross."""
    nodes: dict[int, tuple[int, Tree | Leaf]] = {at: (at + 1, leaf) for at, leaf in enumerate(leaves)}

    def take(start: int, end: int) -> Iterator[Tree | Leaf]:
        while start < end:
            start, node = nodes.pop(start)
            yield node

    for start, end in sorted(chains, key=lambda span: span[1] - span[0]):
        if chains[start, end]:
            children = tuple(take(start, end))
            for label in reversed(chains[start, end]):
                children = (Tree(label, children),)
            nodes[start] = (end, children[0])
    return Tree(wrapper, tuple(take(0, len(leaves))))


def tree_to_json(node: Tree | Leaf) -> list[Any]:
    """[label, [children]] for a bracket and [tag, text] for a leaf. Unlike bracket text, nothing is escaped."""
    if isinstance(node, Leaf):
        return [node.tag, node.text, node.lemma] if node.lemma else [node.tag, node.text]
    return [node.label, [tree_to_json(child) for child in node.children]]


def tree_from_json(data: Sequence[Any]) -> Tree:
    label, children = data
    return Tree(label, tuple(Leaf(*c) if isinstance(c[1], str) else tree_from_json(c) for c in children))
