"""A model's accuracy from words alone on the test sets, and on dev text written in other ways.

python -m tests.benchmarks.accuracy [--only test|dev]
"""

import random

from parser_core.models.architectures import load_parser_alone
from parser_core.parsing.examples import Example
from parser_core.parsing.word_forms import plain_form
from parser_core.training import variations
from parser_core.training.comparison import ScoreSheet
from parser_core.trees.tree import Leaf, build_tree
from tests.benchmarks.corpora import CRAFT_LABELS, benchmark_options, sentences

TEST_SETS = {  # with the convention of each, and the labels that are left out
    "masc-wide/test": ("masc-wide", ()),
    "masc/test": ("masc", ()),
    "mctb/test": ("masc", ("NML",)),
    "craft/test": ("craft", CRAFT_LABELS),
}


def with_quotes(opening, closing):
    def requote(example):
        marks = {"``": opening, "''": closing}
        words = [
            marks[tag] if tag in marks and plain_form(word) == '"' else word
            for word, tag in zip(example.words, example.tags, strict=True)
        ]
        return Example(tuple(words), example.tags, example.labels)

    return requote


def has_quotes(example):
    return any(plain_form(word) == '"' for word in example.words)


def dev_conditions():
    """Each condition's corpus, the sentences that it concerns, and how it rewrites them."""
    chance = random.Random(0)
    return {
        "hyphenated words whole": ("craft/dev", lambda e: "-" in e.words, variations.with_whole_hyphens),
        "straight quotes": ("masc/dev", has_quotes, with_quotes('"', '"')),
        "curly quotes": ("masc/dev", has_quotes, with_quotes("“", "”")),
        "Penn quotes": ("masc/dev", has_quotes, with_quotes("``", "''")),
        "all lower case": ("masc/dev", bool, variations.lower_case),
        "no final stop": ("masc/dev", bool, variations.without_final_stop),
        "questions, without their ?": ("masc/dev", variations.is_question, variations.without_final_stop),
        "fragments": ("masc/dev", bool, lambda example: variations.fragment(example, chance)),
    }


def main():
    arguments = benchmark_options(__doc__)
    arguments.add_argument("--only", choices=("test", "dev"))
    options = arguments.parse_args()
    parser = load_parser_alone(options.model)
    if options.only != "dev":
        print("| set | sentences | recall | precision | F1 | exact | tags | function tag F1 |")
        for name, (parser.convention, ignored) in TEST_SETS.items():
            s = ScoreSheet(parser, sentences(options, name), ignored).extend().total
            figures = (s.recall, s.precision, s.f1, s.exact, s.tagging, s.function_tag_f1)
            print(f"| {name} | {s.sentences} | {' | '.join(f'{it:.2f}' for it in figures)} |", flush=True)
    if options.only != "test":
        known = {}

        def f1(examples):
            trees = tuple(
                build_tree(list(map(Leaf, each.tags, each.words)), each.labels) for each in examples
            )
            if trees not in known:
                known[trees] = ScoreSheet(parser, trees).extend().total.f1
            return known[trees]

        print("| condition | set | sentences | F1 as written | F1 rewritten |")
        for condition, (name, concerns, rewrite) in dev_conditions().items():
            parser.convention = name.split("/")[0]
            examples = [Example.from_tree(tree, CRAFT_LABELS) for tree in sentences(options, name)]
            examples = list(filter(concerns, examples))
            examples = random.Random(0).sample(examples, 200) if name == "craft/dev" else examples
            scores = f"{f1(examples):.1f} | {f1(map(rewrite, examples)):.1f}"
            print(f"| {condition} | {name} | {len(examples)} | {scores} |", flush=True)


if __name__ == "__main__":
    main()
