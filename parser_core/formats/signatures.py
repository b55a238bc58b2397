"""How to know a format by the start of a file, where one pattern does not do it."""

import contextlib
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from parser_core.formats.brackets.errors import BracketError
from parser_core.formats.brackets.reader import parse_tree
from parser_core.formats.brackets.scanner import scan
from parser_core.formats.exchange.tagged_text import is_tagged_text
from parser_core.trees.tree import Tree

HEAD_BYTES = 1 << 16


class Head(NamedTuple):
    """A file's start. In `tokenized` text, tags and columns may be the user's words."""

    text: str
    is_named_as_trees: bool = False
    tokenized: bool = False
    has_state: bool = False  # Somebody has worked on it in Espalier, as it reads.


Signature = Callable[[Head], object]

# A bracket whose label is followed at once by another bracket, or a phrase label: prose has neither.
_TREE_OPENING = re.compile(
    rb"\(\s*+[^\s()]*+\s*+\(\s*+[^\s()]++[\s(]|\((?:S|NP|VP|TOP|ROOT)[ -][^()]*+\(|\(0 \S++ \(\d+ "
)
_HTML = r"(?is)\s*+(?:<\?xml[^>]*+>\s*+)?(?:<!--.*?-->\s*+)*+<(?:!doctype\s+html|html|head|body|meta)\b"
_HTML_TAG = r"(?i)</(?:p|div|span|ul|li|table|td|a|h\d|b|i|em|strong)>|<br ?/?>|<p>"
_XML = r"(?s)\s*+<(?:\?xml\s|!DOCTYPE\s|!--.*?-->\s*+<|([\w:.-]++)(?:\s[^<>]*+)?>(?:\s*+<\w|.*?</\1>))"
_TAGGED_WORD = re.compile(r".[/_]\^?[A-Z$.,:][A-Z$]*\d?(?:\+|\Z)|./[a-z]{2,3}\$?\Z|\A:[A-Za-z]")
_LABEL = re.compile(r"[A-Z]{2}|[B-HJ-Z\d]\b|.*\w[.:+\d]\w|(?:s|[a-z]{0,2}[acnpv]p)\Z")
_NOTATION_MARK = re.compile(r"[][(){}<>|:=/\\]")
_NESTED = re.compile(r"[(\[{][^][(){}]*+[(\[{][^][(){}]++[)\]}]")
_COLUMN_VALUE = re.compile(r"[A-Z$,.:`'][A-Z$,.:`'\d+|-]*|[BIES]-\S+|_")


def starts(pattern: str) -> Signature:
    return lambda head: re.match(pattern, head.text)


def holds_trees(content: bytes) -> bool:
    """Whether this is bracket text and not prose, which may have brackets too."""
    head = content[:HEAD_BYTES]
    in_trees = outside = 0
    for start, end, sound in islice(scan(head), 200):
        find = _TREE_OPENING.search if head.startswith(b"<<<<<<<", start) else _TREE_OPENING.match
        is_smiley = not sound and head.endswith((b":", b":-", b":'"), 0, start)
        if find(head, start, end) and not is_smiley:
            in_trees += end - start
        else:
            outside += end - start
    return in_trees > outside


def _starts_as_named(head: Head) -> bool:
    return head.is_named_as_trees and head.text.lstrip().startswith("(")


def is_tagged(head: Head) -> bool:
    return not _starts_as_named(head) and is_tagged_text(head.text)


def is_brackets(head: Head) -> bool:
    content = head.text.encode()
    return (
        _starts_as_named(head)
        or bool(head.is_named_as_trees and _TREE_OPENING.search(content))
        or holds_trees(content)
    )


def _first_trees(text: str) -> Iterator[Tree]:
    content = text.encode()
    for start, end, sound in islice(scan(content), 5):
        with contextlib.suppress(BracketError):
            yield from [parse_tree(content[start:end].decode())] if sound else []


def _mostly(answers: Iterable[bool]) -> bool:
    counts = Counter(answers)
    return counts[True] > counts[False]


def _lacks_labels(tree: Tree, is_spaced: bool) -> bool:
    """In ( ( The ferry ) left ), each bracket's first word would be taken for its label."""
    labels = tree.fold(lambda leaf: [leaf.tag], lambda node, below: [node.label, *chain(*below)])
    names = [label for label in labels if label[:1].isalnum()]
    return (is_spaced or "" in labels[1:]) and _mostly(not _LABEL.match(name) for name in names)


def misreads_words(head: Head) -> bool:
    """Whether brackets that balance would give words with their tags in them, or words for labels."""
    trees = list(_first_trees(head.text))
    words = [word for tree in trees for leaf in tree.words for word in leaf.split() if word != "+"]
    has_tags_in_words = len(words) > 2 and _mostly(bool(_TAGGED_WORD.search(word)) for word in words)
    is_spaced = re.match(r"\s*\( [^()]*\( [^\s()]", head.text) is not None
    lacks_labels = _mostly(_lacks_labels(tree, is_spaced) for tree in trees)
    return (has_tags_in_words or lacks_labels) and not head.has_state and is_brackets(head)


def is_notation(head: Head) -> bool:
    """Prose has far fewer of these marks, and seldom has brackets in brackets."""
    text = "".join(
        word
        for line in head.text.splitlines()
        if line[:2] != "# "
        for word in line.split()
        if "://" not in word
    )
    marks = len(_NOTATION_MARK.findall(text))
    return not head.tokenized and marks >= 5 + len(text) / 8 and bool(_NESTED.search(text))


def is_html(head: Head) -> bool:
    """A page, or a piece of one: its first tag is HTML's, or there are tags on many of its lines."""
    if re.match(_HTML, head.text):
        return True
    markup = re.match(_XML, head.text)
    if head.tokenized or (markup and not re.match(_HTML_TAG, f"</{markup[1]}>")):
        return False
    return len(re.findall(_HTML_TAG, head.text)) > max(head.text.count("\n") / 4, not markup)


def is_xml(head: Head) -> bool:
    return head.text.startswith("<?xml") or bool(not head.tokenized and re.match(_XML, head.text))


def _holds_tags(column: tuple[str, ...]) -> bool:
    tags = [field for field in column if _COLUMN_VALUE.fullmatch(field)]
    return len(tags) >= 0.9 * len(column) and any(
        tag == "O" or (tag[0].isalpha() and tag[1:]) for tag in tags
    )


def is_in_columns(head: Head) -> bool:
    """A word on each line, with the same number of fields, of which one is a tag or a running number."""
    lines = [
        line
        for line in head.text.splitlines()[:60]
        if line.strip() and not line.startswith(("#", "-DOCSTART-"))
    ]
    rows = [line.split() for line in lines[: -1 if len(head.text) > HEAD_BYTES // 4 else None]]
    if head.tokenized or len(rows) < 3 or len({len(row) for row in rows}) > 1 or len(rows[0]) < 2:
        return False
    columns = list(zip(*rows, strict=True))
    is_numbered = columns[0][:3] in (("0", "1", "2"), ("1", "2", "3")) and all("\t" in line for line in lines)
    if is_numbered and len(columns) > 3 and any("_" in row or "0" in row for row in rows):
        return True
    return not "".join(columns[0]).isupper() and any(map(_holds_tags, columns[1:]))
