"""What the window asks so that its parser learns: of the parser's process, the survey's and the learner's."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from parser_core.basics.errors import InputError
from parser_core.corpus.accepted import accepted_text, files_with_state, take_in
from parser_core.corpus.storage.on_disk import stamp
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.formats.brackets.reader import parse_tree
from parser_core.learning.cache import Learnt, LearntCache
from parser_core.worker.parsing import ModelInfo, Worker
from parser_core.worker.protocol import Request
from parser_core.worker.survey import Surveyor

if TYPE_CHECKING:
    from parser_core.worker.learner import Learner

# Of the survey's process


class AcceptedInFile(NamedTuple):
    stamp: object
    texts: list[str]
    problem: str = ""


class ReadAccepted(Request[Surveyor, dict[Path, AcceptedInFile | None]]):
    """The accepted trees of some files and of those in a folder, or None for a file whose stamp is known."""

    files: Sequence[Path]
    folder: Path | None
    stamps: Mapping[Path, object]
    encoding: str | None = None

    def answer(self, surveyor: Surveyor) -> dict[Path, AcceptedInFile | None]:
        files = [*self.files, *(files_with_state(self.folder) if self.folder else ())]
        return {file: self._read(file) for file in dict.fromkeys(file.resolve() for file in files)}

    def _read(self, file: Path) -> AcceptedInFile | None:
        if (now := stamp(file)) == self.stamps.get(file):
            return None
        if None in now:
            return AcceptedInFile(now, [])
        try:
            document = StoredDocument.open(file, encoding=self.encoding)
        except (InputError, OSError) as error:
            return AcceptedInFile(now, [], str(error))
        texts = (accepted_text(document, at) for at in range(len(document)))
        return AcceptedInFile(now, list(filter(None, texts)))


class TakeIn(Request[Surveyor, list[Path]]):
    sources: Sequence[Path]
    folder: Path

    def answer(self, surveyor: Surveyor) -> list[Path]:
        return take_in(self.sources, self.folder)


# Of the parser's process. The analysis of the words on screen is kept, so that the next fix there is quick.


class SetPrecedents(Request[Worker, None]):
    changes: Sequence[tuple[str, bool]]  # a tree's text, and whether it is added or removed
    on_screen: tuple[str, ...]

    def answer(self, worker: Worker) -> None:
        precedents = worker.parser.precedents
        for text, is_added in self.changes:
            (precedents.add if is_added else precedents.remove)(parse_tree(text))
        worker.keep_only(self.on_screen)


class Adopt(Request[Worker, ModelInfo]):
    """Takes the heads that the learner's process has stored, if there are any."""

    cache: LearntCache
    on_screen: tuple[str, ...]

    def answer(self, worker: Worker) -> ModelInfo:
        if heads := self.cache.read("heads"):
            worker.parser.adopt(heads)
            worker.keep_only(self.on_screen)
        return worker.info()


# Of the learner's process. Each request says all that it needs, so a restarted process has to be told nothing.


class FetchEncoder(Request["Learner", None]):
    folder: Path | None

    def answer(self, learner: Learner) -> None:
        learner.fetch(self.folder)


class Follow(Request["Learner", Learnt]):
    """Learns and withdraws until what is learnt is these trees."""

    cache: LearntCache
    texts: Sequence[str]

    def answer(self, learner: Learner) -> Learnt:
        return learner.follow(self.cache, self.texts)


class TidyUp(Follow):
    """For a pause: what is slow and can wait."""

    def answer(self, learner: Learner) -> Learnt:
        super().answer(learner)
        return learner.tidy_up()


class RollBack(Follow):
    def answer(self, learner: Learner) -> Learnt:
        super().answer(learner)
        return learner.roll_back()


class SaveModel(Follow):
    folder: Path

    def answer(self, learner: Learner) -> Learnt:
        learnt = super().answer(learner)
        learner.trainer.save(self.folder)
        return learnt
