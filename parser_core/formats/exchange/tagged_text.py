"""Text in which each word has its tag: The/DT or The_DT, a sentence a line or chunked as Penn's .pos files."""

import re
from collections.abc import Iterator

from parser_core.formats.brackets.reader import ATOM
from parser_core.formats.exchange.imported import Imported, blocks, numbered_lines, tagged_word
from parser_core.trees.labels import PENN_TAGS
from parser_core.trees.tree import Leaf

_TAG = r"(?:[^\W\d_]|[$,.:;?!`'\"()#*-])[^\s/_]{0,19}"
_PAIRS = {mark: re.compile(rf"(.+){mark}\^?({_TAG})") for mark in "/_"}
_RULE = re.compile(r"\s*(?:={5,}\s*|\*x\*.*)")
_CHUNKED = re.compile(r"(?m)^\s*={5,}\s*$|^\[ \S+/.* \]\s*$")
_FAMILIAR = (PENN_TAGS - {"CC", "CD", "EX"}) | {"NOUN", "VERB", "PUNCT", "PU", "$.", "$,", "nn"}
_CLOSING_TAGS = ("''", ")", "-RRB-")


def _separator(head: str) -> str | None:
    lines = [
        line for line in head.splitlines()[:200] if not _RULE.fullmatch(line) and not line.startswith("# ")
    ]
    tokens = [token for token in " ".join(lines).split()[:300] if token not in ("[", "]")]
    for mark, pair in _PAIRS.items():
        tags = [found[2] for found in map(pair.fullmatch, tokens) if found]
        if len(tags) >= 0.75 * len(tokens) and not _FAMILIAR.isdisjoint(tags):
            return mark
    return None


def is_tagged_text(head: str) -> bool:
    return _separator(head) is not None


def _cut_after_stops(words: list[tuple[int, Leaf]]) -> Iterator[Imported]:
    start, stopped = 0, False
    for at, (_, leaf) in enumerate(words):
        if stopped and leaf.tag not in (".", *_CLOSING_TAGS):
            yield Imported(words[start][0], [leaf for _, leaf in words[start:at]])
            start, stopped = at, False
        stopped = stopped or leaf.tag == "."
    if words:
        yield Imported(words[start][0], [leaf for _, leaf in words[start:]])


def read(text: str) -> Iterator[Imported]:
    head = text[: 1 << 16]
    pair = _PAIRS[_separator(head) or "/"]

    def word(token: str, number: int) -> Leaf:
        """Of ^PRP^VB or JJ|NN, the first tag is taken."""
        if found := pair.fullmatch(token):
            return tagged_word(re.split(r"(?<=.)[\^|]", found[2])[0], found[1], number)
        return tagged_word("", token, number)

    def words_of(number: int, line: str) -> list[Leaf]:
        """Without a tag, a square bracket marks a chunk."""
        return [word(token, number) for token in ATOM.findall(line) if token not in ("[", "]")]

    lines = [(number, line) for number, line in numbered_lines(text) if not line.startswith("# ")]
    if _CHUNKED.search(head.replace("\r", "\n")):
        sections = blocks(
            (number, "" if _RULE.fullmatch(line) else line) for number, line in lines if line.strip()
        )
        for section in sections:
            yield from _cut_after_stops([(at, leaf) for at, line in section for leaf in words_of(at, line)])
        return
    has_a_word_a_line = all(len(line.split()) < 2 for _, line in lines)
    for block in blocks((number, "" if _RULE.fullmatch(line) else line) for number, line in lines):
        for sentence in [block] if has_a_word_a_line else [[line] for line in block]:
            if words := [leaf for line in sentence for leaf in words_of(*line)]:
                yield Imported(sentence[0][0], words)
