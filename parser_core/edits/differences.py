"""Brackets on which two trees over the same words differ."""

from __future__ import annotations

from dataclasses import dataclass

from parser_core.edits.fixing import pin
from parser_core.trees.diff import TreeDiff
from parser_core.trees.fixes import Fix, Forbid
from parser_core.trees.tree import Span, Tree


@dataclass(frozen=True)
class Difference:
    """Brackets that cross, or differ in one edge, stand or fall together."""

    spans: tuple[Span, ...]

    @property
    def span(self) -> Span:
        return min(start for start, _ in self.spans), max(end for _, end in self.spans)

    def fixes_for(self, tree: Tree) -> list[Fix]:
        """The fixes that settle the brackets as this tree has them."""
        chains = tree.chains()
        return [pin(span, chains[span]) if span in chains else Forbid(*span) for span in self.spans]

    def describe(self, tree: Tree) -> str:
        """This tree's side, in a few words."""
        chains, words = tree.chains(), tree.words
        if len(self.spans) == 1:
            return " ".join(chains.get(self.span, ["no bracket"]))
        return " ".join(
            f"[{' '.join(chains[start, end])} {_ends(words[start:end])}]"
            for start, end in self.spans
            if (start, end) in chains
        )


def _ends(words: list[str]) -> str:
    return " ".join(words if len(words) < 4 else [words[0], "…", words[-1]])


def bracket_differences(diff: TreeDiff) -> list[Difference]:
    return [Difference(tuple(group)) for group in diff.groups()]
