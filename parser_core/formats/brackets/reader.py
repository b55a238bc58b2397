"""Reading one tree from bracket text. Only ASCII white space separates words: a no-break space does not."""

import re
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from parser_core.basics.limits import MAX_DEPTH
from parser_core.formats.brackets.conflicts import MARKER_LINE
from parser_core.formats.brackets.errors import BracketError, TooDeepError
from parser_core.formats.brackets.spelling import Spelling, interpret, split_tail
from parser_core.trees.labels import PENN_TAGS, WRAPPERS, category
from parser_core.trees.tree import METADATA, Leaf, Tree

TOO_DEEP = f"the tree is more than {MAX_DEPTH} brackets deep, which is the limit"

# `(SYM \))` is a backslash and two closers, or the word `\)` and one. Only balance tells, so a tree that
# holds such a pair is read with escapes first and plainly second.
PLAIN_WORD = r"[^\s()]++"
ESCAPED_WORD = r"(?>(?:\\\(|\\\)(?!\s*+(?:\(|\Z))|[^\s()])+)"

_PHRASES = WRAPPERS | frozenset(
    "ADJP ADVP CONJP CP FRAG INTJ IP LST NAC NML NP NX PP PRN PRT QP RRC S SBAR SBARQ SINV SQ UCP VP "  # noqa: SIM905
    "WHADJP WHADVP WHNP WHPP".split()
)
# CorpusSearch's results number their nodes: (0 (1 IP-MAT (2 NP-SBJ (3 D The) …
_NODE_NUMBER = re.compile(r"\(\d+\s++")
_NUMBERED_NODE = re.compile(r"\(\d+\s++[^\s()]++\s++(?=[^\s)])")
_NUMBERED_START = re.compile(rf"\s*+(?:\([^\s()]*+\s*+)?{_NUMBERED_NODE.pattern}")
ATOM = re.compile(r"\S+", re.ASCII)


def _tokens(word: str) -> re.Pattern[str]:
    """A whole innermost bracket, an opener with its label, a closer, or a word on its own."""
    return re.compile(rf"\(\s*+(?:{word}(?:(?>(?:\s++{word})*)\s*+\))?)?|\)|{word}", re.ASCII)


_PLAIN_TOKENS, _ESCAPED_TOKENS = _tokens(PLAIN_WORD), _tokens(ESCAPED_WORD)


class BracketsAsRead(NamedTuple):
    """A tree as its brackets have it, before `spelling` says what they mean."""

    tree: Tree
    escapes: bool  # whether a backslash before a bracket was read as an escape
    irregular: bool  # whether some leaf is not one tag and one word


def _shorten(text: str) -> str:
    return repr(text if len(text) <= 30 else text[:30] + "…")


@lru_cache(maxsize=1 << 15)
def _innermost(token: str) -> Tree | Leaf | None:
    """The node for a bracket with no bracket inside it; None if it holds only a label."""
    label, *words = ATOM.findall(token[1:-1])
    if not words:
        needs_word = label[0].isascii() and label[0].isalnum() and label not in METADATA
        return None if needs_word else Leaf(label, "")
    if len(words) > 1 and category(label) in _PHRASES:
        return Tree(label, tuple(Leaf("", word) for word in words))
    return Leaf(label, " ".join(words))


def _is_empty_field(token: str, opener: str) -> bool:
    """Such as (COMMENT ) in a tree's notes."""
    return opener[1:].strip() in ("META", "METADATA") and category(token[1:-1].strip()) not in _PHRASES


def _without_tag(leaf: Leaf) -> Tree | Leaf:
    """In a tree whose words have no tags, (PRT out) is a bracket over a word."""
    if leaf.tag and leaf.text and leaf.is_word and leaf.tag not in PENN_TAGS:
        words = leaf.text.split(" ")
        if len(words) > 1 or category(leaf.tag) in _PHRASES:
            return Tree(leaf.tag, tuple(Leaf("", word) for word in words))
    return leaf


def _rebuilt(node: Tree, children: list[Tree | Leaf]) -> Tree | Leaf:
    return node if node.label in METADATA else Tree(node.label, tuple(children))


def _build(text: str, pattern: re.Pattern[str]) -> BracketsAsRead:
    tokens = pattern.findall(text)

    def error(cause: str, number: int, kind: type[BracketError] = BracketError) -> BracketError:
        return kind(cause, text, next(islice(pattern.finditer(text), number, None)).start())

    escapes = pattern is _ESCAPED_TOKENS
    open_brackets: list[tuple[int, list[Tree | Leaf]]] = []
    children: list[Tree | Leaf] = []
    untagged = spaced = False
    for number, token in enumerate(tokens):
        if token == ")":
            if not open_brackets:
                raise error("a closing bracket has no opening bracket", number)
            opener, sisters = open_brackets.pop()
            if not children:
                raise error("a bracket is empty (a bracket in a word is written -LRB- or -RRB-)", opener)
            sisters.append(Tree(tokens[opener][1:].lstrip(" \t\r\n\f\v"), tuple(children)))
            children = sisters
        elif not open_brackets and (number or token[0] != "("):
            if token[0] == "(" and tokens.count(")") > sum(t[0] == "(" and t[-1] != ")" for t in tokens):
                raise error("the tree closes too early: it has a closing bracket too many", number - 1)
            raise error(f"{_shorten(token)} stands outside the tree", number)
        elif token[0] != "(":
            children.append(Leaf("", token))
            untagged = True
        elif token[-1] != ")" or (escapes and token.endswith("\\)") and " " not in token):
            if len(open_brackets) >= MAX_DEPTH:
                raise error(TOO_DEEP, number, TooDeepError)
            open_brackets.append((number, children))
            children = []
        else:
            node = _innermost(token)
            if type(node) is Leaf:
                spaced = spaced or " " in node.text
            elif node is not None:
                untagged = True
            elif open_brackets and _is_empty_field(token, tokens[open_brackets[-1][0]]):
                node = Leaf(token[1:-1].strip(), "")
            else:
                raise error(f"the bracket {_shorten(token)} holds a label but no word", number)
            children.append(node)
    if open_brackets:
        count = len(open_brackets)
        cause = "a closing bracket is missing" if count == 1 else f"{count} closing brackets are missing"
        raise error(cause, open_brackets[-1][0])
    if not children:
        raise BracketError("there is no tree here", text, 0)
    root = children[0]
    if untagged and isinstance(root, Tree):
        root = root.fold(_without_tag, _rebuilt)
    if isinstance(root, Leaf):
        root = Tree(root.tag, (Leaf("", root.text),)) if root.text else Tree("", (root,))
    return BracketsAsRead(root, escapes, untagged or spaced)


def parse_stored(text: str) -> BracketsAsRead:
    text = split_tail(text)[0]
    if "\\(" in text or "\\)" in text:
        try:
            return _build(text, _ESCAPED_TOKENS)
        except BracketError:
            pass
    return _build(text, _PLAIN_TOKENS)


def parse_with_spelling(text: str) -> tuple[Tree, Spelling]:
    if _NUMBERED_START.match(text) and len(_NUMBERED_NODE.findall(text)) * 2 >= text.count("("):
        text = _NODE_NUMBER.sub("(", text)
    stored = parse_stored(text)
    if stored.irregular and (marker := MARKER_LINE.search(text)):
        raise BracketError("a marker of a merge conflict stands in the tree", text, marker.start())
    return interpret(stored.tree, text, stored.irregular)


def parse_tree(text: str) -> Tree:
    """The one tree that the text holds. Raises BracketError, which says where the text goes wrong."""
    return parse_with_spelling(text)[0]
