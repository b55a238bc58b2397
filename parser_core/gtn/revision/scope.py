"""The part of the previous tree that new fixes call into question.

A re-decode starts from the brackets that lie clear of them, and ends as soon as it has rebuilt a bracket that
holds them all. This is what makes it quick, and keeps it from wandering off into the rest of the sentence.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from parser_core.gtn.shortlist import Scores
from parser_core.parsing.examples import Inventory
from parser_core.trees.fixes import Fix, RequireTag, broken_by, contains, holds
from parser_core.trees.labels import word_class
from parser_core.trees.tree import Chain, Span, Tree

_TRUST = 0.7  # in the span head after a new fix, which it does not see
_BONUS = 2.5  # for a bracket of the previous tree, in units of the tagger's scores


class RevisionScope:
    def __init__(self, previous: Tree, fixes: Sequence[Fix]) -> None:
        self.previous = previous.chains()
        self.words, tags = previous.words, previous.tags
        self.unmet = [fix for fix in fixes if not holds(fix, self.previous, tags)]
        self.broken = broken_by(self.unmet, self.previous)
        self.edges = {edge for span in (*self.broken, *(fix.span for fix in self.unmet)) for edge in span}
        self.trust = _TRUST if self.unmet else 1.0
        # The reviser knows only what follows from a fix to a bracket.
        self.is_revised = bool(self.unmet) and not isinstance(self.unmet[-1], RequireTag)
        self._reclassed = [
            fix.span
            for fix in self.unmet
            if isinstance(fix, RequireTag) and word_class(fix.tag) != word_class(tags[fix.position])
        ]

    def favour_previous(self, bias: Scores, stakes: dict[Span, float], inventory: Inventory) -> None:
        """Adds a bonus for each previous bracket to an ascent's bias and stakes. The reviser needs none.

        Where a word has changed its class, its own bracket and the one before it rested on the wrong tag.
        """
        inner_first = sorted(self.previous, key=lambda span: span[1] - span[0])
        doubted = {next((it for it in inner_first if contains(it, word)), None) for word in self._reclassed}
        doubted |= {next((it for it in inner_first if it[1] == word[0]), None) for word in self._reclassed}
        for (start, end), chain in self.previous.items():
            if (start, end) in doubted:
                continue
            stakes[start, end] = stakes.get((start, end), 0.0) + _BONUS
            label = inventory.nearest_chain(chain)
            if label is not None:
                bias[start, end - 1, label] += _BONUS

    @property
    def hull(self) -> Span:
        return min(self.edges), max(self.edges)

    def touches(self, span: Span) -> bool:
        return any(span[0] <= edge <= span[1] for edge in self.edges)

    def settled(self) -> dict[Span, Chain]:
        """The brackets that touch no edge in question. With no new fix, everything is open."""
        if not self.unmet:
            return {}
        return {span: chain for span, chain in self.previous.items() if not self.touches(span)}

    def enclosures(self) -> set[Span]:
        """The previous brackets at which the re-decode may end."""
        if not self.unmet:
            return set()
        hull = self.hull
        return {span for span in self.previous if contains(span, hull) and span != hull}

    def completed(self, built: Mapping[Span, Chain]) -> dict[Span, Chain]:
        """What was built inside the enclosure that it reached, and the previous tree outside it."""
        reached = min(self.enclosures() & built.keys(), key=lambda span: span[1] - span[0], default=None)
        if reached is None:
            return dict(built)
        outside = {span: chain for span, chain in self.previous.items() if not contains(reached, span)}
        return outside | {span: chain for span, chain in built.items() if contains(reached, span)}
