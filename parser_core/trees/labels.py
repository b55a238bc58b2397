"""The parts of a label such as NP-SBJ=1-3: category, function tags, gap index and index."""

import re
from collections.abc import Callable, Container
from functools import lru_cache
from typing import NamedTuple

WRAPPERS = frozenset({"", "ROOT", "TOP", "VROOT", "S1", "Root", "root", "Top", "top"})
PENN_TAGS = frozenset(
    "CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH VB VBD VBG "  # noqa: SIM905
    "VBN VBP VBZ WDT WP WP$ WRB , . : `` '' $ # -LRB- -RRB- -LSB- -RSB- HYPH NFP AFX ADD GW XX SU".split()
)

INDICES = re.compile(r"(?<=.)[-=]\d+(?![^-=])")  # each with its sign, on a label or an empty element
_PART = re.compile(r"([-=])([^-=]+)")
_INDEXED_TEXT = re.compile(r"(.+?)((?:-\d+)*)", re.DOTALL)


class LabelParts(NamedTuple):
    category: str
    function_tags: tuple[str, ...] = ()
    index: str = ""  # type: ignore[assignment]  # The linguist's word matters more than tuple.index.
    gap_index: str = ""

    def __str__(self) -> str:
        name = "-".join((self.category, *self.function_tags))
        gap = f"={self.gap_index}" if self.gap_index else ""
        return name + gap + (f"-{self.index}" if self.index else "")


@lru_cache(maxsize=8192)
def split_label(text: str) -> LabelParts:
    """Take a label apart. One that starts with a hyphen, such as -NONE-, is all category."""
    first = _PART.search(text, 1)
    if text.startswith("-") or first is None:
        return LabelParts(text)
    function_tags: list[str] = []
    index = gap_index = ""
    for mark, part in _PART.findall(text, first.start()):
        if mark == "=":
            gap_index = part
        elif part.isdecimal():
            index = part
        else:
            function_tags.append(part)
    return LabelParts(text[: first.start()], tuple(function_tags), index, gap_index)


@lru_cache(maxsize=8192)
def category(text: str) -> str:
    return split_label(text).category


def extensions(tag: str) -> tuple[str, ...]:
    """What follows the part of speech: the D of N-D, or of the York corpora's N^D."""
    label = split_label(tag)
    return (*filter(None, label.category.split("^")[1:]), *label.function_tags)


def without_indices(text: str) -> str:
    label = split_label(text)
    return str(label._replace(index="", gap_index="")) if label.index or label.gap_index else text


def reindexed(text: str, new: Callable[[str], str]) -> str:
    """A label or an empty element with each index replaced. "" takes one away."""
    return INDICES.sub(lambda found: found[0][0] + index if (index := new(found[0][1:])) else "", text)


def is_stray(tag: str, tags: Container[str]) -> bool:
    """A tag such as NNS-4 is another of the tags with a bracket's index on it."""
    label = split_label(tag)
    return bool(label.index or label.gap_index) and label.category in tags


def split_trace(text: str) -> tuple[str, list[str]]:
    """*T*-1 as ("*T*", ["1"])."""
    found = _INDEXED_TEXT.fullmatch(text)
    return (found[1], found[2].split("-")[1:]) if found else (text, [])


def is_writable(label: str) -> bool:
    """Whether a label or tag can stand in bracket text."""
    return re.fullmatch(r"[^\s()]+", label) is not None


def word_class(tag: str) -> str:
    """Tags of one class, such as NN and NNS, stand in the same phrases."""
    return tag if tag in ("VBG", "VBN") else split_label(tag).category[:2]
