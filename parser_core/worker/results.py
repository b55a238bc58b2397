"""What the window lists: words in a corpus, and what a search, a check or a script has to say of them."""

import zlib
from dataclasses import dataclass
from typing import Any, Self

from parser_core.checks.review import Suspicion, classified
from parser_core.parsing.word_forms import without_lemmas
from parser_core.trees.tree import Address, Leaf, Span, Tree

SentenceKey = tuple[int, int]  # a file's position in the corpus, and the sentence's in the file

_CONTEXT_WORDS = 6
_MOST_WORDS = 14


def tree_stamp(tree: Tree) -> int:
    """Tells whether a sentence is still the one that a result was found in."""
    return zlib.crc32("".join(str(tree).split()).encode(errors="replace"))


@dataclass(eq=False)
class Result:
    file: int
    sentence: int
    span: Span
    address: Address | None
    before: str
    words: str
    after: str
    stamp: int

    @classmethod
    def at(cls, tree: Tree, key: SentenceKey, span: Span, address: Address | None = None, **own: Any) -> Self:
        """`own` are the fields that a kind of result adds."""
        words, (start, end) = without_lemmas(tree.words), span
        inside = words[start:end]
        if len(inside) > _MOST_WORDS:
            inside[_MOST_WORDS - 4 : -3] = ["…"]
        node = None if address is None else tree.at(address)
        shown = " ".join(inside) or (node.text if isinstance(node, Leaf) else str(node or "_")[:80])
        before, after = words[max(0, start - _CONTEXT_WORDS) : start], words[end : end + _CONTEXT_WORDS]
        return cls(*key, span, address, " ".join(before), shown, " ".join(after), tree_stamp(tree), **own)

    @property
    def key(self) -> SentenceKey:
        return self.file, self.sentence

    @property
    def in_context(self) -> str:
        return " ".join(filter(None, (self.before, self.words, self.after)))


@dataclass(eq=False)
class Hit(Result):
    """Of a search. A run of words that is no node has no address."""

    label: str
    is_word: bool


@dataclass(eq=False)
class Finding(Result):
    kind: str
    message: str
    name: str


@dataclass(eq=False)
class LikelyError(Result):
    suspicion: Suspicion
    kinds: set[str]  # of error and of evidence
    labels: frozenset[str]
    example: tuple[int, int, int] | None = None  # the file, sentence and first word of the usual bracketing

    @classmethod
    def of(cls, tree: Tree, key: SentenceKey, suspicion: Suspicion, evidence: set[str]) -> Self:
        kind, labels = classified(tree, suspicion)
        return cls.at(tree, key, suspicion.span, suspicion=suspicion, kinds={kind, *evidence}, labels=labels)


@dataclass(eq=False)
class Rewriting(Result):
    new_tree: str | None  # None deletes the sentence
    message: str
    broken_fixes: int = 0
