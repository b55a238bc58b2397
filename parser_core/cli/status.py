"""`espalier status`: how far the annotation of some files has come."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

from parser_core.cli.common import print_json, printable
from parser_core.corpus.collection import Corpus
from parser_core.corpus.sentence import Status
from parser_core.corpus.storage.stored import StoredDocument

_COLUMNS = (Status.ACCEPTED, Status.IN_PROGRESS, Status.FLAGGED, Status.UNTOUCHED)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", type=Path, metavar="FILE", nargs="+", help="bracket files or folders")
    parser.add_argument("--json", action="store_true", help="print one JSON object, with every sentence")


def _sentences(document: StoredDocument, file: str) -> list[dict[str, Any]]:
    return [
        {
            "file": file,
            "number": at + 1,
            "status": annotation.status,
            "comment": annotation.comment,
            "fixes": annotation.fixes,
            "annotator": annotation.annotator,
            "notice": annotation.notice,
            "damaged": document.is_damaged(at),
        }
        for at, annotation in enumerate(map(document.state, range(len(document))))
    ]


def _summary(sentences: list[dict[str, Any]]) -> dict[str, Any]:
    statuses = Counter(sentence["status"] for sentence in sentences)
    annotators = Counter(sentence["annotator"] for sentence in sentences if sentence["annotator"])
    return {
        "total": len(sentences),
        "counts": {status.value: statuses[status] for status in _COLUMNS},
        "annotators": dict(annotators.most_common()),
    }


def _print_table(headings: list[str], rows: Iterable[tuple[str, Iterable[int]]]) -> None:
    lines = [headings, *([printable(name), *(f"{count:,}" for count in counts)] for name, counts in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for name, *counts in lines:
        print(name.ljust(widths[0]), *map(str.rjust, counts, widths[1:]), sep="  ")


def _print_report(report: dict[str, Any]) -> None:
    files = report["files"] + [report | {"file": "all"}] * (len(report["files"]) > 1)
    rows = ((file["file"], [file["total"], *file["counts"].values()]) for file in files)
    _print_table(["file", "sentences", *_COLUMNS], rows)
    if report["annotators"]:
        print()
        _print_table(
            ["annotator", "accepted"], ((name, [count]) for name, count in report["annotators"].items())
        )
    if flagged := [sentence for sentence in report["sentences"] if sentence["status"] is Status.FLAGGED]:
        print()
    for sentence in flagged:
        print(printable("{file}, sentence {number}: flagged: {comment}".format(**sentence).rstrip(": ")))


def run(arguments: argparse.Namespace) -> int:
    files, sentences = [], []
    corpus = Corpus(arguments.files)
    for path in corpus.files:
        with closing(StoredDocument.open(path)) as document:
            own = _sentences(document, str(path))
            files.append({"file": str(path), **_summary(own), "notices": document.notices})
            sentences += own
    for notice in corpus.notices:
        print(f"espalier: {notice}", file=sys.stderr)
    for file in files:
        for notice in file["notices"]:
            print(f"espalier: {file['file']}: {notice}", file=sys.stderr)
    report = {**_summary(sentences), "files": files, "sentences": sentences}
    (print_json if arguments.json else _print_report)(report)
    return 0
