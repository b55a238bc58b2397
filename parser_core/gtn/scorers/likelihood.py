"""Transition scores and the graph likelihood (Collobert 2011, equations 5, 7 and 8)."""

import random
from collections.abc import Iterator, Mapping, Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_sequence

from parser_core.gtn.history import BEGIN, END, INSIDE, LABEL, PIN_CLOSES, PIN_OPENS, SINGLE, ChunkHistory
from parser_core.trees.levels import span_levels
from parser_core.trees.tree import Span

IMPOSSIBLE = -1e4


class Transitions(nn.Module):
    def __init__(self, labels: int) -> None:
        super().__init__()
        count = 1 + 4 * labels
        self.scores = nn.Parameter(torch.zeros(count, count))  # [from, to]
        self.initial = nn.Parameter(torch.zeros(count))

    def roles(self) -> tuple[Tensor, Tensor]:
        """Each tag's role and label; both are -1 for O."""
        number = torch.arange(len(self.initial), device=self.initial.device) - 1
        return torch.where(number < 0, -1, number % 4), number.div(4, rounding_mode="floor")

    def matrix(self) -> Tensor:
        return self.scores

    def allowed_tags(self, features: Tensor) -> Tensor:
        """[units, tags]: Constraint 1 (no S on a chunk), and no chunk through the edge of an open pin."""
        role, _ = self.roles()
        barred = (features[:, LABEL, None] > 0) & (role == SINGLE)
        barred |= (features[:, PIN_OPENS, None] > 0) & ((role == INSIDE) | (role == END))
        barred |= (features[:, PIN_CLOSES, None] > 0) & ((role == INSIDE) | (role == BEGIN))
        return ~barred

    def log_partition(self, scores: Tensor, lengths: Sequence[int]) -> Tensor:
        """Equation 8, summed over levels. `scores` is [units, tags], with the levels end to end."""
        role, label = self.roles()
        stays_open, continues = (role == BEGIN) | (role == INSIDE), (role == INSIDE) | (role == END)
        legal = torch.where(stays_open[:, None], continues & (label[:, None] == label), ~continues)
        # Products of rescaled exponentials are one matrix product a step; doubles keep them from vanishing.
        weights = self.matrix().double().exp() * legal
        units = torch.arange(len(scores)).split(list(lengths))
        order = pack_sequence(list(units), enforce_sorted=False)
        peaks = scores.detach().amax(1, keepdim=True)
        emissions = (scores - peaks).double().exp()[order.data.to(scores.device)]
        total = peaks.double().sum()
        sizes = order.batch_sizes.tolist()
        forward = (self.initial.double().exp() * ~continues).expand(sizes[0], -1)
        for emission, going_on in zip(emissions.split(sizes), [*sizes[1:], 0], strict=True):
            forward = forward * emission
            if going_on < len(forward):
                total = total + (forward[going_on:] * ~stays_open).sum(1).log().sum()
                forward = forward[:going_on]
            scale = forward.detach().amax(1, keepdim=True)
            total = total + scale.log().sum()
            forward = (forward / scale) @ weights
        return total.float()

    def path_score(self, scores: Tensor, lengths: Sequence[int], tags: Tensor) -> Tensor:
        """Equation 5, summed over levels."""
        starts_level = torch.zeros(len(tags), dtype=torch.bool, device=tags.device)
        starts_level[torch.tensor([0, *lengths[:-1]]).cumsum(0)] = True
        steps = torch.where(starts_level, self.initial[tags], self.matrix()[tags.roll(1), tags])
        return steps.sum() + scores.gather(1, tags[:, None]).sum()

    def loss(self, scores: Tensor, features: Tensor, lengths: Sequence[int], tags: Tensor) -> Tensor:
        """The negative of equation 7, over the paths that the constraints leave."""
        scores = scores.masked_fill(~self.allowed_tags(features), IMPOSSIBLE)
        return self.log_partition(scores, lengths) - self.path_score(scores, lengths, tags)


def true_levels(
    history: ChunkHistory, chunks: Mapping[Span, int], chance: random.Random | None = None, delay: float = 0.0
) -> Iterator[dict[Span, int]]:
    """Yields each level of a known tree while `history` stands just below it.

    With `delay`, a chunk now and then fails to enter the history, as when the tagger misses it at first.
    """
    waiting = dict(chunks)
    while waiting:
        level = {span: waiting[span] for span, height in span_levels(waiting).items() if height == 1}
        yield level
        if chance and len(level) > 1:
            level = {span: label for span, label in level.items() if chance.random() >= delay} or level
        history.add(level)
        for span in level:
            del waiting[span]
