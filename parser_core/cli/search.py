"""`espalier search`: find nodes by tgrep or Tregex pattern, or by their words."""

import argparse
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from parser_core.basics.spreadsheets import csv_text
from parser_core.corpus.reading import warn_of_damage
from parser_core.formats.brackets.scanner import describe_damage
from parser_core.search.files import Stored, search, stored_trees
from parser_core.search.queries import read_query
from parser_core.search.reports import FEATURES, frequencies, match_table, matched_text


def configure(parser: argparse.ArgumentParser) -> None:
    # -NONE- and -LRB- are patterns, not options. argparse has no public way to be told so.
    parser._negative_number_matcher = re.compile(r"-[A-Z]")
    parser.add_argument("pattern", metavar="PATTERN", help="a tgrep pattern, such as 'NP < PP'")
    parser.add_argument("files", type=Path, metavar="FILE", nargs="+", help="bracket files or folders")
    language = parser.add_mutually_exclusive_group()
    for name, meaning in (("tregex", "a Tregex pattern"), ("words", "a run of words, in any case")):
        language.add_argument(
            f"--{name}", dest="language", action="store_const", const=name, help=f"PATTERN is {meaning}"
        )
    parser.add_argument("--node", default="", metavar="NAME", help="the matches are the nodes of this name")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--count", action="store_true", help="print the number of matching nodes alone")
    output.add_argument("--json", action="store_true", help="print one JSON object a match")
    output.add_argument("--csv", action="store_true", help="print a table, with a row for each match")
    output.add_argument(
        "--frequencies", choices=FEATURES, help="print a table that counts the matches by this"
    )


def _sound_trees(files: list[Path]) -> Iterator[tuple[Stored, str]]:
    for stored in stored_trees(files):
        if stored.sound:
            yield stored, stored.text
        else:
            cause = f"not searched: {describe_damage(stored.text, stored.line).cause}"
            warn_of_damage(stored.path, stored.line, cause)


def run(arguments: argparse.Namespace) -> int:
    query = read_query(arguments.pattern, arguments.language or "tgrep", arguments.node, arguments.csv)
    for remark in query.remarks:
        print(f"espalier: {remark}", file=sys.stderr)
    results = search(query, _sound_trees(arguments.files))
    if arguments.count:
        print(sum(found.count for _, found in results))
    elif arguments.csv or arguments.frequencies:
        named = (((str(stored.path), stored.number), found) for stored, found in results)
        feature = arguments.frequencies
        rows = [(feature, "count"), *frequencies(named, feature)] if feature else match_table(query, named)
        for row in rows:
            print(csv_text([row]).removesuffix("\r\n"))
    else:
        for stored, found in results:
            place = {"file": str(stored.path), "line": stored.line, "sentence": stored.number + 1}
            for match in found.matches:
                text = matched_text(found.tree, match)
                fields = place | {"start": match.start, "end": match.end, "match": text}
                print(json.dumps(fields) if arguments.json else f"{stored.path}:{stored.line}: {text}")
    return 0
