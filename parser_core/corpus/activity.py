"""The annotator's own pace, kept in one file on their machine and sent nowhere."""

import datetime
import json
from dataclasses import asdict, dataclass

from filelock import FileLock

from parser_core.basics.counts import Counts
from parser_core.basics.errors import InputError, blaming
from parser_core.basics.folders import data_folder
from parser_core.basics.saving import write_atomically
from parser_core.upgrades import versions

IDLE_SECONDS = 120  # a longer pause is a break, and is not counted
_LOCK_SECONDS = 1

Day = tuple[str, str]  # the date, and the document


@dataclass(frozen=True)
class Work(Counts):
    """`words` and `sentences` count what was accepted."""

    seconds: float = 0.0
    sentences: int = 0
    words: int = 0
    fixes: int = 0

    @property
    def words_per_hour(self) -> float | None:
        return 3600 * self.words / self.seconds if self.seconds >= 1 and self.words > 0 else None

    @property
    def fixes_per_100_words(self) -> float | None:
        return 100 * self.fixes / self.words if self.words > 0 else None


class Activity:
    """Work is added to the file, never written over it, so several windows can record at once."""

    def __init__(self) -> None:
        self.path = data_folder() / "activity.json"
        self._unsaved: dict[Day, Work] = {}
        self._last: datetime.datetime | None = None

    def record(
        self, document: str, now: datetime.datetime, sentences: int = 0, words: int = 0, fixes: int = 0
    ) -> None:
        """Note one action. The time since the last one counts as work unless it was a break."""
        pause = (now - self._last).total_seconds() if self._last else 0
        self._last, day = now, (now.date().isoformat(), document)
        work = Work(pause if 0 < pause <= IDLE_SECONDS else 0, sentences, words, fixes)
        self._unsaved[day] = self._unsaved.get(day, Work()) + work

    def days(self) -> dict[Day, Work]:
        """The stored and the unsaved work, oldest first."""
        days = self._read()
        for day, work in self._unsaved.items():
            days[day] = days.get(day, Work()) + work
        return dict(sorted(days.items()))

    def save(self) -> None:
        if not self._unsaved:
            return
        with blaming(self.path):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path.with_suffix(".lock"), timeout=_LOCK_SECONDS):
                days = [
                    {"date": date, "document": name, **asdict(work)}
                    for (date, name), work in self.days().items()
                ]
                record = {"format_version": versions.ACTIVITY.number, "days": days}
                write_atomically(self.path, json.dumps(record).encode())
        self._unsaved.clear()

    def _read(self) -> dict[Day, Work]:
        try:
            data = json.loads(self.path.read_bytes())
            versions.ACTIVITY.refuse_newer(data["format_version"], self.path)
            return {
                (str(day.pop("date")), str(day.pop("document"))): Work() + Work(**day) for day in data["days"]
            }
        except FileNotFoundError:
            return {}
        except versions.NewerError:
            raise
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError("the activity record cannot be read, and is left as it is", self.path) from error
