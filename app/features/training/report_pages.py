"""The Train dialog's later pages: the check of the data, the run, and its result."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFrame, QProgressBar, QTreeWidgetItem, QWidget

from app.processes.training import Event
from app.session.wording import count_of
from app.widgets.facts import FactsView
from app.widgets.parts import Label, column, named, row, table
from app.widgets.plot import Plot
from app.widgets.theme import current_theme
from parser_core.training.inspection import describe_completion

_MOST_NAMES = 30
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def duration(seconds: float) -> str:
    if seconds < 57:
        return f"{max(5, 5 * round(seconds / 5))} seconds"
    hours, minutes = divmod(round(seconds / 60), 60)
    parts = [count_of(count, unit) for count, unit in ((hours, "hour"), (minutes, "minute")) if count]
    return " ".join(parts)


def _tile(lines: Sequence[QWidget]) -> QFrame:
    tile = QFrame()
    tile.setObjectName("card")
    tile.setLayout(column(*lines, spacing=2, margins=(14, 10, 14, 10)))
    return tile


class CheckPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.verdict = Label(role="title", scale=1.15, wrap=True)
        self._busy = QProgressBar(maximum=0, textVisible=False)
        self._busy.setMaximumHeight(10)
        self.facts = FactsView("What the check found")
        self.setLayout(column(self.verdict, self._busy, self.facts, spacing=10))

    def wait(self) -> None:
        self.verdict.setText("Reading the trees…")
        self._busy.show()
        self.facts.clear()

    def show_check(self, found: Event) -> None:
        self._busy.hide()
        points = count_of(len(found["warnings"]), "point")
        self.verdict.setText(
            f"The data can be used, with {points} to note" if found["warnings"] else "The data is ready"
        )

        def size(prefix: str) -> str:
            return ", ".join(count_of(found[f"{prefix}{unit}s"], unit) for unit in ("sentence", "word"))

        def counted(names: dict[str, int]) -> str:
            listed = [f"{name}\u00a0({count:,})" for name, count in names.items()][:_MOST_NAMES]
            return ", ".join(listed) + (
                f" and {len(names) - len(listed):,} more" if len(listed) < len(names) else ""
            )

        unlisted = found["damaged"] - len(found["damage"])
        facts = {
            "To learn from": size(""),
            "To check on": size("dev_") + (", held out" if found["held_out"] else ""),
            "In both": count_of(found["overlap"], "sentence") if found["overlap"] else "No sentence",
            "Scheme": f"{count_of(found['labels'], 'label')}, {count_of(found['tags'], 'tag')}",
            "New labels": counted(found["new_labels"]),
            "New tags": counted(found["new_tags"]),
            "Damaged trees": "\n".join([*found["damage"], *[f"and {unlisted:,} more"] * bool(unlisted)])
            or "None",
        }
        self.facts.show_facts(facts, warnings=found["warnings"])


class RunPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.status = Label(role="title", scale=1.15, wrap=True)
        self.time_left = Label(role="muted")
        self.notice = Label(wrap=True)
        self.bar = named("Progress of training", QProgressBar(textVisible=False))
        self.bar.setMaximumHeight(10)
        self.loss = Plot("Loss", "On the training sentences; lower is better")
        self.f1 = Plot("Dev F1", "On a sample of the dev set; higher is better", dotted=True)
        self._name, self._adapts, self._stopping = "", False, False
        heading, plots = row(self.status, self.time_left, grows=self.status), row(self.loss, self.f1)
        hint = "You can close this window and go on annotating. Stop keeps the best model so far."
        note = Label(hint, "muted", wrap=True)
        self.setLayout(column(heading, self.bar, self.notice, plots, note, grows=plots, spacing=10))

    def begin(self, name: str, adapts: bool) -> None:
        self._name, self._adapts, self._stopping = name, adapts, False
        self.loss.clear()
        self.f1.clear()
        self.notice.hide()
        self._wait("Reading the trees…")

    def show_stopping(self) -> None:
        self._stopping = True
        self._wait("Stopping, and keeping the best model so far…")

    def follow(self, event: Event, downloads: bool) -> None:
        kind = event["event"]
        if said := " ".join(filter(None, (event.get("start_choice"), event.get("notice")))):
            self.notice.setText(said)
            self.notice.show()
        if kind == "checked":
            self._wait(
                "Fetching the encoder, which can take minutes…" if downloads else "Preparing the model…"
            )
        elif kind in ("started", "evaluated"):
            for point in event.get("curve", [event]):
                self._add_f1(point)
        elif kind == "step":
            self.loss.add(event["fraction"], event["loss"])
            if not self._stopping:
                self._advance(f"Training “{self._name}”", event["fraction"])
                self.time_left.setText(f"About {duration(event['seconds_left'])} left")
        elif kind == "closing":
            self._wait("Scoring the new model…")
        elif kind == "completing" and not self._stopping:
            self._advance("Learning empty elements and function tags", event["fraction"])

    def _add_f1(self, point: Event) -> None:
        if not point["words"]:
            self.f1.reference = ("before", point["f1"])
            self.f1.update()
        if point["words"] or self._adapts:
            self.f1.add(point["fraction"], point["f1"])

    def _advance(self, status: str, fraction: float) -> None:
        self.status.setText(status)
        self.bar.setMaximum(1000)
        self.bar.setValue(round(1000 * fraction))

    def _wait(self, status: str) -> None:
        self.status.setText(status)
        self.time_left.clear()
        self.bar.setMaximum(0)


class ResultPage(QWidget):
    _MEASURES = ("F1", "Exact match", "Fixes per 100 words")

    def __init__(self) -> None:
        super().__init__()
        self.verdict = Label(role="title", scale=1.15, wrap=True)
        self.detail = Label(role="muted", wrap=True)
        self.figures = {name: Label(role="title", scale=1.9) for name in self._MEASURES}
        self.changes = {name: Label() for name in self._MEASURES}
        self.labels = table("F1 by label", ["Label", "Brackets", "F1 before", "F1 after", "Change"])
        for at in range(1, 5):
            self.labels.headerItem().setTextAlignment(at, _RIGHT)
        self.labels.header().setMinimumSectionSize(100)
        tiles = [
            _tile([Label(name, "muted", wrap=True), self.figures[name], self.changes[name]])
            for name in self._MEASURES
        ]
        self.setLayout(
            column(self.verdict, self.detail, row(*tiles), self.labels, grows=self.labels, spacing=10)
        )

    def show_result(self, result: Event, name: str) -> None:
        before, after, fixes = result["before"] or {}, result["after"], result["fixes"]
        if result["kept_start"]:
            verdict = "Training did not improve the model, so it stays as it was"
            if result["completion"] and result["completion"]["words_seen"]:
                verdict = f"“{name}” parses as the model before it, and has learnt to complete your trees"
        elif not before:
            verdict = f"“{name}” is ready"
        else:
            outcome = "better than" if after["f1"] > before["f1"] else "no better than"
            verdict = f"“{name}” does {outcome} the model before it"
        self.verdict.setText(verdict)
        self.detail.setText(
            f"{'Stopped after' if result['stopped'] else 'It took'} about {duration(result['seconds'])}. "
            f"Scored on {count_of(after['sentences'], 'dev sentence')}. The fixes are those that a simulated "
            f"annotator needs on {count_of(fixes['words'], 'word')} of them."
            + (f" {describe_completion(result['completion'])}" if result["completion"] else "")
            + (" More sentences, more consistent ones or more time may help." if result["kept_start"] else "")
        )
        pairs = [(before.get(key), after[key]) for key in ("f1", "exact")]
        pairs.append((fixes["before"], fixes["after"]))
        for measure, (old, new), unit, sign in zip(
            self._MEASURES, pairs, ("", "%", ""), (1, 1, -1), strict=True
        ):
            self.figures[measure].setText(f"{new:.1f}{unit}")
            change = 0 if old is None else round(new - old, 1)
            self.changes[measure].setText("" if old is None else f"{_signed(change)} from {old:.1f}{unit}")
            self.changes[measure].setStyleSheet(f"color: {_colour(sign * change)}")
        self._show_labels(result["labels"], compared=bool(before))

    def _show_labels(self, rows: list[Event], compared: bool) -> None:
        self.labels.clear()
        for each in rows:
            old = each["before"] or 0
            change = round(each["after"] - old, 1)
            figures = [f"{each['count']:,}", f"{old:.1f}", f"{each['after']:.1f}", _signed(change)]
            item = QTreeWidgetItem(self.labels, [each["label"], *figures])
            item.setForeground(4, QColor(_colour(change)))
            for at in range(1, 5):
                item.setTextAlignment(at, _RIGHT)
        for at in (2, 4):
            self.labels.setColumnHidden(at, not compared)


def _signed(change: float) -> str:
    return f"{change:+.1f}".replace("-", "−") if change else "±0.0"


def _colour(gain: float) -> str:
    theme = current_theme()
    return theme.accent if gain > 0 else theme.doubt if gain < 0 else theme.muted
