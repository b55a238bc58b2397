"""`espalier train`: adapt a model, or train a new one."""

import argparse
import contextlib
import json
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from parser_core.basics.batching import core_count
from parser_core.basics.errors import InputError, message_of
from parser_core.cli.common import label_list, positive_integer, positive_number
from parser_core.cli.installing import ensure_torch
from parser_core.models.format import ARCHITECTURES
from parser_core.training.data import read_data
from parser_core.training.inspection import describe_completion, describe_data, inspect_data
from parser_core.training.job import Job, TrainingSource, read_job

Event = dict[str, Any]


def configure(parser: argparse.ArgumentParser) -> None:
    # An option that is not given leaves no trace, so that it does not override a job file.
    parser.argument_default = argparse.SUPPRESS
    add = parser.add_argument
    add("train", nargs="*", default=[], metavar="TRAIN", help="bracket files or folders")
    add("--dev", action="append", help="held-out trees (default: a tenth of TRAIN)")
    add("-o", "--output", metavar="MODEL", help="the folder to write")
    add("--arch", dest="architecture", choices=ARCHITECTURES, help="default: that of the starting model")
    start = parser.add_mutually_exclusive_group().add_argument
    start(
        "--from",
        dest="start_from",
        metavar="M",
        help="adapt this model (default: the start that suits the trees)",
    )
    start("--encoder", metavar="NAME", help="a new model on this hub encoder or folder")
    add("--minutes", type=positive_number, metavar="N", help="the time budget, evaluations included")
    add("--epochs", type=positive_number, metavar="N", help="passes over the data, at most")
    add("--resume", action="store_true", help="go on from the last checkpoint of the same run")
    add("--seed", type=int, metavar="N", help=f"default: {Job.seed}")
    add("--ignore-labels", type=label_list, metavar="A,B", help="brackets not to learn or score")
    add(
        "--max-words",
        type=positive_integer,
        metavar="N",
        help=f"skip longer sentences (default: {Job.max_words})",
    )
    add("--freeze-encoder", action="store_true", help="train only the taggers, which is faster")
    add("--baseline", metavar="M", help="compare a new model with this one")
    add("--count-fixes", action="store_true", help="also compare the simulated annotator's fixes")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--check", action="store_true", default=False, help="only check the data")
    mode(
        "--completion-only",
        action="store_true",
        default=False,
        help="train only the prediction of empty elements and function tags",
    )
    paper = parser.add_argument_group("the papers' models").add_argument
    paper("--vectors", metavar="SOURCE", help="a GloVe or word2vec text file, or an encoder's name or folder")
    paper("--no-tags", dest="use_tags", action="store_false", help="leave out the tag feature")
    paper("--hidden", type=positive_integer, metavar="N", help="hidden units")
    paper("--fan-in-sgd", action="store_true", help="plain SGD at 0.01 over each layer's fan-in")
    paper("--paper-preprocessing", action="store_true", help="no function tags or repeats, and PRT as ADVP")
    program = parser.add_argument_group("for recipes and programs").add_argument
    program(
        "--job", type=Path, default=None, metavar="FILE", help="a run described in JSON; options override it"
    )
    program("--corpora", type=Path, default=Path(), metavar="FOLDER", help="where the job's treebanks are")
    program("--progress", choices=("text", "json"), default="text", help="json: one event a line on stdout")
    program("--stop-with-stdin", action="store_true", default=False, help="stop when standard input closes")


def _job(arguments: argparse.Namespace) -> Job:
    job = read_job(arguments.job).under(arguments.corpora) if arguments.job else Job((), "")
    given = {each.name: getattr(arguments, each.name) for each in fields(Job) if each.name in arguments}
    if arguments.train:
        given["sources"] = tuple(map(TrainingSource, arguments.train))
    if given.keys() & {"start_from", "encoder"}:  # Either replaces all that a job file says about the start.
        given = {"start_from": None, "encoder": None, "architecture": None} | given
    given["dev"] = tuple(given.get("dev", job.dev))
    job = replace(job, **given)
    if not job.sources or not (job.output or arguments.check):
        raise InputError("give the trees to train on and -o MODEL (see espalier train --help)")
    job.check()
    return job


def _figures(event: Event) -> str:
    before = f" (from {event['before']['f1']:.2f})" if event["before"] else ""
    return f"F1 {event['after']['f1']:.2f}{before}"


