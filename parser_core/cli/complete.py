"""`espalier complete`: add empty elements and indices to the trees that have none, and change nothing else."""

import argparse
from dataclasses import replace
from pathlib import Path

from parser_core.basics.errors import InputError
from parser_core.basics.limits import MAX_WORDS_TO_PARSE
from parser_core.cli.changing import open_trees, write_documents
from parser_core.cli.common import add_model_options, chosen_setup, open_parser
from parser_core.cli.language import require_english, require_known_tags
from parser_core.cli.outputs import add_output_option, input_files
from parser_core.cli.printing import tell, with_progress
from parser_core.corpus.document import Document
from parser_core.parsing.parser import Parser
from parser_core.trees.wordless import empty_leaves


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", type=Path, metavar="INPUT", help="a bracket file, a folder, or -")
    add_output_option(parser)
    add_model_options(parser)


def _complete(document: Document, at: int, parser: Parser) -> str | None:
    """Returns the cause if the tree had to be passed over."""
    sentence = document[at]
    tree = sentence.tree
    if len(sentence.words) > MAX_WORDS_TO_PARSE:
        return f"the sentence has more than {MAX_WORDS_TO_PARSE:,} words"
    if tree and tree.brackets() and not empty_leaves(tree):
        whole = parser.analyze(tree.words).completion.add_missing(tree, sentence.fixes)
        if whole != tree:
            document.replace(at, at + 1, [replace(sentence, tree=whole)])
    return None


def run(arguments: argparse.Namespace) -> int:
    documents = {file: open_trees(file) for file in input_files(arguments.input, arguments.output)}
    setup = chosen_setup(arguments, arguments.input, complete=True)
    require_english(setup, ((file, each.words) for file, document in documents.items() for each in document))
    parser = open_parser(setup)
    for file, document in documents.items():
        tags = [tag for each in document if each.tree for tag in each.tree.tags]
        require_known_tags(setup, parser.inventory.tag_ids, file, tags)
    notices = [
        InputError(notice, file) for file, document in documents.items() for notice in document.notices
    ]
    places = [(file, at) for file, document in documents.items() for at in range(len(document))]
    for file, at in with_progress(places, len(places)):
        if cause := _complete(documents[file], at, parser):
            notices.append(InputError(f"{cause}; copied as it is", file, documents[file].line(at)))
    write_documents(documents, arguments.input, arguments.output)
    tell(*notices)
    return 0
