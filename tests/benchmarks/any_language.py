"""A project's first 200 trees in three languages: F1, tags and a simulated annotator's edits on 300 later ones.

python -m tests.benchmarks.any_language --without-icelandic FOLDER [--part dev] [--only ...] [--picture FILE]

FOLDER is the start that `build_spec.models.train_start --without-icelandic` writes.
"""

import statistics
import time
from dataclasses import astuple
from pathlib import Path

from parser_core import Tree, load_parser
from parser_core.learning.parser import HeadsParser
from parser_core.learning.trainer import Trainer
from parser_core.parsing.word_forms import without_lemmas
from parser_core.training.simulation import simulate_whole_sentence
from parser_core.trees.scoring import Score, score_sentence
from parser_core.trees.tree import Leaf
from tests.benchmarks.corpora import benchmark_options, sentences

FILES = {"Icelandic": "icepahc/{}", "Japanese": "keyaki/{}.psd", "Indonesian": "icon/{}.mrg"}
TARGETS = {"Icelandic": (76, 84), "Japanese": (80, 93), "Indonesian": (79, 92)}  # F1 and tags after 200 trees
LEARNT, SCORED, PLOTTED = 200, 300, 100
STOPS = (0, 2, 5, 10, 20, 50, 100, 200)
COLOURS = {"Icelandic": "#0b63b0", "Japanese": "#b34a00", "Indonesian": "#2d7d46"}


def bare(tree):
    forms = iter(without_lemmas(tree.words))
    return tree.fold(
        lambda leaf: Leaf(leaf.tag, next(forms)) if leaf.is_word else leaf,
        lambda node, children: Tree(node.label, tuple(children)),
    )


def remember_vectors(parser):
    """The same sentences are scored many times."""
    encoder, known = parser.start.encoder, {}

    class Remembering:
        def __getattr__(self, name):
            return getattr(encoder, name)

        def __call__(self, batch):
            if missing := [words for words in map(tuple, batch) if words not in known]:
                known.update(zip(missing, encoder(missing), strict=True))
            return [known[tuple(words)] for words in batch]

    parser.start.encoder = Remembering()


def accuracy(parser, gold):
    score = sum(map(score_sentence, gold, parser.parse(tree.words for tree in gold)), Score())
    return f"F1 {score.f1:.1f}, tags {score.tagging:.1f}"


def edits(parser, gold):
    """For each sentence: its words, and its edits to brackets, tags, function tags and empty elements."""
    results = (simulate_whole_sentence(parser.analyze(tree.words), tree) for tree in gold)
    return [(effort.words, effort.fixes, *astuple(left)) for effort, left in results]


def rates(counts):
    words, *parts = map(sum, zip(*counts, strict=True))
    return [100 * part / words for part in parts]


def described(counts):
    parts = rates(counts)
    return f"{sum(parts):.1f} edits per 100 words = " + " + ".join(f"{part:.1f}" for part in parts)


def one_by_one(parser, trees, gold, plots):
    """Returns the learning curve."""
    curve, seconds = {}, []
    for count in range(LEARNT + 1):
        if count:
            began = time.process_time()
            parser.learn(trees[count - 1])
            seconds.append(time.process_time() - began)
        if count in (20, LEARNT):
            print(f"  after {count} trees, one by one: {accuracy(parser, gold)}", flush=True)
        if plots and count in STOPS[:-1]:
            curve[count] = sum(rates(edits(parser, gold[:PLOTTED])))
    counts = edits(parser, gold)
    print(f"  {described(counts)}; {statistics.median(seconds):.2f} CPU s a tree at the median", flush=True)
    return curve | {LEARNT: sum(rates(counts[:PLOTTED]))}


def together(start, trees, gold):
    trainer, began = Trainer(HeadsParser(start)), time.process_time()
    trainer.follow(trees)
    spent, parser = time.process_time() - began, HeadsParser(trainer.scorer)
    print(
        f"  after {len(trees):,} trees together, in {spent:.0f} CPU s: {accuracy(parser, gold)}", flush=True
    )
    return trainer


def whole_treebank(start, trees, more, gold):
    """Also the cost of one more tree, once there are thousands."""
    trainer, seconds = together(start, trees, gold), []
    print(f"  {described(edits(HeadsParser(trainer.scorer), gold))}")
    for count in range(1, 21):
        began = time.process_time()
        trainer.follow([*trees, *more[:count]])
        seconds.append(time.process_time() - began)
    print(f"  {statistics.median(seconds):.2f} CPU s for each further tree at the median")


def draw(curves, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 3.4), layout="constrained")
    axes = figure.subplots()
    for language, curve in curves.items():
        style = {"color": COLOURS[language], "marker": "o", "markersize": 4, "clip_on": False}
        axes.plot(list(curve), list(curve.values()), label=language, **style)
    axes.set(xlabel="trees accepted", ylabel="edits per 100 words", xlim=(0, LEARNT), ylim=(0, None))
    axes.set_title("A simulated annotator's edits to the complete tree", loc="left", fontsize=11)
    axes.legend(frameon=False)
    axes.grid(color="#e9ecf0")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)


def main(argv=None):
    parser = benchmark_options(__doc__)
    parser.add_argument("--part", choices=("dev", "test"), default="test")
    parser.add_argument("--languages", nargs="+", choices=FILES, default=list(FILES))
    parser.add_argument("--without-icelandic", metavar="FOLDER", help="the start for Icelandic")
    parser.add_argument("--only", choices=("one-by-one", "together", "all-icelandic"))
    parser.add_argument("--picture", type=Path, help="draw the learning curves")
    options, curves = parser.parse_args(argv), {}
    if "Icelandic" in options.languages and not (options.without_icelandic or options.model):
        parser.error("the embedded start has seen Icelandic: give --without-icelandic")
    for language in ["Icelandic"] if options.only == "all-icelandic" else options.languages:
        model = (language == "Icelandic" and options.without_icelandic) or options.model or "multilingual"
        trees = [tree for tree in sentences(options, FILES[language].format(options.part)) if tree.brackets()]
        first, gold = trees[:LEARNT], [bare(tree) for tree in trees[LEARNT:][-SCORED:]]
        print(
            "{}: the targets are F1 {} and tags {}, and F1 55 after 20 trees".format(
                language, *TARGETS[language]
            )
        )
        learner = load_parser(model)
        if learner.start.encoder:
            remember_vectors(learner)
        if options.only in (None, "one-by-one"):
            curves[language] = one_by_one(learner, first, gold, options.picture)
            print("  curve:", {count: round(rate, 1) for count, rate in curves[language].items()})
        if options.only in (None, "together"):
            together(learner.start, first, gold)
        if options.only == "all-icelandic":
            whole_treebank(learner.start, sentences(options, "icepahc/train"), first, gold)
    if options.picture:
        draw(curves, options.picture)


if __name__ == "__main__":
    main()
