"""What can be searched for: a run of words, or a tgrep or Tregex pattern over the trees as stored."""

import re
from typing import Literal

from parser_core.basics.errors import InputError
from parser_core.search.found import Query
from parser_core.search.words import WordQuery
from parser_core.trees.labels import split_label
from parser_core.trees.tree import Leaf, Tree

Language = Literal["words", "tgrep", "tregex"]

_BARE_NAME = re.compile(r"[A-Za-z0-9-][\w-]*")


def read_query(text: str, language: Language, node: str = "", with_names: bool = False) -> Query:
    if language != "words":
        # The matcher loads numpy, which neither the window's start nor a search by words should pay for.
        from parser_core.search.patterns.query import PatternQuery

        return PatternQuery(text, language, node, with_names)
    if node:
        raise InputError("only a pattern can name a node")
    return WordQuery(text)


def pattern_like(node: Tree | Leaf) -> str:
    """A pattern for nodes like this one: the same label over the same children, whatever their indices.

    It reads the same in tgrep and in Tregex.
    """
    if isinstance(node, Leaf):
        if not node.tag:
            return _exactly(node.text)
        if node.is_empty_element:
            kind = _regex_text(re.sub(r"(-\d+)+$", "", node.text))
            return f"{_label_like(node.tag, whole=True)} < /^{kind}(-\\d+)*$/"
        return f"{_exactly(node.tag)} < {_exactly(node.word)}"
    parts = [_label_like(node.label, whole=True)]
    for number, child in enumerate(node.children, 1):
        if isinstance(child, Tree):
            parts.append(f"<{number} {_label_like(child.label)}")
        elif child.is_empty_element:
            parts.append(f"<{number} ({pattern_like(child)})")
        else:
            parts.append(f"<{number} {_exactly(child.tag or child.text)}")
    return " ".join([*parts, f"!<{len(node.children) + 1} __"])


def _exactly(name: str) -> str:
    return name if _BARE_NAME.fullmatch(name) else f"/^{_regex_text(name)}$/"


def _regex_text(text: str) -> str:
    return re.sub(r"([^\w\s-])", r"\\\1", text)


def _label_like(label: str, whole: bool = False) -> str:
    parts = split_label(label)
    name = "-".join([parts.category, *parts.function_tags])
    if not (whole and label.startswith(name)):
        name = parts.category
    if not name or name.startswith("-"):
        return _exactly(label)
    return f"/^{_regex_text(name)}\\b/" if name[-1].isalnum() else f"/^{_regex_text(name)}([-=]|$)/"
