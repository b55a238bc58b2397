"""`espalier parse`: text in, trees out, as a stream."""

import argparse
import contextlib
import sys
import warnings
from collections.abc import Iterable, Iterator
from itertools import groupby, tee
from pathlib import Path
from typing import BinaryIO

from parser_core.basics.errors import InputError
from parser_core.basics.saving import atomic_writer
from parser_core.cli.common import (
    add_format_option,
    add_model_options,
    check_sentence,
    chosen_setup,
    open_parser,
    with_progress,
)
from parser_core.cli.language import require_english
from parser_core.cli.overwriting import also_inputs, keep_copies
from parser_core.corpus.reading import DamageWarning, InputSentence, sentence_sources, sentences_of
from parser_core.corpus.sources import Source
from parser_core.formats.exchange.exported import Exported
from parser_core.formats.table import format_for, written
from parser_core.formats.text.words_1995 import CUTS
from parser_core.parsing.parser import Parser
from parser_core.parsing.setup import Setup


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", type=Path, metavar="INPUT", help="text, a treebank, a folder, or -")
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="default: standard output")
    parser.add_argument("--tokenized", action="store_true", help="one sentence a line, words between spaces")
    parser.add_argument(
        "--empty-elements", action="store_true", help="predict empty elements and indices too"
    )
    add_format_option(parser)
    add_model_options(parser)


def _sentences(sources: list[Source], tokenized: bool, setup: Setup) -> Iterator[InputSentence]:
    for source in sources:
        for sentence in sentences_of(source, tokenized, CUTS[setup.edition]):
            check_sentence(sentence.words, sentence.path, sentence.line)
            yield sentence


def _parsed(sentences: Iterable[InputSentence], parser: Parser, complete: bool) -> Iterator[Exported]:
    """Sentences without tags go in batches, whichever files they are from."""
    path, number = None, 0
    for has_tags, run in groupby(sentences, lambda sentence: sentence.tags is not None):
        behind, ahead = tee(run)
        if has_tags or complete:
            analyses = (parser.analyze(sentence.words, sentence.tags) for sentence in ahead)
            trees: Iterator = (it.complete(it.decode()) if complete else it.decode() for it in analyses)
        else:
            trees = parser.parse(sentence.words for sentence in ahead)
        for tree, sentence in zip(trees, behind, strict=True):
            path, number = sentence.path, number + 1 if sentence.path == path else 1
            yield Exported(tree, str(path), number, sentence.offsets)


@contextlib.contextmanager
def _destination(output: Path | None, sources: list[Source]) -> Iterator[BinaryIO]:
    if output is None or str(output) == "-":
        yield sys.stdout.buffer
        return
    if any(also_inputs([source.path for source in sources if source.path], [output])):
        raise InputError("the output would replace the input; choose another name", output)
    with atomic_writer(output) as file:
        yield file
        keep_copies([], [output])


def run(arguments: argparse.Namespace) -> int:
    format = format_for(arguments.output, arguments.format)
    sources = sentence_sources(arguments.input, arguments.tokenized)
    setup = chosen_setup(arguments, arguments.input, arguments.empty_elements)
    # This pass refuses bad input before any work.
    total = require_english(
        setup, ((it.path, it.words) for it in _sentences(sources, arguments.tokenized, setup))
    )
    if not total:
        raise InputError("there are no sentences here", arguments.input)
    warnings.simplefilter("ignore", DamageWarning)
    with _destination(arguments.output, sources) as output:
        trees = _parsed(_sentences(sources, arguments.tokenized, setup), open_parser(setup), setup.complete)
        output.writelines(written(with_progress(trees, total), format))
    return 0
