"""`espalier status`: how far the annotation and the review of some files have come."""

import argparse
from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

from parser_core.cli.printing import print_json, printable, tell
from parser_core.corpus.collection import Corpus
from parser_core.corpus.comments import open_text
from parser_core.corpus.sentence import Status
from parser_core.corpus.state.review import SENT_BACK, signed_standing, standing, why_waiting
from parser_core.corpus.storage.stored import StoredDocument

_STATUSES = (Status.ACCEPTED, Status.IN_PROGRESS, Status.FLAGGED, Status.UNTOUCHED)
_REVIEW = ("reviewed", SENT_BACK)
Json = dict[str, Any]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", type=Path, metavar="FILE", nargs="+", help="bracket files or folders")
    parser.add_argument("--for", dest="person", metavar="NAME", help="list what waits for this person")
    parser.add_argument("--json", action="store_true", help="print one JSON object, with every sentence")


def _sentence(document: StoredDocument, at: int, person: str | None) -> Json:
    state = document.state(at)
    return {
        "number": at + 1,
        "status": state.status,
        "review": standing(state) if standing(state) in _REVIEW else "",
        "word_count": document.word_count(at),
        "comment": open_text(state.comments),
        "comments": [comment.to_json() for comment in state.comments],
        "fixes": state.fixes,
        "annotator": state.annotator,
        "reviewer": state.reviewer or state.sent_back_by,
        "notice": state.notice,
        "damaged": document.is_damaged(at),
    } | ({} if person is None else {"waiting": why_waiting(state, person)})


def _line(document: StoredDocument, at: int, person: str | None) -> str:
    """What the report says of a sentence that needs somebody's eye."""
    state = document.state(at)
    flag = signed_standing(state) if state.status is Status.FLAGGED else ""
    why = flag if person is None else why_waiting(state, person)
    if not why:
        return ""
    return ": ".join(filter(None, [f"sentence {at + 1}", why, open_text(state.comments, signed=True)]))


def _summary(sentences: list[Json]) -> Json:
    counts: Counter[str] = Counter()
    words: Counter[str] = Counter()
    for sentence in sentences:
        for kind in ("total", sentence["status"], sentence["review"]):
            counts[kind] += 1
            words[kind] += sentence["word_count"]

    def people(role: str) -> dict[str, int]:
        names = (each[role] for each in sentences if each[role] and each["status"] is Status.ACCEPTED)
        return dict(Counter(names).most_common())

    return {
        "total": len(sentences),
        "counts": {status.value: counts[status] for status in _STATUSES},
        "review": {kind: counts[kind] for kind in _REVIEW},
        "words": {str(kind): words[kind] for kind in ("total", *_STATUSES, *_REVIEW)},
        "annotators": people("annotator"),
        "reviewers": people("reviewer"),
    }


def _print_table(headings: list[str], rows: Iterable[tuple[str, Iterable[int]]]) -> None:
    lines = [headings, *([printable(name), *(f"{count:,}" for count in counts)] for name, counts in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for name, *counts in lines:
        print(name.ljust(widths[0]), *map(str.rjust, counts, widths[1:]), sep="  ")


def _print_report(report: Json) -> None:
    files = report["files"] + [report | {"file": "all"}] * (len(report["files"]) > 1)
    review = _REVIEW if any(report["review"].values()) else ()
    rows = [
        (each["file"], [each["total"], *each["counts"].values(), *map(each["review"].get, review)])
        for each in files
    ]
    rows.append(("in words", [report["words"][kind] for kind in ("total", *_STATUSES, *review)]))
    _print_table(["file", "sentences", *_STATUSES, *review], rows)
    for role, deed in (("annotator", "accepted"), ("reviewer", "reviewed")):
        if people := report[f"{role}s"]:
            print()
            _print_table([role, deed], ((name, [count]) for name, count in people.items()))


def run(arguments: argparse.Namespace) -> int:
    files, sentences, lines = [], [], []
    corpus, person = Corpus(arguments.files), arguments.person
    tell(*corpus.notices)
    for path in corpus.files:
        with closing(StoredDocument.open(path)) as document:
            own = [{"file": str(path), **_sentence(document, at, person)} for at in range(len(document))]
            lines += [
                f"{path}, {line}" for at in range(len(document)) if (line := _line(document, at, person))
            ]
            files.append({"file": str(path), **_summary(own), "notices": document.notices})
            sentences += own
        for notice in document.notices:
            tell(f"{path}: {notice}")
    report = {**_summary(sentences), "files": files, "sentences": sentences}
    if arguments.json:
        print_json(report)
    elif person is not None:
        print(*map(printable, lines or [f"Nothing waits for {person}."]), sep="\n")
    else:
        _print_report(report)
        for line in lines and ["", *lines]:
            print(printable(line))
    return int(any(sentence["damaged"] for sentence in sentences))
