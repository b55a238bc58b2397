"""`espalier train`: adapt a model, or train a new one."""

import argparse
import json
import signal
import sys
import threading
from dataclasses import replace
from pathlib import Path
from typing import Any

from parser_core.architectures import ARCHITECTURES
from parser_core.batching import core_count
from parser_core.cli.common import label_list, positive_integer, positive_number
from parser_core.errors import InputError
from parser_core.training.job import Job, Source


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("train", nargs="*", metavar="TRAIN", help="bracket files or folders")
    add("--dev", action="append", default=[], help="held-out trees (default: a tenth of TRAIN)")
    add("-o", "--output", metavar="MODEL", help="the folder to write")
    add("--arch", choices=ARCHITECTURES, help="default: that of the starting model")
    start = parser.add_mutually_exclusive_group()
    start.add_argument(
        "--from", dest="start_from", metavar="M", help="adapt this model (default: embedded gtn)"
    )
    start.add_argument("--encoder", metavar="NAME", help="a new model on this hub encoder or folder")
    add("--minutes", type=positive_number, metavar="N", help="the time budget")
    add("--epochs", type=positive_number, metavar="N", help="passes over the data, at most")
    add("--resume", action="store_true", help="go on from the last checkpoint of the same run")
    add("--seed", type=int, default=1)
    add("--ignore-labels", type=label_list, default=(), metavar="A,B", help="brackets not to learn or score")
    add(
        "--max-words", type=positive_integer, default=Job.max_words, metavar="N", help="skip longer sentences"
    )
    add("--freeze-encoder", action="store_true", help="train only the taggers, which is faster")
    paper = parser.add_argument_group("the papers' models").add_argument
    paper("--vectors", metavar="SOURCE", help="a GloVe or word2vec text file, or an encoder's name or folder")
    paper("--no-tags", action="store_true", help="leave out the tag feature")
    paper("--hidden", type=positive_integer, metavar="N", help="hidden units")
    paper("--fan-in-sgd", action="store_true", help="plain SGD at 0.01 over each layer's fan-in")
    paper("--paper-preprocessing", action="store_true", help="no function tags or repeats, and PRT as ADVP")
    program = parser.add_argument_group("for programs").add_argument
    program("--job", type=Path, metavar="FILE", help="read the run's description from a JSON file")
    program("--progress", choices=("text", "json"), default="text", help="json: one event a line on stdout")
    program("--stop-with-stdin", action="store_true", help="stop when standard input closes")


def _job(arguments: argparse.Namespace) -> Job:
    if arguments.job:
        try:
            job = Job.from_json(json.loads(arguments.job.read_bytes()))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(f"this is not a training job ({error})", arguments.job) from error
        return replace(job, resume=job.resume or arguments.resume)
    if not arguments.train or not arguments.output:
        raise InputError("give the trees to train on and -o MODEL (see espalier train --help)")
    return Job(
        sources=tuple(map(Source, arguments.train)),
        output=arguments.output,
        dev=tuple(arguments.dev),
        architecture=arguments.arch,
        start_from=arguments.start_from,
        encoder=arguments.encoder,
        vectors=arguments.vectors,
        use_tags=not arguments.no_tags,
        hidden=arguments.hidden,
        minutes=arguments.minutes,
        epochs=arguments.epochs,
        seed=arguments.seed,
        ignore_labels=arguments.ignore_labels,
        max_words=arguments.max_words,
        freeze_encoder=arguments.freeze_encoder,
        paper_preprocessing=arguments.paper_preprocessing,
        fan_in_sgd=arguments.fan_in_sgd,
        resume=arguments.resume,
    )


class _TextProgress:
    def __init__(self) -> None:
        self._bar: Any = None

    def __call__(self, event: dict[str, Any]) -> None:
        from tqdm import tqdm

        if event["event"] == "started":
            resumed = f", from step {event['resumed_at_step']}" if event["resumed_at_step"] else ""
            print(f"Training on {event['sentences']} sentences ({event['device']}){resumed}", file=sys.stderr)
            layout, interval = "{percentage:3.0f}%|{bar}| {desc}", 0.2 if sys.stderr.isatty() else 10
            self._bar = tqdm(total=1.0, bar_format=layout, mininterval=interval, miniters=0)
        elif event["event"] == "step":
            self._bar.desc = f"loss {event['loss']:.2f}, {tqdm.format_interval(event['seconds_left'])} left"
            self._bar.update(event["fraction"] - self._bar.n)
        elif event["event"] == "evaluated":
            tqdm.write(f"dev F1 {event['f1']:.2f} after {event['words']:,} words", file=sys.stderr)
        elif event["event"] == "finished":
            self._bar.close()
            before = f" (from {event['before']['f1']:.2f})" if event["before"] else ""
            kept = "; training did not help, so it is the starting model" if event["kept_start"] else ""
            print(f"{event['model']}: dev F1 {event['after']['f1']:.2f}{before}{kept}")


def _print_event(event: dict[str, Any]) -> None:
    print(json.dumps(event), flush=True)


def _watch_input(stop: threading.Event, stop_at_end: bool) -> None:
    # Unbuffered: a thread that waits inside sys.stdin would abort the interpreter at exit.
    with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as lines:
        if any(line.strip() == b"stop" for line in lines) or stop_at_end:
            stop.set()


def run(arguments: argparse.Namespace) -> int:
    as_json = arguments.progress == "json"
    report = _print_event if as_json else _TextProgress()
    stop = threading.Event()

    def request_stop(number: int, _: object) -> None:
        stop.set()
        signal.signal(number, signal.SIG_DFL)  # A second signal ends the run at once.

    handlers = {number: signal.signal(number, request_stop) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        job = _job(arguments)
        import torch

        from parser_core.training.loop import train

        torch.set_num_threads(min(torch.get_num_threads(), core_count()))
        if as_json or arguments.stop_with_stdin:
            threading.Thread(target=_watch_input, args=(stop, arguments.stop_with_stdin), daemon=True).start()
        report(train(job, report, stop.is_set))
    except (InputError, OSError) as error:
        if as_json:
            _print_event({"event": "error", "message": str(error)})
        raise
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    return 0
