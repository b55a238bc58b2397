"""`espalier check`: count trees and words, and report damage and likely errors."""

import argparse
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from parser_core.basics.errors import InputError
from parser_core.checks.report import Warnings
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


@dataclass
class _FileReport:
    trees: int = 0
    word_count: int = 0
    words: list[list[str]] = field(default_factory=list)
    damage: list[Damage] = field(default_factory=list)


def _read(path: Path, keep_words: bool, warnings: Warnings) -> dict[Path, _FileReport]:
    reports: dict[Path, _FileReport] = {}
    for file, line, item in scan_trees(path):
        report = reports.setdefault(file, _FileReport())
        if isinstance(item, Damage):
            report.damage.append(item)
            continue
        words = [part for word in item.words for part in word.split(" ")]
        report.trees += 1
        warnings.add(file, line, report.trees + len(report.damage), item)
        report.word_count += len(words)
        if keep_words:
            report.words.append(words)
    if not any(report.trees for report in reports.values()):
        for file, report in reports.items():
            if report.damage[0].too_deep:
                raise InputError(TOO_DEEP, file, report.damage[0].line)
    return reports


def _as_json(reports: dict[Path, _FileReport]) -> dict[str, Any]:
    damaged = [(file, damage) for file, report in reports.items() for damage in report.damage]
    return {
        "trees": sum(report.trees for report in reports.values()),
        "word_count": sum(report.word_count for report in reports.values()),
        "words": [words for report in reports.values() for words in report.words],
        "damaged_at_lines": [damage.line for _, damage in damaged],
        "damage": [
            {"file": str(file), "line": damage.line, "cause": damage.cause} for file, damage in damaged
        ],
        "files": [
            {
                "file": str(file),
                "trees": report.trees,
                "word_count": report.word_count,
                "damaged_at_lines": [damage.line for damage in report.damage],
            }
            for file, report in reports.items()
        ],
    }


def _count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def run(arguments: argparse.Namespace) -> int:
    warnings = Warnings(arguments.input, arguments.model, arguments.guidelines)
    result = _as_json(_read(arguments.input, arguments.json, warnings))
    result["warnings"] = warnings.report()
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
