"""The pairs of trees that `evaluate` and `simulate` compare, and why a pair cannot be compared."""

import argparse
import math
from itertools import compress
from pathlib import Path
from typing import NamedTuple

from parser_core.basics.errors import InputError
from parser_core.cli.common import chosen_setup
from parser_core.cli.language import require_english
from parser_core.corpus.reading import scan_trees
from parser_core.corpus.sentence import is_placeholder
from parser_core.corpus.sources import read_bytes
from parser_core.parsing.parser import check_words
from parser_core.parsing.word_forms import plain_form
from parser_core.trees.scoring import scored_words
from parser_core.trees.scoring_rules import ScoringRules
from parser_core.trees.tree import Tree


class ScoredPair(NamedTuple):
    """With no `predicted` tree and no `problem`, the model is to parse the gold tree's words."""

    number: int
    gold: Tree
    predicted: Tree | None = None
    problem: InputError | None = None


def _parses(path: Path, wanted: int, gold_name: Path) -> list[tuple[Path, int, Tree | None]]:
    """None for a parse that failed. Parsers write that as (()), as a word of their own, or as an empty line."""
    found: list[tuple[Path, int, Tree | None]] = [
        (file, line, item if isinstance(item, Tree) and not is_placeholder(item) else None)
        for file, line, item in scan_trees(path)
        if not isinstance(item, Tree) or item.word_leaves()
    ]
    if len(found) == wanted:
        return found
    by_line = {line: tree for _, line, tree in found}
    if len(by_line) == len(found) and not path.is_dir() and len(read_bytes(path).splitlines()) == wanted:
        return [(path, line, by_line.get(line)) for line in range(1, wanted + 1)]
    raise InputError(f"it has {len(found)} sentences, and {gold_name} has {wanted}", path)


def _difference(gold: Tree, predicted: Tree | None, rules: ScoringRules) -> str:
    if predicted is None:
        return "the parse failed"
    try:
        kept = scored_words(gold, predicted, rules)
    except InputError as error:
        return error.cause
    for pair in zip(compress(gold.words, kept[0]), compress(predicted.words, kept[1]), strict=True):
        if len({plain_form(rules.equal_words.get(word, word)) for word in pair}) > 1:
            return f"the word {pair[1]!r} is {pair[0]!r} in the gold tree"
    return ""


def _gold_trees(path: Path) -> list[tuple[Path, int, Tree]]:
    """Those that have words. Damage is an error here: nothing can be scored against it."""
    found = []
    for file, line, item in scan_trees(path):
        if not isinstance(item, Tree):
            raise InputError(f"the tree is damaged: {item.cause}", file, line)
        if item.word_leaves():
            found.append((file, line, item))
    if not found:
        raise InputError("no tree here has words", path)
    return found


def _unparsable(gold: Tree) -> str:
    try:
        check_words(gold.words)
    except InputError as error:
        return error.cause
    return ""


def read_pairs(
    arguments: argparse.Namespace, other: Path | None, rules: ScoringRules, for_model: bool
) -> list[ScoredPair]:
    """Each gold tree with the `other` file's, if there is one."""
    gold, pairs = _gold_trees(arguments.gold), []
    if for_model:
        setup = chosen_setup(arguments, arguments.gold)
        require_english(setup, ((file, tree.words) for file, _, tree in gold))
    parses = (
        _parses(other, len(gold), arguments.gold) if other else [(file, line, None) for file, line, _ in gold]
    )
    for number, ((*_, wanted), (file, line, tree)) in enumerate(zip(gold, parses, strict=True), 1):
        if len(wanted.words) <= (arguments.max_words or math.inf):
            cause = _difference(wanted, tree, rules) if other else _unparsable(wanted)
            pairs.append(ScoredPair(number, wanted, tree, InputError(cause, file, line) if cause else None))
    if not pairs:
        raise InputError(f"no sentence has {arguments.max_words} words or fewer", arguments.gold)
    return pairs
