"""Attaching a phrase to a host, as one decision: the brackets between them give way, as the scheme has it."""

from collections.abc import Sequence
from typing import NamedTuple

from parser_core.basics.errors import InputError
from parser_core.edits.fixing import Edit
from parser_core.edits.regrouping import Bracket, Phrases, regrouped, tidied
from parser_core.trees.fixes import Fix, contains
from parser_core.trees.tree import Span, unescape_word

# The mark that closes each one that sets a phrase off.
_CLOSERS = {"(": ")", "[": "]", "{": "}", "``": "''", "`": "'", "“": "”", "‘": "’", "«": "»", "„": "“"}
_OPENERS, _ENDERS = frozenset(_CLOSERS), frozenset(_CLOSERS.values()) - {"“"} | {".", "?", "!"}
_CLOSERS |= {mark: mark for mark in (",", "--", "-", "–", "—", '"')}
_SELDOM_HOSTS = ("PP", "WHPP", "SBAR", "CP")


class Attachment(NamedTuple):
    host: int  # its number among the tree's brackets
    moved: Span  # the phrase with all that comes along
    parent: Span  # of the bracket that then holds it
    brackets: list[Bracket]


def attachments(phrases: Phrases, span: Span, far: bool = False) -> list[Attachment]:
    """Each way to give these words another host: those before them, lowest first, and then those after.

    A `far` host lies beyond some of their sisters, which come along.
    """
    hosts = (at for at, host in enumerate(phrases.brackets) if far or _is_beside(phrases, span, host))
    found = [attachment(phrases, span, host) for host in hosts]
    return sorted(filter(None, found), key=lambda each: (_follows(phrases, span, each.host), -each.host))


def _follows(phrases: Phrases, span: Span, host: int) -> bool:
    return phrases.brackets[host].start >= span[1]


def attachment(phrases: Phrases, span: Span, host: int) -> Attachment | None:
    """None where the words cannot go to that host in their order, or are there already."""
    brackets, target = phrases.brackets, phrases.brackets[host]
    above = {at for at in range(host + 1) if contains(brackets[at].span, target.span)}
    if target.end <= span[0] or span[1] <= target.start:
        moved = _carried_across(phrases, span, target)
    elif host in (around := phrases.around(span)):
        left = [brackets[at] for at in around if at > host] or [target]
        moved = _carried_up(phrases, span, left[-1], left[0])
    else:
        return None
    if moved is None:
        return None
    (start, end), changes = moved, []
    for at, bracket in enumerate(brackets):
        new = bracket.span
        if at in above:
            new = min(bracket.start, start), max(bracket.end, end)
        elif bracket.start < start < bracket.end:
            if end < bracket.end:
                return None
            new = bracket.start, start
        elif bracket.start < end < bracket.end:
            new = end, bracket.end
        changes.append((bracket, new))
    parent, after = changes[host][1], tidied(changes)
    if parent[0] < start and end == parent[1] and target.category in phrases.scheme.adjoining:
        base = Bracket(parent[0], start, target.category)
        if _needs_a_level(phrases.with_brackets(after), base, moved):
            after = tidied([*changes, (base, base.span)])
    return Attachment(host, moved, parent, after) if after != brackets else None


def _carried_across(phrases: Phrases, span: Span, host: Bracket) -> Span | None:
    """The span with the punctuation or the sisters between it and the host, and with the partner of a mark."""
    start, end = min(span[0], host.end), max(span[1], host.start)
    parent = phrases.parent_span(span)
    if not (_is_beside(phrases, span, host) or _passes_whole_sisters(phrases, parent, (start, end))):
        return None
    marked = span[0] - 1, span[1] + 1
    if (start, end) != span and phrases.is_punctuation(marked[0]) and phrases.is_punctuation(span[1]):
        is_pair = _CLOSERS.get(_mark(phrases, marked[0])) == _mark(phrases, span[1])
        if is_pair and contains(parent, marked):
            return min(start, marked[0]), max(end, marked[1])
    return start, end


