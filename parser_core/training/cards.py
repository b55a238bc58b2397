"""The card that says how a model was made."""

import datetime
from pathlib import Path
from typing import Any

from parser_core.models import format as model_format
from parser_core.training.checkpoint import RunProgress
from parser_core.training.data import Data
from parser_core.training.job import Job
from parser_core.trees.scoring import Score
from parser_core.version import VERSION


def inherited_fields(start: Path) -> dict[str, Any]:
    """What stays true of a model that is trained further: where it comes from, and on what terms."""
    parent = model_format.read_card(start)
    kept: dict[str, Any] = {key: parent[key] for key in ("credits", "licence") if key in parent}
    return {"adapted_from": parent["name"], **kept}


def make_card(
    job: Job, start: Path | None, data: Data, progress: RunProgress, dev: Score, kept_start: bool
) -> dict[str, Any]:
    corpora = [
        {
            "corpus": source.shared_name,
            "sentences": len(examples),
            "words": sum(len(example.words) for example in examples),
            "weight": source.weight,
            "parser_output": source.silver,
            **({"convention": source.convention} if source.convention else {}),
        }
        for source, examples in zip(job.sources, data.sources, strict=True)
    ]
    card = {
        "created": datetime.date.today().isoformat(),
        "espalier_version": VERSION,
        "note": "Training did not improve on dev, so the parser is the starting model's."
        if kept_start
        else None,
        "training_data": corpora,
        "training": {
            "seed": job.seed,
            "words_seen": progress.words,
            "minutes": round(progress.seconds / 60, 1),
            "ignored_labels": list(job.ignore_labels),
        },
        "dev": dev.figures(),
        **(inherited_fields(start) if start else {}),
    }
    return {key: value for key, value in card.items() if value is not None}
