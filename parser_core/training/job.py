"""What to train. The menu, the command and the bundled script all describe a run with this."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Source:
    path: str
    weight: float = 1.0  # the share of it that one epoch takes
    silver: bool = False  # the trees are a parser's output


@dataclass(frozen=True)
class Job:
    sources: tuple[Source, ...]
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
    seed: int = 1
    ignore_labels: tuple[str, ...] = ()
    max_words: int = 120
    variations: bool | None = None  # None: only when fine-tuning a pretrained encoder for the first time
    freeze_encoder: bool = False
    paper_preprocessing: bool = False
    fan_in_sgd: bool = False
    resume: bool = False
    card: str | None = None  # a JSON file of fields to add to the model card

    @property
    def workspace(self) -> Path:
        """Holds the checkpoint and the best model so far, until the run has ended."""
        output = Path(self.output).resolve()
        return output.with_name(f".{output.name}.training")

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Job:
        fields = {key: tuple(value) if isinstance(value, list) else value for key, value in data.items()}
        return cls(**fields | {"sources": tuple(Source(**source) for source in data["sources"])})
