"""The columns of CoNLL-2012 (OntoNotes): document, part, position, word, tag, and a piece of the tree."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import PurePath

from parser_core.basics.errors import InputError
from parser_core.formats.brackets.errors import BracketError
from parser_core.formats.brackets.reader import ATOM, parse_tree
from parser_core.formats.exchange.exported import Exported
from parser_core.formats.exchange.imported import (
    COMMENT_LINES,
    NO_TAG,
    Imported,
    blocks,
    numbered_lines,
    tagged_word,
)
from parser_core.trees.tree import Leaf, Tree, escape_word

SIGNATURE = (
    COMMENT_LINES + r"\S++[ \t]++\d++[ \t]++[01](?:[ \t]++\S++){2}[ \t]++(?:(?:\([^\s(*]++)*+\*\)*+|-)\s"
)
_PIECE = re.compile(r"((?:\([^\s()*]*+)*+)\*(\)*+)|-")
_UNFILLED = "- - - - * -"  # lemma, frameset, sense, speaker, entities, coreference


def _sentence(block: list[tuple[int, str]]) -> Tree | list[Leaf]:
    words, pieces = [], []
    for number, line in block:
        fields = ATOM.findall(line)
        piece = _PIECE.fullmatch(fields[5]) if len(fields) > 5 else None
        if piece is None:
            raise InputError("the sixth column is not a piece of a tree, such as (NP*", line=number)
        words.append(tagged_word(fields[4].strip("-") and fields[4], fields[3], number))
        pieces.append((piece[1] or "", piece[2] or ""))
    if not any(openers for openers, _ in pieces):
        return words
    text = " ".join(
        f"{openers} {word}{closers}" for word, (openers, closers) in zip(words, pieces, strict=True)
    )
    try:
        return parse_tree(text)
    except BracketError as error:
        raise InputError(f"in this sentence's sixth column, {error.cause}", line=block[0][0]) from None


def read(text: str) -> Iterator[Imported]:
    lines = (
        (number, "" if line.lstrip("\ufeff").startswith("#") else line)
        for number, line in numbered_lines(text)
    )
    for block in blocks(lines):
        yield Imported(block[0][0], _sentence(block))


def _one_field(text: str) -> str:
    return "_".join(text.split()) or "_"


def _rows(tree: Tree, document_and_part: str) -> Iterator[str]:
    leaves = tree.word_leaves()
    openers, closers = [""] * len(leaves), [""] * len(leaves)
    for start, end, label in [(0, len(leaves), "TOP"), *tree.brackets()]:
        openers[start] += f"({label.replace('*', '')}"
        closers[end - 1] += ")"
    for at, leaf in enumerate(leaves):
        word, piece = _one_field(escape_word(leaf.word)), f"{openers[at]}*{closers[at]}"
        yield f"{document_and_part} {at:>3} {word:>16} {leaf.tag or NO_TAG:>5} {piece:>20} {_UNFILLED}\n"


def write(sentences: Iterable[Exported]) -> Iterator[str]:
    """Files of one name, from several folders, are the parts of one document."""
    parts: Counter[str] = Counter()
    file, number, document = None, 0, ""
    for sentence in sentences:
        if sentence.file != file or sentence.number <= number:
            ending = "#end document\n" if document else ""
            document = _one_field(re.sub(r"[#()]", "", PurePath(sentence.file).stem))
            yield f"{ending}#begin document ({document}); part {parts[document]:03}\n"
            parts[document] += 1
        file, number = sentence.file, sentence.number
        if sentence.tree.word_leaves():
            yield "".join(_rows(sentence.tree, f"{document} {parts[document] - 1}")) + "\n"
    if document:
        yield "#end document\n"
