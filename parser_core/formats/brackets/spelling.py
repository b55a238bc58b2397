"""Treebanks that store more in a tree than tags and words: positions, lemmas, features, META nodes, a bare 0.

A *stored* tree is what the brackets say. `interpret` gives the tree that they mean, and `respell` writes an
edited tree as the stored one was written.
"""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import count
from operator import ne

from parser_core.formats.brackets.errors import BracketError, DiscontinuousError
from parser_core.trees.labels import PENN_TAGS, category
from parser_core.trees.tree import METADATA, Leaf, Tree, escape_word
from parser_core.trees.wordless import label_of

# The discbracket format: every leaf is 0=The, or is 0 and the words follow the tree after a tab.
NUMBERED_TREE = r"(?>\(\s*+(?:[^\s()]++\s*+)?|\)\s*+|\d{1,9}=[^\s()]++\s*+\)\s*+)++"
TREE_BEFORE_TAB = r"(?=[^\t\r\n]*? [01][=)])\((?>[^\s()]*+ *+(?:\(|\d{1,9}(?:=[^\s()]++)?[ )]++))++(?<=\))"
_NUMBERED = re.compile(NUMBERED_TREE, re.ASCII)
_WITH_TAIL = re.compile(rf"({TREE_BEFORE_TAB})(\t[^\r\n]*)", re.ASCII)

_LEMMA_LABELS = frozenset({"lemma", "lem"})
_NOTE_LABELS = re.compile(r"(?:ID|URL|COMMENT|LEMMA)(?![A-Z])")
_FEATURES = re.compile(r"(.+?)(##.*##)")
_NUMERAL_PHRASES = frozenset({"NP", "QP", "NML", "NX", "ADJP"})
_CLAUSES = ("SBAR", "CP")
_NO_LEMMA = "_"
_BARE_ZERO, _ZERO = Leaf("", "0"), Leaf("-NONE-", "0")


@dataclass
class Spelling:
    first_position: int | None = None  # None: the words are not numbered
    words_follow: bool = False
    remark: str = ""  # after a tab, where the words do not follow
    lemma_field: bool = False
    meta: bool = False
    bare_zero: bool = False


def split_tail(text: str) -> tuple[str, str]:
    """A tree's brackets, and what a discbracket line has after them, from its tab on."""
    found = _WITH_TAIL.fullmatch(text) if ")\t" in text else None
    return (found[1], found[2]) if found else (text, "")


def _leaves(tree: Tree) -> Iterator[Leaf]:
    waiting: list[Tree | Leaf] = [tree]
    while waiting:
        node = waiting.pop()
        if isinstance(node, Leaf):
            yield node
        else:
            waiting.extend(reversed(node.children))


def _with_words(tree: Tree, change: Callable[[Leaf], Leaf]) -> Tree:
    return _rebuilt(tree, lambda leaf: change(leaf) if leaf.is_word else leaf)


def _rebuilt(
    tree: Tree,
    leaf: Callable[[Leaf], Tree | Leaf] = lambda leaf: leaf,
    bracket: Callable[[Tree], Tree | Leaf] = lambda tree: tree,
) -> Tree:
    def rebuild(node: Tree, children: list[Tree | Leaf]) -> Tree | Leaf:
        return node if node.label in METADATA else bracket(Tree(node.label, tuple(children)))

    root = tree.fold(leaf, rebuild)
    return root if isinstance(root, Tree) else tree


def _without_positions(stored: Tree, tail: str, spelling: Spelling) -> Tree:
    fields = [leaf.text.partition("=") for leaf in _leaves(stored)]
    if not all(number.isdecimal() for number, _, _ in fields):
        return stored
    positions, words = [int(number) for number, _, _ in fields], [word for _, _, word in fields]
    first = min(positions)
    if all(words):
        if first and len(words) == 1:  # an equation
            return stored
        spelling.remark = tail
    else:
        following = tail[1:].split("\t")[0]
        spelling.remark, spelling.words_follow = tail[1 + len(following) :], True
        sentence = [word for word in following.split(" ") if word]
        if sorted(positions) != list(range(first, first + len(sentence))):
            raise BracketError(f"the leaves do not number the {len(sentence)} words after the tree", "", 0)
        words = [sentence[position - first] for position in positions]
    if positions != sorted(positions):
        raise DiscontinuousError(tuple(word for _, word in sorted(zip(positions, words, strict=True))))
    spelling.first_position = first
    waiting = iter(words)
    return _rebuilt(stored, lambda leaf: Leaf(leaf.tag, next(waiting)))


def _with_notes(stored: Tree, spelling: Spelling) -> Tree:
    """META is also the label of headings, so it is a note only by what it holds or by standing beside a tree."""
    phrases = [child for child in stored.children if isinstance(child, Tree)]
    beside_tree = phrases if stored.is_wrapper and len(phrases) > 1 else []

    def note(node: Tree) -> Tree | Leaf:
        if node.label != "META":
            return node
        has_keys = any(_NOTE_LABELS.match(label_of(child)) for child in node.children)
        if has_keys or (node in beside_tree and PENN_TAGS.isdisjoint(node.tags)):
            spelling.meta = True
            return Tree("METADATA", node.children)
        return node

    return _rebuilt(stored, bracket=note)


