"""The check of a job's data that comes before training. Nothing here loads torch."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from parser_core.learning.clashes import find_clash
from parser_core.models import format as model_format
from parser_core.parsing.examples import Example
from parser_core.training.data import Data
from parser_core.training.job import Job
from parser_core.trees.labels import category

_MOST_DAMAGE_LISTED = 100
_FEW_DEV_SENTENCES = 30
_FEW_WORDS_FOR_A_NEW_MODEL = 20_000
_RARE = 5
_MOST_COMPARED = 2000  # trees, in looking for a clash of schemes


def _labels(examples: Sequence[Example]) -> Counter[str]:
    return Counter(
        category(label) for example in examples for chain in example.labels.values() for label in chain
    )


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:12]) + (f" and {len(names) - 12} more" if len(names) > 12 else "")


def _sentences(count: int, kind: str = "") -> str:
    return " ".join(filter(None, [f"{count:,}", kind, "sentence" if count == 1 else "sentences"]))


def inspect_data(job: Job, start: Path | None, data: Data) -> dict[str, Any]:
    """The "checked" event: counts, what is new to the starting model, and warnings in plain words."""
    examples = data.examples
    dev = [Example.from_tree(tree, job.ignore_labels) for tree in data.dev]
    labels = _labels(examples)
    tags = Counter(tag for example in examples for tag in example.tags if tag)
    card = model_format.read_card(start) if start else {"labels": labels, "tags": tags}
    found = {
        "event": "checked",
        "sentences": len(examples),
        "words": sum(len(example.words) for example in examples),
        "dev_sentences": len(dev),
        "dev_words": sum(len(example.words) for example in dev),
        "held_out": data.held_out,
        "labels": len(labels),
        "tags": len(tags),
        "new_labels": {name: n for name, n in labels.most_common() if name not in card["labels"]},
        "new_tags": {name: n for name, n in tags.most_common() if name not in card["tags"]},
        "dev_only_labels": [
            name for name in _labels(dev) if name not in labels and name not in card["labels"]
        ],
        "overlap": data.overlap,
        "overlap_left": data.overlap_left,
        "too_long": data.too_long,
        "unparsed": data.unparsed,
        "unreviewed": data.unreviewed,
        "damaged": len(data.damage),
        "damage": list(data.damage[:_MOST_DAMAGE_LISTED]),
    }
    clash = find_clash(data.trees[:_MOST_COMPARED])
    return found | {"warnings": [*([str(clash)] if clash else []), *_warnings(found, job, start)]}


def describe_data(found: dict[str, Any]) -> list[str]:
    """A "checked" event's counts, as lines of text."""
    held_out = ", held out from the training data" if found["held_out"] else ""
    lines = [
        f"Training data: {_sentences(found['sentences'])}, {found['words']:,} words, {found['labels']} labels, "
        f"{found['tags']} tags.",
        f"Dev set: {_sentences(found['dev_sentences'])}, {found['dev_words']:,} words{held_out}.",
    ]
    new = {"labels": list(found["new_labels"]), "tags": list(found["new_tags"])}
    return lines + [f"New {kind}: {_listed(names)}." for kind, names in new.items() if names]


def describe_completion(figures: dict[str, Any]) -> str:
    """What a run or an update reports of its completion."""
    now, before = (sum(figures.get(key, {}).values()) for key in ("edits_per_100_words", "edits_before"))
    change = f" (from {before:.2f})" if "edits_before" in figures else ""
    return f"Completion leaves {now:.2f} edits per 100 words{change} on right skeletons."


def _warnings(found: dict[str, Any], job: Job, start: Path | None) -> list[str]:
    rare = [name for name, count in found["new_labels"].items() if count < _RARE]
    warnings = [
        (found["damaged"], f"Left out as damaged: {_sentences(found['damaged'])}."),
        (found["unparsed"], f"Left out for want of a tree: {_sentences(found['unparsed'])}."),
        (found["unreviewed"], f"Left out as predicted and not accepted: {_sentences(found['unreviewed'])}."),
        (
            found["too_long"],
            f"Left out as longer than {job.max_words} words: {_sentences(found['too_long'])}.",
        ),
        (
            found["overlap"],
            f"Left out of the {found['overlap_left']}, as both it and the "
            f"{'dev set' if found['overlap_left'] == 'training data' else 'training data'} had them: "
            f"{_sentences(found['overlap'])}.",
        ),
        (
            found["dev_sentences"] < _FEW_DEV_SENTENCES,
            f"With only {_sentences(found['dev_sentences'], 'dev')}, the figures will be rough.",
        ),
        (rare, f"New labels with too few examples to learn well, or typing errors: {_listed(rare)}."),
        (found["dev_only_labels"], f"Labels found only in the dev set: {_listed(found['dev_only_labels'])}."),
        (
            start is None and found["words"] < _FEW_WORDS_FOR_A_NEW_MODEL,
            f"A new model from only {found['words']:,} words will make many mistakes.",
        ),
    ]
    return [text for applies, text in warnings if applies]
