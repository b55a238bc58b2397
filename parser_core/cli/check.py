"""`espalier check`: count trees and words, and report damage and likely errors."""

import argparse
import json
from pathlib import Path
from typing import Any

from parser_core.basics.errors import InputError
from parser_core.checks.checker import Checker
from parser_core.corpus.reading import scan_trees
from parser_core.formats.brackets.reader import TOO_DEEP
from parser_core.formats.brackets.scanner import Damage


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", type=Path, metavar="FILE", help="a bracket file or a folder")
    parser.add_argument("--json", action="store_true", help="print one JSON object, with each tree's words")
    parser.add_argument("--model", metavar="M", help="the model whose labels and tags count as known")
    parser.add_argument(
        "--guidelines", action="store_true", help="also warn of missing and ill-fitting traces"
    )


def _report(path: Path, checker: Checker, keep_words: bool) -> dict[str, Any]:
    files: list[dict[str, Any]] = []
    lines: list[list[int]] = []  # of each file's sentences
    all_words, damaged = [], []
    for file, line, item in scan_trees(path):
        if not files or files[-1]["file"] != str(file):
            files.append({"file": str(file), "trees": 0, "word_count": 0, "damaged_at_lines": []})
            lines.append([])
        lines[-1].append(line)
        if isinstance(item, Damage):
            files[-1]["damaged_at_lines"].append(item.line)
            damaged.append((file, item))
            continue
        words = [part for word in item.words for part in word.split(" ")]
        files[-1]["trees"] += 1
        files[-1]["word_count"] += len(words)
        all_words += [words] * keep_words
        checker.add((len(files) - 1, len(lines[-1]) - 1), item)
    trees = sum(file["trees"] for file in files)
    if not trees and (deep := next(((file, it.line) for file, it in damaged if it.too_deep), None)):
        raise InputError(TOO_DEEP, *deep)
    warnings = [
        (files[file]["file"], lines[file][at], at + 1, problem.kind, problem.message)
        for (file, at), problem in checker.problems()
    ]
    faults = [(str(fault.path), fault.line, None, "project", fault.cause) for fault in checker.faults]
    fields = ("file", "line", "sentence", "kind", "message")
    return {
        "trees": trees,
        "word_count": sum(file["word_count"] for file in files),
        "words": all_words,
        "damaged_at_lines": [damage.line for _, damage in damaged],
        "damage": [
            {"file": str(file), "line": damage.line, "cause": damage.cause} for file, damage in damaged
        ],
        "files": files,
        "warnings": [dict(zip(fields, warning, strict=True)) for warning in (*faults, *warnings)],
    }


def _count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def run(arguments: argparse.Namespace) -> int:
    checker = Checker(arguments.input, arguments.model, arguments.guidelines)
    result = _report(arguments.input, checker, arguments.json)
    if arguments.json:
        print(json.dumps(result))
    else:
        for damage in result["damage"]:
            print(InputError(damage["cause"], damage["file"], damage["line"]))
        for warning in result["warnings"]:
            print(InputError(f"warning: {warning['message']}", warning["file"], warning["line"]))
        counts = [_count(len(result["files"]), "file")] if arguments.input.is_dir() else []
        counts += [_count(result["trees"], "tree"), _count(result["word_count"], "word")]
        counts.append(f"{len(result['damage']) or 'none'} damaged")
        counts += [_count(len(result["warnings"]), "warning")] if result["warnings"] else []
        print(f"{arguments.input}: {', '.join(counts)}")
    return 1 if result["damage"] else 0
