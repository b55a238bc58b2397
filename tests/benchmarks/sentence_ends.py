"""How many sentence ends the rules find in news text, which is made again from the words of its trees.

python -m tests.benchmarks.sentence_ends
"""

import re
from itertools import accumulate

from parser_core import read_trees
from parser_core.formats.text.raw_text import sentence_texts
from parser_core.trees.tree import unescape_word
from tests.benchmarks.corpora import benchmark_options

NEWS = ("masc*/[dt][er][va]*/*[nN][yY][tT]*", "gum/train/*news*")  # train and dev


def text_of(tree):
    text = ""
    for leaf in tree.word_leaves():
        word = unescape_word(leaf.word).replace("``", '"').replace("''", '"')
        leans_left = leaf.tag in (",", ".", "''", "-RRB-", "POS", "HYPH") or word in (":", ";", "%", "n't")
        text = text.removesuffix(" ") if leans_left or re.fullmatch(r"['’][a-z]{1,2}", word) else text
        text += word + ("" if leaf.tag in ("``", "-LRB-", "$", "HYPH") else " ")
    return text.strip()


def main():
    treebanks = benchmark_options(__doc__).parse_args().treebanks
    files = [file for pattern in NEWS for file in sorted(treebanks.glob(pattern))]
    # A headline has no final mark, and ends its paragraph.
    texts = [text_of(tree) for file in files for tree in read_trees(file) if tree.words]
    texts = [text + (" " if re.search(r"[.?!][\"'”’)]*$", text) else "\n\n") for text in texts]
    ends = accumulate(map(len, texts))
    marked = {end - 1: text.endswith(" ") for end, text in zip(ends, texts, strict=True)}
    wanted = {end for end, has_mark in marked.items() if has_mark}
    lines = "".join(texts).splitlines(keepends=True)
    found = {sentence.offset + len(sentence.text) for sentence in sentence_texts(lines)}
    found = {end for end in found if end in wanted or end + 1 not in marked}
    right = len(found & wanted)
    print(f"{right / len(wanted):.2%} of {len(wanted):,} ends, precision {right / len(found):.2%}")


if __name__ == "__main__":
    main()
