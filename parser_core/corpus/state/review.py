"""One person annotates and another reviews: what accepting and sending back record, and what waits for whom."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import repeat

from parser_core.basics.counts import Counts
from parser_core.corpus.comments import open_threads
from parser_core.corpus.sentence import Sentence, Status
from parser_core.corpus.state.record import BLANK, SentenceState

SENT_BACK, TO_ANSWER, TO_REVIEW = "sent back", "to answer", "to review"


def accepted_by(sentence: Sentence, name: str) -> Sentence:
    """To accept what another person accepted first is to review it. `name` may be empty."""
    reviews = name and sentence.annotator not in ("", name)
    return replace(
        sentence,
        status=Status.ACCEPTED,
        notice="",
        annotator=sentence.annotator or name,
        reviewer=name if reviews else sentence.reviewer,
    )


def sent_back_by(sentence: Sentence, name: str) -> Sentence:
    return replace(sentence, status=Status.FLAGGED, sent_back_by=name)


def standing(state: Sentence | SentenceState) -> str:
    """The status, in which review makes two more."""
    return "reviewed" if state.reviewer else SENT_BACK if state.sent_back_by else state.status.value


def signed_standing(state: Sentence | SentenceState) -> str:
    by = f" by {state.annotator}" * bool(state.annotator)
    if state.sent_back_by:
        return "sent back" + f" to {state.annotator}" * bool(state.annotator) + f" by {state.sent_back_by}"
    if state.status is Status.ACCEPTED:
        return f"accepted{by}" + f", reviewed by {state.reviewer}" * bool(state.reviewer)
    return state.status.value + f", once accepted{by}" * bool(by)


def why_waiting(state: Sentence | SentenceState, name: str) -> str:
    """Why the sentence waits for this person, or "" if it does not."""
    if state.sent_back_by not in ("", name) and state.annotator in ("", name):
        return SENT_BACK
    for thread in open_threads(state.comments) if state.comments and name else ():
        involved = {state.annotator, *(each.author for each in thread)}
        if name in involved and thread[-1].author not in ("", name):
            return TO_ANSWER
    is_anothers = state.status is Status.ACCEPTED and state.annotator not in ("", name)
    return TO_REVIEW if is_anothers and not state.reviewer else ""


@dataclass(frozen=True)
class Progress(Counts):
    """Sentences, or their words, by status. Reviewed is part of accepted, and sent back of flagged."""

    untouched: int = 0
    in_progress: int = 0
    accepted: int = 0
    flagged: int = 0
    reviewed: int = 0
    sent_back: int = 0

    @staticmethod
    def of(states: Sequence[SentenceState], sizes: Iterable[int] | None = None) -> Progress:
        counts: Counter[str] = Counter()
        blank = 0
        for state, size in zip(states, sizes or repeat(1), strict=False):
            if state is BLANK:
                blank += size
                continue
            counts[state.status] += size
            if state.reviewer or state.sent_back_by:
                counts[standing(state)] += size
        counts[Status.UNTOUCHED] += blank
        return Progress(*(counts[name] for name in (*Status, "reviewed", SENT_BACK)))

    @property
    def total(self) -> int:
        return self.untouched + self.in_progress + self.accepted + self.flagged
