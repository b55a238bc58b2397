"""What the bracket file cannot say of a sentence: its status, origin, fixes, comments and who worked on it."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from parser_core.basics.errors import InputError
from parser_core.basics.fingerprints import words_fingerprint
from parser_core.corpus.comments import Comment, Comments
from parser_core.corpus.sentence import Origin, Sentence, Status
from parser_core.trees.fixes import Fix, fix_from_json, fix_to_json
from parser_core.trees.tree import escape_word

_STATUSES = {status.value: status for status in Status}
_ORIGINS = {origin.value: origin for origin in Origin}
_TEXTS = ("notice", "annotator", "reviewer", "sent_back_by")


def words_key(sentence: Sentence) -> str:
    return words_fingerprint(escape_word(" ".join(sentence.words)))


def _frozen(items: Iterable[Any]) -> tuple[Any, ...]:
    return tuple([_frozen(item) if type(item) is list else item for item in items])


def stored_fixes(fixes: Iterable[Fix]) -> tuple[tuple[Any, ...], ...]:
    return _frozen(map(fix_to_json, fixes))


class SentenceState(NamedTuple):
    """The fields of a `Sentence` that its tree does not give, and two that only the state file has."""

    status: Status = Status.UNTOUCHED
    origin: Origin = Origin.LOADED
    fixes: tuple[tuple[Any, ...], ...] = ()  # as stored, since most are never looked at
    comments: Comments = ()
    notice: str = ""
    annotator: str = ""
    reviewer: str = ""
    sent_back_by: str = ""
    words: str = ""  # their fingerprint, which finds the sentence again if its tree is changed
    offsets: str = ""  # of the words, in the text that they came from

    @staticmethod
    def of(sentence: Sentence) -> SentenceState:
        texts = (getattr(sentence, name) for name in _TEXTS)
        fixes = stored_fixes(sentence.fixes)
        state = SentenceState(sentence.status, sentence.origin, fixes, sentence.comments, *texts)
        return BLANK if state == BLANK else state._replace(words=words_key(sentence))

    @property
    def holds_work(self) -> bool:
        return self[:-2] != BLANK[:-2]

    def fixes_for(self, word_count: int) -> tuple[Fix, ...]:
        fixes = []
        for stored in self.fixes:
            # The file may have been edited by hand.
            with contextlib.suppress(InputError, LookupError, TypeError):
                fix = fix_from_json(stored)
                if all(isinstance(edge, int) for edge in fix.span) and fix.span[1] <= word_count:
                    fixes.append(fix)
        return tuple(fixes)

    def apply(self, sentence: Sentence) -> Sentence:
        if self is BLANK:
            return sentence
        fields: dict[str, Any] = dict(zip(self._fields[:-2], self, strict=False))
        fields["fixes"] = self.fixes_for(len(sentence.words))
        return dataclasses.replace(sentence, **fields)

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {
            name: value
            for name, value, blank in zip(self._fields, self, BLANK, strict=True)
            if value != blank
        }
        if self.comments:
            data["comments"] = [comment.to_json() for comment in self.comments]
        return data

    @staticmethod
    def from_json(data: Mapping[str, Any]) -> SentenceState:
        get = data.get
        state = SentenceState(
            _STATUSES[get("status", "untouched")],
            _ORIGINS[get("origin", "loaded")],
            _frozen(data["fixes"]) if "fixes" in data else (),
            tuple(map(Comment.from_json, get("comments", ()))),
            *[str(get(name, "")) for name in (*_TEXTS, "words", "offsets")],
        )
        return BLANK if state == BLANK else state


BLANK = SentenceState()


class Gone(NamedTuple):
    """The record of a sentence that is not in the treebank at present."""

    id: str
    fingerprint: str
    state: SentenceState
    before: int  # the position of the sentence that followed it


@dataclass
class FileState:
    """A sentence keeps its id for good; "" is for one that has none yet. Its fingerprint is that of its tree."""

    ids: list[str] = field(default_factory=list)
    fingerprints: list[str] = field(default_factory=list)
    states: dict[int, SentenceState] = field(default_factory=dict)
    gone: list[Gone] = field(default_factory=list)
    draft: bool = False
