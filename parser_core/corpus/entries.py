"""A document's sentences in compact form, and the bracket file that they make.

An entry is text and not a tree, which takes a tenth of the memory and makes saving a matter of joining bytes.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from parser_core.basics.errors import InputError
from parser_core.corpus.original import PLACEHOLDER_TEXT, OriginalTrees
from parser_core.corpus.sentence import Sentence, given_tags, is_placeholder, pinned_tags, placeholder
from parser_core.corpus.state.record import BLANK, SentenceState
from parser_core.formats.brackets.conflicts import MARKER_LINE
from parser_core.formats.brackets.reader import parse_tree
from parser_core.formats.brackets.scanner import describe_damage
from parser_core.formats.brackets.writer import read_back
from parser_core.formats.encoding import Encoding, EncodingError
from parser_core.trees.fixes import RequireTag
from parser_core.trees.tree import Tree, tree_from_json, tree_to_json

_TREE_NAME = re.compile(rb"(?<!\S)\S+\t\Z")


class Entry(NamedTuple):
    slot: int | None  # its place in the original, whose comments and white space it keeps
    text: str | None = None  # None: as in the original
    damaged: bool = False
    state: SentenceState = BLANK
    exact: Tree | None = None  # where the text reads back otherwise, as "(" does as -LRB-


def original_entries(original: OriginalTrees) -> list[Entry]:
    entries = list(map(Entry, range(len(original))))
    for slot in original.damaged:
        entries[slot] = Entry(slot, damaged=True)
    return entries


def entry_to_json(entry: Entry) -> list[Any]:
    exact = entry.exact and tree_to_json(entry.exact)
    return [entry.slot, entry.text, entry.damaged, entry.state.to_json(), exact]


def entry_from_json(data: Sequence[Any], original: OriginalTrees) -> Entry:
    slot, text, damaged, state, exact = data
    # Whether a tree is damaged is for today's reader to say.
    damaged = slot in original.damaged if text is None else damaged or MARKER_LINE.search(text) is not None
    return Entry(slot, text, damaged, SentenceState.from_json(state), exact and tree_from_json(exact))


def text_of(entry: Entry, original: OriginalTrees) -> str:
    if entry.text is not None:
        return entry.text
    assert entry.slot is not None
    return original.text(entry.slot)


def needs_parse(entry: Entry, original: OriginalTrees) -> bool:
    if entry.text is not None:
        return not entry.damaged and PLACEHOLDER_TEXT.match(entry.text) is not None
    assert entry.slot is not None
    return original.needs_parse(entry.slot)


def to_sentence(entry: Entry, original: OriginalTrees) -> Sentence:
    if entry.damaged:
        line = 1 if entry.slot is None else original.line(entry.slot)
        return entry.state.apply(Sentence(damage=describe_damage(text_of(entry, original), line)))
    words = original.words_to_parse(entry.slot) if entry.text is None and entry.slot is not None else None
    tree = placeholder(words) if words else entry.exact or parse_tree(text_of(entry, original))
    if not is_placeholder(tree):
        return entry.state.apply(Sentence(tree=tree))
    # Tags that came with the words are pins, so that no re-decode changes them.
    sentence = entry.state.apply(Sentence(tuple(tree.words)))
    pins = tuple(RequireTag(at, tag) for at, tag in enumerate(given_tags(tree) or ()) if tag)
    return replace(sentence, fixes=pins + sentence.fixes) if pins else sentence


def original_sentence(slot: int, original: OriginalTrees) -> Sentence:
    return to_sentence(Entry(slot, damaged=slot in original.damaged), original)


def to_entry(sentence: Sentence, slot: int | None, original: OriginalTrees) -> Entry:
    state, exact = SentenceState.of(sentence), None
    if sentence.damage is not None:
        text = sentence.damage.text
    elif slot is not None and sentence.needs_parse and original.words_to_parse(slot) == list(sentence.words):
        return Entry(slot, state=state)
    elif sentence.tree is None and not sentence.words:
        raise InputError("a sentence needs at least one word")
    else:
        if (tree := sentence.tree) is None:
            tree = placeholder(sentence.words, pinned_tags(sentence))
            others = tuple(fix for fix in sentence.fixes if not isinstance(fix, RequireTag))
            state = SentenceState.of(replace(sentence, fixes=others))
        text = original.write(tree, slot)
        exact = None if read_back(text, tree) == tree else tree
    unchanged = slot is not None and original.content and text == original.text(slot)
    return Entry(slot, None if unchanged else text, sentence.damage is not None, state, exact)


def pieces(
    entries: Sequence[Entry], original: OriginalTrees, orphans: bool
) -> Iterator[tuple[bytes, Entry | None]]:
    """Each entry with the gap before it, and then the end of the file.

    The file's header stays first. With `orphans`, the comments before a tree that has gone stay too.
    """
    line_end = original.line_end.encode()

    def comments_before(slot: int) -> bytes:
        return _TREE_NAME.sub(b"", original.gap(slot)).rstrip()

    def gap_before(slot: int, following: int) -> bytes:
        gap = original.gap(slot)
        passed = range(max(following, 1), slot) if orphans else ()
        kept = b"".join(line_end + text.lstrip(b"\r\n") for text in map(comments_before, passed) if text)
        starts_line = gap.lstrip(b" \t").startswith((b"\n", b"\r"))
        return kept + (line_end + gap if kept and not starts_line else gap)

    following = 0
    for at, entry in enumerate([*entries, None]):
        slot = len(original) if entry is None else entry.slot
        if slot == following and (at == 0) == (slot == 0):
            gap = original.gap(following)
        elif at:
            gap = gap_before(slot, following) if slot else original.separator
        else:
            header = comments_before(0)
            gap = (header and header + line_end) + (gap_before(slot, 0).lstrip(b"\r\n") if slot else b"")
        yield gap, entry
        following = following if slot is None else slot + 1


def render(
    entries: Sequence[Entry], original: OriginalTrees, encoding: Encoding, orphans: bool = True
) -> bytes:
    """The bytes of the bracket file."""

    same_encoding = encoding == original.encoding

    def recode(content: bytes) -> bytes:
        return content if same_encoding else encoding.encode(original.encoding.decode(content))

    parts = []
    for number, (gap, entry) in enumerate(pieces(entries, original, orphans), 1):
        parts.append(recode(gap))
        if entry is None:
            break
        try:
            if entry.text is not None:
                parts.append(original.encode(entry.text, entry.slot, encoding))
            elif entry.slot is not None:
                parts.append(recode(original.tree_bytes(entry.slot)))
        except EncodingError as error:
            way_out = "convert the document to UTF-8, or change the word"
            raise EncodingError(f"{error.cause} in sentence {number}: {way_out}") from None
    return encoding.to_file(b"".join(parts))
