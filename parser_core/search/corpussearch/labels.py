"""A list of labels such as NP-SBJ*|*-OB#|$ROOT, and the nodes that it describes."""

import re
from collections.abc import Iterator
from functools import lru_cache
from unicodedata import normalize

import numpy as np

from parser_core.search.matching.forest import Forest, Mask
from parser_core.trees.labels import WRAPPERS

_CLASS = r"\[\^?(?:\\.|[^\]\\])+\]"
_ALTERNATIVE = re.compile(rf"(?:\\.|{_CLASS}|[^|])+")
_PIECE = re.compile(rf"(?P<kept>{_CLASS}|\\[dw]|\.(?!\*))|(?P<any>\.?\*+)|\\?(?P<plain>.)")


def alternatives(text: str) -> list[str]:
    return _ALTERNATIVE.findall(text)


def _translated(piece: re.Match[str]) -> str:
    if piece[0] == "#":
        return r"(?:\d+|#)"
    if piece[0].startswith("[^"):
        return rf"(?!\n){piece[0]}"
    return piece["kept"] or (".*" if piece["any"] else re.escape(piece["plain"]))


class Labels:
    """A dot is any one character, unless it is the whole label. Raises re.error for a class such as [z-a]."""

    def __init__(self, text: str) -> None:
        self.text, self._parts = text, alternatives(text)
        # Query and corpus may each write á as one character or as two. In a class, it must be one.
        forms = {normalize(form, it) for it in self._parts for form in ("NFC", "NFC" if "[" in it else "NFD")}
        expressions = (r"\." if part == "." else _PIECE.sub(_translated, part) for part in sorted(forms))
        self._lines = re.compile(f"(?m)^(?=.)(?:{'|'.join(expressions)})$")

    def include(self, name: str) -> bool:
        return self._lines.fullmatch(name) is not None

    def _include_each(self, names: list[str]) -> Iterator[bool]:
        """One pass over all of them is several times as fast as a call for each."""
        return map(set(self._lines.findall("\n".join(names))).__contains__, names)

    def mask(self, forest: Forest) -> Mask:
        found = (forest.vocabulary.bulk_column(self, self._include_each) != 0)[forest.name]
        if "$ROOT" in self._parts:
            found |= roots(forest)
        return found | forest.is_root if "$METAROOT" in self._parts else found


# Equal lists share their answers for each name.
labels_of = lru_cache(maxsize=4096)(Labels)


def roots(forest: Forest) -> Mask:
    """The top node of each tree or, where that is a wrapper, the largest node in it that is no note."""
    is_wrapper = forest.is_root & np.isin(forest.name, [*map(forest.vocabulary.number, WRAPPERS)])
    inside = ~forest.is_root & is_wrapper[forest.root] & (forest.parent == forest.root)
    tops = np.flatnonzero(inside & ~labels_of("ID|META*|CODING*").mask(forest))
    tops = tops[np.argsort(tops - forest.end[tops], kind="stable")]
    found = forest.is_root & ~is_wrapper
    found[tops[np.unique(forest.tree[tops], return_index=True)[1]]] = True
    return found
