"""Keeps a parser's heads in step with a project's accepted trees. This is the one way in which heads learn."""

from __future__ import annotations

import datetime
import hashlib
import random
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from parser_core.basics.errors import InputError
from parser_core.gtn.parser import GtnParser
from parser_core.learning import guard, storing
from parser_core.learning.lessons import Lesson, Syllabus, is_teachable
from parser_core.learning.scorer import HeadsScorer
from parser_core.learning.student import Student
from parser_core.learning.vectors import word_vectors
from parser_core.parsing.parser import Parser
from parser_core.trees.tree import Tree
from parser_core.version import VERSION

Progress = Callable[[float], object]  # the fraction done

BATCH_WORDS = 150
_STEPS_A_TREE = 5
_EPOCHS, _USUAL_WORDS = (6, 40), 90_000  # Many trees at once get about these words, within these passes.
_STANDARDIZING_WORDS, _PRIOR_WORDS = 2000, 50
_ADAPTING_RATE = 0.3  # for a model that has learnt other trees, which it cannot review
_UNDONE = 2  # The last few trees can be withdrawn at once, by going back to the heads before them.


class Outcome(NamedTuple):
    learnt: int
    withdrawn: int
    rolled_back: bool  # by the guard


class _Stage(NamedTuple):
    student: Student
    seen: frozenset[str]  # the fingerprints of the trees that it has learnt

    def copy(self) -> _Stage:
        return _Stage(self.student.copy(), self.seen)


def _fingerprint(tree: Tree) -> str:
    return hashlib.blake2b(str(tree).encode("utf-8", "replace"), digest_size=8).hexdigest()


def planned_words(words: int) -> float:
    """What training on trees of so many words goes through."""
    return min(max(_USUAL_WORDS, _EPOCHS[0] * words), _EPOCHS[1] * words)


