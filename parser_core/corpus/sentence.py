"""A sentence of a document, with all that the annotator has decided about it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import zip_longest

from parser_core.corpus.comments import Comments, followed, open_text
from parser_core.formats.brackets.scanner import Damage
from parser_core.formats.exchange.imported import NO_TAG
from parser_core.trees.fixes import Fix, RequireTag
from parser_core.trees.tree import Leaf, Tree

PLACEHOLDER_LABEL = "UNPARSED"


class Status(StrEnum):
    UNTOUCHED = "untouched"
    IN_PROGRESS = "in progress"
    ACCEPTED = "accepted"
    FLAGGED = "flagged"


class Origin(StrEnum):
    LOADED = "loaded"
    PREDICTED = "predicted"
    ONCE_ACCEPTED = "once accepted"  # a prediction or a draft, which has thereby become a person's work


@dataclass(frozen=True)
class Sentence:
    """With neither a tree nor damage, a sentence has not been parsed yet.

    `comments` are people's; `notice` is the program's, about something that needs their eye.
    `annotator` is whoever accepted it first. An accepted sentence with a `reviewer` is *reviewed*, and a flagged
    one with `sent_back_by` is *sent back*. Those two names last only as long as the status.
    """

    words: tuple[str, ...] = ()
    tree: Tree | None = None
    damage: Damage | None = None
    origin: Origin = Origin.LOADED
    fixes: tuple[Fix, ...] = ()
    status: Status = Status.UNTOUCHED
    comments: Comments = ()
    notice: str = ""
    annotator: str = ""
    reviewer: str = ""
    sent_back_by: str = ""
    # The tree whose brackets the comments name. By it they follow every change of `tree`, whoever makes it.
    commented: Tree | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "words", tuple(self.words if self.tree is None else self.tree.words))
        object.__setattr__(self, "fixes", tuple(self.fixes))
        if self.tree is not None:
            object.__setattr__(self, "damage", None)
            if self.commented and any(each.bracket for each in self.comments) and self.commented != self.tree:
                object.__setattr__(self, "comments", followed(self.comments, self.commented, self.tree))
            object.__setattr__(self, "commented", self.tree)
        if self.status is not Status.ACCEPTED:
            object.__setattr__(self, "reviewer", "")
        if self.status is not Status.FLAGGED:
            object.__setattr__(self, "sent_back_by", "")

    @property
    def comment(self) -> str:
        """The comments that have not been resolved, as one text."""
        return open_text(self.comments)

    @property
    def needs_parse(self) -> bool:
        return self.tree is None and self.damage is None


def shown_tree(sentence: Sentence) -> Tree:
    """A sentence that has not been parsed is shown, and edited, as a row of words."""
    return sentence.tree or Tree("TOP", tuple(map(Leaf, pinned_tags(sentence), sentence.words)))


def pinned_tags(sentence: Sentence) -> list[str]:
    tags = {fix.position: fix.tag for fix in sentence.fixes if isinstance(fix, RequireTag)}
    return [tags.get(at, NO_TAG) for at in range(len(sentence.words))]


def placeholder(words: Sequence[str], tags: Sequence[str] = ()) -> Tree:
    """How a sentence with no tree is saved. Its label says so, even if the state file is lost."""
    leaves = tuple(Leaf(tag or NO_TAG, word) for word, tag in zip_longest(words, tags))
    return Tree("TOP", (Tree(PLACEHOLDER_LABEL, leaves),))


def given_tags(tree: Tree) -> list[str | None] | None:
    """The tags that came with a sentence that has no tree yet, if any did."""
    tags = [None if tag in (NO_TAG, "") else tag for tag in tree.tags] if is_placeholder(tree) else []
    return tags if any(tags) else None


def is_placeholder(tree: Tree) -> bool:
    first = tree.children[0] if tree.label == "TOP" and len(tree.children) == 1 else None
    return isinstance(first, Tree) and first.label == PLACEHOLDER_LABEL
