"""How well raw text that is not English is cut: a treebank's sentences are run together, and cut again."""

import io
import re
from itertools import accumulate, chain, pairwise

from parser_core.corpus.reading import read_trees
from parser_core.formats.text.raw_text import placed_words, sentence_texts
from tests.benchmarks.corpora import benchmark_options

SPACES = {"icon/test.mrg": " ", "keyaki/test.psd": ""}


def f1(wanted, found):
    first, second = (
        set(pairwise(accumulate((len(piece.replace(" ", "")) for piece in side), initial=0)))
        for side in (wanted, found)
    )
    return 200 * len(first & second) / (len(first) + len(second))


def main():
    treebanks = benchmark_options(__doc__).parse_args().treebanks
    for name, space in SPACES.items():
        wanted = [
            words for tree in read_trees(treebanks / name) if (words := tree.words) and words[-1] in ".?!。？"
        ]
        text = re.sub(r" ([,.?!;:])", r"\1", space.join(chain(*wanted)))
        found = [[word for word, _, _ in placed_words(each)] for each in sentence_texts(io.StringIO(text))]
        words, sentences = f1(chain(*wanted), chain(*found)), f1(map("".join, wanted), map("".join, found))
        print(f"{name}: F1 {words:.1f} for words, {sentences:.1f} for {len(wanted):,} sentences")


if __name__ == "__main__":
    main()
