"""Changes that the parser proposes, put into words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from app.session.wording import count_of, name_fix, percent
from parser_core.edits.fixing import apply_fix, implied_fixes, pin
from parser_core.edits.losses import name_place, quote
from parser_core.parsing.alternatives import Alternative
from parser_core.trees.diff import reading_order, tree_diff
from parser_core.trees.fixes import Fix, Forbid, Require, RequireTag, contains, crosses
from parser_core.trees.labels import is_writable
from parser_core.trees.tree import Address, Span, Tree
from parser_core.trees.wordless import name_wordless, wordless_subtrees
from parser_core.worker.parsing import RatedTree


@dataclass(frozen=True)
class Suggestion:
    span: Span
    name: str
    detail: str
    fixes: tuple[Fix, ...]
    base: Tree  # the tree that the fixes are made in, or one that they already hold in
    probability: float | None = None
    keep: Fix | None = None  # for a difference, the fix that leaves the tree as it is
    proposed: Mapping[Address, float] = field(default_factory=dict, compare=False)  # empty elements' chances

    @cached_property
    def tree(self) -> Tree:
        """The outcome, for a preview."""
        return self.base if self.keep is None else apply_fix(self.base, self.fixes[0])

    @property
    def mark(self) -> str:
        return f"{self.name}?"


def describe_alternative(tree: Tree, span: Span, alternative: Alternative) -> Suggestion:
    fix, chains, words = alternative.fix, alternative.tree.chains(), tree.words
    above = min(
        (other for other in chains if contains(other, span) and other != span), key=_length, default=None
    )
    new = fix if isinstance(fix, Require) and fix.span != span else None
    if new and (span not in chains or new.span != above):
        name, detail = " ".join(chains[new.span]), f"over {quote(words[new.start : new.end])}"
    elif span not in chains:
        name = "No bracket"
        detail = "remove this one" if fix.span == span else f"over {quote(words[slice(*fix.span)])}"
    elif alternative.kind == "attachment" and above:
        name = f"{'Group as' if new else 'Attach to'} {chains[above][-1]}"
        detail = quote(words[above[0] : above[1]])
    else:
        name, detail = " ".join(chains[span]), "relabel"
    return Suggestion(span, name, detail, (fix,), alternative.tree, alternative.probability)


def describe_wish(tree: Tree, wish: Tree) -> Suggestion:
    """The parser's further changes to a repaired tree, which stand or fall together."""
    diff = tree_diff(tree, wish)
    start, end = min(start for start, _ in diff.spans), max(end for _, end in diff.spans)
    count = max(len(diff.made), len(diff.before.keys() - diff.after.keys()))
    fixes = tuple(implied_fixes(diff.before, tree.tags, wish))
    return Suggestion((start, end), count_of(count, "more change"), quote(tree.words[start:end]), fixes, wish)


def _length(span: Span) -> int:
    return span[1] - span[0]


def find_differences(tree: Tree, other: Tree, fixes: Sequence[Fix] = ()) -> list[Suggestion]:
    """Where another tree over the same words disagrees, left to right. Pinned places are left out."""
    diff, words, tags, other_tags = tree_diff(tree, other), tree.words, tree.tags, other.tags
    mine, theirs = diff.before, diff.after
    found: list[Suggestion] = []

    def add(take: Fix, keep: Fix, now: str) -> None:
        if keep not in fixes:
            detail = f"{quote(words[take.span[0] : take.span[1]])}, {now}"
            found.append(Suggestion(take.span, name_fix(take), detail, (take,), tree, keep=keep))

    for span in diff.spans:
        if span not in mine:
            add(pin(span, theirs[span]), Forbid(*span), "now no bracket")
        elif span in theirs or not any(crosses(span, each) for each in theirs):
            take = pin(span, theirs[span]) if span in theirs else Forbid(*span)
            add(take, pin(span, mine[span]), f"now {' '.join(mine[span])}")
    for at in diff.retagged:
        if is_writable(tags[at]) and is_writable(other_tags[at]):
            add(RequireTag(at, other_tags[at]), RequireTag(at, tags[at]), f"now {tags[at]}")
    return sorted(found, key=lambda each: reading_order(each.span))


def describe_wordless(tree: Tree, address: Address) -> tuple[str, str]:
    """A wordless subtree, and its place and antecedents."""
    subtree, words = wordless_subtrees(tree)[address], tree.words
    place = name_place(words, (subtree.position, subtree.position))
    antecedents = [
        f"{name.category} {name_place(words, (name.start, name.end))}" for name in subtree.antecedents if name
    ]
    links = "".join(f" → {antecedent}" for antecedent in dict.fromkeys(antecedents))
    return name_wordless(tree.at(address)), f"in {subtree.parent.category} {place}{links}"


def describe_proposal(proposal: RatedTree) -> str:
    tree, words, subtrees = proposal.tree, proposal.tree.words, wordless_subtrees(proposal.tree)
    return ", ".join(
        f"{name_wordless(tree.at(at))} {name_place(words, (subtrees[at].position,) * 2)} ({percent(share)})"
        for at, share in proposal.confidence.items()
    )
