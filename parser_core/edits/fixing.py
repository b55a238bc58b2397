"""Editing without the parser: applying fixes, and keeping the fixes in step with the annotator's edits."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from parser_core.basics.errors import InputError
from parser_core.edits.graft import rebracket
from parser_core.edits.losses import losses, name_place
from parser_core.edits.nodes import check_depth, check_word, check_wrappers, with_label, with_readable_words
from parser_core.edits.notices import Notice
from parser_core.edits.working_tree import PinnedTree
from parser_core.trees.diff import reading_order
from parser_core.trees.fixes import (
    CompletionFix,
    Fix,
    Forbid,
    Require,
    RequireEmpty,
    RequireFunctionTags,
    RequireTag,
    contains,
    crosses,
    empty_pins,
    holds,
    resolve,
    split_pins,
    unmet,
)
from parser_core.trees.labels import is_writable, split_label
from parser_core.trees.levels import span_levels
from parser_core.trees.tree import Address, Chain, Leaf, Span, Tree
from parser_core.trees.wordless import NodeName, bracket_names, label_of, named_brackets, node_names

UNKNOWN_LABEL = "X"


class Edit(NamedTuple):
    """What every edit returns. `focus` is the node to select afterwards, if there is an obvious one."""

    tree: Tree
    fixes: tuple[Fix, ...]
    notices: tuple[Notice, ...] = ()
    focus: Address | None = None
    redecode: bool = False  # whether a parser may reconsider the brackets around it
    by_hand: bool = True  # whether what it does to empty elements and function tags is yet to be pinned
    wish: Tree | None = None  # what the parser would rather have, though it may only offer it


def apply_fix(tree: Tree, fix: Fix) -> Tree:
    """The tree with this one fix made, and no other change but that a pin removes what crosses it."""
    leaves, chains = tree.word_leaves(), tree.chains()
    tags = [leaf.tag for leaf in leaves]
    if fix.span[1] > len(tags):
        raise InputError(f"the fix reaches word {fix.span[1]}, but the sentence has {len(tags)}")
    if isinstance(fix, CompletionFix):
        return PinnedTree(tree, [fix], afresh=False).tree()
    if isinstance(fix, RequireTag):
        check_word(Leaf(fix.tag, leaves[fix.position].word))
        tags[fix.position] = fix.tag
    elif isinstance(fix, Require):
        chains = {span: chain for span, chain in chains.items() if not crosses(span, fix.span)}
        chains[fix.span] = fix.categories or chains.get(fix.span) or (UNKNOWN_LABEL,)
    else:
        chains[fix.span] = tuple(name for name in chains.get(fix.span, ()) if fix.allows((name,)))
    return with_pinned_labels(rebracket(tree, list_brackets(chains), tags), [fix])


def with_pinned_labels(tree: Tree, fixes: Iterable[Fix]) -> Tree:
    """The tree with the function tags that are pinned, and the indices that are written in a pin's labels."""
    pinned: dict[NodeName, dict[str, Any]] = {}
    for fix in fixes:
        if isinstance(fix, RequireFunctionTags):
            pinned.setdefault(fix.bracket, {})["function_tags"] = fix.tags
        elif isinstance(fix, Require) and fix.labels != fix.categories:
            for name, label in bracket_names((*fix.span, label) for label in fix.labels).items():
                pinned[name] = {part: value for part, value in split_label(label)._asdict().items() if value}
    for address, name in node_names(tree.locate()).items() if pinned else ():
        own = split_label(label_of(tree.at(address))) if name in pinned else None
        if own and (merged := own._replace(**pinned[name])) != own:
            tree = with_label(tree, address, str(merged))
    return tree


def add_fixes(tree: Tree, fixes: Sequence[Fix], new: Iterable[Fix]) -> Edit:
    """Make new fixes. Older fixes that they overrule are lifted, with a notice."""
    new, after = list(new), tree
    for fix in new:
        after = apply_fix(after, fix)
    check_wrappers(tree, after)
    kept, notices = settle(after, fixes, resolve(split_pins(new))[0])
    # A pin on what is there already tells the parser nothing, and must not set it off elsewhere.
    return finished(after, kept, [*notices, *losses(tree, after)], redecode=bool(unmet(new, tree)))


def lift_fixes(tree: Tree, fixes: Sequence[Fix], gone: Sequence[Fix]) -> Edit:
    redecode = not all(isinstance(fix, CompletionFix) for fix in gone)
    return Edit(tree, tuple(fix for fix in fixes if fix not in gone), redecode=redecode)


def check_fixes(tree: Tree, fixes: Sequence[Fix]) -> None:
    for fix in unmet(fixes, tree):
        raise InputError(f"the {_described(fix, tree.words)} cannot hold in this tree")


def accept_level(tree: Tree, fixes: Sequence[Fix], level: int, within: Span | None = None) -> Edit:
    """Pin every bracket up to this level, or those of them `within` a span. Level 0 is the tags."""
    chains, leaves = tree.chains(), tree.word_leaves()
    start, end = within or (0, len(leaves))
    pinned = {fix.span for fix in fixes if isinstance(fix, Require) and fix.allows(chains.get(fix.span, ()))}
    pinned -= {fix.span for fix in fixes if isinstance(fix, Require) and not fix.labels}
    pins: list[Fix] = []
    if level == 0:
        pins += [RequireTag(at, leaves[at].tag) for at in range(start, end) if is_writable(leaves[at].tag)]
    for span, height in span_levels(chains).items():
        if height <= level and contains((start, end), span) and span not in pinned:
            pins.append(pin(span, chains[span]))
    return Edit(tree, _one_pin_a_span(resolve([*fixes, *pins])[0]))