class _TextProgress:
    def __init__(self, only_checks: bool) -> None:
        self._only_checks = only_checks
        self._bar: Any = None
        self._is_completing = self.met_damage = False
        self._data: list[str] = []

    def __call__(self, event: Event) -> None:
        getattr(self, "_on_" + event["event"])(event)

    def _on_checked(self, event: Event) -> None:
        # Held back until training starts, so that a refusal is the only line on standard error.
        self.met_damage = bool(event["damaged"])
        self._data = [*describe_data(event), *event["warnings"], *event["damage"]]
        if self._only_checks:
            print("\n".join(self._data))

    def _on_started(self, event: Event) -> None:
        resumed = f", resuming at step {event['resumed_at_step']}" if event["resumed_at_step"] else ""
        lines = [*self._data, event.get("start_choice"), event["notice"]]
        print(*filter(None, lines), f"Training on the {event['device']}{resumed}.", sep="\n", file=sys.stderr)
        self._open_bar("")

    def _open_bar(self, title: str) -> None:
        from tqdm import tqdm

        if self._bar is not None:
            self._bar.close()
        layout, interval = "{percentage:3.0f}%|{bar}| {desc}", 0.2 if sys.stderr.isatty() else 10
        self._bar = tqdm(desc=title, total=1.0, bar_format=layout, mininterval=interval, miniters=0)

    def _on_step(self, event: Event) -> None:
        self._bar.desc = f"loss {event['loss']:.2f}, {self._bar.format_interval(event['seconds_left'])} left"
        self._bar.update(event["fraction"] - self._bar.n)

    def _on_evaluated(self, event: Event) -> None:
        self._bar.write(f"dev F1 {event['f1']:.2f} after {event['words']:,} words", file=sys.stderr)

    def _on_closing(self, _: Event) -> None:
        self._bar.close()

    def _on_completing(self, event: Event) -> None:
        if not self._is_completing:
            self._is_completing = True
            self._open_bar("completion")
        self._bar.update(event["fraction"] - self._bar.n)

    def _on_completed(self, event: Event) -> None:
        self._bar.close()
        print(f"{event['model']}: {describe_completion(event['completion'])}")

    def _on_error(self, _: Event) -> None:
        if self._bar is not None:
            self._bar.close()

    def _on_finished(self, event: Event) -> None:
        self._bar.close()
        scored, whole = event["after"]["sentences"], event["dev_sentences"]
        part = f" on the {scored:,} of {whole:,} sentences that there was time for" if scored < whole else ""
        kept = "; training did not help, so it parses as the starting model" if event["kept_start"] else ""
        print(f"{event['model']}: dev {_figures(event)}{part}{kept}")
        if event["completion"]:
            print(describe_completion(event["completion"]))
        if fixes := event["fixes"]:
            before = "" if fixes["before"] is None else f" (from {fixes['before']:.2f})"
            print(f"fixes per 100 words: {fixes['after']:.2f}{before}, simulated on {fixes['words']:,} words")
        if event["stopped"]:
            print("Stopped early. The same command with --resume goes on.", file=sys.stderr)


def _print_event(event: Event) -> None:
    with contextlib.suppress(OSError):  # The window has gone, and the run still has its model to save.
        print(json.dumps(event), flush=True)


def _watch_input(stop: threading.Event, stop_at_end: bool) -> None:
    # Not as standard input. A thread that waits there aborts the interpreter at exit, and on Windows it
    # stalls the loading of any DLL that looks at that stream.
    with open(os.dup(sys.stdin.fileno()), "rb", buffering=0) as lines, open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), sys.stdin.fileno())
        if any(line.strip() == b"stop" for line in lines) or stop_at_end:
            stop.set()


@contextlib.contextmanager
def _signals_set(stop: threading.Event) -> Iterator[None]:
    def request_stop(number: int, _: object) -> None:
        stop.set()
        signal.signal(number, signal.SIG_DFL)  # A second signal ends the run at once.

    handlers = {number: signal.signal(number, request_stop) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _use_cores() -> None:
    import torch

    torch.set_num_threads(min(torch.get_num_threads(), core_count()))


def _train(job: Job, arguments: argparse.Namespace, report: Callable[[Event], None], began: float) -> Event:
    from parser_core.training.loop import train

    _use_cores()
    stop = threading.Event()
    with contextlib.ExitStack() as stack:

        def listen(event: Event) -> None:
            # Before it has started there is nothing to keep, and a signal just ends it.
            if event["event"] == "started":
                stack.enter_context(_signals_set(stop))
                if arguments.progress == "json" or arguments.stop_with_stdin:
                    threading.Thread(
                        target=_watch_input, args=(stop, arguments.stop_with_stdin), daemon=True
                    ).start()
            report(event)

        return train(job, listen, stop.is_set, began, arguments.completion_only)


def run(arguments: argparse.Namespace) -> int:
    report = _print_event if arguments.progress == "json" else _TextProgress(arguments.check)
    try:
        job = _job(arguments)
        if arguments.check:
            report(inspect_data(job, job.starting_model(), read_data(job)))
        else:
            ensure_torch("training")
            began = time.monotonic()
            report(_train(job, arguments, report, began))
    except (InputError, OSError) as error:
        report({"event": "error", "message": message_of(error)})
        raise
    return int(isinstance(report, _TextProgress) and report.met_damage)
