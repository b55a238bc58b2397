"""Coordinating, as one decision: from the conjuncts or their conjunction to the scheme's coordination."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from parser_core.basics.errors import InputError
from parser_core.edits.fixing import UNKNOWN_LABEL, Edit, in_step, with_pinned_labels
from parser_core.edits.regrouping import Bracket, Phrases, regrouped, tidied
from parser_core.trees.fixes import Fix, Require, RequireFunctionTags, contains
from parser_core.trees.labels import split_label
from parser_core.trees.tree import Span
from parser_core.trees.wordless import NodeName

# The phrase that a word heads, by the start of its tag. It is used only if the scheme has that label.
_HEADED = {
    "NP": ("N", "PRP", "PRO", "CD"),
    "ADJP": ("JJ", "ADJ"),
    "ADVP": ("RB", "ADV"),
    "VP": ("VB", "VERB", "MD"),
    "PP": ("IN", "ADP"),
}
_HEAD_FIRST = ("VP", "PP")
_INNER_NOMINALS = ("NML", "NX")  # Beside one of these, bare nouns are no NP.
_SEPARATORS = (",", ";", "、", "，", "،")


class Coordination(NamedTuple):
    whole: Bracket
    conjuncts: list[Bracket]  # none where they are single words, which stay flat
    brackets: list[Bracket]


def coordinate(phrases: Phrases, fixes: Sequence[Fix], span: Span) -> Edit:
    whole, conjuncts, brackets = coordination(phrases, span)
    focus = span if span[1] - span[0] == 1 else whole.span
    edit = regrouped(phrases.tree, fixes, brackets, whole.span, focus)
    if not conjuncts and whole.category != phrases.scheme.unlike_conjuncts and whole.span not in phrases.tops:
        # The tags of single words only hint at the label, so the parser has its say.
        loose = (
            Require(*fix.span) if fix == Require(*whole.span, whole.category) else fix for fix in edit.fixes
        )
        return edit._replace(fixes=tuple(loose))
    own = [split_label(each.label).function_tags for each in conjuncts]
    if len(shared := set(filter(None, own))) != 1 or split_label(whole.label).function_tags:
        return edit
    # What the conjuncts have in common is the function of the whole.
    pins = [RequireFunctionTags(NodeName(*each.span, each.category)) for each in conjuncts]
    pins.append(RequireFunctionTags(NodeName(*whole.span, whole.category), shared.pop()))
    tree = with_pinned_labels(edit.tree, pins[-1:] if phrases.scheme.conjunct_wrapper and all(own) else pins)
    return edit._replace(tree=tree, fixes=in_step(tree, edit.fixes))


def coordination(phrases: Phrases, span: Span) -> Coordination:
    """On a conjunction that joins its conjuncts already, this takes the next wider pair."""
    if len(units := phrases.units(span)) == 1 and phrases.is_conjunction(units[0]):
        tried = [_built(phrases, pair, span) for pair in dict.fromkeys(_pairs_around(phrases, span))]
    else:
        tried = [_built(phrases, span, _conjunction_in(phrases, span))]
    options = [each for each in tried if each]
    if not options:
        raise InputError("select two conjuncts or more, or the conjunction between them")
    made = [at for at, each in enumerate(options) if each.brackets == phrases.brackets]
    if len(made) == len(options):
        raise InputError("that is a coordination already")
    return options[(made[-1] + 1) % len(options) if made else 0]


def _conjunction_in(phrases: Phrases, span: Span) -> Span | None:
    """The highest one, and of those the last."""
    units = [*phrases.brackets, *(Bracket(at, at + 1, phrases.tags[at]) for at in range(*span))]
    inside = [
        each.span
        for each in units
        if span[0] < each.start < each.end < span[1] and phrases.is_conjunction(each)
    ]

    def depth(conjunction: Span) -> int:
        above = (phrases.brackets[at] for at in phrases.around(conjunction))
        return sum(each.category != phrases.scheme.conjunct_wrapper for each in above)

    return min(inside, key=lambda each: (depth(each), -each[0]), default=None)


def _pairs_around(phrases: Phrases, conjunction: Span) -> Iterator[Span]:
    """What it may join: two phrases of one category, the smallest first, or else its neighbours."""
    before, after = conjunction
    while phrases.is_punctuation(before - 1):
        before -= 1
    if before == 0 or after == len(phrases.words):
        return
    lefts = [each for each in phrases.brackets if each.start < before <= each.end]
    rights = [each for each in phrases.brackets if each.start == after]
    pairs = {
        (left.start, right.end, left.category)
        for left in lefts
        for right in rights
        if left.category == right.category
    }
    if not pairs:
        start, end = next(
            (each.span for each in reversed(lefts) if each.end > after), (0, len(phrases.words))
        )
        first, last = phrases.units((start, before))[-1], phrases.units((after, end))[0]
        pairs.add((first.start, last.end, first.category))
    for start, end, name in sorted(pairs, key=lambda pair: (pair[1] - pair[0], pair)):
        # In "A, B and C" the list starts before B.
        while start > 1 and phrases.words[start - 1] in _SEPARATORS:
            earlier = phrases.units((phrases.parent_span((start - 1, start))[0], start - 1))
            if not earlier or earlier[-1].category != name:
                break
            start = earlier[-1].start
        yield start, end


def _built(phrases: Phrases, span: Span, conjunction: Span | None) -> Coordination | None:
    scheme, opened = phrases.scheme, _opened(phrases, span, conjunction)
    inside = [each for each in opened if contains(span, each.span) and each.span != span]
    outside = [each for each in opened if each not in inside]
    wrappers = [
        unit for unit in phrases.with_brackets(inside).units(span) if unit.label == scheme.conjunct_wrapper
    ]
    parts = phrases.with_brackets([each for each in inside if each not in wrappers])
    runs = _runs(parts, span)
    if len(runs) < 2:
        return None
    labels = [_label_of(parts, run) for run in runs]
    if nominal := next((label for label in labels if label in _INNER_NOMINALS), None):
        labels = [
            nominal if label == "NP" and not parts.is_phrase(run[-1]) else label
            for label, run in zip(labels, runs, strict=True)
        ]
    above = [each.label for each in reversed(outside) if contains(each.span, span)]
    fallback = next(filter(None, [*labels, *above]), UNKNOWN_LABEL)
    conjuncts = [
        Bracket(run[0].start, run[-1].end, label or split_label(fallback).category)
        for run, label in zip(runs, labels, strict=True)
    ]
    is_unlike = len({each.category for each in conjuncts}) > 1 and scheme.unlike_conjuncts
    whole = Bracket(*span, scheme.unlike_conjuncts if is_unlike else conjuncts[0].category)
    for there in [each for each in outside if each.span == span][-1:]:
        if there.category in _INNER_NOMINALS and whole.category == "NP":
            whole = whole._replace(label=there.category)
        if there.category in (whole.category, scheme.unlike_conjuncts) or is_unlike:
            outside.remove(there)
            whole = whole._replace(label=whole.label + there.label[len(there.category) :])
    if all(len(run) == 1 and not parts.is_phrase(run[0]) for run in runs):
        conjuncts = []
    new = [whole, *_wrappers(parts, conjuncts), *(each for each in conjuncts if not parts.is_phrase(each))]
    brackets = sorted([*outside, *new, *parts.brackets], key=lambda each: (each.start, -each.end))
    return Coordination(whole, conjuncts, brackets)


def _opened(phrases: Phrases, span: Span, conjunction: Span | None) -> list[Bracket]:
    """The brackets with none crossing the span, and none in it around the conjunction.

    Those that hold the first conjunct come to hold the others.
    """
    (start, end), changes = span, []
    leads = any(each.start < start < each.end < end for each in phrases.brackets)
    cut = conjunction[0] if conjunction else 0
    cut -= phrases.is_punctuation(cut - 1) and all(each.end != cut for each in phrases.brackets)
    for bracket in phrases.brackets:
        new = bracket.span
        if bracket.start < start < bracket.end < end:
            new = bracket.start, end
        elif start < bracket.start < end < bracket.end:
            new = end if leads else start, bracket.end
        elif conjunction and contains(new, conjunction) and new != conjunction and not contains(new, span):
            new = (bracket.start, cut) if bracket.start < cut else (conjunction[1], bracket.end)
        changes.append((bracket, new))
    return tidied(changes)


def _runs(parts: Phrases, span: Span) -> list[list[Bracket]]:
    """The units of each conjunct. With nothing between them, each phrase is one."""

    def is_joint(unit: Bracket) -> bool:
        return parts.is_conjunction(unit) or (
            not parts.is_phrase(unit) and parts.words[unit.start] in _SEPARATORS
        )

    runs = [
        parts.without_punctuation(run) for joint, run in groupby(parts.units(span), is_joint) if not joint
    ]
    runs = [run for run in runs if run]
    return [[unit] for unit in runs[0]] if len(runs) == 1 and all(map(parts.is_phrase, runs[0])) else runs


def _label_of(parts: Phrases, run: Sequence[Bracket]) -> str:
    """A conjunct's own label, that of the phrase which its first or last word heads, or none."""
    if len(run) == 1 and parts.is_phrase(run[0]):
        return run[0].label
    for unit, names in ((run[0], _HEAD_FIRST), (run[-1], _HEADED)):
        for name in names if not parts.is_phrase(unit) else ():
            if unit.label.startswith(_HEADED[name]) and name in parts.scheme.labels:
                return name
    return ""


def _wrappers(parts: Phrases, conjuncts: Sequence[Bracket]) -> Iterator[Bracket]:
    """Where the scheme has them, one around each later conjunct and its conjunction."""
    for earlier, later in pairwise(conjuncts if parts.scheme.conjunct_wrapper else ()):
        words = (at for at in range(earlier.end, later.start) if not parts.is_punctuation(at))
        yield Bracket(next(words, later.start), later.end, parts.scheme.conjunct_wrapper)
