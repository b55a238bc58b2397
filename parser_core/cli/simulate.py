"""`espalier simulate`: the fixes that a simulated annotator needs, with and without re-decoding."""

import argparse
from dataclasses import asdict
from pathlib import Path

from parser_core.cli.common import add_scoring_options, chosen_setup, open_parser
from parser_core.cli.printing import print_json, with_progress
from parser_core.cli.scored_pairs import read_pairs
from parser_core.parsing.latitude import Mode
from parser_core.project.file import find_project
from parser_core.project.scheme import scheme_of
from parser_core.project.usage import Usage
from parser_core.training.simulation import (
    ORDERS,
    SimulatedEffort,
    simulate_sentence,
    simulate_whole_sentence,
)
from parser_core.trees.completion_scores import CompletionEdits
from parser_core.trees.scoring import percent
from parser_core.trees.scoring_rules import ScoringRules


def configure(parser: argparse.ArgumentParser) -> None:
    add_scoring_options(parser)
    parser.add_argument(
        "--order", choices=ORDERS, default="up", help="up: shortest first; down: from the left"
    )
    parser.add_argument(
        "--complete", action="store_true", help="count tags, function tags and empty elements too"
    )
    parser.add_argument("--gestures", action="store_true", help="also attach, coordinate and drag edges")
    parser.add_argument("--learn", action="store_true", help="learn each finished tree before the next")
    parser.add_argument("--repair", action="store_true", help="treat the first tree as loaded from a file")
    parser.add_argument("--draft", type=Path, metavar="FILE", help="start from these trees, not the model's")


def run(arguments: argparse.Namespace) -> int:
    pairs = read_pairs(arguments, arguments.draft, ScoringRules(), for_model=True)
    if problem := next((pair.problem for pair in pairs if pair.problem), None):
        raise problem
    parser = open_parser(chosen_setup(arguments, arguments.gold), arguments.learn)
    mode: Mode = "repair" if arguments.repair else "decode"
    golds = (pair.gold for pair in pairs)
    gestures = scheme_of(Usage(golds), find_project(arguments.gold)) if arguments.gestures else None
    helped = alone = SimulatedEffort()
    left = CompletionEdits()
    for _, gold, draft, _ in with_progress(pairs, len(pairs)):
        analysis = parser.analyze(gold.words)
        start = draft or analysis.decode()
        task = (analysis, gold, arguments.order, mode, start, arguments.ignore_labels, gestures)
        if arguments.complete:
            effort, edits = simulate_whole_sentence(*task)
            helped, left = helped + effort, left + edits
        else:
            helped += simulate_sentence(*task)
        alone += simulate_sentence(analysis, gold, arguments.order, "off", *task[4:])
        if arguments.learn:
            parser.learn(gold)
    saved = percent(alone.fixes - helped.fixes, alone.fixes)
    breaking = percent(helped.breaking, helped.redecodes)
    parts = {"brackets": helped.fixes, **asdict(left), "total": helped.fixes + left.total}
    rates = {name: round(percent(number, helped.words), 2) for name, number in parts.items()}
    if arguments.json:
        print_json(
            {
                "order": arguments.order,
                "mode": mode,
                **({"gestures": True} if gestures else {}),
                "sentences": len(pairs),
                "words": helped.words,
                "fixes_with_redecoding": helped.fixes,
                "fixes_without_redecoding": alone.fixes,
                "per_100_words_with_redecoding": round(helped.per_100_words, 2),
                "per_100_words_without_redecoding": round(alone.per_100_words, 2),
                "saved_percent": round(saved, 2),
                "breaking_redecodes_percent": round(breaking, 2),
                "broken_brackets": helped.broken,
                **({"edits": parts, "edits_per_100_words": rates} if arguments.complete else {}),
            }
        )
    else:
        manner = f"order {arguments.order}" + ", with gestures" * bool(gestures)
        print(f"Simulated annotator, {manner}: {len(pairs)} sentences, {helped.words} words")
        print(f"Without re-decoding {alone.fixes:>6} fixes, {alone.per_100_words:.2f} per 100 words")
        print(f"With re-decoding    {helped.fixes:>6} fixes, {helped.per_100_words:.2f} per 100 words")
        print(f"Saved {saved:.1f}%. {breaking:.1f}% of re-decodes broke a bracket that was right.")
        if arguments.complete:
            print(f"Edits to the complete tree, per 100 words: {rates.pop('total'):.2f}")
            for name, rate in rates.items():
                print(f"  {name.replace('_', ' '):<18}{parts[name]:>6} edits, {rate:.2f} per 100 words")
    return 0
