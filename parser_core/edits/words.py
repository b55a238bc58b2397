"""Edits to the words of a sentence. Fixes follow the words that they were made on."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from parser_core.basics.errors import InputError
from parser_core.edits.annotation import with_annotation_pinned, with_changes_pinned
from parser_core.edits.fixing import Edit, finished, function_tags, implied_fixes, lifted, pin, settle
from parser_core.edits.losses import losses
from parser_core.edits.nodes import UNKNOWN_TAG, check_label, check_word, splice, with_node, with_nodes
from parser_core.edits.notices import Notice
from parser_core.trees.fixes import Fix, Require, RequireEmpty, RequireFunctionTags, RequireTag
from parser_core.trees.labels import without_indices
from parser_core.trees.lemmas import split_lemma, usual_mark
from parser_core.trees.tree import Address, Leaf, Span, Tree
from parser_core.trees.wordless import wordless_subtrees

# Where a span's words are after an edit; None if they are gone.
SpanMap = Callable[[Span], Span | None]


def correct_word(tree: Tree, fixes: Sequence[Fix], position: int, text: str) -> Edit:
    address, leaf = word_at(tree, position)
    corrected = replace(_new_word(leaf.tag, text), lemma=leaf.lemma)
    return finished(with_node(tree, address, corrected), fixes, (), address, redecode=True)


def split_word(tree: Tree, fixes: Sequence[Fix], position: int, parts: Sequence[str]) -> Edit:
    """Replace a word with several under the same parent. Each starts with the old word's tag.

    A lemma that is stored beside the word stays with the first.
    """
    address, leaf = word_at(tree, position)
    if len(parts) < 2:
        raise InputError("a word must be split into two parts or more")
    other_tag = without_indices(leaf.tag)
    leaves = [_new_word(other_tag if at else leaf.tag, part) for at, part in enumerate(parts)]
    leaves[0] = replace(leaves[0], lemma=leaf.lemma)
    after = with_nodes(tree, address, leaves)
    added = len(parts) - 1
    return _reworded(tree, after, fixes, _by_edges(lambda at: at + added * (at > position)), position)


def merge_words(tree: Tree, fixes: Sequence[Fix], start: int, end: int) -> Edit:
    """Join the words of a span into one, in the place and with the tag and stored lemma of the first."""
    if end - start < 2:
        raise InputError("select two words or more to merge")
    after = tree
    for position in reversed(range(start + 1, end)):
        after = _without_word(after, position)
    address, leaf = word_at(after, start)
    merged = replace(_new_word(leaf.tag, _joined(tree, start, end)), lemma=leaf.lemma)
    after = with_node(after, address, merged)
    edges = _by_edges(lambda at: at if at <= start else max(start + 1, at - (end - start - 1)))
    return _reworded(tree, after, fixes, edges, start)


def _joined(tree: Tree, start: int, end: int) -> str:
    """Where every word is form-lemma, as in IcePaHC, the forms and the lemmas are joined apart."""
    words = tree.words
    has_id = any(isinstance(child, Leaf) and child.tag == "ID" for child in tree.children)
    if not (has_id and (mark := usual_mark(words)) and all(mark in word[1:-1] for word in words[start:end])):
        return "".join(words[start:end])
    forms, lemmas = zip(*(split_lemma(word, mark) for word in words[start:end]), strict=True)
    return "".join(forms).replace("$$", "") + mark + "+".join(lemmas)  # $ marks where a word was split


def insert_word(tree: Tree, fixes: Sequence[Fix], position: int, text: str, tag: str = UNKNOWN_TAG) -> Edit:
    """Add a word to the lowest bracket that holds both its neighbours; at an end, the whole sentence."""
    check_label(tag)
    places, length = tree.locate(), len(tree.words)
    if not length or not 0 <= position <= length:
        raise InputError("a word can only be added next to another")

    def takes_it(span: Span) -> bool:
        return span[0] < position < span[1] or span == (0, length)

    parent = [place.address for place in places if isinstance(place.node, Tree) and takes_it(place[2:])][-1]
    slot = word_at(tree, max(0, position - 1))[0][len(parent)] + (position > 0)
    after = splice(tree, parent, slot, slot, [_new_word(tag, text)])

    def follow(span: Span) -> Span:
        if takes_it(span):
            return span[0], span[1] + 1
        return (span[0] + 1, span[1] + 1) if span[0] >= position else span

    return _reworded(tree, after, fixes, follow, position)


def delete_word(tree: Tree, fixes: Sequence[Fix], position: int) -> Edit:
    if len(tree.words) == 1:
        raise InputError("the only word of a sentence cannot be deleted")
    after = _without_word(tree, position)
    return _reworded(tree, after, fixes, _by_edges(lambda at: at - (at > position)), max(0, position - 1))


def retype(tree: Tree | None, fixes: Sequence[Fix], typed: Tree) -> Edit:
    """Take a tree typed as bracket text. Whatever differs from the old one becomes a fix."""
    if tree is None:
        return finished(typed, *settle(typed, fixes))
    follow, new_tags = align_words(tree, typed)
    chains = {new: chain for span, chain in tree.chains().items() if (new := follow(span))}
    moved, notices = follow_fixes(tree, fixes, follow)
    kept, contradicted = settle(typed, moved, implied_fixes(chains, new_tags, typed))
    if len(tree.words) == len(typed.words):
        kept = with_changes_pinned(tree, typed, kept)
    elif _annotation(tree) != _annotation(typed):
        kept = with_annotation_pinned(typed, kept)  # Among other words, it is not clear which of it is new.
    return finished(typed, kept, [*notices, *contradicted, *losses(tree, typed)])._replace(by_hand=False)


def align_words(tree: Tree, typed: Tree) -> tuple[SpanMap, list[str]]:
    """Where the spans of one tree are in another, and the tag that each word of the other had, or ""."""
    old_tags, new_tags = tree.tags, [""] * len(typed.words)
    edges: dict[int, int] = {}
    matcher = SequenceMatcher(None, tree.words, typed.words, autojunk=False)
    for _, start, end, new_start, new_end in matcher.get_opcodes():
        edges[end] = new_end
        if end - start == new_end - new_start:
            edges.update(zip(range(start, end), range(new_start, new_end), strict=True))
            new_tags[new_start:new_end] = old_tags[start:end]
    edges[0] = 0

    def follow(span: Span) -> Span | None:
        start, end = edges.get(span[0]), edges.get(span[1])
        return (start, end) if start is not None and end is not None and start < end else None

    return follow, new_tags


def _annotation(tree: Tree) -> list[object]:
    shapes = [tree.at(address) for address in wordless_subtrees(tree)]
    return [*shapes, *filter(None, function_tags(tree).values())]


def follow_fixes(tree: Tree, fixes: Sequence[Fix], follow: SpanMap) -> tuple[list[Fix], list[Notice]]:
    """The fixes on the words' new positions, and notices of those whose words are gone."""
    moved: list[Fix] = []
    notices = []
    for fix in fixes:
        if isinstance(fix, RequireEmpty):
            # It stays beside both its neighbours, and `settle` reads what stands there from the new tree.
            at = fix.position
            before = follow((at - 1, at)) if at else None
            after = follow((at, at + 1)) if at < len(tree.words) else None
            moved += [
                RequireEmpty(span[edge]) for span, edge in ((before, 1), (after, 0)) if span and span[0] >= 0
            ]
            continue
        span = follow(fix.span)
        if span is None:
            notices.append(lifted(fix, tree.words))
        elif isinstance(fix, RequireFunctionTags):
            moved.append(RequireFunctionTags(fix.bracket._replace(start=span[0], end=span[1]), fix.tags))
        else:
            moved.append(RequireTag(span[0], fix.tag) if isinstance(fix, RequireTag) else fix.moved(*span))
    return moved, notices


