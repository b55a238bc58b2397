"""Of a re-decode's changes, only those that a fix explains are made, and only in the bracket around it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from parser_core.edits.fixing import list_brackets, with_pinned_labels
from parser_core.edits.graft import rebracket
from parser_core.trees.diff import changed_spans
from parser_core.trees.fixes import Fix, Forbid, RequireTag, contains, crosses, unmet
from parser_core.trees.labels import word_class
from parser_core.trees.tree import Chain, Span, Tree


class Repair(NamedTuple):
    tree: Tree
    wish: Tree | None = None  # what the parser would rather have, if that reaches farther from the fix


def repair(tree: Tree, fixes: list[Fix], decode: Callable[[list[Fix], Tree], Tree]) -> Repair:
    """For a tree that is somebody's work. It keeps its tags, and gains no root that it did not have."""
    chains, tags, new = tree.chains(), tree.tags, unmet(fixes, tree)
    causes = [fix for fix in new if not _is_minor(fix, tags)]
    for fix in new:
        if isinstance(fix, RequireTag):
            tags[fix.position] = fix.tag

    def made(changes: Mapping[Span, Chain]) -> Tree:
        return with_pinned_labels(rebracket(tree, list_brackets({**chains, **changes}), tags), fixes)

    if not causes:
        return Repair(made({}) if new else with_pinned_labels(tree, fixes))
    decoded, whole, spans = decode(fixes, tree), (0, len(tags)), [fix.span for fix in causes]
    offered = decoded.chains()
    # A tree without function tags comes from a treebank without them, and gets none.
    labelled = decoded.chains(whole_labels=True) if tree.chains(whole_labels=True) != chains else offered
    if whole not in chains and whole not in spans:
        offered.pop(whole, None)
    wished = {span: labelled.get(span, ()) for span in consequences(chains, offered, spans)}
    bounds = [_smallest_around(fix, chains, whole) for fix in causes]
    near = {span: chain for span, chain in wished.items() if any(contains(bound, span) for bound in bounds)}
    return Repair(made(near), made(wished) if near != wished else None)


def _is_minor(fix: Fix, tags: Sequence[str]) -> bool:
    return isinstance(fix, RequireTag) and word_class(fix.tag) == word_class(tags[fix.position])


def _smallest_around(fix: Fix, chains: Mapping[Span, Chain], whole: Span) -> Span:
    """For a ban that takes a span's whole chain away, the bracket above it."""
    around = [span for span in chains if contains(span, fix.span)]
    if isinstance(fix, Forbid) and (not fix.labels or set(chains[fix.span]) <= set(fix.categories)):
        around.remove(fix.span)
    return min(around, key=lambda span: span[1] - span[0], default=whole)


def consequences(
    before: Mapping[Span, Chain], after: Mapping[Span, Chain], causes: Iterable[Span]
) -> set[Span]:
    """The changed spans that a chain of crossings or shared edges links to a cause.

    The others are only the parser's disagreement with the annotator.
    """
    linked: set[Span] = set()
    waiting, unlinked = list(causes), set(changed_spans(before, after))
    while waiting:
        cause = waiting.pop()
        found = {span for span in unlinked if crosses(span, cause) or not set(span).isdisjoint(cause)}
        unlinked -= found
        linked |= found
        waiting += found
    return linked
