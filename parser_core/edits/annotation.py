"""Pins on the empty elements and function tags that an annotator has decided."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from parser_core.edits.fixing import function_tags
from parser_core.trees.correspondence import correspond
from parser_core.trees.fixes import Fix, RequireFunctionTags, changed_positions, empty_pins, resolve
from parser_core.trees.tree import Address, Tree
from parser_core.trees.wordless import NodeName, Wordless, node_names, wordless_by_position, wordless_subtrees


def with_annotation_pinned(tree: Tree, fixes: Sequence[Fix]) -> tuple[Fix, ...]:
    """The fixes, with pins on all the tree's empty elements and function tags: they are somebody's work."""
    tagged = {name: tags for name, tags in function_tags(tree).items() if tags}
    return _with_pins(tree, fixes, list(wordless_by_position(tree)), tagged)


def with_changes_pinned(before: Tree, after: Tree, fixes: Sequence[Fix]) -> tuple[Fix, ...]:
    """The fixes, with pins on the empty elements and function tags that an edit over the same words changed."""
    old = function_tags(before)
    handed = {(heir, old[name]) for name, heir in correspond(before, after).heirs.items()}
    retagged = {
        name: tags
        for name, tags in function_tags(after).items()
        if tags != old.get(name, ()) and (name, tags) not in handed
    }
    return _with_pins(after, fixes, decided_positions(before, after), retagged)


def _with_pins(
    tree: Tree, fixes: Sequence[Fix], positions: Sequence[int], tags: Mapping[NodeName, tuple[str, ...]]
) -> tuple[Fix, ...]:
    pins: list[Fix] = [*(RequireFunctionTags(*each) for each in tags.items()), *empty_pins(tree, positions)]
    new = [pin for pin in pins if pin not in fixes]
    return tuple(resolve([*fixes, *new])[0] if new else fixes)


def decided_positions(before: Tree, after: Tree) -> list[int]:
    """Where the wordless subtrees differ by more than that their parent or antecedent has given way to an heir."""
    positions = changed_positions(before, after)
    if not positions:
        return []
    names = set(node_names(after.locate()).values())
    old, new = (defaultdict(tuple, wordless_by_position(tree)) for tree in (before, after))

    def follows(was: Wordless, now: Wordless) -> bool:
        pairs = zip((was.parent, *was.antecedents), (now.parent, *now.antecedents), strict=False)
        return was.shape == now.shape and all(a == b or (a and b and a not in names) for a, b in pairs)

    return [at for at in positions if len(old[at]) != len(new[at]) or not all(map(follows, old[at], new[at]))]


def added_subtrees(before: Tree, after: Tree) -> dict[Address, Wordless]:
    old = {subtree[:3] for subtree in wordless_subtrees(before).values()}
    return {
        address: subtree for address, subtree in wordless_subtrees(after).items() if subtree[:3] not in old
    }