def pin(span: Span, chain: Chain) -> Require:
    """A pin on a bracket of a tree. One with no label, as in ((A b) (C d)), can only be pinned as such."""
    return Require(*span, *chain) if all(map(is_writable, chain)) else Require(*span)


def implied_fixes(old_chains: Mapping[Span, Chain], old_tags: Sequence[str], after: Tree) -> list[Fix]:
    """Fixes that keep a re-decode from undoing the change from these brackets and tags to `after`."""
    chains = after.chains()
    pins = [pin(span, chain) for span, chain in chains.items() if old_chains.get(span) != chain]
    found: list[Fix] = list(pins)
    for span in old_chains:
        if span not in chains and not any(crosses(span, new.span) for new in pins):
            found.append(Forbid(*span))
    for position, (old, new) in enumerate(zip(old_tags, after.tags, strict=True)):
        if old != new and is_writable(new):
            found.append(RequireTag(position, new))
    return found


def settle(
    after: Tree, fixes: Sequence[Fix], new: Sequence[Fix] = ()
) -> tuple[tuple[Fix, ...], list[Notice]]:
    """The fixes that the edited tree still meets, then the new ones; and notices of those lifted."""
    if not fixes and not new:
        return (), []
    chains, tags, renewed = after.chains(), after.tags, {fix.span for fix in new}
    inside = [fix for fix in split_pins(fixes) if fix.span[1] <= len(tags)]
    broken = [fix for fix in inside if not holds(fix, chains, tags)]
    kept = in_step(after, [fix for fix in inside if fix not in broken])
    notices = [lifted(fix, after.words) for fix in broken if fix.span not in renewed]
    return _one_pin_a_span([*kept, *new]), notices


def in_step(tree: Tree, fixes: Sequence[Fix]) -> tuple[Fix, ...]:
    """The fixes, with those on empty elements and function tags saying what this tree has in their places."""
    positions = [fix.position for fix in fixes if isinstance(fix, RequireEmpty)]
    empty = {pin.position: pin for pin in empty_pins(tree, positions)} if positions else {}
    tags = function_tags(tree) if any(isinstance(fix, RequireFunctionTags) for fix in fixes) else {}
    kept: list[Fix] = []
    for fix in fixes:
        if not isinstance(fix, RequireFunctionTags):
            kept.append(empty[fix.position] if isinstance(fix, RequireEmpty) else fix)
        elif fix.bracket in tags:
            kept.append(RequireFunctionTags(fix.bracket, tags[fix.bracket]))
    return tuple(kept)


def function_tags(tree: Tree) -> dict[NodeName, tuple[str, ...]]:
    """Those of each bracket over words."""
    return {name: split_label(label).function_tags for name, label in named_brackets(tree).items()}


def restructured(
    before: Tree,
    after: Tree,
    fixes: Sequence[Fix],
    focus: Address | None = None,
    keep: Iterable[Address] = (),
    redecode: bool = False,
) -> Edit:
    """The edit that turned one tree into another over the same words. The nodes to `keep` are pinned too."""
    check_wrappers(before, after)
    new = implied_fixes(before.chains(), before.tags, after) + pins_on(after, keep)
    kept, notices = settle(after, fixes, new)
    return finished(after, kept, [*notices, *losses(before, after)], focus, redecode)


def pins_on(tree: Tree, addresses: Iterable[Address]) -> list[Fix]:
    """Pins that hold these brackets and tags as they are."""
    wanted, chains = set(addresses), tree.chains()
    pins: list[Fix] = []
    for node, address, start, end in tree.locate() if wanted else ():
        if address not in wanted or start == end:
            continue
        if isinstance(node, Leaf):
            pins += [RequireTag(start, node.tag)] if node.tag else []
        elif (start, end) in chains:
            pins.append(pin((start, end), chains[start, end]))
    return pins


def _one_pin_a_span(fixes: Sequence[Fix]) -> tuple[Fix, ...]:
    """Of several pins on one span, which here all hold, only the last is kept."""
    last = {(Require, fix.span) if isinstance(fix, Require) and fix.labels else fix: fix for fix in fixes}
    named = {fix.span for fix in fixes if isinstance(fix, Require) and fix.labels}
    return tuple(
        fix
        for fix in last.values()
        if not (isinstance(fix, Require) and not fix.labels and fix.span in named)
    )


def lifted(fix: Fix, words: Sequence[str]) -> Notice:
    return Notice(f"The {_described(fix, words)} was lifted.", lasts=False)


def _described(fix: Fix, words: Sequence[str]) -> str:
    if isinstance(fix, RequireEmpty):
        return f"pin on the empty elements after word {fix.position}"
    place = name_place(words, fix.span)
    if isinstance(fix, RequireFunctionTags):
        return f"pin on the function tags of {place}"
    labels = (fix.tag,) if isinstance(fix, RequireTag) else fix.labels
    return " ".join(["ban" if isinstance(fix, Forbid) else "pin", *labels, "on", place])


def list_brackets(chains: Mapping[Span, Chain]) -> list[tuple[int, int, str]]:
    spans = sorted(chains, key=reading_order)
    return [(*span, label) for span in spans for label in chains[span]]


def chain_addresses(tree: Tree, span: Span) -> list[Address]:
    """The addresses of the brackets over exactly these words, top first."""
    found = [place.address for place in tree.locate() if place[2:] == span and isinstance(place.node, Tree)]
    return found[len(found) - len(tree.chains().get(span, ())) :]


def finished(
    tree: Tree,
    fixes: Sequence[Fix],
    notices: Iterable[Notice],
    focus: Address | None = None,
    redecode: bool = False,
) -> Edit:
    """An edit whose tree is sure to read back from bracket text."""
    check_depth(tree)
    return Edit(with_readable_words(tree), tuple(fixes), tuple(dict.fromkeys(notices)), focus, redecode)
