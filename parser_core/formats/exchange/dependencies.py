"""Dependencies from a tree by Collins's head rules, and universal tags from Penn tags."""

from dataclasses import dataclass

from parser_core.trees.heads import head_position
from parser_core.trees.labels import category
from parser_core.trees.tree import METADATA, Leaf, Tree

_PENN_TAGS_OF = {
    "ADJ": "JJ JJR JJS AFX",
    "ADP": "IN RP",
    "ADV": "RB RBR RBS WRB",
    "AUX": "MD",
    "CCONJ": "CC",
    "DET": "DT PDT WDT",
    "INTJ": "UH",
    "NOUN": "NN NNS",
    "NUM": "CD",
    "PART": "POS TO",
    "PRON": "PRP PRP$ WP WP$ EX",
    "PROPN": "NNP NNPS",
    "PUNCT": ", . : `` '' -LRB- -RRB- -LSB- -RSB- -LCB- -RCB- HYPH NFP",
    "SCONJ": "",
    "SYM": "SYM $ #",
    "VERB": "VB VBD VBG VBN VBP VBZ",
}
_UNIVERSAL = {
    tag: universal for universal, tags in _PENN_TAGS_OF.items() for tag in (universal, *tags.split())
}
_BE = frozenset("be am is are was were been being 's 'm 're ai".split())  # noqa: SIM905
_HELPERS = frozenset("have has had having 've 'd do does did get gets got".split())  # noqa: SIM905


@dataclass
class Token:
    """`head` counts from 1, and is 0 for the root. `phrase` labels the largest bracket that the word heads."""

    number: int
    leaf: Leaf
    universal_tag: str
    head: int = 0
    phrase: str = ""


def _universal_tag(token: Token, parent: str, later_sisters: list[str]) -> str:
    tag, word = token.leaf.tag, token.leaf.word.lower().replace("’", "'")
    if token.universal_tag == "VERB" and tag != "VERB":
        helps = "VP" in later_sisters and (word in _HELPERS or word in _BE)
        return "AUX" if helps or word in _BE else "VERB"
    if tag in ("IN", "TO") and parent in ("SBAR", "PP", "WHPP", "QP"):
        return "SCONJ" if parent == "SBAR" else "ADP"
    if tag in ("DT", "WDT") and parent in ("NP", "WHNP") and not later_sisters:
        return "PRON"
    return "PART" if tag == "RB" and word in ("not", "n't") else token.universal_tag


def dependencies(tree: Tree) -> list[Token]:
    """The words in order. Each but one depends on the head of a bracket that holds it, so there is no cycle."""
    tokens: list[Token] = []

    def visit(node: Tree) -> Token | None:
        children: list[tuple[str, Token, bool]] = []
        for child in node.children:
            if isinstance(child, Leaf):
                if child.is_word:
                    tag = "PUNCT" if not child.text else _UNIVERSAL.get(child.tag, "X")
                    tokens.append(Token(len(tokens) + 1, child, tag))
                    children.append((child.tag, tokens[-1], True))
            elif child.label not in METADATA and (found := visit(child)):
                children.append((category(child.label), found, False))
        for at, (_, token, is_leaf) in enumerate(children):
            if is_leaf:
                later = [label for label, _, _ in children[at + 1 :]]
                token.universal_tag = _universal_tag(token, category(node.label), later)
        eligible = [child for child in children if child[1].universal_tag != "PUNCT"] or children
        if not eligible:
            return None
        # A wrapper may hold an interjection or a second clause beside its clause.
        label = "S" if node.is_wrapper else node.label
        head = eligible[head_position(label, [label for label, _, _ in eligible])][1]
        for _, token, _ in children:
            token.head = 0 if token is head else head.number
        head.phrase = head.phrase if node.is_wrapper else node.label
        return head

    visit(tree)
    return tokens
