"""Trees and look-ups shared by the tests of edits."""

from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.tree import METADATA, Leaf
from parser_core.trees.wordless import label_of

PASSIVE = parse_tree(
    "( (S (NP-SBJ-1 (DT The) (NN fence)) (VP (VBD was) (VP (VBN painted) (NP (-NONE- *-1)))) (. .)))"
)
ATTACHMENT = parse_tree(
    "( (S (NP-SBJ (PRP We)) (VP (VBD ate) (NP (NP (NN soup)) (PP (IN with) (NP (NNS spoons)))))))"
)
RELATIVE = parse_tree(
    "(NP (NP (DT the) (NN plum)) (SBAR (WHNP (WDT that)) (S (NP-SBJ (PRP we)) (VP (VBD picked)))))"
)
HISTORICAL = parse_tree(
    "( (METADATA (GENRE fable)) (IP-MAT (CODE <P_4>) (NP-SBJ *con*) (VBD mended) (NP-OB1 (D the) (N net) "
    "(CP-REL (WNP-1 0) (C 0) (IP-SUB (NP-OB1 *T*-1) (NP-SBJ (NS seals)) (VBD tore))))) (ID NETS,1.1))"
)
GAPPED = parse_tree(
    "( (S (S (NP-SBJ-1 (NNS Cups)) (VP (VBD were) (VP (VBN rinsed) (NP (-NONE- *-1))))) (CC and) "
    "(S (NP-SBJ=1-3 (NNS pans)) (VP (VBN scoured) (NP (-NONE- *-3)))) (. .)))"
)
EXAMPLES = [
    PASSIVE,
    ATTACHMENT,
    RELATIVE,
    HISTORICAL,
    GAPPED,
    parse_tree("( (S (NP-SBJ The rusty gate) (VP swung (PP in (NP the wind))) .))"),
    parse_tree("(TOP (INTJ (UH Well)) (,) (S (NP-SBJ (-NONE- *)) (VP (VB press) (NP (CD 0)))) (.))"),
    parse_tree("(TOP (ROOT (S (S (VP (VB Go))) (NP (-NONE- *U*)) (ADVP-DIR (RB home)))))"),
]


def find(tree, label, nth=0):
    """The address of a node, by its whole label or by a leaf's text."""
    return [
        address
        for node, address, _, _ in tree.locate()
        if label_of(node) == label or (isinstance(node, Leaf) and node.text == label)
    ][nth]


def wordless_leaves(tree):
    """The empty elements and notes, each with the number of words before it."""
    return [
        (start, node)
        for node, _, start, end in tree.locate()
        if start == end and (isinstance(node, Leaf) or node.label in METADATA)
    ]
