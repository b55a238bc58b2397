"""What a document takes from its state file, and what it writes there."""

import contextlib
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path

from parser_core.basics.errors import InputError
from parser_core.basics.fingerprints import digest_in, text_fingerprint
from parser_core.corpus.entries import Entry, original_sentence, text_of, to_sentence
from parser_core.corpus.offsets import TextOffsets
from parser_core.corpus.original import OriginalTrees
from parser_core.corpus.state.file import (
    DamagedStateError,
    decode_state,
    encode_state,
    first_tree,
    unique_ids,
)
from parser_core.corpus.state.merging import placed
from parser_core.corpus.state.placing import Treebank
from parser_core.corpus.state.record import BLANK, FileState, Gone, SentenceState, words_key
from parser_core.corpus.storage.git import merge_base
from parser_core.trees.tree import escape_word

# The fingerprints of the trees, and of the words, that a sentence may have had.
Keys = tuple[Collection[str], Collection[str]]
_QUOTATION = re.compile("“(.*?)”(?=[ .,;:)]|$)")


def _without_lost_words(notice: str, text: str) -> str:
    """A notice may quote a word that has since been deleted or anonymised."""

    def is_there(word: str) -> bool:
        return re.search(rf"(?<!\w){re.escape(escape_word(word))}(?!\w)", text) is not None

    def quotation(found: re.Match[str]) -> str:
        return "“" + " ".join(word if is_there(word) else "…" for word in found[1].split()) + "”"

    return _QUOTATION.sub(quotation, notice)


