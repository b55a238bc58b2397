"""The service of the learner's process: it trains a start's heads on a project's trees, and keeps their cache."""

import contextvars
import time
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

from parser_core.basics.errors import InputError
from parser_core.basics.interruption import give_way, interrupted_by, is_interrupted
from parser_core.encoder.fetching import fetch_encoder
from parser_core.formats.brackets.reader import parse_tree
from parser_core.learning.cache import Learnt, LearntCache
from parser_core.learning.clashes import find_clash
from parser_core.learning.trainer import Trainer
from parser_core.parsing.parser import Parser
from parser_core.trees.tree import Tree
from parser_core.worker.protocol import Advanced

_REPORT_SECONDS = 0.2
_TREES_BETWEEN_STATES = 5  # The state is large, and after a restart so few are soon learnt again.
_WENT_BACK = "The last update made the parser worse on your newest trees, so it was rolled back."


class Learner:
    trainer: Trainer

    def __init__(
        self, open_model: Callable[[str], tuple[str, Parser]], send: Callable[[Advanced], None]
    ) -> None:
        self._open_model, self._send = open_model, send
        self._cache: LearntCache | None = None
        self._trees: dict[str, Tree] = {}
        self._followed: list[Tree] = []
        self._unstored = 0  # trees learnt or withdrawn since the state was written
        self._heads: int | None = None  # their checksum, once they are stored
        self._reported_at = 0.0

    def fetch(self, folder: Path | None) -> None:
        fetch_encoder(folder, self._report)

    def follow(self, cache: LearntCache, texts: Sequence[str]) -> Learnt:
        notice = "" if cache == self._cache else self._begin(cache)
        self._trees = {text: self._trees.get(text) or parse_tree(text) for text in texts}
        self._followed = [self._trees[text] for text in texts]
        with interrupted_by(None):
            outcome = self.trainer.follow(self._followed, self._report)
        self._unstored += outcome.learnt + outcome.withdrawn
        if outcome.learnt or outcome.withdrawn or outcome.rolled_back:
            self._heads = None
        return self._publish(_WENT_BACK if outcome.rolled_back else notice)

    def tidy_up(self) -> Learnt:
        """It gives way to the next request."""
        if self._unstored >= _TREES_BETWEEN_STATES:
            self._store_state()
        if self.trainer.owes_rebuild:
            request = contextvars.copy_context()
            with interrupted_by(None):
                self.trainer.rebuild(self._report, lambda: request.run(is_interrupted))
            if not self.trainer.owes_rebuild:
                self._heads = None
                self._store_state()
        give_way()
        clash = find_clash(self._followed)
        return self._publish("")._replace(clash=(str(clash), clash.minority) if clash else None)

    def roll_back(self) -> Learnt:
        if not self.trainer.can_roll_back:
            raise InputError("there is no earlier update to return to")
        self.trainer.roll_back()
        self._heads = None
        self._store_state()
        return self._publish("Rolled back to the parser as it was before the last update.")

    def _begin(self, cache: LearntCache) -> str:
        self.trainer = Trainer(self._open_model(cache.model)[1])
        self._cache, self._unstored, self._heads = cache, _TREES_BETWEEN_STATES, None
        try:
            if state := cache.read("state"):
                self.trainer.restore(state)
                self._unstored = 0
        except InputError:
            return "What had been learnt could not be read, so it was learnt again from your trees."
        return ""

    def _store_state(self) -> None:
        assert self._cache
        self._cache.write("state", self.trainer.state())
        self._unstored = 0

    def _publish(self, notice: str) -> Learnt:
        assert self._cache
        if self._heads is None:
            self._cache.write("heads", heads := self.trainer.heads())
            self._heads = zlib.crc32(heads)
        return Learnt(self._heads, self.trainer.can_roll_back, notice)

    def _report(self, done: float, total: float = 1) -> None:
        if time.monotonic() - self._reported_at > _REPORT_SECONDS or done == total:
            self._reported_at = time.monotonic()
            self._send(Advanced(done, total))
