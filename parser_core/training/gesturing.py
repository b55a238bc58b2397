"""The simulated annotator's gestures.

It judges one by the tree that the gesture itself gives, which a person can foresee, never by the parser's answer.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Literal, NamedTuple

from parser_core.basics.errors import InputError
from parser_core.edits.attaching import attach, attachment
from parser_core.edits.brackets import move_edge
from parser_core.edits.coordinating import coordinate, coordination
from parser_core.edits.fixing import Edit
from parser_core.edits.regrouping import Bracket, Phrases
from parser_core.trees.diff import reading_order
from parser_core.trees.fixes import Fix, contains, crosses
from parser_core.trees.tree import Chain, Span

Chains = Mapping[Span, Chain]


class Gesture(NamedTuple):
    phrases: Phrases  # the tree on screen
    kind: Literal["attach", "coordinate", "edge"]
    span: Span  # what is selected
    host: int = 0  # to attach to
    new_span: Span = (0, 0)  # for a bracket whose edge is dragged

    def edit(self, fixes: Sequence[Fix]) -> Edit:
        if self.kind == "attach":
            return attach(self.phrases, fixes, self.span, self.host)
        if self.kind == "coordinate":
            return coordinate(self.phrases, fixes, self.span)
        return move_edge(self.phrases.tree, fixes, self.span, self.new_span)


def best_gesture(phrases: Phrases, gold: Chains, compared: Callable[[Chains], Chains]) -> Gesture | None:
    """The one that does the work of most pins and bans, if that is two or more, and breaks no right bracket."""

    @cache
    def goes_with_a_pin(span: Span) -> bool:
        return any(crosses(span, other) for other in gold)

    def needed(chains: Chains) -> set[Span]:
        wrong = {span for span, _ in gold.items() ^ chains.items()}
        return {span for span in wrong if span in gold or not goes_with_a_pin(span)}

    shown = _chains(phrases.brackets)
    before, best, most = needed(compared(shown)), None, 1
    if compared(shown) == shown:
        compared = dict  # No label of this tree is ignored, which saves much time.
    for gesture, chains in _gestures(phrases, gold, shown) if len(before) > 1 else ():
        after = needed(compared(chains))
        if len(before) - len(after) > most and gold.keys().isdisjoint(after - before):
            best, most = gesture, len(before) - len(after)
    return best


def _chains(brackets: Iterable[Bracket]) -> dict[Span, Chain]:
    chains: dict[Span, Chain] = {}
    for bracket in brackets:
        chains[bracket.span] = (*chains.get(bracket.span, ()), bracket.category)
    return chains


def _gestures(phrases: Phrases, gold: Chains, shown: Chains) -> Iterator[tuple[Gesture, Chains]]:
    right = phrases.with_brackets([Bracket(*span, gold[span][0]) for span in sorted(gold, key=reading_order)])
    missing, tried = [span for span in gold if span not in shown], set()
    wrong_edges = {edge for span, _ in gold.items() ^ shown.items() for edge in span}
    for parent in gold:
        units = right.units(parent, whole=False)
        if wrong_edges.isdisjoint(edge for unit in units for edge in unit.span):
            continue
        daughters = right.without_punctuation(units)
        for span in _misplaced(phrases, parent, daughters):
            for host, bracket in enumerate(phrases.brackets):
                if (span, host) not in tried and _could_be(bracket, span, parent, gold[parent]):
                    tried.add((span, host))
                    if found := attachment(phrases, span, host):
                        yield Gesture(phrases, "attach", span, host), _chains(found.brackets)
        for conjunction in filter(right.is_conjunction, daughters[1:]):
            for span in (conjunction.span, parent):
                with suppress(InputError):
                    yield Gesture(phrases, "coordinate", span), _chains(coordination(phrases, span).brackets)
    for span in (span for span in shown if span not in gold):
        for new in (new for new in missing if _share_an_edge(span, new)):
            kept = {
                other: chain for other, chain in shown.items() if other != span and not crosses(other, new)
            }
            yield Gesture(phrases, "edge", span, new_span=new), kept | {new: shown[span]}


def _misplaced(phrases: Phrases, parent: Span, daughters: Sequence[Bracket]) -> Iterator[Span]:
    """Each daughter that hangs elsewhere on screen: alone, with those after it, and with those before it."""
    spans: dict[Span, None] = {}
    for daughter in daughters if len(daughters) > 1 else ():
        above = [phrases.brackets[at].span for at in phrases.around(daughter.span)[-1:]]
        if above != [parent] or daughter is daughters[-1]:
            runs = daughter.span, (daughter.start, daughters[-1].end), (daughters[0].start, daughter.end)
            spans |= dict.fromkeys(run for run in runs if not contains(run, parent))
    return iter(spans)


def _could_be(host: Bracket, phrase: Span, parent: Span, chain: Chain) -> bool:
    """Whether a bracket on screen, once it has the phrase, could stand for the phrase's right parent."""
    grown = min(host.start, phrase[0]), max(host.end, phrase[1])
    return _share_an_edge(host.span, parent) and (host.category in chain or grown == parent)


def _share_an_edge(first: Span, second: Span) -> bool:
    return first[0] == second[0] or first[1] == second[1]