class Ledger:
    """Keeps what belongs to no entry: the sentences' ids and offsets, and the records of those that are gone."""

    def __init__(self, original: OriginalTrees) -> None:
        self._original = original
        self._ids = [""] * len(original)
        self._offsets = TextOffsets(original, {})
        self._gone: list[Gone] = []
        self.discarded: frozenset[str] = frozenset()  # the ids of comments on sentences that are gone
        self.notices: list[str] = []
        self.is_damaged = False

    def read(self, data: bytes, path: Path) -> tuple[dict[int, SentenceState], bool]:
        """The states by slot, and whether the trees are a draft."""
        original, renamed = self._original, self._original.other_fingerprints()

        @cache
        def texts() -> dict[str, str]:
            sound = (slot for slot in range(len(original)) if slot not in original.damaged)
            found = {original.fingerprints[slot]: original.text(slot) for slot in sound}
            return found | {old: found[new] for old, new in renamed.items() if new in found}

        def decoded(data: bytes) -> list[FileState]:
            sides = decode_state(data, path, texts)
            for side in sides if renamed else ():
                side.fingerprints = [renamed.get(tree, tree) for tree in side.fingerprints]
            return sides

        try:
            sides, base = decoded(data), None
        except DamagedStateError:
            self.is_damaged = True
            self.notices.append(
                f"{path.name} is damaged, so statuses, comments and fixes are missing. Saving keeps a copy of it."
            )
            return {}, False
        if len(sides) > 1:
            self.notices.append(
                f"{path.name} has a merge conflict. Both sides have been read, and saving writes them as one."
            )
            # After a criss-cross merge the base is in conflict itself.
            with contextlib.suppress(InputError, ValueError):
                (base,) = decoded(merge_base(path) or b"")
        treebank = Treebank(original.fingerprints, lambda slot: original_sentence(slot, original))
        file = placed(sides, treebank, base)
        self._ids, self._gone = file.ids, file.gone
        offsets = {at: each.offsets for at, each in file.states.items() if each.offsets}
        self._offsets = TextOffsets(original, offsets)
        now, *before = (
            len({gone.id or id(gone) for gone in each.gone if gone.state.holds_work})
            for each in (file, *sides)
        )
        if now > max(before):
            self.notices.append(
                f"Annotated sentences that are damaged or no longer in the file: {now - max(before)}. "
                f"Their state is kept in {path.name} in case they come back."
            )
        states = {at: each._replace(offsets="") if each.offsets else each for at, each in file.states.items()}
        return {at: each for at, each in states.items() if each.holds_work}, file.draft

    def offsets(self, entries: Sequence[Entry]) -> list[str]:
        return self._offsets.of(entries)

    def records_of(self, sentences: Sequence[Keys], slot: int) -> list[list[Gone]]:
        """For sentences that come out of the damage in a slot, what each side of a merge recorded of each.

        Identical sentences are told apart by their order, and records from this place come before any others.
        """
        original, by_id = self._original, defaultdict(list)
        known = (at for at in range(slot + 1, len(original)) if self._ids[at] and at not in original.damaged)
        following = next(known, len(original))
        nearest_first = sorted(enumerate(self._gone), key=lambda it: not slot <= it[1].before <= following)
        for at, gone in nearest_first:
            by_id[gone.id or at].append(gone)
        found: list[list[Gone]] = [[] for _ in sentences]
        for by_words in (False, True):
            waiting: dict[str, list[str | int]] = defaultdict(list)
            for id, records in by_id.items():
                for gone in records:
                    own = (
                        [digest_in(gone.state.words)] if by_words else [gone.fingerprint, first_tree(gone.id)]
                    )
                    for key in own:
                        waiting[key].append(id)
            order = {id: at for at, id in enumerate(by_id)}
            for at, (trees, words) in enumerate(sentences):
                keys = map(digest_in, words) if by_words else trees
                ids = [id for key in keys if key for id in waiting[key] if id in by_id]
                if ids and not found[at]:
                    found[at] = by_id.pop(min(ids, key=order.__getitem__))
        return found

    def _returned(self, entries: Sequence[Entry]) -> dict[int, list[Gone]]:
        """By position, the records that sentences out of a settled conflict have taken over, comments and all."""
        damaged, runs, slot = self._original.damaged, defaultdict(list), -1
        for at, entry in enumerate(entries) if damaged and self._gone else ():
            slot = slot if entry.slot is None else entry.slot
            if slot in damaged and not entry.damaged:
                runs[slot].append(at)
        returned = {}
        for slot, run in runs.items():
            keys = [
                ([self._fingerprint(entries[at])], [words_key(to_sentence(entries[at], self._original))])
                for at in run
            ]
            for at, records in zip(run, self.records_of(keys, slot), strict=True):
                kept = {comment.id for comment in entries[at].state.comments}
                returned[at] = [gone for gone in records if kept >= {each.id for each in gone.state.comments}]
        return returned

    def gone(self, entries: Sequence[Entry]) -> list[Gone]:
        """The records that are still waiting for their sentences, with positions among these entries."""
        returned = {id(gone) for records in self._returned(entries).values() for gone in records}
        slots = list(accumulate((entry.slot or 0 for entry in entries), max)) if self._gone else []
        in_conflict, found = any(entry.damaged for entry in entries), []
        for gone in self._gone:
            # A record keeps nothing from which its words could be guessed one by one.
            comments = tuple(each for each in gone.state.comments if each.id not in self.discarded)
            state = gone.state._replace(comments=comments, notice="", words=digest_in(gone.state.words))
            state = state if in_conflict else state._replace(offsets="")
            is_discarded = bool(gone.state.comments) and not comments
            if id(gone) not in returned and not is_discarded and (state.holds_work or in_conflict):
                found.append(gone._replace(state=state, before=bisect_left(slots, gone.before)))
        return found

    def forget_gone(self) -> None:
        self._gone = []

    def _fingerprint(self, entry: Entry) -> str:
        if entry.text is None:
            return self._original.fingerprints[entry.slot or 0]
        return text_fingerprint(entry.text)

    def _states(self, entries: Sequence[Entry], returned: dict[int, list[Gone]]) -> dict[int, SentenceState]:
        states = {}
        for at, (entry, offsets) in enumerate(zip(entries, self.offsets(entries), strict=True)):
            state = entry.state
            if at in returned:
                same = (gone.state for gone in returned[at] if gone.fingerprint == self._fingerprint(entry))
                offsets = next((each.offsets for each in same), offsets)
            if offsets:
                state = state._replace(offsets=offsets)
            if "“" in state.notice:
                notice = _without_lost_words(state.notice, text_of(entry, self._original))
                state = state._replace(notice=notice)
            if state is not BLANK:
                states[at] = state
        return states

    def write(self, entries: Sequence[Entry], draft: bool, always: bool) -> bytes:
        """Empty if there is nothing to say, so that plain editing leaves no file beside the treebank."""
        returned, gone = self._returned(entries), self.gone(entries)
        states = self._states(entries, returned)
        if not (always or states or gone or draft):
            return b""
        if "" in self._ids:  # An id comes from the tree as it was opened, which another branch has too.
            self._ids = unique_ids(self._ids, self._original.fingerprints.__getitem__)
        trees = [*map(self._fingerprint, entries)]
        ids = [
            "" if entry.slot is None or at in returned else self._ids[entry.slot]
            for at, entry in enumerate(entries)
        ]
        for at, records in returned.items():
            ids[at] = records[0].id if records else ""
        ids = unique_ids(ids, trees.__getitem__)
        # The two sides' records of one sentence share its id, but no sentence in the file may have it.
        taken = set(ids)
        gone = [
            each._replace(id=f"{each.fingerprint}-gone") if each.id in taken or not each.id else each
            for each in gone
        ]
        return encode_state(FileState(ids, trees, states, gone, draft))
