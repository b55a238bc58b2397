"""Model-labelled complete trees from a small grammar, and the stored model that has learnt them."""

import random
import re
from pathlib import Path

from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.tree import Leaf, build_tree
from tests.tiny import NOUNS

MODEL = Path(__file__).parents[1] / "fixtures" / "models" / "v2" / "gtn"

RELATIVE = (
    "(S (NP-SBJ-1 (NP {}) (SBAR (WHNP-2 (-NONE- 0)) (S (NP-SBJ {}) (VP (VBD saw) (NP (-NONE- *T*-2)))))) "
    "(VP (VBD was) (VP (VBN found) (NP (-NONE- *-1)))) (. .))"
)
QUOTED = (
    "(S (S-TPC-1 (NP-SBJ {}) (VP (VBD slept))) (NP-SBJ {}) "
    "(VP (VBD said) (SBAR (-NONE- 0) (S (-NONE- *T*-1)))))"
)
CONTROL = "(S (NP-SBJ-1 {}) (VP (VBD kept) (S (NP-SBJ (-NONE- *PRO*-1)) (VP (VBG nudging) (NP {})))) (. .))"
EXTRAPOSED = "(S (NP-SBJ (NP {}) (PP (-NONE- *ICH*-1))) (VP (VBD fell) (PP-1 (IN of) (NP {}))) (. .))"
QUESTION = "(SBARQ (WHNP-1 (WP who)) (SQ (NP-SBJ (-NONE- *T*-1)) (VP (VBD saw) (NP {}))) (. .))"
PLAIN = "(S (NP-SBJ {}) (VP (VBD slept) (PP-LOC (IN near) (NP {}))) (. .))"
PENN = (RELATIVE, QUOTED, CONTROL, EXTRAPOSED, QUESTION, PLAIN)
HISTORICAL = (
    "(IP-MAT (NP-SBJ (NP {}) (CP-REL (WNP-1 0) (C sem) "
    "(IP-SUB (NP-SBJ *T*-1) (VBDI saw) (NP-OB1 {})))) (VBDI slept))",
    "(IP-MAT (CONJ og) (NP-SBJ *con*) (VBDI found) (NP-OB1 {}))",
    "(IP-MAT (NP-SBJ-1 *exp*) (VBDI seemed) (CP-THT-1 (C 0) (IP-SUB (NP-SBJ {}) (VBDI slept))))",
)


def sentence(pattern, seed=0):
    chance = random.Random(seed)
    nouns = [f"(DT {chance.choice(['the', 'a'])}) (NN {chance.choice(NOUNS)})" for _ in range(2)]
    return parse_tree(f"(TOP {pattern.format(*nouns)})")


def complete_trees(count, patterns=PENN, seed=1):
    return [sentence(patterns[number % len(patterns)], 1000 * seed + number) for number in range(count)]


def write(path, trees):
    path.write_text("".join(f"{tree}\n" for tree in trees), newline="\n")
    return path


def skeleton(tree):
    """Brackets and categories alone."""
    return build_tree([Leaf("XX", word) for word in tree.words], tree.chains())


def without_empty_elements(tree):
    chains = tree.chains(whole_labels=True)
    labels = {span: tuple(re.sub(r"[-=]\d+", "", label) for label in chain) for span, chain in chains.items()}
    return build_tree(tree.word_leaves(), labels)
