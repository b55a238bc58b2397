"""Fixes that were stored when (VB 0), an untagged 0, a lemma or a META field still counted as a word."""

from difflib import SequenceMatcher
from itertools import accumulate

from parser_core.corpus.sentence import Sentence
from parser_core.corpus.state.record import SentenceState, words_key
from parser_core.formats.brackets.reader import parse_stored
from parser_core.trees.tree import Leaf, Tree


def _former_words(text: str) -> list[str]:
    def as_before(leaf: Leaf) -> Tree | Leaf:
        return (
            Leaf("SYM", leaf.text) if leaf.text in ("0", "*") and leaf.tag.startswith(("VB", "MD")) else leaf
        )

    tree = parse_stored(text).tree.fold(as_before, lambda node, children: Tree(node.label, tuple(children)))
    return tree.words if isinstance(tree, Tree) else []


def recounted(annotation: SentenceState, sentence: Sentence, text: str) -> SentenceState:
    """The annotation with its fixes on the words that they were made on."""
    if not annotation.fixes or sentence.tree is None or annotation.words == words_key(sentence):
        return annotation
    former = _former_words(text)
    if len(former) <= len(sentence.words) or len(" ".join(former).split()) != len(annotation.words.split()):
        return annotation
    blocks = SequenceMatcher(None, former, sentence.words, autojunk=False).get_matching_blocks()
    kept = {start + at for start, _, size in blocks for at in range(size)}
    edges = [0, *accumulate(at in kept for at in range(len(former)))]
    fixes = []
    for fix in annotation.fixes:
        match fix:
            case ("tag", int(position), *rest) if position in kept:
                fixes.append(("tag", edges[position], *rest))
            case (("pin" | "ban") as kind, int(start), int(end), *rest) if 0 <= start < end < len(edges):
                fixes += [(kind, edges[start], edges[end], *rest)] * (edges[start] < edges[end])
    return annotation._replace(fixes=tuple(fixes), words=words_key(sentence))
