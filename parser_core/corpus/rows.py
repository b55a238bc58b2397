"""A document's sentences in compact form, and the bracket file that they make.

A row is text and not a tree, which takes a tenth of the memory and makes saving a matter of joining bytes.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from parser_core.corpus.encoding import Encoding, EncodingError
from parser_core.corpus.original import PLACEHOLDER_TEXT, OriginalTrees
from parser_core.corpus.sentence import Sentence, is_placeholder, placeholder
from parser_core.corpus.state import BLANK, Annotation
from parser_core.errors import InputError
from parser_core.trees.reader import parse_tree
from parser_core.trees.scanner import describe_damage
from parser_core.trees.tree import Tree, tree_from_json, tree_to_json
from parser_core.trees.writer import read_back


class Row(NamedTuple):
    slot: int | None  # its place in the original, whose comments and white space it keeps
    text: str | None = None  # None: as in the original
    damaged: bool = False
    annotation: Annotation = BLANK
    exact: Tree | None = None  # where the text reads back otherwise, as "(" does as -LRB-


def original_rows(original: OriginalTrees) -> list[Row]:
    rows = list(map(Row, range(len(original))))
    for slot in original.damaged:
        rows[slot] = Row(slot, damaged=True)
    return rows


def row_to_json(row: Row) -> list[Any]:
    exact = row.exact and tree_to_json(row.exact)
    return [row.slot, row.text, row.damaged, row.annotation.to_json(), exact]


def row_from_json(data: Sequence[Any]) -> Row:
    slot, text, damaged, annotation, exact = data
    return Row(slot, text, damaged, Annotation.from_json(annotation), exact and tree_from_json(exact))


def text_of(row: Row, original: OriginalTrees) -> str:
    if row.text is not None:
        return row.text
    assert row.slot is not None
    return original.text(row.slot)


def needs_parse(row: Row, original: OriginalTrees) -> bool:
    if row.text is not None:
        return not row.damaged and PLACEHOLDER_TEXT.match(row.text) is not None
    assert row.slot is not None
    return original.needs_parse(row.slot)


def to_sentence(row: Row, original: OriginalTrees) -> Sentence:
    if row.damaged:
        line = 1 if row.slot is None else original.line(row.slot)
        return row.annotation.apply(Sentence(damage=describe_damage(text_of(row, original), line)))
    words = original.words_to_parse(row.slot) if row.text is None and row.slot is not None else None
    tree = placeholder(words) if words else row.exact or parse_tree(text_of(row, original))
    return row.annotation.apply(Sentence(tuple(tree.words), None if is_placeholder(tree) else tree))


def to_row(sentence: Sentence, slot: int | None, original: OriginalTrees) -> Row:
    annotation, exact = Annotation.of(sentence), None
    if sentence.damage is not None:
        text = sentence.damage.text
    elif slot is not None and sentence.needs_parse and original.words_to_parse(slot) == list(sentence.words):
        return Row(slot, annotation=annotation)
    elif sentence.tree is None and not sentence.words:
        raise InputError("a sentence needs at least one word")
    else:
        tree = sentence.tree or placeholder(sentence.words)
        text = original.write(tree, slot)
        exact = None if read_back(text, tree) == tree else tree
    unchanged = slot is not None and original.content and text == original.text(slot)
    return Row(slot, None if unchanged else text, sentence.damage is not None, annotation, exact)


def choose_slots(sentences: Sequence[Sentence], free: range, original: OriginalTrees) -> list[int | None]:
    """Places for sentences among the free slots. One that the original has goes back to its own."""
    if len(sentences) == len(free):
        return list(free)
    slots_of: dict[object, list[int]] = {}
    for slot in reversed(free) if sentences else ():
        old = to_sentence(Row(slot, damaged=slot in original.damaged), original)
        slots_of.setdefault((old.tree, old.words, old.damage), []).append(slot)
    own: dict[int, int] = {}
    previous = free.start - 1
    for at, sentence in enumerate(sentences):
        slots = slots_of.get((sentence.tree, sentence.words, sentence.damage), [])
        while slots and slots[-1] <= previous:
            slots.pop()
        if slots:
            own[at] = previous = slots.pop()
    chosen: list[int | None] = []
    claimed, following = set(own.values()), free.start
    for at in range(len(sentences)):
        slot = own.get(at, following)
        usable = at in own or (slot in free and slot not in claimed)
        chosen.append(slot if usable else None)
        following = slot + 1 if usable else following
    return chosen


def pieces(rows: Sequence[Row], original: OriginalTrees) -> Iterator[tuple[bytes, Row | None]]:
    """Each row with the gap before it, and then the end of the file. Comments outlive the trees they precede."""
    following = 0

    def gap_up_to(slot: int, at_start: bool) -> bytes:
        gap = original.gap(slot)
        if slot == following:
            return gap if slot or at_start else original.separator + gap.lstrip()
        comments = [text for passed in range(following, slot) if (text := original.gap(passed).rstrip())]
        if not comments:
            return gap.lstrip(b"\r\n") if at_start else gap
        line_end = original.line_end.encode()
        kept = b"".join(line_end + text.lstrip(b"\r\n") for text in comments)
        kept += gap if gap.startswith((b"\n", b"\r")) else line_end + gap
        return kept.lstrip(b"\r\n") if at_start else kept

    for at, row in enumerate(rows):
        if row.slot is None:
            yield original.separator if at else b"", row
        else:
            yield gap_up_to(row.slot, at == 0), row
            following = row.slot + 1
    yield gap_up_to(len(original), not rows), None


def render(rows: Sequence[Row], original: OriginalTrees, encoding: Encoding) -> bytes:
    """The bytes of the bracket file."""

    def recode(content: bytes) -> bytes:
        return (
            content if encoding == original.encoding else encoding.encode(original.encoding.decode(content))
        )

    parts = []
    for number, (gap, row) in enumerate(pieces(rows, original), 1):
        parts.append(recode(gap))
        if row is None:
            break
        try:
            if row.text is not None:
                parts.append(encoding.encode(row.text))
            elif row.slot is not None:
                parts.append(recode(original.tree_bytes(row.slot)))
        except EncodingError as error:
            way_out = "convert the document to UTF-8, or change the word"
            raise EncodingError(f"{error.cause} in sentence {number}: {way_out}") from None
    return encoding.to_file(b"".join(parts))
