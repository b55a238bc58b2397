"""The part of the previous tree that new fixes call into question.

A re-decode starts from the brackets that lie clear of them, and ends as soon as it has rebuilt a bracket that
holds them all. This is what makes it quick, and keeps it from wandering off into the rest of the sentence.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from parser_core.trees.fixes import Fix, Require, contains, crosses, holds
from parser_core.trees.tree import Chain, Span, Tree


class Scope:
    def __init__(self, previous: Tree, fixes: Sequence[Fix]) -> None:
        self.previous = previous.chains()
        tags = previous.tags
        self.unmet = [fix for fix in fixes if not holds(fix, self.previous, tags)]
        pins = [fix.span for fix in self.unmet if isinstance(fix, Require)]
        self.broken = [span for span in self.previous if any(crosses(span, pin) for pin in pins)]
        self._edges = {edge for span in (*self.broken, *(fix.span for fix in self.unmet)) for edge in span}

    def settled(self) -> dict[Span, Chain]:
        """The brackets that touch no edge in question. With no new fix, everything is open."""
        if not self.unmet:
            return {}
        return {
            (start, end): chain
            for (start, end), chain in self.previous.items()
            if not any(start <= edge <= end for edge in self._edges)
        }

    def enclosures(self) -> set[Span]:
        """The previous brackets at which the re-decode may end."""
        if not self.unmet:
            return set()
        hull = (min(self._edges), max(self._edges))
        return {span for span in self.previous if contains(span, hull) and span != hull}

    def completed(self, built: Mapping[Span, Chain]) -> dict[Span, Chain]:
        """What was built inside the enclosure that it reached, and the previous tree outside it."""
        reached = min(self.enclosures() & built.keys(), key=lambda span: span[1] - span[0], default=None)
        if reached is None:
            return dict(built)
        outside = {span: chain for span, chain in self.previous.items() if not contains(reached, span)}
        return outside | {span: chain for span, chain in built.items() if contains(reached, span)}