def _untagged_bracket(node: Tree, spelling: Spelling) -> Tree | Leaf:
    """A tag over its word and (lemma …), or a clause with an untagged 0."""
    if category(node.label) in _CLAUSES and _BARE_ZERO in node.children:
        spelling.bare_zero = True
        return Tree(node.label, tuple(_ZERO if child == _BARE_ZERO else child for child in node.children))
    words = [child.text for child in node.children if isinstance(child, Leaf) and not child.tag]
    notes = node.children[len(words) :]
    if words and all(map(label_of, notes)) and any(label_of(note).lower() in _LEMMA_LABELS for note in notes):
        return Leaf(node.label, " ".join(words), " ".join(map(str, notes)))
    return node


def _numeral(leaf: Leaf) -> Tree | Leaf:
    """Among words without tags, (NP 0) is the number."""
    is_number = leaf.text == "0" and category(leaf.tag) in _NUMERAL_PHRASES
    return Tree(leaf.tag, (_BARE_ZERO,)) if is_number else leaf


def _without_features(leaf: Leaf) -> Leaf:
    found = _FEATURES.fullmatch(leaf.tag)
    return Leaf(found[1], leaf.text, found[2]) if found and leaf.text else leaf


def _has_lemma_fields(stored: Tree) -> bool:
    """(NN ice cream) is one word, so nearly every leaf must have a third field, and they must look the part."""
    leaves = stored.word_leaves()
    fields = [(leaf.tag, *leaf.text.split(" ", 1)) for leaf in leaves if " " in leaf.text]
    paired = [
        (tag, word.casefold(), lemma.casefold())
        for tag, word, lemma in fields
        if not lemma[1:].islower() or lemma.islower() or lemma[:3] == word[:3]  # São Paulo is a name.
    ]
    if 4 * len(paired) <= 3 * len(leaves):
        return False
    if not any(tag.isupper() or tag in PENN_TAGS for tag, _, _ in paired):  # tags such as ncfp000
        return True
    starts = [(word[:3], word[:3] if lemma == _NO_LEMMA else lemma[:3]) for _, word, lemma in paired]
    same_initials = sum(word[0] == lemma[0] for word, lemma in starts)
    alike = any(word == lemma for word, lemma in starts) or 2 * same_initials > len(paired)
    if len(paired) == 1 and paired[0][0] in PENN_TAGS:  # Not (UH ha ha), but (NNS Results result)
        return fields[0][1].istitle() and starts[0][0] == starts[0][1]
    return alike


def interpret(stored: Tree, text: str, irregular: bool) -> tuple[Tree, Spelling]:
    """The tree that the stored one means. Unless `irregular`, each of its leaves is one tag and one word."""
    spelling, tree = Spelling(), stored
    brackets, tail = split_tail(text)
    if tail or _NUMBERED.fullmatch(brackets.strip()):
        return _without_positions(stored, tail, spelling), spelling
    if "META" in text:
        tree = _with_notes(tree, spelling)
    if "##" in text:
        tree = _with_words(tree, _without_features)
    if irregular:
        if "" in tree.tags:
            tree = _rebuilt(tree, bracket=lambda node: _untagged_bracket(node, spelling))
            tree = _rebuilt(tree, _numeral) if "" in tree.tags else tree
        elif _has_lemma_fields(tree):
            spelling.lemma_field = True
            tree = _with_words(tree, lambda leaf: Leaf(leaf.tag, *leaf.text.split(" ", 1)))
    return tree, spelling


def _with_lemmas_of(old: Tree, tree: Tree, spelling: Spelling) -> Tree:
    """The parser and most edits make leaves afresh, so a word that has lost its lemma takes it back."""
    leaves, words = old.word_leaves(), tree.words
    was = [leaf.word for leaf in leaves]
    if len(words) == len(was) > 1 and sum(map(ne, words, was)) == 1:  # One word has been corrected.
        was = words
    lemmas: dict[str, deque[str]] = defaultdict(deque)
    for word, leaf in zip(was, leaves, strict=True):
        lemmas[word].append(leaf.lemma)

    def restored(leaf: Leaf) -> Leaf:
        had = lemmas[leaf.word].popleft() if lemmas[leaf.word] else _NO_LEMMA * spelling.lemma_field
        return replace(leaf, lemma=leaf.lemma or had) if leaf.tag and leaf.text else leaf

    return _with_words(tree, restored)


def respell(tree: Tree, old: Tree, spelling: Spelling) -> str | None:
    """The tree on one line, spelt as `old` was stored; None if that is how any tree is written."""
    if spelling == Spelling() and not any(leaf.lemma for each in (old, tree) for leaf in _leaves(each)):
        return None
    positions, words = count(spelling.first_position or 0), []

    def leaf_text(leaf: Leaf) -> str:
        word = escape_word(leaf.text)
        if spelling.first_position is not None:
            words.append(escape_word(leaf.word).strip())
            return f"({leaf.tag} {next(positions)}{'' if spelling.words_follow else '=' + words[-1]})"
        if leaf.lemma.startswith("##"):
            return f"({leaf.tag}{leaf.lemma} {word})"
        return f"({leaf.tag} {word} {leaf.lemma})" if leaf.lemma else str(leaf)

    def bracket_text(node: Tree, children: list[str]) -> str:
        if spelling.bare_zero and category(node.label) in _CLAUSES:
            children = [str(_BARE_ZERO) if child == str(_ZERO) else child for child in children]
        label = "META" if spelling.meta and node.label == "METADATA" else node.label
        return f"({label} {' '.join(children)})"

    brackets = _with_lemmas_of(old, tree, spelling).fold(leaf_text, bracket_text)
    return brackets + ("\t" + " ".join(words) if spelling.words_follow else "") + spelling.remark
