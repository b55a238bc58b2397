"""Small files and edits that several test modules use."""

import json
from dataclasses import replace
from pathlib import Path

from parser_core.corpus.comments import Comment
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.trees.tree import Leaf, Tree

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
FORMATS = FIXTURES / "formats"
MORE = FIXTURES / "formats-more"
EXPECTED = {
    name if folder == FORMATS else f"../{folder.name}/{name}": case
    for folder in (FORMATS, MORE)
    for name, case in json.loads((folder / "expected.json").read_text(encoding="utf-8")).items()
}
BRACKET_CASES = [name for name, case in EXPECTED.items() if "trees" in case]


def line(noun, verb="fell"):
    return f"( (S (NP-SBJ (DT The) (NN {noun})) (VP (VBD {verb})) (. .)) )\n"


def write_trees(path, *nouns):
    path.write_bytes("".join(map(line, nouns)).encode())
    return path


def open_trees(folder, *nouns):
    return StoredDocument.open(write_trees(folder / "trees.mrg", *nouns))


def said(text):
    return (Comment(f"id-{text.encode(errors='replace').hex()}", text),)


def change(document, index, comment=None, **fields):
    fields |= {} if comment is None else {"comments": said(comment)}
    document.replace(index, index + 1, [replace(document[index], **fields)])


def put(tree, address, *nodes):
    """The tree with these nodes in the place of the one at the address."""
    at, *rest = address
    middle = (put(tree.children[at], rest, *nodes),) if rest else nodes
    return Tree(tree.label, (*tree.children[:at], *middle, *tree.children[at + 1 :]))


def with_word(tree, position, word):
    found = [place for place in tree.locate() if isinstance(place.node, Leaf) and place.end > place.start]
    return put(tree, found[position].address, Leaf(found[position].node.tag, word))


def set_word(document, index, word):
    change(document, index, tree=with_word(document[index].tree, 1, word))
