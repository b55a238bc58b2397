"""A document as it was opened. It never changes, so undoing every edit gives its bytes back."""

import re
from array import array
from collections import ChainMap, Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property, partial

from parser_core.basics.errors import InputError, blaming
from parser_core.basics.fingerprints import fingerprint
from parser_core.corpus.sentence import PLACEHOLDER_LABEL, placeholder
from parser_core.corpus.sources import Source
from parser_core.formats.brackets.balance import Extent, line_end_of
from parser_core.formats.brackets.layout import Layout, Spelled, advance, spell
from parser_core.formats.brackets.scanner import scan
from parser_core.formats.brackets.writer import format_like, format_tree, rewrite
from parser_core.formats.choosing_encoding import encoding_of
from parser_core.formats.encoding import WESTERN, Encoding
from parser_core.formats.table import BRACKETS, TEXT
from parser_core.formats.text.raw_text import TextSentence, placed_words, sentence_texts
from parser_core.formats.text.tokenizing import Word
from parser_core.formats.text.words_1995 import CUTS
from parser_core.trees.tree import Tree

_PLACEHOLDER = rf"\(TOP\s*\({PLACEHOLDER_LABEL}\s"
PLACEHOLDER_TEXT = re.compile(_PLACEHOLDER)
_PLACEHOLDER_BYTES = re.compile(_PLACEHOLDER.encode())
_LAYOUT_EXAMPLES = 40
_LAYOUT_BYTES = 20_000
_LINE_STEP = 1 << 12


