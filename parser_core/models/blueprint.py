"""What a model's folder stores beside its weights: enough to build its network untrained."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from parser_core.parsing.examples import Inventory


class Blueprint(NamedTuple):
    architecture: str
    inventory: Inventory
    settings: dict[str, Any]  # plain JSON
    files: Mapping[str, str]  # text files beside the weights, by name
