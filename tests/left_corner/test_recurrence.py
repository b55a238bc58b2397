import numpy as np
import torch

from parser_core.left_corner.recurrence import Recurrence, by_time


def test_states_and_gradients_are_those_of_single_steps():
    torch.manual_seed(0)
    layer = Recurrence(3, links=2).double()
    # Two sequences, of rows 1 to 4 and 5 to 6.
    times = np.array([0, 1, 2, 3, 0, 1])
    links = np.array([[0, 0, 0], [1, 1, 0], [1, 2, 2], [3, 1, 3], [0, 0, 0], [5, 0, 5]])
    inputs = torch.randn(6, 6, dtype=torch.double, requires_grad=True)
    weights = torch.randn(6, 3, dtype=torch.double)

    states = [torch.zeros(3, dtype=torch.double)]
    for row, near in zip(inputs, links, strict=True):
        states.append(layer.step(row[None], torch.stack([states[at] for at in near])[None])[0])
    single = torch.stack(states[1:])
    order, ordered_links, sizes = by_time(times, links)
    together = layer(inputs[order], torch.from_numpy(ordered_links), sizes)[np.argsort(order)]

    torch.testing.assert_close(together, single)
    gradients = [
        torch.autograd.grad((each * weights).sum(), [inputs, layer.weight]) for each in (together, single)
    ]
    torch.testing.assert_close(*gradients)
