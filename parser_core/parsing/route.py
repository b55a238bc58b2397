"""The one route from an edit to the next tree, for the window, its worker, adjudication and the simulator."""

from collections.abc import Sequence
from dataclasses import replace

from parser_core.basics.errors import InputError
from parser_core.corpus.sentence import (
    PLACEHOLDER_LABEL,
    Origin,
    Sentence,
    Status,
    is_placeholder,
    shown_tree,
)
from parser_core.edits.annotation import with_annotation_pinned, with_changes_pinned
from parser_core.edits.carrying import carried, link_losses, on_heirs, typed_index_losses, with_former_links
from parser_core.edits.fixing import Edit, apply_fix, check_fixes, function_tags, in_step, with_pinned_labels
from parser_core.edits.graft import graft
from parser_core.edits.links import lone_indices
from parser_core.edits.losses import losses
from parser_core.edits.nodes import with_readable_words
from parser_core.edits.notices import Notice, on_show
from parser_core.parsing.latitude import Mode, latitude
from parser_core.parsing.parser import Analysis
from parser_core.trees.correspondence import correspond
from parser_core.trees.fixes import Fix, RequireFunctionTags, split_pins, unmet
from parser_core.trees.tree import Tree


def predicted(analysis: Analysis, complete: bool = False, fixes: Sequence[Fix] = ()) -> Tree:
    """A sentence's first tree."""
    tree = analysis.decode(fixes)
    return analysis.complete(tree, fixes) if complete else tree


def advance(
    sentence: Sentence,
    edit: Edit,
    analysis: Analysis | None = None,
    mode: Mode = "decode",
    complete: bool = False,
) -> Sentence:
    """The sentence after an edit and, given an analysis of the edit's words, after the parser's answer to it."""
    return edited(sentence, outcome(sentence, edit, analysis, mode, complete))


def outcome(
    sentence: Sentence,
    edit: Edit,
    analysis: Analysis | None = None,
    mode: Mode = "decode",
    complete: bool = False,
) -> Edit:
    """All that an edit comes to: the tree, the fixes, and every notice.

    All the edit's fixes hold in the new tree, or else the edit is refused. With `complete`, the tags, function
    tags and empty elements that no fix holds are proposals, and follow the new brackets.
    """
    edit, asks = with_decisions_pinned(sentence, edit), needs_parser(sentence, edit, complete)
    if analysis is None or not asks:
        edit = _without_parser(sentence, edit)
    if complete and asks:
        # What becomes of a proposal is no loss, and the parser's answer tells of the rest.
        edit = edit._replace(notices=tuple(notice for notice in edit.notices if not notice.is_loss))
    if analysis is not None and asks:
        edit = _with_parser(sentence, edit, analysis, "fresh" if sentence.needs_parse else mode, complete)
    check_fixes(edit.tree, edit.fixes)
    if is_placeholder(edit.tree):
        raise InputError(f"{PLACEHOLDER_LABEL} cannot be the top label: it marks a sentence without a tree")
    return edit


def edited(sentence: Sentence, edit: Edit) -> Sentence:
    """The sentence with an `outcome` taken in."""
    return replace(
        sentence,
        tree=edit.tree,
        fixes=edit.fixes,
        origin=Origin.PREDICTED if sentence.needs_parse else sentence.origin,
        status=Status.FLAGGED if sentence.status is Status.FLAGGED else Status.IN_PROGRESS,
        notice=on_show(sentence.notice, edit.notices),
    )


def with_decisions_pinned(sentence: Sentence, edit: Edit) -> Edit:
    """The edit with pins on the empty elements and function tags that the annotator changed by it."""
    before, fixes = _comparable(sentence, edit), tuple(split_pins(edit.fixes))
    if before and edit.by_hand and not edit.redecode:
        fixes = with_changes_pinned(before, edit.tree, fixes)
    return edit._replace(fixes=fixes, by_hand=False)


def needs_parser(sentence: Sentence, edit: Edit, complete: bool = False) -> bool:
    """Whether a parser could add anything to the edit. It waits while a link is half typed."""
    return edit.redecode or sentence.needs_parse or (complete and not lone_indices(edit.tree))


def unchanged(sentence: Sentence) -> Edit:
    """The edit that changes nothing itself, and leaves the tree to the parser."""
    return Edit(shown_tree(sentence), sentence.fixes, redecode=True)


