"""A tree as a stack of levels of IOBES tags (Collobert 2011, sections 2.1 and 2.2)."""

from collections.abc import Iterable, Mapping, Sequence

from parser_core.trees.tree import Chain, Span

Level = dict[Span, Chain]


def span_levels(spans: Iterable[Span]) -> dict[Span, int]:
    """Each span's level, from 1: one more than the highest level under it."""
    levels: dict[Span, int] = {}
    outermost: list[Span] = []
    for span in sorted(spans, key=lambda span: (span[1], -span[0])):
        below = 0
        while outermost and outermost[-1][0] >= span[0]:
            below = max(below, levels[outermost.pop()])
        levels[span] = below + 1
        outermost.append(span)
    return levels


def to_levels(chains: Mapping[Span, Chain], merge_chains: bool = True) -> list[Level]:
    """The chunks of each level, lowest first. Unmerged, each label of a chain has a level (Figure 2)."""
    levels: list[Level] = []
    outermost: list[tuple[int, int]] = []  # (start, levels used)
    for span in sorted(chains, key=lambda span: (span[1], -span[0])):
        height = 0
        while outermost and outermost[-1][0] >= span[0]:
            height = max(height, outermost.pop()[1])
        for chunk in [chains[span]] if merge_chains else [(label,) for label in reversed(chains[span])]:
            if height == len(levels):
                levels.append({})
            levels[height][span] = chunk
            height += 1
        outermost.append((span[0], height))
    return levels


def from_levels(levels: Iterable[Level]) -> dict[Span, Chain]:
    chains: dict[Span, Chain] = {}
    for level in levels:
        for span, chain in level.items():
            chains[span] = chain + chains.get(span, ())
    return chains


def iobes_tags(level: Level, length: int) -> list[str]:
    """One tag a word, with merged labels joined by # as in the paper."""
    tags = ["O"] * length
    for (start, end), chain in level.items():
        prefixes: Sequence[str] = "S" if end - start == 1 else ["B", *"I" * (end - start - 2), "E"]
        tags[start:end] = [f"{prefix}-{'#'.join(chain)}" for prefix in prefixes]
    return tags
