"""The pairs of trees that `evaluate` scores. As in EVALB, one that cannot be scored is named and left out."""

from collections.abc import Iterator
from itertools import compress
from pathlib import Path
from typing import NamedTuple

from parser_core.basics.errors import InputError
from parser_core.cli.common import Placed
from parser_core.corpus.reading import scan_trees
from parser_core.corpus.sentence import is_placeholder
from parser_core.corpus.sources import read_bytes
from parser_core.parsing.parser import check_words
from parser_core.parsing.word_forms import plain_form
from parser_core.trees.scoring import scored_words
from parser_core.trees.scoring_rules import ScoringRules
from parser_core.trees.tree import Tree


class Pair(NamedTuple):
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


def with_parses(gold: list[Placed], gold_name: Path, path: Path, rules: ScoringRules) -> Iterator[Pair]:
    for number, (wanted, (file, line, tree)) in enumerate(
        zip(gold, _parses(path, len(gold), gold_name), strict=True), 1
    ):
        cause = _difference(wanted.tree, tree, rules)
        yield Pair(number, wanted.tree, tree, InputError(cause, file, line) if cause else None)


def to_parse(gold: list[Placed]) -> Iterator[Pair]:
    for number, (file, line, tree) in enumerate(gold, 1):
        try:
            check_words(tree.words)
        except InputError as error:
            yield Pair(number, tree, None, InputError(error.cause, file, line))
        else:
            yield Pair(number, tree)
