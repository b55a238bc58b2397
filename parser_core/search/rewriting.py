"""What a script's or a bulk change's result means for a sentence: its fixes, and what to tell the annotator."""

from dataclasses import replace

from parser_core.corpus.sentence import Sentence
from parser_core.edits.fixing import chain_addresses, in_step, lifted
from parser_core.edits.labels import annotated
from parser_core.edits.words import SpanMap, align_words, follow_fixes, retype
from parser_core.trees.diff import changed_spans
from parser_core.trees.fixes import CompletionFix, Fix, RequireEmpty, changed_positions, holds
from parser_core.trees.tree import Span, Tree


def changes_in(after: Tree, before: Tree) -> tuple[list[Span], list[int]]:
    """The spans of `after` whose whole labels are not as they were, and its new or retagged words.

    An empty span stands for the empty elements at its place.
    """
    follow, old_tags = align_words(before, after)
    chains = {new: chain for span, chain in before.chains(whole_labels=True).items() if (new := follow(span))}
    words = {new[0]: word for at, word in enumerate(before.words) if (new := follow((at, at + 1)))}
    leaves = [
        at
        for at, leaf in enumerate(after.word_leaves())
        if (leaf.tag, leaf.word) != (old_tags[at], words.get(at))
    ]
    gaps = changed_positions(before, after) if len(before.words) == len(old_tags) else []
    return [*changed_spans(chains, after.chains(whole_labels=True)), *((at, at) for at in gaps)], leaves


def broken_fixes(sentence: Sentence, after: Tree | None) -> list[str]:
    """A notice of each pin or ban that the new tree does not meet. With None, the sentence is deleted."""
    before, broken = sentence.tree, list(sentence.fixes)
    if broken and before and after:
        follow = align_words(before, after)[0]
        broken = [
            fix
            for fix in broken
            if not any(_is_met(fix, moved, after, follow) for moved in follow_fixes(before, [fix], follow)[0])
        ]
    return [lifted(fix, sentence.words).text for fix in broken]


def _is_met(fix: Fix, moved: Fix, after: Tree, follow: SpanMap) -> bool:
    """Stricter than `holds`, as function tags and empty elements were decided too."""
    if isinstance(moved, CompletionFix):
        now = next(iter(in_step(after, [moved])), None)
        if isinstance(fix, RequireEmpty) and isinstance(now, RequireEmpty):
            return _empty_elements(fix, follow) == _empty_elements(now, lambda span: span)
        return now == moved
    return holds(moved, after.chains(), after.tags)


def _empty_elements(pin: RequireEmpty, follow: SpanMap) -> list[object]:
    """Each one's shape, and the words of its antecedents."""
    return [
        (each.shape, [name and name.start < name.end and follow(name[:2]) for name in each.antecedents])
        for each in pin.subtrees
    ]


def with_tree(sentence: Sentence, after: Tree) -> Sentence:
    """The status stays, and so do the fixes that still hold. The change is pinned, so no re-decode undoes it."""
    assert sentence.tree is not None
    # Unlike in a typed tree, a bracket is pinned even if only its function tags have changed.
    spans = after.chains().keys() & changes_in(after, sentence.tree)[0]
    tops = [at for span in spans for at in chain_addresses(after, span)[:1]]
    edit = annotated(after, retype(sentence.tree, sentence.fixes, after).fixes, tops)
    return replace(sentence, tree=edit.tree, fixes=edit.fixes)
