"""The sizes of an encoder, as a model's settings store them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class EncoderShape:
    pieces: int
    positions: int
    width: int
    inner_width: int
    heads: int
    layers: int
    epsilon: float
