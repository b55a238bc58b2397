"""Tries a bundle on any system.

python -m build_spec.packaging.smoke FOLDER, the folder that holds the executables.
"""

import itertools
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import psutil

from build_spec.packaging.desktop import WINDOW_EXECUTABLE
from parser_core.basics.errors import InputError
from parser_core.basics.processes import CONSOLE_EXECUTABLE
from parser_core.corpus.accepted import take_in
from parser_core.encoder.cache import FOLDER_VARIABLE
from parser_core.models import format as model_format
from parser_core.project.file import PROJECT_FILE, Project, write_settings
from parser_core.version import VERSION

PATIENCE = 600  # seconds
MODEL_READY = "The model is ready"


def practice_trees(count: int) -> str:
    """Made from a pattern. No embedded model knows the label WHEN, so training always has something to learn."""
    animals = ["heron", "otter", "gardener", "fox", "child", "wren", "badger"]
    verbs, times = ["saw", "followed", "heard", "startled", "fed"], ["today", "yesterday", "tonight"]
    trees = (
        f"(S (NP-SBJ (DT The) (NN {one})) (VP (VBD {verb}) (NP (DT the) (NN {other})) (WHEN (NN {when}))) (. .))\n"
        for one, other, verb, when in itertools.product(animals, animals, verbs, times)
    )
    return "".join(itertools.islice(trees, count))


def wait_for(what: str, has_happened: Callable[[], object], window: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not has_happened():
        if window.poll() is not None or time.monotonic() > deadline:
            raise InputError(f"waited in vain for {what}")
        time.sleep(0.2)


def log_holds(log: Path, words: str) -> bool:
    text = log.read_text("utf-8", "replace") if log.exists() else ""
    if "Unexpected error" in text or "Traceback" in text:
        raise InputError(f"the window's log holds an error:\n{text}")
    return words in text


def end(process: subprocess.Popen[bytes]) -> None:
    """With its children, which would keep files open."""
    if process.poll() is None:
        family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
        for member in family:
            if member.is_running():
                member.kill()
        process.wait()
        psutil.wait_procs(family[1:], timeout=2)


def _try_commands(executable: Path, home: Path, environment: dict[str, str]) -> None:
    def expect(words: str, *arguments: str) -> None:
        print("Trying espalier", *arguments, file=sys.stderr)
        command = [str(executable), *arguments]
        output = subprocess.check_output(
            command, cwd=home, env=environment, encoding="utf-8", timeout=PATIENCE
        )
        if words not in output:
            raise InputError(f"espalier {arguments[0]} printed {output!r}, without {words!r}")

    (home / "text.txt").write_text("The heron left the café.", "utf-8")
    (home / "trees.mrg").write_text(practice_trees(30), "utf-8")
    expect(VERSION, "--version")
    for model in model_format.available_models():
        if model.embedded and model.name not in model_format.STARTS:
            expect(" café)", "parse", "text.txt", "--model", model.name)
    (home / "older.txt").write_text("我们今天在学校学习中文。", "gb18030")
    expect(" 学校)", "parse", "older.txt", "--model", model_format.DEFAULT_MODEL)
    expect("60", "search", "/^NP/", "trees.mrg", "--count")
    expect("", "train.py", "trees.mrg", "-o", "model", "--arch", "gtn-window", "--epochs", "1")
    expect("gtn-window", "info", "--model", "model")
    expect("", "train", "trees.mrg", "-o", "learnt", "--from", model_format.MULTILINGUAL, "--epochs", "1")
    expect(" café)", "parse", "text.txt", "--model", "learnt")


def _try_window(
    command: list[Path], environment: dict[str, str], what: str, sign: Callable[[], object]
) -> None:
    print(f"Trying the window, until {what}", file=sys.stderr)
    window = subprocess.Popen(command, env=environment)
    try:
        wait_for(what, sign, window)
    finally:
        end(window)


def _start_project(home: Path) -> Path:
    (project := home / "project").mkdir()
    (home / "few.mrg").write_text(practice_trees(2), "utf-8")
    write_settings(Project(project / PROJECT_FILE), start=model_format.MULTILINGUAL)
    return take_in([home / "few.mrg"], project)[0]


def try_bundle(folder: Path) -> None:
    from tests.tiny import write_encoder  # It stands in for the multilingual encoder, which is a download.

    ending = ".exe" if sys.platform == "win32" else ""
    with tempfile.TemporaryDirectory(prefix="espalier é ", ignore_cleanup_errors=True) as name:
        home, window = Path(name), folder.absolute() / f"{WINDOW_EXECUTABLE}{ending}"
        environment = os.environ | {"ESPALIER_HOME": name, "HF_HUB_OFFLINE": "1"}
        environment[FOLDER_VARIABLE] = str(write_encoder(home / "encoder"))
        if sys.platform == "linux" and "DISPLAY" not in environment:
            environment["QT_QPA_PLATFORM"] = "offscreen"
        _try_commands(folder.absolute() / f"{CONSOLE_EXECUTABLE}{ending}", home, environment)
        is_ready = partial(log_holds, home / "logs" / "espalier.log", MODEL_READY)
        _try_window([window], environment, "the parser is ready", is_ready)

        def has_learnt() -> bool:
            return is_ready() and any(home.glob("cache/learnt/*/state-*"))

        _try_window([window, _start_project(home)], environment, "it has learnt", has_learnt)


if __name__ == "__main__":
    try:
        try_bundle(Path(sys.argv[1]))
    except (InputError, OSError, subprocess.SubprocessError) as error:
        sys.exit(f"espalier: {error}")
