"""What the bracket file cannot say: each sentence's status, origin, fixes, comment and annotator."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from parser_core.basics.errors import InputError
from parser_core.corpus.sentence import Origin, Sentence, Status
from parser_core.trees.fixes import Fix, empty_pins, fix_from_json, fix_to_json
from parser_core.trees.tree import escape_word
from parser_core.trees.wordless import wordless_subtrees

_STATUSES = {status.value: status for status in Status}
_ORIGINS = {origin.value: origin for origin in Origin}


def words_key(sentence: Sentence) -> str:
    return escape_word(" ".join(sentence.words))


def _frozen(items: Iterable[Any]) -> tuple[Any, ...]:
    return tuple([_frozen(item) if type(item) is list else item for item in items])


def stored_fixes(fixes: Iterable[Fix]) -> tuple[tuple[Any, ...], ...]:
    return _frozen(map(fix_to_json, fixes))


class SentenceState(NamedTuple):
    """One sentence's state. `words` finds it again if its tree is changed."""

    status: Status = Status.UNTOUCHED
    origin: Origin = Origin.LOADED
    fixes: tuple[tuple[Any, ...], ...] = ()  # as stored, since most are never looked at
    comment: str = ""
    notice: str = ""
    annotator: str = ""
    words: str = ""

    @staticmethod
    def of(sentence: Sentence) -> SentenceState:
        fixes = stored_fixes(sentence.fixes)
        annotation = SentenceState(
            sentence.status, sentence.origin, fixes, sentence.comment, sentence.notice, sentence.annotator
        )
        return BLANK if annotation == BLANK else annotation._replace(words=words_key(sentence))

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
        fields: dict[str, Any] = self._asdict()
        fields.update(fixes=self.fixes_for(len(sentence.words)), words=sentence.words)
        return dataclasses.replace(sentence, **fields)

    def from_version_1(self, sentence: Callable[[], Sentence]) -> SentenceState:
        """No empty element was predicted then. Those in a prediction were typed, and are no proposals."""
        if (
            self.origin is not Origin.PREDICTED
            or self.status is Status.UNTOUCHED
            or not (tree := sentence().tree)
        ):
            return self
        pins = empty_pins(tree, [subtree.position for subtree in wordless_subtrees(tree).values()])
        return self._replace(fixes=tuple(dict.fromkeys(self.fixes + stored_fixes(pins))))

    def to_json(self) -> dict[str, Any]:
        return {
            name: value
            for name, value, blank in zip(self._fields, self, BLANK, strict=True)
            if value != blank
        }

    @staticmethod
    def from_json(data: Mapping[str, Any]) -> SentenceState:
        get = data.get
        annotation = SentenceState(
            _STATUSES[get("status", "untouched")],
            _ORIGINS[get("origin", "loaded")],
            _frozen(data["fixes"]) if "fixes" in data else (),
            str(get("comment", "")),
            str(get("notice", "")),
            str(get("annotator", "")),
            str(get("words", "")),
        )
        return BLANK if annotation == BLANK else annotation


BLANK = SentenceState()


class Unplaced(NamedTuple):
    """State whose sentence is not in the treebank at present."""

    id: str
    fingerprint: str
    annotation: SentenceState
    before: int  # the position of the sentence that followed it


@dataclass
class State:
    """A sentence keeps its id for good. Its fingerprint is that of the tree that the state was saved with."""

    ids: list[str] = field(default_factory=list)
    fingerprints: list[str] = field(default_factory=list)
    annotations: dict[int, SentenceState] = field(default_factory=dict)
    unplaced: list[Unplaced] = field(default_factory=list)
    draft: bool = False
    # Version 1 gave each annotation a position, which a merge may have made wrong.
    numbered: list[tuple[int, SentenceState]] = field(default_factory=list)
