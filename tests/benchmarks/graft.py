"""Time to graft an annotated tree onto changed brackets, by sentence length."""

import argparse
import time

from parser_core.edits.graft import graft
from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.tree import build_tree

CLAUSE = "(S (NP-SBJ-1 (DT the) (NN gate)) (VP (VBD was) (VP (VBN shut) (NP (-NONE- *-1)))) (, ,))"


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--words", type=int, nargs="+", default=[40, 200, 1000])
    for length in options.parse_args().words:
        tree = parse_tree(f"( (S {CLAUSE * (length // 5)}))")
        # Every subject loses its first word, so each one needs an heir.
        chains = {(start + (chain == ("NP",)), end): chain for (start, end), chain in tree.chains().items()}
        skeleton = build_tree(tree.word_leaves(), chains)
        began = time.process_time()
        for _ in range(50):
            graft(tree, skeleton)
        print(f"{length} words: {(time.process_time() - began) * 20:.2f} ms")


if __name__ == "__main__":
    main()
