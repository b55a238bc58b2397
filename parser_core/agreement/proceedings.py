"""The adjudication of many sentences. Each choice goes to a journal at once, so that a crash loses none."""

import contextlib
import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from parser_core.agreement.adjudication import Adjudication
from parser_core.agreement.comparison import Disagreement
from parser_core.basics.errors import InputError
from parser_core.basics.folders import adjudications_folder
from parser_core.corpus.comments import joined
from parser_core.corpus.sentence import Sentence
from parser_core.corpus.state.record import SentenceState
from parser_core.corpus.storage.recovery import Journal, Record, recoverable
from parser_core.trees.tree import tree_from_json, tree_to_json
from parser_core.upgrades.journal import upgraded


def _sentence_to_json(sentence: Sentence) -> list[Any]:
    tree = sentence.tree and tree_to_json(sentence.tree)
    return [sentence.words, tree, SentenceState.of(sentence).to_json()]


def _sentence_from_json(data: Sequence[Any]) -> Sentence:
    words, tree, state = data
    return SentenceState.from_json(state).apply(Sentence(words, tree and tree_from_json(tree)))


class Proceedings:
    """Choices that were left unsaved for the same two sources come back, wherever both trees are as they were."""

    def __init__(self, first: Path, second: Path, disagreements: Sequence[Disagreement]) -> None:
        self.disagreements = list(disagreements)
        self._cases: dict[Disagreement, Adjudication] = {}
        self._keys: dict[Disagreement, str] = {}
        seen: Counter[str] = Counter()
        for each in disagreements:
            digest = hashlib.sha256(ascii(each.texts).encode()).hexdigest()[:16]
            seen[digest] += 1
            self._keys[each] = f"{digest}-{seen[digest]}"
        self._journal = Journal({"path": str(first), "other": str(second)}, {}, adjudications_folder())
        self.recovered = 0  # sentences
        for item in recoverable(adjudications_folder()):
            if (item.path, item.other) == (first, second) and not self.recovered:
                with contextlib.suppress(InputError):  # Another window has been quicker.
                    self._resume(item.folder)

    def _resume(self, folder: Path) -> None:
        journal, records = Journal.resume(folder)
        latest = {record.get("case"): record for record in upgraded(records)}
        for disagreement, key in self._keys.items():
            if key in latest:
                self._restore(disagreement, latest[key])
        if self.recovered:
            self._journal = journal
        else:  # It may be about another conflict in the same file.
            journal.close(keep=True)

    def _restore(self, disagreement: Disagreement, record: Record) -> None:
        case = self.case_of(disagreement)
        with contextlib.suppress(LookupError, TypeError, ValueError):
            if record["count"] == case.count:
                edited = record["edited"]
                case.edited = None if edited is None else tuple(map(_sentence_from_json, edited))
                case.choices = dict(record["choices"])
                self.recovered += 1

    def case_of(self, disagreement: Disagreement) -> Adjudication:
        if disagreement not in self._cases:
            self._cases[disagreement] = Adjudication(disagreement.trees)
        return self._cases[disagreement]

    @property
    def settled(self) -> int:
        return sum(case.is_settled for case in self._cases.values())

    @property
    def problem(self) -> str:
        """Why the choices cannot be kept for recovery, if they cannot."""
        return self._journal.problem

    def verdict(self, disagreement: Disagreement, name: str) -> list[Sentence]:
        """The result as it is saved, with both sides' comments."""
        sentences = self.case_of(disagreement).verdict(name)
        if sentences:
            result = sentences[0]
            ours, theirs = (replace(side, tree=result.tree).comments for side in disagreement.sentences)
            sentences[0] = replace(result, comments=joined(ours, theirs) + result.comments)
        return sentences

    def record(self, disagreement: Disagreement) -> None:
        case = self.case_of(disagreement)
        edited = None if case.edited is None else list(map(_sentence_to_json, case.edited))
        choices = {"count": case.count, "choices": list(case.choices.items()), "edited": edited}
        self._journal.append({"case": self._keys[disagreement], "by_user": True, **choices})

    def mark_saved(self) -> None:
        self._journal.append({"saved": True})

    def close(self, keep_recovery: bool = False) -> None:
        self._journal.close(keep_recovery)
