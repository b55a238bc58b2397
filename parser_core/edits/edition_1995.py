"""From today's Penn conventions to those of the 1995 Treebank (Bies and others, 1995; Santorini, 1990)."""

from collections.abc import Iterator, Sequence

from parser_core.edits.graft import with_category
from parser_core.trees.fixes import Fix, Forbid, Require
from parser_core.trees.labels import category, split_label
from parser_core.trees.tree import Address, Chain, Leaf, Located, Span, Tree
from parser_core.trees.wordless import label_of

LATER_LABELS = frozenset({"NML", "EDITED", "META", "TITLE", "HEADING", "CAPTION", "CIT"})
_LATER_FUNCTION_TAGS = frozenset({"IMP", "UNF", "SEZ", "ETC", "FRM"})
# Each later tag, with the one that a word of letters or digits gets in its place.
_STAND_INS = {"AFX": "JJ", "ADD": "NN", "GW": "NN", "XX": "NN", "HYPH": "SYM", "NFP": "SYM", "SU": "SYM"}
LATER_TAGS = _LATER_FUNCTION_TAGS.union(_STAND_INS, ["-LSB-", "-RSB-"])
_TAGS_OF_WORDS = {"to": "TO", "%": "NN", "#": "#", "``": "``", "`": "``", "''": "''", "--": ":", "...": ":"}
_TAGS_OF_WORDS |= dict.fromkeys(["(", "[", "{", "-lrb-", "-lsb-", "-lcb-"], "-LRB-")
_TAGS_OF_WORDS |= dict.fromkeys([")", "]", "}", "-rrb-", "-rsb-", "-rcb-"], "-RRB-")
_NOMINALS = frozenset({"NP", "NML", "NX", "NAC", "WHNP"})
_POSTMODIFIERS = frozenset({"PP", "SBAR", "VP", "RRC"})
_CONJUNCTIONS = frozenset({"CC", "CONJP"})


def tag_1995(word: str, tag: str) -> str:
    if tag not in _STAND_INS or any(map(str.isalnum, word)):
        return _TAGS_OF_WORDS.get(word.lower()) or _STAND_INS.get(tag, tag)
    return _TAGS_OF_WORDS.get(word) or (":" if set(word) <= set("-–—.…:;") else "SYM")


def tags_1995(tree: Tree) -> list[str]:
    """A hyphenated modifier of a noun is an adjective, unless it is a name."""
    tags = [tag_1995(leaf.word, leaf.tag) for leaf in tree.word_leaves()]
    for place, parent in _with_parents(tree):
        if (
            isinstance(place.node, Leaf)
            and _is_common_compound(place.node)
            and _modifies_a_noun(place, parent)
        ):
            tags[place.start] = "JJ"
    return tags


def _is_common_compound(word: Leaf) -> bool:
    """Its last part decides: Coca-Cola is a name, and York-based is not."""
    ends_small = word.text.rpartition("-")[2].islower()
    return "-" in word.text[1:-1] and (word.tag in ("NN", "VBN", "VBG") or (word.tag == "NNP" and ends_small))


def label_1995(label: str) -> str:
    parts = split_label(label)
    kept = tuple(tag for tag in parts.function_tags if tag not in _LATER_FUNCTION_TAGS)
    return label if kept == parts.function_tags else str(parts._replace(function_tags=kept))


def chains_1995(tree: Tree, fixes: Sequence[Fix] = ()) -> dict[Span, Chain]:
    """A parser's whole labels without NML, and with no bracket on a modifier of one word. The fixes hold."""
    chains: dict[Span, Chain] = {}
    renamed: dict[Address, str] = {}
    for place, parent in _with_parents(tree):
        node, span = place.node, (place.start, place.end)
        if isinstance(node, Tree):
            name = renamed[place.address] = _category(node, place, parent, renamed.get(place.address[:-1]))
            above = ("ADJP",) if name == "QP" and _is_price(node) and _modifies_a_noun(place, parent) else ()
            own = (label_1995(with_category(node.label, name)),) if name else ()
            chains[span] = (*chains.get(span, ()), *above, *own)
    before = tree.chains(whole_labels=True)
    for fix in fixes:
        if isinstance(fix, Require) and fix.labels:
            chains[fix.span] = tuple(
                label if pinned != category(pinned) else label_1995(label)
                for pinned, label in zip(fix.labels, before[fix.span], strict=True)
            )
    for span, chain in chains.items():
        held = [fix for fix in fixes if isinstance(fix, Require | Forbid) and fix.span == span]
        options = [chain, (), ("NX",), ("NAC",), before[span]]
        chains[span] = next(
            option for option in options if all(fix.allows(tuple(map(category, option))) for fix in held)
        )
    return {span: chain for span, chain in chains.items() if chain}


def _category(node: Tree, place: Located, parent: Tree, parent_becomes: str | None) -> str:
    """A bracket's category in 1995, or "" where it had no bracket."""
    name = category(node.label)
    if name == "NML":
        is_head = parent_becomes == "NX" or _is_shared_head(node, place, parent)
        return "NX" if is_head else _nominal_modifier(node, place, parent)
    if name == "NP" and parent_becomes == "NAC" and category(parent.label) == "NML":
        return ""
    is_one_word = place.end - place.start == 1
    return "" if name in ("ADJP", "QP") and is_one_word and _modifies_a_noun(place, parent) else name


def _is_price(node: Tree) -> bool:
    return node.tags[0] == "$" and node.tags[-1] == "CD"


def _with_parents(tree: Tree) -> Iterator[tuple[Located, Tree]]:
    """Each node under the root that holds words, parents first, with its parent."""
    for place in tree.locate()[1:]:
        parent = tree.at(place.address[:-1])
        if place.start < place.end and isinstance(parent, Tree):
            yield place, parent


def _names(nodes: Sequence[Tree | Leaf]) -> list[str]:
    return [category(label_of(node)) for node in nodes]


def _modifies_a_noun(place: Located, parent: Tree) -> bool:
    """Whether a noun follows in the same phrase, with no conjunction that would make this a head itself."""
    later = _names(parent.children[place.address[-1] + 1 :])
    if category(parent.label) not in _NOMINALS or not later or later[0] in _CONJUNCTIONS:
        return False
    return any(name.startswith("NN") or name == "NML" for name in later) and (
        later[0] != "," or _CONJUNCTIONS.isdisjoint(later)
    )


def _is_shared_head(node: Tree, place: Located, parent: Tree) -> bool:
    """Coordinated heads, not all of one word, after a modifier that they share: the (NX red pens and ink)."""
    return (
        category(parent.label) == "NP"
        and not _modifies_a_noun(place, parent)
        and place.address[-1] > 0
        and not _CONJUNCTIONS.isdisjoint(_names(node.children))
        and any(category(label_of(child)) == "NML" and len(child.words) > 1 for child in _brackets(node))
    )


def _brackets(node: Tree) -> list[Tree]:
    return [child for child in node.children if isinstance(child, Tree)]


def _nominal_modifier(node: Tree, place: Located, parent: Tree) -> str:
    """The label of what is NML today: none, except for an amount and a modifier with a modifier after it."""
    names, words, tags = _names(node.children), node.words, node.tags
    if not _modifies_a_noun(place, parent) or len(words) < 2:
        return ""
    if _CONJUNCTIONS.isdisjoint(names) and (words[-1] == "%" or _is_price(node)):
        return "ADJP"
    is_place_or_date = "," in names and _CONJUNCTIONS.isdisjoint(names) and tags[0] == "NNP"
    return "NAC" if is_place_or_date or not _POSTMODIFIERS.isdisjoint(names[1:]) else ""
