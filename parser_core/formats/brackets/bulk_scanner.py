"""Matching the brackets of many trees at once with arrays, which opens a large file several times sooner."""

import numpy as np

from parser_core.basics.limits import MAX_DEPTH

_SPACE, _OPEN, _CLOSE, _OTHER, _ALPHANUMERIC = range(5)


def _class_of(byte: bytes) -> int:
    if byte in b"()":
        return _OPEN if byte == b"(" else _CLOSE
    return _SPACE if byte.isspace() else _ALPHANUMERIC if byte.isalnum() else _OTHER


_CLASSES = bytes(_class_of(bytes([value])) for value in range(256))
_STEPS = np.array([0, 1, -1, 0, 0], np.int8)


def match_brackets(data: bytes, bounds: list[int]) -> dict[int, tuple[int, int]]:
    """Maps each bound that starts a sound tree to the tree's end, and to the next bound if only white space
    lies before it (otherwise 0). A tree must close before the next bound. Backslashes are not looked at."""
    offset = bounds[0]
    classes = np.frombuffer(data[offset : bounds[-1]].translate(_CLASSES), np.uint8)
    in_word = classes >= _OTHER
    starts_token = classes != _SPACE
    starts_token[1:] &= ~(in_word[1:] & in_word[:-1])
    positions = np.flatnonzero(starts_token)
    tokens = classes[positions]
    steps = _STEPS[tokens]

    edges = np.searchsorted(positions, np.array(bounds) - offset)
    first, following = edges[:-1], edges[1:]
    depth = np.cumsum(steps, dtype=np.int32)
    depth -= np.repeat(depth[first] - 1, following - first)

    faulty = depth > MAX_DEPTH
    opens, closes = tokens == _OPEN, tokens == _CLOSE
    faulty[:-1] |= opens[:-1] & closes[1:]
    faulty[:-2] |= opens[:-2] & (tokens[1:-1] == _ALPHANUMERIC) & closes[2:]

    def first_after_each_start(marked: np.ndarray) -> np.ndarray:
        places = np.append(np.flatnonzero(marked), len(tokens))
        return places[np.searchsorted(places, first)]

    closer = first_after_each_start(depth == 0)
    sound = (closer < following) & (closer < first_after_each_start(faulty))
    ends = positions[closer[sound]] + offset + 1
    next_starts = np.where(closer + 1 == following, bounds[1:], 0)[sound]
    starts = np.array(bounds[:-1])[sound]
    return dict(zip(starts.tolist(), zip(ends.tolist(), next_starts.tolist(), strict=True), strict=True))