def _is_beside(phrases: Phrases, span: Span, host: Bracket) -> bool:
    """Whether nothing but punctuation stands between them."""
    return all(map(phrases.is_punctuation, [*range(host.end, span[0]), *range(span[1], host.start)]))


def _passes_whole_sisters(phrases: Phrases, parent: Span, moved: Span) -> bool:
    edges = {edge for unit in phrases.units(parent, whole=False) for edge in unit.span}
    return moved != parent and edges.issuperset(moved)


def _carried_up(phrases: Phrases, span: Span, parent: Bracket, highest: Bracket) -> Span | None:
    """The span with the sisters that would bar its way out of its parent, and the marks that it would strand.

    `highest` is the last bracket that it leaves.
    """
    start, end = span
    if all(map(phrases.is_punctuation, range(parent.start, start))):
        start = parent.start
        while start > highest.start and phrases.is_punctuation(start - 1):
            start -= 1
        while end < parent.end and phrases.is_punctuation(end) and _mark(phrases, end) not in _OPENERS:
            end += 1
    else:
        end = parent.end
        while end < highest.end and phrases.is_punctuation(end):
            end += 1
        while phrases.is_punctuation(start - 1) and _mark(phrases, start - 1) not in _ENDERS:
            start -= 1
    return None if contains((start, end), parent.span) else (start, end)


def _mark(phrases: Phrases, position: int) -> str:
    return unescape_word(phrases.words[position])


def _needs_a_level(phrases: Phrases, host: Bracket, moved: Span) -> bool:
    """A phrase after the host gets a level of its own, unless the host is such a level already."""
    added = phrases.without_punctuation(phrases.units(moved))
    if not added or not phrases.is_phrase(added[0]):
        return False
    kept = phrases.units(host.span)
    head, *others = phrases.without_punctuation(kept) or kept
    is_level = head.category == host.category and all(map(phrases.is_phrase, others))
    return not is_level or any(map(phrases.is_conjunction, others))


def attach(phrases: Phrases, fixes: Sequence[Fix], span: Span, host: int) -> Edit:
    found = attachment(phrases, span, host)
    if found is None:
        if phrases.around(span)[-1:] == [host]:
            raise InputError("the selection is already in that bracket")
        raise InputError("that move would change the order of the words")
    return regrouped(phrases.tree, fixes, found.brackets, found.parent, span)


def upper_host(phrases: Phrases, span: Span) -> int:
    """The next host above the phrase's parent."""
    above = phrases.around(span)[:-1]
    return _next_host(phrases, span, above[::-1], "the selection cannot be raised any further")


def lower_host(phrases: Phrases, span: Span) -> int:
    """The highest host in the sister before the phrase or, failing that, in the one after it."""
    brackets, parent, within = phrases.brackets, phrases.around(span)[-1:], phrases.parent_span(span)
    inside = [at for at, each in enumerate(brackets) if contains(within, each.span) and each.span != within]
    if parent and (name := brackets[parent[0]].category) in phrases.scheme.adjoining:
        # A phrase that is adjoined to a bracket has that for its host already.
        inside = [at for at in inside if (brackets[at].start, brackets[at].category) != (within[0], name)]
    return _next_host(phrases, span, inside, "there is no bracket beside the selection to lower it into")


def _next_host(phrases: Phrases, span: Span, hosts: Sequence[int], refusal: str) -> int:
    """Brackets that seldom take a modifier are passed over while there is another."""
    near = [host for host in hosts if _is_beside(phrases, span, phrases.brackets[host])]
    possible = [host for host in near if attachment(phrases, span, host)]
    if not possible:
        raise InputError(refusal)

    def is_unlikely(host: int) -> bool:
        bracket = phrases.brackets[host]
        is_upper = any(each.span == bracket.span for each in phrases.brackets[host + 1 : host + 2])
        return is_upper or bracket.category in (*_SELDOM_HOSTS, phrases.scheme.conjunct_wrapper)

    return min(possible, key=lambda host: (_follows(phrases, span, host), is_unlikely(host)))