class Trainer:
    def __init__(self, parser: Parser, seed: int = 1) -> None:
        if not (isinstance(parser, GtnParser) and isinstance(parser.scorer, HeadsScorer)):
            raise InputError("this model learns only precedents")
        self._start = parser.scorer
        self.words_seen, self.loss = 0, 0.0  # the loss a word, at the last step
        self._chance = random.Random(seed)
        self._syllabus = Syllabus(self._start.names)
        self._lessons: dict[str, Lesson] = {}  # by fingerprint
        self._fingerprints: dict[int, tuple[Tree, str]] = {}  # by the tree's identity, since hashing is slow
        self._begin(self._fresh())

    def _fresh(self) -> _Stage:
        rate = 1.0 if self._start.inventory.is_blank else _ADAPTING_RATE
        return _Stage(Student(self._start.heads.weights, rate), frozenset())

    def _begin(self, stage: _Stage) -> None:
        self._stage, self._sound = stage, [stage.copy()]
        self._recent: list[_Stage] = []
        self._excess: list[int] = []

    def follow(
        self,
        trees: Sequence[Tree],
        progress: Progress = lambda _: None,
        stopped: Callable[[], bool] = lambda: False,
        epochs: float | None = None,
    ) -> Outcome:
        """`trees` are all the accepted ones, oldest first. After a stop, the next call goes on."""
        gone = self._take_in(trees)
        self._withdraw(gone)
        new = [lesson for key, lesson in self._lessons.items() if key not in self._stage.seen]
        is_first = not self._stage.seen
        rolled_back = len(new) == 1 and not is_first and self._is_guarded(new[0])
        if new:
            self._recent = [*self._recent, self._stage.copy()][-_UNDONE:] if len(new) <= _UNDONE else []
            if self._train(self._stage.student, new, progress, stopped, epochs):
                self._stage = self._stage._replace(seen=self._stage.seen.union(self._lessons))
            if is_first:
                self._sound = [self._stage.copy()]
        return Outcome(len(new), len(gone), rolled_back)

    def _take_in(self, trees: Sequence[Tree]) -> dict[str, Lesson]:
        """Makes the syllabus that of the trees, and returns the lessons that have gone."""
        known = self._fingerprints
        self._fingerprints = {id(it): known.get(id(it)) or (it, _fingerprint(it)) for it in trees}
        wanted = {key: tree for tree, key in self._fingerprints.values()}
        gone = {key: self._lessons.pop(key) for key in list(self._lessons) if key not in wanted}
        if gone:
            self._syllabus = self._syllabus.without(gone.values())
        added = {
            key: Lesson(it) for key, it in wanted.items() if key not in self._lessons and is_teachable(it)
        }
        self._syllabus.add(list(added.values()))
        self._lessons |= added
        return gone

    def _withdraw(self, gone: Mapping[str, Lesson]) -> None:
        for at in reversed(range(len(self._recent)) if gone and self.owes_rebuild else ()):
            if self._lessons.keys() >= self._recent[at].seen:
                self._stage, self._recent = self._recent[at], self._recent[:at]
                return
        # A tree that was only edited needs no rebuilding: its new version is learnt over it.
        present = {lesson.forms for lesson in self._lessons.values()} if gone else ()
        edited = {key for key, lesson in gone.items() if lesson.forms in present}
        self._stage = self._stage._replace(seen=self._stage.seen - edited)

    @property
    def owes_rebuild(self) -> bool:
        """Whether the weights still bear the mark of a tree that is gone. Its labels went at once."""
        return not self._lessons.keys() >= self._stage.seen

    def rebuild(
        self, progress: Progress = lambda _: None, stopped: Callable[[], bool] = lambda: False
    ) -> None:
        """Learns the present trees anew. If it is stopped, nothing changes."""
        student = self._fresh().student
        if not self._lessons or self._train(student, list(self._lessons.values()), progress, stopped):
            self._begin(_Stage(student, frozenset(self._lessons)))

    def _is_guarded(self, lesson: Lesson) -> bool:
        """Tries the heads on a tree that is new to them, and goes back if they have clearly become worse."""
        if not self._sound[-1].seen or any(it.forms == lesson.forms for it in self._syllabus.lessons[:-1]):
            return False
        now, before = (guard.mistakes(self._scorer_of(it), lesson) for it in (self._stage, self._sound[-1]))
        self._excess.append(now - before)
        verdict = guard.verdict(self._excess)
        if verdict == "sound":
            self._sound, self._excess = [self._sound[-1], self._stage.copy()], []
        elif verdict == "worse":
            self._return_to(self._sound[-1])
        return verdict == "worse"

    def _return_to(self, stage: _Stage) -> None:
        self._stage = _Stage(stage.student.copy(), stage.seen | self._stage.seen)
        self._recent, self._excess = [], []

    def _earlier(self) -> list[_Stage]:
        return [stage for stage in self._sound if stage.student.steps < self._stage.student.steps]

    @property
    def can_roll_back(self) -> bool:
        return bool(self._earlier())

    def roll_back(self) -> None:
        """Returns to the last heads that the guard found sound. The trees since then are still reviewed."""
        if not self.can_roll_back:
            raise InputError("nothing has been learnt that could be rolled back")
        self._sound = self._earlier()
        self._return_to(self._sound[-1])

    def _train(
        self,
        student: Student,
        new: Sequence[Lesson],
        progress: Progress,
        stopped: Callable[[], bool],
        epochs: float | None = None,
    ) -> bool:
        """Whether it came to the end. A tree's cost is the same however many came before it."""
        self._standardize(student, len(new))
        words, done = sum(map(len, self._syllabus.lessons)), 0
        planned = (
            epochs * words if epochs else min(_STEPS_A_TREE * BATCH_WORDS * len(new), planned_words(words))
        )
        # New lessons come first, and a second time soon after.
        waiting = 2 * self._chance.sample(new, len(new)) if len(new) < len(self._lessons) else []
        while done < planned and not stopped():
            batch = self._syllabus.batch(self._chance, BATCH_WORDS, waiting.pop() if waiting else None)
            self._encode(batch)
            self.loss = student.step(batch, self._syllabus.names, self._chance)
            done += sum(map(len, batch))
            self.words_seen += sum(map(len, batch))
            progress(min(done / planned, 1.0))
        return done >= planned

    def _encode(self, lessons: Sequence[Lesson]) -> None:
        """Only as they are needed, so that learning goes on soon after a restart."""
        if missing := [lesson for lesson in lessons if not len(lesson.vectors)]:
            vectors = word_vectors(self._start.encoder, [lesson.forms for lesson in missing])
            for lesson, its in zip(missing, vectors, strict=True):
                lesson.vectors = its.astype(np.float16)

    def _standardize(self, student: Student, new: int) -> None:
        """Each language has its own centre among the encoder's vectors. It is taken from the first trees."""
        lessons, start = self._syllabus.lessons, self._start.heads.weights
        first = lessons[: np.searchsorted(np.cumsum([len(it) for it in lessons]), _STANDARDIZING_WORDS) + 1]
        if self._start.inventory.is_blank and len(first) > len(lessons) - new:
            self._encode(first)
            sample = np.concatenate([lesson.vectors for lesson in first], dtype=np.float32)
            weight = len(sample) / (len(sample) + _PRIOR_WORDS)
            student.standardize(
                sample.mean(0), weight * (sample.std(0) + 0.1) + (1 - weight) * start["spread"]
            )

    def _scorer_of(self, stage: _Stage) -> HeadsScorer:
        return self._start.having(stage.student.weights(), self._syllabus.names)

    @property
    def scorer(self) -> HeadsScorer:
        """The heads as they are now. Later learning leaves this one as it is."""
        return self._scorer_of(self._stage)

    def heads(self) -> bytes:
        """For `HeadsParser.adopt`."""
        return storing.heads_bytes(self.scorer, self._start)

    def state(self) -> bytes:
        """For `restore`. It holds fingerprints of the trees, and no words."""
        facts = {"steps": self._stage.student.steps, "seen": sorted(self._stage.seen)}
        return storing.packed(self._stage.student.state(), facts, self._start)

    def restore(self, state: bytes) -> None:
        """Follow the trees after this, to learn their labels and whatever has changed."""
        weights, facts = storing.unpacked(state, self._start)
        student = self._fresh().student
        student.restore(weights, facts["steps"])
        self._begin(_Stage(student, frozenset(facts["seen"])))

    def save(self, folder: Path, card: Mapping[str, Any] | None = None) -> None:
        """Writes an ordinary model, which holds its encoder."""
        if self._syllabus.names.inventory.is_blank:
            raise InputError("nothing has been learnt yet: accept a sentence first")
        lessons = self._syllabus.lessons
        own = {
            "created": datetime.date.today().isoformat(),
            "espalier_version": VERSION,
            "note": f"Learnt from {len(lessons):,} accepted trees, of {sum(map(len, lessons)):,} words.",
            "credits": self._start.settings.get("credits", []),
        }
        storing.write_model(self.scorer, folder, card or own)
