"""Searching by a run of words."""

import re
from collections.abc import Sequence
from unicodedata import normalize

from parser_core.basics.errors import InputError
from parser_core.formats.brackets.reader import parse_tree
from parser_core.search.found import Found, Match, Query
from parser_core.trees.tree import Tree, unescape_word


class WordQuery(Query):
    """Whole words in a row, in any case. In flew-fly or flew#fly, each half counts."""

    def __init__(self, text: str) -> None:
        self.words = _plain(unescape_word(text)).split()
        if not self.words:
            raise InputError("type a word to search for")
        self._unescaped = max(re.split(r"[\s()\[\]{}/*]", " ".join(self.words)), key=len)

    def find(self, texts: Sequence[str]) -> dict[int, Found]:
        found = {}
        for at, text in enumerate(texts):
            if self._unescaped in _plain(text) and (matches := self.matches(parse_tree(text))):
                found[at] = Found(text, len(matches), self.matches)
        return found

    def matches(self, tree: Tree) -> list[Match]:
        forms = [_forms(_plain(unescape_word(word))) for word in tree.words]
        spans = [
            (start, start + len(self.words))
            for start in range(len(forms) - len(self.words) + 1)
            if all(word in forms[at] for at, word in enumerate(self.words, start))
        ]
        places = tree.locate() if spans else []
        return [
            Match([at.address for at in places if at.start <= start and end <= at.end][-1], start, end, True)
            for start, end in spans
        ]


def _plain(text: str) -> str:
    return normalize("NFC", text).casefold()


def _forms(word: str) -> set[str]:
    return {word, *word.split(), *(part.strip("$") for part in re.split("[-#]", word))}
