"""What the training loop and the model format need from an architecture."""

from __future__ import annotations

import random
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import torch
from torch import Tensor, nn

from parser_core.models.blueprint import Blueprint
from parser_core.models.weights import expand
from parser_core.parsing.examples import Example

if TYPE_CHECKING:
    from parser_core.parsing.parser import Parser


@dataclass(frozen=True)
class NetworkOptions:
    """Choices for a new network. Each architecture reads those that it has a use for."""

    encoder: str | None = None  # hub name or folder
    vectors: str | None = None  # a GloVe or word2vec text file, or an encoder whose embeddings to start from
    use_tags: bool = True
    hidden: int | None = None
    encoder_layers: int | None = None


class Network(nn.Module, ABC):
    """A trainable parser. The constructor builds it untrained from what a model's folder stores."""

    batch_words = 500
    default_epochs = 12.0

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.blueprint = blueprint
        self.architecture, self.inventory, self.settings, self.files = blueprint

    @classmethod
    @abstractmethod
    def create(cls, architecture: str, examples: Sequence[Example], options: NetworkOptions) -> Self: ...

    @abstractmethod
    def loss(self, examples: Sequence[Example], chance: random.Random) -> Tensor:
        """The negative log-likelihood of a batch, summed."""

    @abstractmethod
    def parameter_groups(self) -> list[dict[str, Any]]:
        """AdamW groups with their peak learning rates."""

    @abstractmethod
    def parser(self) -> Parser:
        """A parser over the present weights."""

    def load_stored(self, stored: Mapping[str, Any]) -> None:
        self.load_state_dict({name: torch.from_numpy(expand(stored, name)) for name in self.state_dict()})

    def extended(self, examples: Sequence[Example], files: Mapping[str, str] | None = None) -> Self:
        """A copy that can also predict the labels and tags of the examples."""
        inventory = self.inventory.extended(examples)
        grown = type(self)(self.blueprint._replace(inventory=inventory, files=files or self.files))
        copy_into_corners(self.state_dict(), grown)
        return grown

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device


def copy_into_corners(old: Mapping[str, Tensor], grown: nn.Module) -> None:
    """Every weight that depends on an inventory grows at its end, so the old one fills its first corner."""
    for name, tensor in grown.state_dict().items():
        if name not in old:
            continue
        if tensor.shape != old[name].shape:
            # A new output starts out unlikely, so that the copy parses as the original does.
            tensor.fill_(-3.0 if name.endswith(".bias") else 0.0)
        tensor[tuple(slice(size) for size in old[name].shape)] = old[name]
