"""The review queue: likely errors across the corpus, the likeliest first."""

import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from heapq import nlargest

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence, QShortcut

from app.commands.editor import Editor
from app.commands.mac_keys import alt_key
from app.features.checks.review_filters import ReviewFilters
from app.processes.asker import Asker
from app.session.wording import count_of
from app.views.results.panel import ResultsPanel
from app.widgets.parts import delay
from app.widgets.tables import WORDS, Column
from parser_core.basics.errors import InputError
from parser_core.checks.review import Suspicion, merged
from parser_core.corpus.sentence import Sentence
from parser_core.edits.differences import Difference
from parser_core.trees.fixes import conflict
from parser_core.worker.parsing import Criticize
from parser_core.worker.protocol import Failure
from parser_core.worker.results import LikelyError, Result, SentenceKey
from parser_core.worker.survey import FindVariations, Summary

MOST_SUGGESTIONS = 1000
_MOST_VARIATIONS = 5 * MOST_SUGGESTIONS  # so that a filter has more to draw on than the list shows
_SLICE_SECONDS = 0.02


class ReviewPanel(ResultsPanel):
    """First the corpus is compared with itself, and then the parser reads it, one sentence at a time."""

    dock_name = "review"
    introduction = "Finds the same words bracketed in different ways, and brackets that the parser rejects."

    def __init__(self, editor: Editor) -> None:
        score = Column("Score", lambda row: f"{min(int(100 * row.suspicion.score), 99)}", 64)
        super().__init__(
            editor, "Likely errors", [score, WORDS, Column("Why", lambda row: row.suspicion.message)]
        )
        self._unread: Iterator[tuple[SentenceKey, Sentence]] | None = None
        self._parser = Asker(self.session.client, self)
        self._variations: dict[SentenceKey, list[LikelyError]] = defaultdict(list)
        self._found: list[LikelyError] = []  # The list shows the best of them that pass the filters.
        self._dropped: set[LikelyError] = set()
        self._notes: list[str] = []
        self._listing = delay(self, 700, self._list)
        self.filters = ReviewFilters(self._list)
        self.controls.addWidget(self.filters)
        tip = "Go to a place where these words have their usual brackets"
        self.example_button = self.add_button("Show the other", self.show_example, tip)
        self.take_button = self.add_button("Take", self.take)
        self.leave_button = self.add_button("Leave", self.leave)
        self.start_button = self.add_button("Find likely errors", self.start)
        for key, button, tip in (
            (alt_key("Y"), self.take_button, "Make the suggested change"),
            (alt_key("N"), self.leave_button, "Pin the tree as it is here, so that this is not raised again"),
        ):
            QShortcut(key, self).activated.connect(button.click)
            button.setToolTip(f"{tip} ({key.toString(QKeySequence.SequenceFormat.NativeText)})")

    @property
    def is_busy(self) -> bool:
        return self.survey.is_busy or self._unread is not None

    def start(self) -> None:
        sources = self.scope.sources()
        self.halt()
        self._found.clear()
        self._dropped.clear()
        self.model.set_rows([])
        request = FindVariations(sources, _MOST_VARIATIONS)
        self.survey.run(request, self._begin_reading, self._found.extend)
        self.say("Comparing the corpus with itself…")

    def halt(self) -> None:
        super().halt()
        self._parser.drop()
        self._unread = None
        self._variations.clear()

    def reset(self) -> None:
        self._found.clear()
        self._dropped.clear()
        super().reset()

    def followed_rows(self) -> list[LikelyError]:
        return self._found

    def cancel(self) -> None:
        self._list()
        super().cancel()

    def update_controls(self) -> None:
        super().update_controls()
        row = self.chosen_row()
        self.start_button.setVisible(not self.is_busy)
        self.take_button.setEnabled(row is not None)
        self.leave_button.setEnabled(row is not None)
        self.example_button.setEnabled(bool(row and row.example))

    def take(self) -> None:
        row = self._open_chosen()
        self.session.fix("Take the suggested change", row.suspicion.fixes, row.span)
        self._drop(row)

    def leave(self) -> None:
        row, session = self._open_chosen(), self.session
        kept = Difference(tuple(fix.span for fix in row.suspicion.fixes)).fixes_for(session.tree)
        session.fix("Leave as it is", kept)
        self._drop(row)
        if self.model.rows:
            self.step(1)

    def show_example(self) -> None:
        row = self._open_chosen()
        assert row.example is not None
        file, sentence, start = row.example
        span = (start, start + row.span[1] - row.span[0])
        self.scope.go_to(replace(row, file=file, sentence=sentence, span=span))

    def _open_chosen(self) -> LikelyError:
        row: LikelyError = self.chosen_row()
        self.scope.go_to(row)
        if (
            not self.session.outline
            or Result.at(self.session.tree, row.key, row.span).in_context != row.in_context
        ):
            self._drop(row)
            raise InputError("The words of this sentence have changed since the suggestion was made.")
        return row

    def _drop(self, row: LikelyError) -> None:
        self._dropped.add(row)
        self._list()

    def _begin_reading(self, end: Summary) -> None:
        self._notes = list(end.notes)
        for row in self._found:
            self._variations[row.key].append(row)
        self._unread = self._sentences()
        self._read_on()
        self._list()

    def _sentences(self) -> Iterator[tuple[SentenceKey, Sentence]]:
        for file in range(self.session.file_count):
            try:
                document = self.session.read_file(file)
            except InputError:
                continue  # It is already among the notes.
            index = 0
            while index < len(document):  # The user may split and merge sentences meanwhile.
                self.show_progress((file + index / len(document)) / self.session.file_count)
                if self._parser_helps or (file, index) in self._variations:
                    yield (file, index), document[index]
                index += 1

    @property
    def _parser_helps(self) -> bool:
        return self.session.client.is_available and self.session.vocabulary.model_fits

    def _read_on(self) -> None:
        deadline = time.monotonic() + _SLICE_SECONDS
        for place, sentence in self._unread or ():
            if sentence.tree and sentence.words and self._parser_helps:
                take = partial(self._take_criticism, place, sentence)
                self._parser.ask(Criticize(sentence.tree, sentence.fixes), take, take, background=True)
                return
            self._record(place, sentence, [])
            if time.monotonic() > deadline:
                QTimer.singleShot(0, self, partial(self._resume, self._unread))
                return
        self._unread = None
        if not self._parser_helps:
            self._notes.append("The parser was not asked: it is not available, or knows another scheme.")
        self._list()

    def _resume(self, unread: object) -> None:
        if unread is self._unread:
            self._read_on()

    def _take_criticism(
        self, place: SentenceKey, sentence: Sentence, reply: list[Suspicion] | Failure
    ) -> None:
        self._record(place, sentence, [] if isinstance(reply, Failure) else reply)
        self._read_on()

    def _record(self, place: SentenceKey, sentence: Sentence, suspicions: list[Suspicion]) -> None:
        """Merge what the parser and the corpus say of a sentence. What the annotator has fixed stands."""
        known = {
            row.suspicion[1:]: row for row in self._variations.pop(place, ()) if row not in self._dropped
        }
        self._dropped.update(known.values())
        evidence = {"parser": suspicions, "corpus": [row.suspicion for row in known.values()]}
        for suspicion in merged([*suspicions, *evidence["corpus"]]):
            if sentence.tree is None or any(
                conflict(old, new) for old in sentence.fixes for new in suspicion.fixes
            ):
                continue
            fixes = set(suspicion.fixes)
            behind = {kind for kind, found in evidence.items() if any(fixes & set(it.fixes) for it in found)}
            row = LikelyError.of(sentence.tree, place, suspicion, behind)
            if listed := known.get(suspicion[1:]):  # It stays the same row, which the user may be on.
                listed.suspicion, listed.kinds = suspicion, row.kinds
                self._dropped.discard(listed)
            else:
                self._found.append(row)
        if not self._listing.isActive():
            self._listing.start()

    def _list(self) -> None:
        self._listing.stop()
        self._found[:] = [row for row in self._found if row not in self._dropped]
        rows = self.filters.select(self._found)
        self.rearrange(nlargest(MOST_SUGGESTIONS, rows, key=lambda row: row.suspicion.score))
        found = count_of(len(self._found), "suggestion")
        found = found if len(self.model.rows) == len(self._found) else f"{len(self.model.rows):,} of {found}"
        self.say(
            f"The parser is reading… {found} so far."
            if self.is_busy
            else " ".join([f"{found}.", *self._notes])
        )
