"""`espalier parse`: text in, trees out, as a stream."""

import argparse
import warnings
from collections.abc import Iterable, Iterator
from itertools import count, groupby, tee
from pathlib import Path

from parser_core.basics.errors import InputError, blaming
from parser_core.basics.files import is_same_file
from parser_core.cli.common import add_format_option, add_model_options, chosen_setup, open_parser
from parser_core.cli.language import require_english
from parser_core.cli.outputs import write_stream
from parser_core.cli.printing import with_progress
from parser_core.corpus.reading import DamageWarning, InputSentence, sentence_sources, sentences_of
from parser_core.corpus.sources import Source
from parser_core.formats.brackets.layout import Layout, spell
from parser_core.formats.brackets.writer import format_tree
from parser_core.formats.exchange.exported import Exported
from parser_core.formats.table import BRACKETS, format_for, written
from parser_core.formats.text.words_1995 import CUTS
from parser_core.parsing.parser import Parser, check_words
from parser_core.parsing.setup import Setup
from parser_core.trees.ids import new_id, with_id
from parser_core.trees.tree import Tree

_PSD_LAYOUT = Layout([spell("""\
( (IP-MAT (CONJ a)
          (NP (D b) (N c))
          (VB d)
          (PP (P e)
              (NP (NP (N f))
                  (NP (N g))))
          (. h))
  (ID i))""")])  # fmt: skip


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
            with blaming(sentence.path, sentence.line):
                check_words(sentence.words)
            yield sentence


def _parsed(
    sentences: Iterable[InputSentence], parser: Parser, complete: bool, psd: Path | None
) -> Iterator[Exported]:
    """Sentences without tags go in batches, whichever files they are from.

    For a `psd` file each keeps its ID, or gets one from that file's name and its place there.
    """
    path, number, places = None, 0, count(1)
    for has_tags, run in groupby(sentences, lambda sentence: sentence.tags is not None):
        behind, ahead = tee(run)
        if has_tags or complete:
            analyses = (parser.analyze(sentence.words, sentence.tags) for sentence in ahead)
            trees: Iterator = (it.complete(it.decode()) if complete else it.decode() for it in analyses)
        else:
            trees = parser.parse(sentence.words for sentence in ahead)
        for tree, sentence in zip(trees, behind, strict=True):
            path, number = sentence.path, number + 1 if sentence.path == path else 1
            if psd:
                tree = with_id(tree, sentence.id or new_id(psd.name, next(places)))
            yield Exported(tree, str(path), number, sentence.offsets)


def _as_psd(tree: Tree) -> bytes:
    """As CorpusSearch and Annotald want it: a bare wrapper, and a blank line after each tree."""
    return f"{format_tree(Tree('', tree.children), _PSD_LAYOUT)}\n\n".encode(errors="replace")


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
    output = arguments.output
    if output and any(is_same_file(output, source.path) for source in sources):
        raise InputError("the output would replace the input; choose another name", output)
    psd = output if format is BRACKETS and output and output.suffix.lower() == ".psd" else None
    trees = _parsed(_sentences(sources, arguments.tokenized, setup), open_parser(setup), setup.complete, psd)
    progress = with_progress(trees, total)
    write_stream(output, (_as_psd(each.tree) for each in progress) if psd else written(progress, format))
    return 0
