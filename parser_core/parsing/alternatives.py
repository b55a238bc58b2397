"""The likeliest other analyses of one bracket, each as the fix that gives it and the tree that follows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from parser_core.corpus.sentence import Sentence
from parser_core.edits.fixing import add_fixes
from parser_core.parsing.latitude import Mode
from parser_core.parsing.parser import Analysis
from parser_core.parsing.route import advance
from parser_core.trees.fixes import Fix, Forbid, Require, conflict, contains, crosses
from parser_core.trees.tree import Span, Tree

Kind = Literal["label", "attachment", "removal"]


@dataclass(frozen=True)
class Alternative:
    kind: Kind
    fix: Fix  # what the annotator adds by taking it
    tree: Tree
    probability: float


def alternatives(
    analysis: Analysis,
    tree: Tree,
    fixes: Sequence[Fix],
    span: Span,
    mode: Mode,
    count: int,
    complete: bool = False,
) -> list[Alternative]:
    chains = tree.chains()
    others = [fix for fix in fixes if fix.span != span]
    confidence = analysis.confidence(tree, others)
    parent = min(
        (other for other in chains if other != span and contains(other, span)),
        key=lambda other: other[1] - other[0],
        default=span,
    )
    labels: list[tuple[Kind, Fix, float]] = [
        ("label", Require(*span, *chain), share)
        for chain, share in analysis.rank_labels(tree, span, fixes)[: count + 1]
        if chain != chains.get(span)
    ]
    shapes: list[tuple[Kind, Fix, float]] = [
        ("attachment", Require(*rival), chance)
        for rival, chance in analysis.rival_spans(tree, others).items()
        if _reattaches(rival, span, parent)
    ]
    whole = (0, len(analysis.words))
    if span in chains and span != whole:
        shapes.append(("removal", Forbid(*span), 1 - confidence[span]))
    if parent not in (span, whole):
        shapes.append(("attachment", Forbid(*parent), 1 - confidence[parent]))
    shapes = [shape for shape in shapes if not any(conflict(fix, shape[1]) for fix in others)]
    shapes.sort(key=lambda shape: -shape[2])
    # The best of each sort comes first, so that a long run of labels cannot crowd out the attachments.
    ranked = [*labels[:1], *shapes[:2], *sorted([*labels[1:], *shapes[2:]], key=lambda each: -each[2])]
    found: list[Alternative] = []
    sentence, seen = Sentence(tree=tree, fixes=tuple(fixes)), [chains]
    for kind, fix, probability in ranked[: 2 * count]:
        result = advance(sentence, add_fixes(tree, fixes, [fix]), analysis, mode, complete).tree
        if result and result.chains() not in seen:
            seen.append(result.chains())
            named = Require(*fix.span, *seen[-1][fix.span]) if isinstance(fix, Require) else fix
            found.append(Alternative(kind, named, result, probability))
        if len(found) == count:
            break
    return sorted(found, key=lambda alternative: -alternative.probability)


def _reattaches(rival: Span, span: Span, parent: Span) -> bool:
    """Whether a bracket on `rival` would move an edge of `span`, or give it another parent."""
    if crosses(rival, span):
        return True
    if contains(rival, span):
        return not contains(rival, parent)
    return crosses(rival, parent) and not set(rival).isdisjoint(span)
