"""The Negra export format, versions 3 and 4: a word or a node on each line, between #BOS and #EOS."""

import re
from collections.abc import Iterator

from parser_core.basics.errors import InputError
from parser_core.formats.brackets.reader import ATOM
from parser_core.formats.exchange.imported import Imported, Phrase, graph_tree, numbered_lines, tagged_word
from parser_core.trees.tree import Leaf, Tree

SIGNATURE = r"(?s)(?:\s*+%%[^\r\n]*+)*+\s*+#(?:FORMAT[ \t]+\d|BOT[ \t]+[A-Z]|BOS[ \t]+\w)"
_NODE = re.compile(r"#(?:[5-9]\d\d|\d{4})")


def _first_node(rows: list[list[str]]) -> int:
    """A word may look like #1234. The nodes follow the words, each comes once, and the first is a parent."""
    names = [name for name, *_ in rows]
    parents = {f"#{field}" for _, *rest in rows for field in rest[len(rest) % 2 + 3 :: 2]}
    at = len(rows)
    while at and _NODE.fullmatch(names[at - 1]) and names[at - 1] not in names[at:]:
        at -= 1
    return next((at for at in range(at, len(rows)) if names[at] in parents), len(rows))


def _sentence(rows: list[tuple[int, list[str]]], line: int) -> Tree:
    # Version 4 has a lemma after the word, which makes the number of fields even. Secondary edges add two each.
    leaves: list[Leaf] = []
    phrases: dict[str, Phrase] = {}
    edges: list[tuple[Phrase | int, str, int]] = []
    first_node = _first_node([fields for _, fields in rows])
    for at, (number, (name, *rest)) in enumerate(rows):
        rest = rest[len(rest) % 2 :]
        if len(rest) < 4 or not rest[3].isdecimal():
            raise InputError(
                "this line lacks a tag, morphology, an edge label or its parent's number", line=number
            )
        label, _, edge, parent = rest[:4]
        if at >= first_node:
            phrases[name[1:]] = Phrase(label + (f"-{edge}" if edge.strip("-") else ""))
            edges.append((phrases[name[1:]], parent, number))
        else:
            edges.append((len(leaves), parent, number))
            leaves.append(tagged_word(label, name, number))
    for child, parent, number in edges:
        if parent in phrases:
            phrases[parent].children.append(child)
        elif parent.strip("0"):
            raise InputError(f"the sentence has no node #{parent}", line=number)
    return graph_tree(list(phrases.values()), leaves, line)


def read(text: str) -> Iterator[Imported]:
    start, rows = 0, list[tuple[int, list[str]]]()
    for number, line in numbered_lines(text):
        fields = ATOM.findall(re.split(r"(?:^|\s)%%", line.lstrip("\ufeff"))[0])
        if fields[:1] == ["#BOS"]:
            if start:
                break
            start, rows = number, []
        elif start and fields[:1] == ["#EOS"] and len(fields) < 5:
            yield Imported(start, _sentence(rows, start))
            start = 0
        elif start and fields:
            rows.append((number, fields))
    if start:
        raise InputError("this sentence has no #EOS", line=start)
