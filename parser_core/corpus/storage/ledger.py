"""What a document takes from its state file, and what it writes there."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import accumulate
from pathlib import Path

from parser_core.corpus.entries import Entry, to_sentence
from parser_core.corpus.original import OriginalTrees, fingerprint
from parser_core.corpus.sentence import Sentence, Status
from parser_core.corpus.state.file import DamagedStateError, decode_state, encode_state, unique_ids
from parser_core.corpus.state.placing import Placement, place_state
from parser_core.corpus.state.record import BLANK, SentenceState, State, Unplaced, words_key
from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.tree import Tree

CHANGED_ON_BOTH_SIDES = "The two sides of a merge gave this sentence different statuses."
# A flag asks for somebody's eye, so it outlasts an acceptance.
_PRECEDENCE = (Status.UNTOUCHED, Status.IN_PROGRESS, Status.ACCEPTED, Status.FLAGGED)


def _joined(first: str, second: str, separator: str = " / ") -> str:
    return first if second in first else second if first in second else first + separator + second


def _both(ours: SentenceState, theirs: SentenceState) -> SentenceState:
    """What the two sides of a merge say about the same tree."""
    lower, higher = sorted((theirs, ours), key=lambda side: _PRECEDENCE.index(side.status))
    notice = _joined(ours.notice, theirs.notice, " ")
    if lower.status not in (Status.UNTOUCHED, higher.status):
        notice = _joined(notice, CHANGED_ON_BOTH_SIDES, " ")
    fixes = tuple(dict.fromkeys(lower.fixes + higher.fixes))
    return higher._replace(fixes=fixes, comment=_joined(ours.comment, theirs.comment), notice=notice)


def _still_waiting(unplaced: Iterable[Unplaced], placed: Iterable[SentenceState]) -> list[Unplaced]:
    """Leaves out state that a sentence with the same words has taken over."""
    comments = {annotation.words: annotation.comment for annotation in placed if annotation.words}
    return [
        entry
        for entry in unplaced
        if entry.annotation.words not in comments
        or entry.annotation.comment not in comments[entry.annotation.words]
    ]


def _merge(ours: Placement, theirs: Placement) -> Placement:
    annotations = theirs.annotations | ours.annotations
    for at in ours.annotations.keys() & theirs.annotations.keys():
        own, other = ours.annotations[at], theirs.annotations[at]
        if (at in ours.outdated) == (at in theirs.outdated):
            annotations[at] = _both(own, other)
        else:  # The side that knows the present tree is the later one.
            later = other if at in ours.outdated else own
            annotations[at] = later._replace(comment=_joined(own.comment, other.comment))
    unplaced = {
        (entry.fingerprint, entry.annotation): entry
        for side, opposite in ((ours, theirs), (theirs, ours))
        for entry in _still_waiting(
            side.unplaced, (note for at, note in opposite.annotations.items() if at not in side.annotations)
        )
    }
    ids = [own or other for own, other in zip(ours.ids, theirs.ids, strict=True)]
    return Placement(ids, annotations, list(unplaced.values()))


class Ledger:
    """Keeps what belongs to no entry: the sentences' ids, and state whose sentence is not there at present."""

    def __init__(self, original: OriginalTrees) -> None:
        self._original = original
        self._ids = [""] * len(original)
        self.unplaced: list[Unplaced] = []
        self.notices: list[str] = []
        self.is_damaged = False

    def _sentence(self, slot: int) -> Sentence:
        return to_sentence(Entry(slot, damaged=slot in self._original.damaged), self._original)

    def read(self, data: bytes, path: Path) -> tuple[dict[int, SentenceState], bool]:
        """The annotations by slot, and whether the trees are a draft."""
        try:
            sides = decode_state(data, path)
        except DamagedStateError:
            self.is_damaged = True
            self.notices.append(
                f"{path.name} is damaged, so statuses, comments and fixes are missing. "
                "Saving keeps a copy of it."
            )
            return {}, False
        if renamed := self._original.other_fingerprints():
            for side in sides:
                side.fingerprints = [renamed.get(tree, tree) for tree in side.fingerprints]
        placement, *others = (place_state(side, self._original, self._sentence) for side in sides)
        for other in others:
            placement = _merge(placement, other)
            self.notices.append(
                f"{path.name} has a merge conflict. Both sides have been read, and saving writes them as one."
            )
        self._ids, self.unplaced = placement.ids, placement.unplaced
        if (lost := len(self.unplaced) - max(len(side.unplaced) for side in sides)) > 0:
            self.notices.append(
                f"Annotated sentences that are damaged or no longer in the file: {lost}. "
                f"Their state is kept in {path.name} in case they come back."
            )
        return placement.annotations, any(side.draft for side in sides)

    def _waiting(self, text: str) -> SentenceState | None:
        own = fingerprint(text.encode(errors="surrogateescape"))
        return next((entry.annotation for entry in self.unplaced if entry.fingerprint == own), None)

    def has_state_for(self, text: str) -> bool:
        """Whether state is waiting for this very tree."""
        return self._waiting(text) is not None

    def comment_on(self, *trees: Tree) -> str:
        """Every waiting comment on the words of these trees."""
        words = {words_key(Sentence.of(tree)) for tree in trees}
        return reduce(
            _joined, (each.annotation.comment for each in self.unplaced if each.annotation.words in words), ""
        )

    def waiting_for(self, text: str) -> Sentence:
        """The sentence of a tree that has come back."""
        tree = parse_tree(text)
        return replace((self._waiting(text) or BLANK).apply(Sentence.of(tree)), comment=self.comment_on(tree))

    def _ids_of(self, entries: Sequence[Entry], trees: list[str], unplaced: list[Unplaced]) -> list[str]:
        if "" in self._ids:  # An id comes from the tree as it was opened, which another branch has too.
            self._ids = unique_ids(self._ids, self._original.fingerprints.__getitem__)
        ids = ["" if entry.slot is None else self._ids[entry.slot] for entry in entries]
        trees = trees + [entry.fingerprint or "0" for entry in unplaced]
        return unique_ids(ids + [entry.id for entry in unplaced], trees.__getitem__)

    def write(self, entries: Sequence[Entry], draft: bool, always: bool) -> bytes:
        """Empty if there is nothing to say, so that plain editing leaves no file beside the treebank."""
        annotations = {
            at: entry.annotation for at, entry in enumerate(entries) if entry.annotation is not BLANK
        }
        if not (always or annotations or self.unplaced or draft):
            return b""
        opened = self._original.fingerprints
        trees = [
            opened[entry.slot or 0] if entry.text is None else fingerprint(entry.text.encode())
            for entry in entries
        ]
        unplaced = self.unplaced and _still_waiting(
            self.unplaced, (entry.annotation for entry in entries if entry.text)
        )
        ids = self._ids_of(entries, trees, unplaced)
        if unplaced:
            slots = list(accumulate((entry.slot or 0 for entry in entries), max))
            unplaced = [
                entry._replace(id=name, before=bisect_left(slots, entry.before))
                for entry, name in zip(unplaced, ids[len(entries) :], strict=True)
            ]
        return encode_state(State(ids[: len(entries)], trees, annotations, unplaced, draft))
