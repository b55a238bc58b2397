"""What to train. The menu, the command and the bundled script all describe a run with this."""

from __future__ import annotations

import json
import math
import os
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from parser_core.basics.errors import InputError
from parser_core.basics.files import real_path, shared_name
from parser_core.models import format as model_format
from parser_core.models.format import ARCHITECTURES
from parser_core.upgrades import versions


@dataclass(frozen=True)
class TrainingSource:
    path: str
    weight: float = 1.0  # the share of it that one epoch takes
    silver: bool = False  # the trees are a parser's output
    convention: str = ""  # a name for the way its trees are drawn, where the sources disagree
    name: str = ""  # for the model's card
    # The labels that set its convention apart. Sentences without them also teach the model's own convention.
    notation: tuple[str, ...] = ()

    @property
    def shared_name(self) -> str:
        return self.name or shared_name(os.path.abspath(self.path))

    def under(self, corpora: Path) -> TrainingSource:
        """A path inside the folder of corpora names no user, so the card may have all of it."""
        is_inside = not Path(self.path).anchor and ".." not in Path(self.path).parts
        return replace(
            self, path=str(corpora / self.path), name=self.name or (self.path if is_inside else "")
        )


@dataclass(frozen=True)
class Job:
    sources: tuple[TrainingSource, ...]
    output: str
    dev: tuple[str, ...] = ()  # With none, some of the training sentences are held out.
    architecture: str | None = None
    start_from: str | None = None
    encoder: str | None = None
    vectors: str | None = None
    use_tags: bool = True
    hidden: int | None = None
    minutes: float | None = None
    epochs: float | None = None
    rate: float | None = None  # a share of a new network's learning rates; None: by how well the start fits
    seed: int = 1
    ignore_labels: tuple[str, ...] = ()
    max_words: int = 120
    variations: bool | None = None  # None: only when fine-tuning a pretrained encoder for the first time
    freeze_encoder: bool = False
    encoder_layers: int | None = None  # only so many of a pretrained encoder are kept, from the bottom
    frozen_layers: int | None = None  # the lowest layers of the encoder, which then cost a third as much
    paper_preprocessing: bool = False
    fan_in_sgd: bool = False
    resume: bool = False
    baseline: str | None = None  # the model that a new one is compared with
    count_fixes: bool = False  # also compare by the simulated annotator's fixes
    card: dict[str, Any] = field(default_factory=dict)  # fields to add to the model card

    @property
    def workspace(self) -> Path:
        """Holds the checkpoint and the best model so far, until the run has ended."""
        output = real_path(self.output)
        return output.with_name(f".{output.name}.training")

    def under(self, corpora: Path) -> Job:
        """The job with its relative treebank paths taken from that folder."""
        sources = tuple(source.under(corpora) for source in self.sources)
        return replace(self, sources=sources, dev=tuple(str(corpora / path) for path in self.dev))

    def check(self) -> None:
        if not self.sources:
            raise InputError("name at least one treebank file or folder to train on")
        names = ("minutes", "epochs", "rate", "hidden", "max_words", "encoder_layers", "frozen_layers")
        amounts = [(name, getattr(self, name)) for name in names]
        for name, amount in [*amounts, *(("a weight", source.weight) for source in self.sources)]:
            if amount is not None and not 0 < amount < math.inf:
                raise InputError(f"{name} must be a number above 0, not {amount}")
        if not 0 <= self.seed < 2**63:
            raise InputError(f"the seed must be a whole number from 0 up, not {self.seed}")
        if self.architecture not in (None, *ARCHITECTURES):
            raise InputError(
                f"there is no architecture {self.architecture}; choose from {', '.join(ARCHITECTURES)}"
            )

    def starting_model(self) -> Path | None:
        """The model that the job adapts, or None for a new one. By default it is the embedded model."""
        if self.start_from and self.encoder:
            raise InputError("start from a model or from an encoder, not from both")
        if self.encoder and self.architecture not in (None, "gtn"):
            raise InputError(
                f"{self.architecture} has no encoder; to start from its word vectors, use --vectors"
            )
        name = self.start_from or (
            model_format.MULTILINGUAL if self.architecture == model_format.HEADS else None
        )
        if name is None and (self.encoder or self.architecture not in (None, "gtn")):
            return None
        folder = model_format.find_model(name)
        architecture = model_format.read_manifest(folder)["architecture"]
        if self.architecture not in (None, architecture):
            raise InputError(f"this model's architecture is {architecture}, not {self.architecture}", folder)
        if self.vectors:
            raise InputError("word vectors can only start a new model of an architecture without an encoder")
        return folder

    def to_json(self) -> dict[str, Any]:
        return {"format_version": versions.JOB.number, **asdict(self)}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Job:
        values = {"output": "", **data}
        versions.JOB.refuse_newer(values.pop("format_version", 0))
        sources = tuple(
            TrainingSource(**_typed(TrainingSource, source)) for source in values.pop("sources", ())
        )
        return cls(sources, **_typed(cls, values))


_JSON_TYPES: dict[str, tuple[type, ...]] = {
    "str": (str,),
    "int": (int,),
    "float": (int, float),
    "bool": (bool,),
    "None": (type(None),),
    "tuple[str, ...]": (list, tuple),
    "dict[str, Any]": (dict,),
}


def _typed(kind: type[Job | TrainingSource], values: dict[str, Any]) -> dict[str, Any]:
    """Jobs are also written by hand, so each value is held against its field's type."""
    types = {each.name: str(each.type) for each in fields(kind)}
    for key, value in values.items():
        if key not in types:
            raise InputError(f"a job has no field named {key}")
        fits = any(isinstance(value, _JSON_TYPES[part]) for part in types[key].split(" | "))
        if not fits or (isinstance(value, list) and not all(isinstance(item, str) for item in value)):
            raise InputError(f"the job's {key} cannot be {json.dumps(value)}")
    return {key: tuple(value) if isinstance(value, list) else value for key, value in values.items()}


def read_job(path: Path) -> Job:
    try:
        return Job.from_json(json.loads(path.read_bytes()))
    except InputError as error:
        raise InputError(error.cause, path) from error
    except ValueError as error:
        raise InputError("this is not JSON", path, getattr(error, "lineno", None)) from error
    except (TypeError, AttributeError) as error:
        raise InputError("this does not describe a training job", path) from error
