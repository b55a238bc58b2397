"""What precedents save when each file of an English corpus is gone through in order, and what they cost.

python -m tests.benchmarks.precedents [masc-wide/test]
"""

import time

from parser_core import load_parser, read_trees
from parser_core.parsing.precedents import Precedents
from tests.benchmarks.any_language import described, edits, rates
from tests.benchmarks.corpora import benchmark_options


def main():
    arguments = benchmark_options(__doc__)
    arguments.add_argument("corpus", nargs="?", default="masc-wide/test")
    options = arguments.parse_args()
    parser, plain, helped, seconds = load_parser(options.model), [], [], []
    for file in sorted((options.treebanks / options.corpus).iterdir()):
        trees = [tree for tree in read_trees(file) if tree.word_leaves()]
        parser.precedents = Precedents()
        plain += edits(parser, trees)
        for tree in trees:
            helped += edits(parser, [tree])
            began = time.process_time()
            parser.learn(tree)
            seconds.append(time.process_time() - began)
    print(f"Without precedents: {described(plain)}\nWith precedents:    {described(helped)}")
    print(f"{1 - rates(helped)[1] / rates(plain)[1]:.1%} fewer wrong tags")
    print(f"The slowest `learn` took {1000 * max(seconds):.1f} CPU ms")


if __name__ == "__main__":
    main()