def as_prediction(sentence: Sentence) -> Sentence:
    """The sentence handed over to the parser. Function tags and empty elements that are somebody's work hold."""
    if sentence.tree is None or latitude(sentence).owns_tree:
        return replace(sentence, origin=Origin.PREDICTED)
    fixes = with_annotation_pinned(sentence.tree, sentence.fixes)
    return replace(sentence, origin=Origin.PREDICTED, fixes=fixes)


def _comparable(sentence: Sentence, edit: Edit) -> Tree | None:
    """The tree before the edit, if that changed it and kept its words in their places."""
    is_comparable = sentence.tree != edit.tree and len(sentence.words) == len(edit.tree.word_leaves())
    return sentence.tree if is_comparable else None


def _dislodged(sentence: Sentence, edit: Edit) -> list[Fix]:
    """The pins on function tags that went only because the edit took their bracket away."""
    pins = [fix for fix in split_pins(sentence.fixes) if isinstance(fix, RequireFunctionTags)]
    present = function_tags(edit.tree) if pins else {}
    return [pin for pin in pins if pin.bracket not in present]


def _without_parser(sentence: Sentence, edit: Edit) -> Edit:
    before = _comparable(sentence, edit)
    if not before or not (dislodged := _dislodged(sentence, edit)):
        return edit
    fixes, lost = on_heirs(correspond(before, edit.tree), [*dislodged, *edit.fixes], before.words)
    return edit._replace(
        fixes=in_step(edit.tree, fixes), notices=tuple(dict.fromkeys([*edit.notices, *lost]))
    )


def _with_parser(sentence: Sentence, edit: Edit, analysis: Analysis, mode: Mode, complete: bool) -> Edit:
    # The parser starts from the tree before the edit: what the fixes break there tells it what was wrong.
    previous = sentence.tree if sentence.tree and list(sentence.words) == edit.tree.words else edit.tree
    if edit.redecode and previous is not edit.tree and _with_fixes(previous, edit.fixes) == edit.tree:
        # A function tag or an index that the bare fixes dropped may find an heir among the parser's brackets.
        start = Edit(previous, (*_dislodged(sentence, edit), *edit.fixes))
    else:
        start = _without_parser(sentence, edit)
    after, wish = Edit(start.tree, start.fixes), None
    if mode == "repair" and edit.redecode:
        skeleton, wish = analysis.weigh_repair(previous, start.fixes)
        after = carried(start.tree, start.fixes, skeleton, predicted=False)
    elif edit.redecode or sentence.needs_parse:
        skeleton = analysis.decode(start.fixes, previous if mode == "decode" else None)
        after = carried(start.tree, start.fixes, skeleton, predicted=True)
    tree, fixes, notices = after.tree, after.fixes, [*start.notices, *after.notices]
    if complete:
        earlier = sentence.fixes if edit.redecode and previous is sentence.tree else fixes
        tree = analysis.complete(after.tree, with_former_links(fixes, earlier))
        fixes = in_step(tree, fixes)
        notices += [*link_losses(tree.words, earlier, fixes), *typed_index_losses(previous, after.tree)]
    else:
        # The parser predicts function tags, so only those of other trees are worth a notice.
        notices += losses(start.tree, tree, function_tags=not latitude(sentence).may_propose)
    return edit._replace(
        tree=with_readable_words(tree),
        fixes=fixes,
        notices=tuple(dict.fromkeys(notices)),
        wish=wish and with_readable_words(graft(tree, wish)),
    )


def replayed(before: Sentence, after: Sentence, notices: Sequence[Notice], base: Sentence) -> Sentence | None:
    """The edit from `before` to `after`, made on `base`, which a late re-decode has put in place of `before`.

    `notices` are the edit's. None where `after` must stand as it is.
    """
    if not (before.tree and after.tree and base.tree) or after.words != base.words:
        return None
    if after.status is Status.ACCEPTED:
        return None  # What was accepted is the tree that was on screen.
    try:
        tree = _with_fixes(base.tree, after.fixes)
        if _with_fixes(before.tree, after.fixes) != after.tree:
            tree = graft(after.tree, tree)
        check_fixes(tree, after.fixes)
    except InputError:
        return None
    is_dismissed = before.notice and not after.notice
    return replace(after, tree=tree, notice="" if is_dismissed else on_show(base.notice, notices))


def _with_fixes(tree: Tree, fixes: Sequence[Fix]) -> Tree:
    for fix in unmet(fixes, tree):
        tree = apply_fix(tree, fix)
    return with_pinned_labels(tree, fixes)
