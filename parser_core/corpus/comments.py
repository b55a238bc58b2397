"""Signed comments on a sentence or one of its brackets, in threads.

Answering and resolving only ever add a comment, so what two people did to one thread can always be joined.
"""

from __future__ import annotations

import datetime
import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from parser_core.trees.correspondence import correspond
from parser_core.trees.rewording import Rewording
from parser_core.trees.tree import Address, Tree
from parser_core.trees.wordless import NodeName, node_names


class Comment(NamedTuple):
    id: str
    text: str = ""
    author: str = ""
    date: str = ""  # ISO 8601, in UTC
    answers: str = ""  # the id of the thread's first comment
    resolves: bool = False
    bracket: NodeName | None = None  # of a thread's first comment

    @staticmethod
    def new(text: str, author: str = "", **fields: Any) -> Comment:
        now = datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        return Comment(secrets.token_hex(4), text, author, now, **fields)

    @property
    def thread(self) -> str:
        return self.answers or self.id

    def address_in(self, tree: Tree | None) -> Address | None:
        names = node_names(tree.locate()) if tree and self.bracket else {}
        return next((address for address, name in names.items() if name == self.bracket), None)

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if value}

    @staticmethod
    def from_json(data: Mapping[str, Any]) -> Comment:
        id, text, author, date, answers = (str(data.get(name) or "") for name in Comment._fields[:5])
        bracket = None
        if "bracket" in data:
            start, end, category, rank = data["bracket"]
            bracket = NodeName(int(start), int(end), str(category), int(rank))
        return Comment(id, text, author, date, answers, bool(data.get("resolves")), bracket)


Comments = tuple[Comment, ...]


def threads(comments: Iterable[Comment]) -> list[Comments]:
    """Each comment with its answers."""
    found: dict[str, Comments] = {}
    for comment in comments:
        found[comment.thread] = (*found.get(comment.thread, ()), comment)
    return list(found.values())


def open_threads(comments: Iterable[Comment]) -> list[Comments]:
    """An answer to a resolved thread opens it again."""
    return [thread for thread in threads(comments) if not thread[-1].resolves]


def open_text(comments: Iterable[Comment], signed: bool = False) -> str:
    """What has not been resolved, in one line."""
    return " / ".join(
        f"{each.author}: {each.text}" if signed and each.author else each.text
        for thread in open_threads(comments)
        for each in thread
        if each.text
    )


def with_comment(comments: Comments, comment: Comment) -> Comments:
    """In the place of the one with its id, or else last."""
    if any(each.id == comment.id for each in comments):
        return tuple(comment if each.id == comment.id else each for each in comments)
    return (*comments, comment)


def _moved(comments: Comments, move: Callable[[NodeName], NodeName | None]) -> Comments:
    return tuple(each._replace(bracket=move(each.bracket)) if each.bracket else each for each in comments)


def followed(comments: Comments, before: Tree, after: Tree) -> Comments:
    """On the same brackets of the new tree. One whose bracket has gone stays on its words, while there are any."""
    if len(before.words) == len(after.words):
        brackets = correspond(before, after)
        return _moved(comments, lambda name: brackets.twins.get(name) or brackets.heirs.get(name, name))
    return reworded(comments, before.words, after.words, after)


def reworded(comments: Comments, old: Sequence[str], new: Sequence[str], after: Tree) -> Comments:
    """`old` and `new` are the two trees' words, or a mark for each."""
    rewording, names = Rewording(old, new), set(node_names(after.locate()).values())

    def move(name: NodeName) -> NodeName | None:
        if name.end > len(old):  # It has come with the words of another sentence.
            return name
        candidates = [name._replace(start=start, end=end) for start, end in rewording.spans(*name[:2])]
        return max(candidates, key=names.__contains__, default=None)

    return _moved(comments, move)


def shifted(comments: Comments, words: int) -> Comments:
    return _moved(comments, lambda name: name._replace(start=name.start + words, end=name.end + words))


def split_at(comments: Comments, position: int) -> tuple[Comments, Comments]:
    """For the two halves of a sentence."""
    later = {each.id for each in comments if each.bracket and each.bracket.start >= position}
    first, second = (
        tuple(each for each in comments if (each.thread in later) == half) for half in (False, True)
    )
    return first, shifted(second, -position)


def joined(ours: Sequence[Comment], theirs: Sequence[Comment], base: Sequence[Comment] = ()) -> Comments:
    """Both sides' comments, less those of the `base` that one side has deleted or reworded.

    A thread that one side resolved while the other answered it stays open.
    """
    own, other = ({(each.id, each.text): each for each in side} for side in (ours, theirs))
    former = {(each.id, each.text) for each in base}
    shared = [other[key] if each in base else each for key, each in own.items() if key in other]
    added = [
        thread
        for side, opposite in ((own, other), (other, own))
        for thread in threads(each for key, each in side.items() if key not in opposite and key not in former)
    ]
    added.sort(key=lambda thread: (not thread[-1].resolves, thread[0].date))
    everything = [*shared, *(each for thread in added for each in thread)]
    # A first comment that was reworded must still come before its answers.
    return tuple(
        each for thread in threads(everything) for each in sorted(thread, key=lambda each: bool(each.answers))
    )
