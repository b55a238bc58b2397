"""What the parser may do to a sentence."""

from typing import Literal, NamedTuple

from parser_core.corpus.sentence import Origin, Sentence, Status

# How far a re-decode reaches: over a prediction or a draft, only around a fix in somebody's work, or anew.
Mode = Literal["decode", "repair", "fresh"]


class Latitude(NamedTuple):
    mode: Mode
    owns_tree: bool  # The tree is the parser's own, and nobody has accepted it.
    may_propose: bool  # tags, function tags and empty elements, unasked, wherever no fix holds them
    may_replace: bool  # the whole tree, as when a better model has come


def latitude(sentence: Sentence, in_draft: bool = False) -> Latitude:
    """`in_draft` says that the trees which came with the sentence's file are some parser's output."""
    is_accepted = sentence.status is Status.ACCEPTED
    owns_tree = sentence.origin is Origin.PREDICTED and not is_accepted
    may_propose = owns_tree or sentence.needs_parse
    is_draft = in_draft and sentence.origin is Origin.LOADED and not is_accepted
    is_untouched = sentence.status is Status.UNTOUCHED and sentence.tree is not None and not sentence.fixes
    mode: Mode = "decode" if may_propose or is_draft else "repair"
    return Latitude(mode, owns_tree, may_propose, owns_tree and is_untouched)