class OriginalTrees:
    """A bracket file's content, cut into *slots*: one for each tree or damaged stretch."""

    language = ""  # by whose rules a text was cut

    def __init__(self, source: Source, scanner: Callable[[bytes], Iterable[Extent]] = scan) -> None:
        self.source, self.content, self.encoding = source, source.content, source.content_encoding
        self.starts, self.ends = array("q"), array("q")
        self.damaged: set[int] = set()
        for start, end, sound in scanner(source.content):
            if not sound:
                self.damaged.add(len(self.starts))
            self.starts.append(start)
            self.ends.append(end)

    def __len__(self) -> int:
        return len(self.starts)

    def tree_bytes(self, slot: int) -> bytes:
        return self.content[self.starts[slot] : self.ends[slot]]

    def text(self, slot: int) -> str:
        return self.encoding.decode(self.tree_bytes(slot))

    def gap(self, slot: int) -> bytes:
        """The white space and comments before a slot. The one past the last ends the file."""
        end = self.starts[slot] if slot < len(self) else len(self.content)
        return self.content[self.ends[slot - 1] if slot else 0 : end]

    def needs_parse(self, slot: int) -> bool:
        return slot not in self.damaged and bool(_PLACEHOLDER_BYTES.match(self.content, self.starts[slot]))

    def words_to_parse(self, slot: int) -> list[str] | None:
        """The words of a slot that never was bracket text."""
        return None

    @cached_property
    def _line_counts(self) -> tuple[bytes, array]:
        line_end, counts = line_end_of(self.content), array("q", [1])
        for start in range(0, len(self.content), _LINE_STEP):
            counts.append(counts[-1] + self.content.count(line_end, start, start + _LINE_STEP))
        return line_end, counts

    def line(self, slot: int) -> int:
        (line_end, counts), step = self._line_counts, self.starts[slot] // _LINE_STEP
        line = counts[step] + self.content.count(line_end, step * _LINE_STEP, self.starts[slot])
        return self.source.file_line(line)

    @cached_property
    def _is_valid(self) -> bool:
        return self.encoding.is_valid(self.content)

    @cached_property
    def _is_utf8(self) -> bool:
        return self.content.isascii() or (self.encoding.name.startswith("utf") and self._is_valid)

    @cached_property
    def _spellings(self) -> dict[str, bytes]:
        return self.encoding.spellings(self.content)

    def encode(self, text: str, slot: int | None, encoding: Encoding) -> bytes:
        """In the file's own encoding, words keep the bytes that they had, even where it would give others."""
        if encoding != self.encoding or self._is_valid:
            return encoding.encode(text)
        own = {} if slot is None else encoding.spellings(self.tree_bytes(slot))
        return encoding.encode(text, ChainMap(own, self._spellings))

    def other_fingerprints(self) -> dict[str, str]:
        """What each tree's fingerprint was when the file was read in another encoding, and what it is now."""
        if self._is_utf8:
            return {}
        guess, found = encoding_of(self.content), {}
        readers = {Encoding(name) for name in ("utf-8", WESTERN, guess.name, *guess.rivals[:2])}
        for slot in range(len(self)):
            if not (stored := self.tree_bytes(slot)).isascii():
                readings = (reader.decode(stored).encode() for reader in readers)
                found.update(dict.fromkeys(map(fingerprint, [stored, *readings]), self.fingerprints[slot]))
        return found

    @cached_property
    def fingerprints(self) -> list[str]:
        if not self._is_utf8:
            return [fingerprint(self.text(slot).encode()) for slot in range(len(self))]
        return [
            fingerprint(self.content[start:end]) for start, end in zip(self.starts, self.ends, strict=True)
        ]

    @cached_property
    def line_end(self) -> str:
        head = self.content[: 1 << 20]
        both = head.count(b"\r\n")
        counts = {"\n": head.count(b"\n") - both, "\r\n": both, "\r": head.count(b"\r") - both}
        return max(counts, key=counts.__getitem__)

    @cached_property
    def separator(self) -> bytes:
        """What goes before a new tree: the file's commonest line break between trees."""
        gaps = Counter(self.gap(slot) for slot in range(1, min(len(self), 200)))
        usable = (gap for gap, _ in gaps.most_common() if gap.isspace() and (b"\n" in gap or b"\r" in gap))
        return next(usable, self.line_end.encode())

    def _column(self, slot: int | None) -> int:
        gap = self.separator if slot is None else self.gap(slot)
        return advance(0, self.encoding.decode(gap))

    @cached_property
    def _example_slots(self) -> list[int]:
        examples, room = [], _LAYOUT_BYTES
        for slot in range(0, len(self), len(self) // _LAYOUT_EXAMPLES + 1):
            size = self.ends[slot] - self.starts[slot]
            if size <= room and slot not in self.damaged and not self.needs_parse(slot):
                examples.append(slot)
                room -= size
        return examples

    @cached_property
    def _examples(self) -> list[Spelled]:
        return [spell(self.text(slot), self._column(slot)) for slot in self._example_slots]

    @cached_property
    def _layout(self) -> Layout:
        return Layout(self._examples, self.line_end)

    def with_own_wrapper(self, tree: Tree) -> Tree:
        """A parser's tree under the wrapper that this file's trees have."""
        roots = [example.node for example in self._examples if isinstance(example.node, Tree)]
        wrappers = Counter(root.label if root.is_wrapper else None for root in roots)
        if tree.label != "TOP" or not wrappers:
            return tree
        wrapper, first = wrappers.most_common(1)[0][0], tree.children[0]
        if wrapper is None:
            return first if len(tree.children) == 1 and isinstance(first, Tree) else tree
        return Tree(wrapper, tree.children)

    def write(self, tree: Tree, slot: int | None) -> str:
        """The text for a tree in this slot, or in a new place."""
        if slot is not None and slot not in self.damaged:
            return rewrite(tree, self.text(slot), self._layout, self._column(slot))
        if self._example_slots:
            return format_like(tree, self.text(self._example_slots[0]), self._layout, self._column(slot))
        return format_tree(tree, self._layout, self._column(slot))


class OriginalText(OriginalTrees):
    """Raw or tokenized text, seen as a file of placeholders. A sentence is tokenized only when needed."""

    def __init__(
        self,
        source: Source,
        tokenized: bool,
        cut: Callable[[Iterable[str], bool], Iterable[TextSentence]] = sentence_texts,
    ) -> None:
        super().__init__(replace(source, content=b""))
        self.tokenized = tokenized
        self._placeholders: dict[int, bytes] = {}
        with blaming(source.path):
            self.sentences = list(cut(source.text_lines(), tokenized))
        self.language = self.sentences[0].language if self.sentences else ""

    def __len__(self) -> int:
        return len(self.sentences)

    def placed_words(self, slot: int) -> list[Word]:
        return placed_words(self.sentences[slot], self.tokenized)

    def cuts(self, slot: int) -> dict[str, list[Word]]:
        """The sentence's words in each edition of Penn's scheme."""
        return {
            edition: placed_words(self.sentences[slot], self.tokenized, cut) for edition, cut in CUTS.items()
        }

    def words_to_parse(self, slot: int) -> list[str]:
        return [word for word, _, _ in self.placed_words(slot)]

    def tree_bytes(self, slot: int) -> bytes:
        if slot not in self._placeholders:
            self._placeholders[slot] = str(placeholder(self.words_to_parse(slot))).encode()
        return self._placeholders[slot]

    def gap(self, slot: int) -> bytes:
        return b"\n" if slot else b""

    def needs_parse(self, slot: int) -> bool:
        return True

    def line(self, slot: int) -> int:
        return self.sentences[slot].line

    @cached_property
    def fingerprints(self) -> list[str]:
        return [fingerprint(self.tree_bytes(slot)) for slot in range(len(self))]

    def with_own_wrapper(self, tree: Tree) -> Tree:
        return tree

    def write(self, tree: Tree, slot: int | None) -> str:
        return str(tree)


def original_of(source: Source, tokenized: bool, language: str = "") -> OriginalTrees:
    if source.format is not TEXT:
        if source.format is BRACKETS:
            source.require_trees()
        return OriginalTrees(source)
    original = OriginalText(source, tokenized, partial(sentence_texts, language=language))
    if not len(original):
        raise InputError("there is no text here", source.path)
    return original
