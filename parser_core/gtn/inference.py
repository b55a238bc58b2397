"""What decoding needs from a scorer, as NumPy arrays. Decoding therefore never has to load torch."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from parser_core.gtn.layout import Indices
from parser_core.gtn.shortlist import Scores
from parser_core.parsing.examples import Inventory

Array = TypeVar("Array")


@dataclass(frozen=True)
class Reading(Generic[Array]):
    """What a scorer computes once for a batch of sentences and their given tags, words end to end."""

    offsets: list[int]  # where each sentence starts, and where the last one ends
    words: tuple[Array, ...]  # each [words, any width]
    summary: Array  # [words, width], for the function tagger


class Inference(ABC):
    """The methods are those of `Scorer`."""

    architecture: str
    inventory: Inventory
    transitions: Scores  # [from, to]
    initial: Scores
    settings: Mapping[str, Any]
    conventions: Sequence[Scores]  # what each but the model's own adds to an encoded word
    takes_stand_ins = True  # which are English words
    # On a level with no chunk, the span head says what comes next. A tagger of few trees would invent one.
    follows_beliefs = False

    @abstractmethod
    def encode(self, sentences: Sequence[Sequence[str]]) -> Scores: ...

    @abstractmethod
    def tag_scores(self, encoded: Scores, offsets: Sequence[int]) -> Scores: ...

    @abstractmethod
    def read(self, encoded: Scores, offsets: list[int], given_tags: Indices) -> Reading[Any]: ...

    @abstractmethod
    def level_scores(
        self, reading: Reading[Any], features: Indices, sentences: Sequence[int], lengths: Sequence[int]
    ) -> Scores: ...

    @abstractmethod
    def span_scores(self, reading: Reading[Any], sentence: int) -> Scores | None: ...

    @abstractmethod
    def function_scores(self, reading: Reading[Any], brackets: Indices) -> Scores:
        """[brackets, suffixes], from the table of `bracket_indices`."""
