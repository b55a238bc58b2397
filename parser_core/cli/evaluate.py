"""`espalier evaluate`: EVALB's figures for a file of trees, or for a model from words alone."""

import argparse
from itertools import compress
from pathlib import Path

from parser_core.basics.errors import InputError, blaming
from parser_core.cli.common import add_scoring_options, chosen_setup, open_parser
from parser_core.cli.printing import print_json, tell, with_progress
from parser_core.cli.scored_pairs import ScoredPair, read_pairs
from parser_core.corpus.sources import read_text
from parser_core.parsing.parser import Parser
from parser_core.project.file import find_project
from parser_core.trees.completion_scores import EmptyScore, score_empty_elements
from parser_core.trees.scoring import Score, score_sentence, without_repeats
from parser_core.trees.scoring_rules import ScoringRules, read_parameters
from parser_core.trees.tree import Tree
from parser_core.trees.wordless import empty_leaves

_ROW = "{:>6} {:>5} {:>7} {:>9} {:>7} {:>5} {:>9} {:>8} {:>5} {:>10}"


def configure(parser: argparse.ArgumentParser) -> None:
    add_scoring_options(parser)
    parser.add_argument(
        "predicted", type=Path, nargs="?", metavar="PREDICTED", help="default: the model parses GOLD's words"
    )
    parser.add_argument("-p", "--parameters", type=Path, metavar="FILE", help="an EVALB parameter file")
    parser.add_argument("--per-sentence", action="store_true", help="also give each sentence's figures")
    parser.add_argument(
        "--paper-preprocessing", action="store_true", help="count a bracket repeated over itself once"
    )


def _rules(arguments: argparse.Namespace) -> ScoringRules:
    if arguments.parameters:
        with blaming(arguments.parameters):
            return read_parameters(read_text(arguments.parameters))
    return find_project(arguments.gold).scoring_rules


def run(arguments: argparse.Namespace) -> int:
    if arguments.predicted and arguments.model:
        raise InputError("give a file of predicted trees or a model, not both")
    rules = _rules(arguments)
    pairs = read_pairs(arguments, arguments.predicted, rules, for_model=not arguments.predicted)
    left_out = [pair for pair in pairs if pair.problem]
    for pair in left_out:
        tell(f"{pair.problem}; sentence {pair.number} is left out")
    pairs = [pair for pair in pairs if not pair.problem]
    gold = [pair.gold for pair in pairs]
    predicted = completed = [pair.predicted for pair in pairs if pair.predicted]
    if not arguments.predicted:
        predicted, completed = _parsed(open_parser(chosen_setup(arguments, arguments.gold)), gold)
    empty = [score_empty_elements(*pair) for pair in zip(gold, completed, strict=True)]
    if arguments.paper_preprocessing:
        gold, predicted = list(map(without_repeats, gold)), list(map(without_repeats, predicted))
    scores = [
        score_sentence(*pair, arguments.ignore_labels, rules) for pair in zip(gold, predicted, strict=True)
    ]
    total, all_empty, short = sum(scores, Score()), sum(empty, EmptyScore()), None
    if rules.cutoff is not None:
        lengths = (sum(tag not in rules.deleted_for_length for tag in tree.tags) for tree in gold)
        short = sum(compress(scores, (length <= rules.cutoff for length in lengths)), Score())
    if arguments.json:
        report: dict[str, object] = {**total.figures(), **all_empty.figures()}
        report["left_out"] = [pair.number for pair in left_out]
        if short is not None:
            report["within_cutoff"] = {"cutoff": rules.cutoff, **short.figures()}
        if arguments.per_sentence:
            report["per_sentence"] = [
                {"number": pair.number, **score.figures(), **more.figures()}
                for pair, score, more in zip(pairs, scores, empty, strict=True)
            ]
        print_json(report)
    else:
        if arguments.per_sentence:
            _print_rows(pairs, scores)
        _print_figures(total, len(left_out))
        if all_empty.gold and all_empty.predicted:
            print("Empty element F1 {empty_elements:6.2f}".format(**all_empty.figures()))
            print("With antecedents {antecedents:6.2f}".format(**all_empty.figures()))
        if short is not None:
            print(f"\nUp to {rules.cutoff} words")
            _print_figures(short)
    return 1 if left_out else 0


def _print_figures(total: Score, left_out: int = 0) -> None:
    print(f"Sentences        {total.sentences:>6}")
    if left_out:
        print(f"Left out         {left_out:>6}")
    print(f"Recall           {total.recall:6.2f}\nPrecision        {total.precision:6.2f}")
    print(f"F1               {total.f1:6.2f}\nExact match      {total.exact:6.2f}")
    print(f"Average crossing {total.crossing / (total.sentences or 1):6.2f}")
    print(f"Tags             {total.tagging:6.2f}")
    if total.gold_function_tags:
        print(f"Function tag F1  {total.function_tag_f1:6.2f}")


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


def _print_rows(pairs: list[ScoredPair], scores: list[Score]) -> None:
    names = ("recall", "precision", "matched", "gold", "predicted", "crossing", "words", "right_tags")
    print(_ROW.format("", "length", *names))
    for (number, tree, *_), score in zip(pairs, scores, strict=True):
        counts = (getattr(score, name) for name in names[2:])
        print(_ROW.format(number, len(tree.words), f"{score.recall:.2f}", f"{score.precision:.2f}", *counts))
    print()
