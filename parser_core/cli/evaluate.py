"""`espalier evaluate`: EVALB's figures for a file of trees, or for a model from words alone."""

import argparse
from pathlib import Path

from parser_core.basics.errors import InputError
from parser_core.cli.common import (
    add_scoring_options,
    chosen_setup,
    open_parser,
    print_json,
    read_pairs,
    with_progress,
)
from parser_core.parsing.parser import Parser
from parser_core.trees.completion_scores import EmptyScore, score_empty_elements
from parser_core.trees.scoring import Score, score_sentence, without_repeats
from parser_core.trees.tree import Tree
from parser_core.trees.wordless import empty_leaves

_ROW = "{:>6} {:>5} {:>7} {:>9} {:>7} {:>5} {:>9} {:>8} {:>5} {:>10}"


def configure(parser: argparse.ArgumentParser) -> None:
    add_scoring_options(parser)
    parser.add_argument(
        "predicted", type=Path, nargs="?", metavar="PREDICTED", help="default: the model parses GOLD's words"
    )
    parser.add_argument("--per-sentence", action="store_true", help="also give each sentence's figures")
    parser.add_argument(
        "--paper-preprocessing", action="store_true", help="count a bracket repeated over itself once"
    )


def run(arguments: argparse.Namespace) -> int:
    if arguments.predicted and arguments.model:
        raise InputError("give a file of predicted trees or a model, not both")
    given = read_pairs(arguments, arguments.predicted, for_model=not arguments.predicted)
    gold, predicted = [tree for tree, _ in given], [tree for _, tree in given if tree]
    completed = predicted
    if not arguments.predicted:
        predicted, completed = _parsed(open_parser(chosen_setup(arguments, arguments.gold)), gold)
    empty = [score_empty_elements(*pair) for pair in zip(gold, completed, strict=True)]
    all_empty = sum(empty, EmptyScore())
    if arguments.paper_preprocessing:
        gold, predicted = list(map(without_repeats, gold)), list(map(without_repeats, predicted))
    scores = [score_sentence(*pair, arguments.ignore_labels) for pair in zip(gold, predicted, strict=True)]
    total = sum(scores, Score())
    if arguments.json:
        each = [score.figures() | more.figures() for score, more in zip(scores, empty, strict=True)]
        print_json(
            total.figures() | all_empty.figures() | ({"per_sentence": each} if arguments.per_sentence else {})
        )
        return 0
    if arguments.per_sentence:
        _print_rows(gold, scores)
    print(f"Sentences        {total.sentences:>6}")
    print(f"Recall           {total.recall:6.2f}\nPrecision        {total.precision:6.2f}")
    print(f"F1               {total.f1:6.2f}\nExact match      {total.exact:6.2f}")
    print(f"Average crossing {total.crossing / total.sentences:6.2f}\nTags             {total.tagging:6.2f}")
    if total.gold_function_tags:
        print(f"Function tag F1  {total.function_tag_f1:6.2f}")
    if all_empty.gold and all_empty.predicted:
        print(
            "Empty element F1 {empty_elements:6.2f}\nWith antecedents {antecedents:6.2f}".format(
                **all_empty.figures()
            )
        )
    return 0


def _parsed(parser: Parser, gold: list[Tree]) -> tuple[list[Tree], list[Tree]]:
    """The model's trees as `parse` gives them and, where there are empty elements to score, completed."""
    if not (parser.completer and any(map(empty_leaves, gold))):
        trees = list(with_progress(parser.parse(tree.words for tree in gold), len(gold)))
        return trees, trees
    skeletons, completed = [], []
    for tree in with_progress(gold, len(gold)):
        analysis = parser.analyze(tree.words)
        skeletons.append(analysis.decode())
        completed.append(analysis.complete(skeletons[-1]))
    return skeletons, completed


def _print_rows(gold: list[Tree], scores: list[Score]) -> None:
    names = ("recall", "precision", "matched", "gold", "predicted", "crossing", "words", "right_tags")
    print(_ROW.format("", "length", *names))
    for number, (tree, score) in enumerate(zip(gold, scores, strict=True), 1):
        counts = (getattr(score, name) for name in names[2:])
        print(_ROW.format(number, len(tree.words), f"{score.recall:.2f}", f"{score.precision:.2f}", *counts))
    print()
