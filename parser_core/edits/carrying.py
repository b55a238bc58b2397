"""The one pass that takes a tree's annotation, and the fixes that hold it, across to new brackets."""

from collections.abc import Iterator, Sequence

from parser_core.edits.fixing import Edit, in_step, with_pinned_labels
from parser_core.edits.graft import grafted
from parser_core.edits.links import lone_indices, marks
from parser_core.edits.losses import function_tag_gone, index_losses, loss, name_place
from parser_core.edits.notices import Notice
from parser_core.trees.correspondence import Correspondence, correspond, overlap
from parser_core.trees.fixes import Fix, RequireEmpty, RequireFunctionTags
from parser_core.trees.tree import Tree
from parser_core.trees.wordless import NodeName, empty_leaves


def carried(tree: Tree, fixes: Sequence[Fix], skeleton: Tree, predicted: bool) -> Edit:
    """The skeleton with the tree's annotation, the fixes on their heirs, and notices of those that had none.

    Where function tags are only `predicted`, a bracket that changed takes the skeleton's, unless it is pinned.
    """
    pairs = correspond(tree, skeleton)
    after = grafted(tree, pairs, skeleton.tags, predicted)
    followed, notices = on_heirs(pairs, fixes, after.words)
    after = with_pinned_labels(after, followed)
    return Edit(after, in_step(after, followed), tuple(notices), by_hand=False)


def on_heirs(
    pairs: Correspondence, fixes: Sequence[Fix], words: Sequence[str]
) -> tuple[list[Fix], list[Notice]]:
    """The fixes, with each pin on function tags whose bracket is gone passed on to its heir."""
    pins = {fix.bracket: fix.tags for fix in fixes if isinstance(fix, RequireFunctionTags)}
    kept = [fix for fix in fixes if not isinstance(fix, RequireFunctionTags) or fix.bracket in pairs.new]
    typed = {name: tags for name, tags in pins.items() if name in pairs.new}
    held, notices = dict(typed), []
    for name in sorted(pins.keys() - pairs.new.keys(), key=lambda name: (name not in pairs.twins, name)):
        tags, heir = pins[name], pairs.heirs.get(name)
        if name not in pairs.twins and not (tags and heir and heir.category == name.category):
            heir = None
        if heir and heir in typed and heir[:2] == name[:2]:
            continue  # The annotator has replaced the tags on purpose.
        if heir is None or held.get(heir, tags) != tags:
            notices += [function_tag_gone(tag, name.category, words[name.start : name.end]) for tag in tags]
        elif heir not in held:
            held[heir] = tags
            kept.append(RequireFunctionTags(heir, tags))
            if (heir.category != name.category or overlap(name, heir) < 0.5) and not _is_pinned(heir, fixes):
                notices += [loss(f"The function tag {tag} is now on {_named(heir, words)}.") for tag in tags]
    return kept, notices


def _is_pinned(name: NodeName, fixes: Sequence[Fix]) -> bool:
    """Whether the annotator made this bracket, and so needs no telling what it has become."""
    return any(fix.span == name[:2] and not isinstance(fix, RequireFunctionTags) for fix in fixes)


def _named(name: NodeName, words: Sequence[str]) -> str:
    return f"{name.category} {name_place(words, name[:2])}"


def with_former_links(fixes: Sequence[Fix], earlier: Sequence[Fix]) -> list[Fix]:
    """A pinned trace that new brackets left without its antecedent keeps its old pin, and so asks for another."""
    old = {fix.position: fix for fix in earlier if isinstance(fix, RequireEmpty)}

    def links(fix: RequireEmpty) -> int:
        return sum(name is not None for subtree in fix.subtrees for name in subtree.antecedents)

    return [
        max(fix, old.get(fix.position, fix), key=links) if isinstance(fix, RequireEmpty) else fix
        for fix in fixes
    ]


def link_losses(words: Sequence[str], earlier: Sequence[Fix], fixes: Sequence[Fix]) -> Iterator[Notice]:
    """A notice for each pinned empty element whose antecedent is over other words now, or gone."""
    old = {fix.position: fix.subtrees for fix in earlier if isinstance(fix, RequireEmpty)}
    for fix in fixes:
        if not isinstance(fix, RequireEmpty):
            continue
        place = name_place(words, fix.span)
        for was, now in zip(old.get(fix.position, ()), fix.subtrees, strict=False):
            links = zip(empty_leaves(was.shape), was.antecedents, now.antecedents, strict=False)
            for leaf, former, present in links if was.shape == now.shape else ():
                if former and not present:
                    yield loss(f"The empty element {leaf.text} {place} has lost its antecedent.")
                elif former and present and former[:2] != present[:2]:
                    yield loss(f"The antecedent of {leaf.text} {place} is now {_named(present, words)}.")


def typed_index_losses(before: Tree, after: Tree) -> Iterator[Notice]:
    """Notices about the indices that are never proposed, when `after` is about to be completed."""
    yield from index_losses(before, after, {mark.index for mark in marks(before) if mark.kind == "gap"})
    for index in sorted(set(lone_indices(before)).intersection(lone_indices(after))):
        yield loss(f"Index {index} is gone: it linked nothing.", of_index=index)
