"""CoNLL-U, read for its words and tags, and written with dependencies by head rules."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import conllu
from conllu.exceptions import ParseException

from parser_core.basics.errors import InputError
from parser_core.formats.exchange.dependencies import Token, dependencies
from parser_core.formats.exchange.exported import Exported
from parser_core.formats.exchange.imported import COMMENT_LINES, Imported, blocks, numbered_lines, tagged_word
from parser_core.trees.lemmas import stored_lemma
from parser_core.trees.tree import Leaf, unescape_word

_TAB = r"(?:\t| {2,}+)"
SIGNATURE = COMMENT_LINES + rf"[01](?:[-.]\d+)?(?:{_TAB}\S++(?: \S++)*+){{5}}{_TAB}(?:\d+|_){_TAB}\S"
_FIELDS = ("id", "form", "lemma", "upos", "xpos")


def _word(number: int, line: str, position: int) -> Leaf | None:
    """None for a range such as 3-4, whose words follow, and for an empty node."""
    try:
        (token,) = conllu.parse_token_and_metadata(line, _FIELDS)
    except ParseException:
        token = conllu.Token()
    if len(token) < len(_FIELDS) or token["id"] is None:
        raise InputError(
            "this is not a line of CoNLL-U: a number and nine more fields between tabs", line=number
        )
    if not isinstance(token["id"], int):
        return None
    if token["id"] not in (position, position + 1):
        raise InputError(
            f"word {position + 1} has the number {token['id']}; is a blank line missing?", line=number
        )
    return tagged_word(token["xpos"] or token["upos"].strip("_"), token["form"], number)


def read(text: str) -> Iterator[Imported]:
    for block in blocks(numbered_lines(text)):
        words: list[Leaf] = []
        for number, line in block:
            line = line.lstrip("\ufeff ")
            if line and not line.startswith("#") and (word := _word(number, line, len(words))):
                words.append(word)
        if words:
            yield Imported(block[0][0], words)


def _row(token: Token, space_after: bool) -> conllu.Token:
    leaf = token.leaf
    misc = {
        "Phrase": token.phrase.replace("|", "/").replace("=", ":"),
        "SpaceAfter": "" if space_after else "No",
    }
    return conllu.Token(
        id=token.number,
        form=unescape_word(leaf.word),
        lemma=stored_lemma(leaf) or None,
        upos=token.universal_tag,
        xpos=leaf.tag or None,
        feats=None,
        head=token.head,
        deprel="root" if not token.head else "punct" if token.universal_tag == "PUNCT" else "dep",
        deps=None,
        misc={name: value for name, value in misc.items() if value} or None,
    )


def write(sentences: Iterable[Exported]) -> Iterator[str]:
    for count, (tree, file, number, offsets) in enumerate(sentences, 1):
        if tokens := dependencies(tree):
            places = pairwise([*(offsets or [None] * len(tokens)), None])
            spaces = [not (place and following and place[1] >= following[0]) for place, following in places]
            rows = [_row(token, space) for token, space in zip(tokens, spaces, strict=True)]
            text = "".join(row["form"] + " " * space for row, space in zip(rows, spaces, strict=True))
            source = f"{' '.join(file.split())}, sentence {number}"
            metadata = conllu.Metadata(sent_id=str(count), source=source, text=text.strip())
            yield conllu.TokenList(rows, metadata).serialize()
