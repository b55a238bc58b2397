"""A gated hidden layer in which each step reads any earlier steps, as a Simple Synchrony Network's does."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn


class Recurrence(nn.Module):
    """state = carried + gate * (candidate - carried), where gate and candidate read the linked states."""

    def __init__(self, width: int, links: int) -> None:
        super().__init__()
        self.width = width
        self.weight = nn.Parameter(torch.randn(links * width, 2 * width) * 0.8 / (links * width) ** 0.5)

    def step(self, inputs: Tensor, linked: Tensor) -> Tensor:
        """From inputs [rows, 2 * width] and states [rows, 1 + links, width], the carried state first."""
        gate, candidate = torch.addmm(inputs, linked[:, 1:].flatten(1), self.weight).chunk(2, 1)
        return torch.lerp(linked[:, 0], candidate.tanh(), gate.sigmoid())

    def forward(self, inputs: Tensor, links: Tensor, sizes: Sequence[int]) -> Tensor:
        """Every state of many sequences at once, with rows in the order that `by_time` gives.

        `links` [rows, 1 + links] counts rows from 1; 0 is the blank state.
        """
        states: Tensor = _Unrolled.apply(inputs, self.weight, links, sizes)
        return states


def by_time(times: NDArray[np.int64], links: NDArray[np.int64]) -> tuple[Any, Any, list[int]]:
    """Puts rows of the same time step together: their order, the links renumbered, and each step's size."""
    order = np.argsort(times, kind="stable")
    place = np.zeros(len(order) + 1, np.int64)
    place[order + 1] = np.arange(1, len(order) + 1)
    return order, place[links[order]], np.bincount(times).tolist()


class _Unrolled(torch.autograd.Function):
    """`Recurrence.step` over time. Autograd would copy the whole table of states at every step."""

    @staticmethod
    def forward(context: Any, inputs: Tensor, weight: Tensor, links: Tensor, sizes: Sequence[int]) -> Tensor:
        width = weight.shape[1] // 2
        states = inputs.new_zeros(1 + len(inputs), width)
        linked = inputs.new_empty(*links.shape, width)
        active = inputs.clone()
        columns = (
            links,
            linked,
            linked[:, 0],
            linked[:, 1:].flatten(1),
            active,
            *active.chunk(2, 1),
            states[1:],
        )
        for rows, near, carried, read, both, gate, candidate, new in _steps(columns, sizes):
            torch.index_select(states, 0, rows.view(-1), out=near.view(-1, width))
            both.addmm_(read, weight)
            torch.lerp(carried, candidate.tanh_(), gate.sigmoid_(), out=new)
        context.save_for_backward(weight, links, linked, active)
        context.sizes = sizes
        return states[1:]

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, None, None]:
        weight, links, linked, active = context.saved_tensors
        gate, candidate = active.chunk(2, 1)
        kept, width = 1 - gate, gate.shape[1]
        # These start as the state's slopes in the two activations, and end as the loss's.
        slopes = torch.stack([(candidate - linked[:, 0]) * gate * kept, gate * (1 - candidate.square())], 1)
        totals = torch.cat([gradients[0].new_zeros(1, width), gradients[0]])
        transposed = weight.T.contiguous()
        columns = (links[:, 0].contiguous(), links[:, 1:].contiguous(), kept, slopes, totals[1:])
        for carried_rows, read_rows, keep, slope, total in reversed(_steps(columns, context.sizes)):
            slope.mul_(total[:, None])
            totals.index_add_(0, carried_rows, total * keep)
            totals.index_add_(0, read_rows.view(-1), (slope.flatten(1) @ transposed).view(-1, width))
        slopes = slopes.flatten(1)
        return slopes, linked[:, 1:].flatten(1).T @ slopes, None, None


def _steps(columns: Sequence[Tensor], sizes: Sequence[int]) -> list[tuple[Tensor, ...]]:
    return list(zip(*(column.split(list(sizes)) for column in columns), strict=True))