def _by_edges(edge: Callable[[int], int]) -> SpanMap:
    return lambda span: (edge(span[0]), edge(span[1])) if edge(span[0]) < edge(span[1]) else None


def _reworded(before: Tree, after: Tree, fixes: Sequence[Fix], follow: SpanMap, position: int) -> Edit:
    moved, notices = follow_fixes(before, fixes, follow)
    chains = after.chains()
    for at, fix in enumerate(moved):
        # Two brackets that now hold the same words are one chain, which a pin must name whole.
        if isinstance(fix, Require) and fix.span in chains and not fix.allows(chains[fix.span]):
            moved[at] = pin(fix.span, chains[fix.span])
    kept, contradicted = settle(after, moved)
    notices += [*contradicted, *losses(before, after)]
    return finished(after, kept, notices, word_at(after, position)[0], redecode=True)


def word_at(tree: Tree, position: int) -> tuple[Address, Leaf]:
    for node, address, start, end in tree.locate():
        if isinstance(node, Leaf) and start == position < end:
            return address, node
    raise InputError(f"the sentence has no word {position + 1}")


def _without_word(tree: Tree, position: int) -> Tree:
    return with_nodes(tree, word_at(tree, position)[0], [])


def _new_word(tag: str, text: str) -> Leaf:
    # Only the white space of bracket text: a no-break space is part of a word.
    text = re.sub(r"[ \t\n\r\f\v]+", " ", text).strip(" ")
    if not text.strip():
        raise InputError("a word cannot be empty")
    if re.search("[\x00-\x08\x0e-\x1f\ud800-\udfff]", text):
        raise InputError("a word cannot hold control characters")
    leaf = Leaf(tag or (UNKNOWN_TAG if " " in text else ""), text)
    check_word(leaf)
    return leaf
