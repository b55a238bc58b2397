"""Works the real window under Xvfb by its keys alone, and judges it by the files that it writes."""

import contextlib
import os
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path, PureWindowsPath

import psutil

from build_spec.packaging.smoke import MODEL_READY, end, log_holds, wait_for
from parser_core.basics.errors import InputError

_UNTOUCHED = "( (S  (NP-SBJ (PRP It))  (VP (VBD rained))  (. .)) )\n"
WRONG = "( (S (NP (DT The) (NN heron) (VBD ate)) (NP (DT a) (NN fish)) (. .)) )\n" + _UNTOUCHED
# The fix makes the VP. Only the parser can have made the subject.
_FIXED = (" (DT The) (NN heron)) (VP (VBD ate) (NP (DT a) (NN fish)))", _UNTOUCHED)


@contextlib.contextmanager
def virtual_screen() -> Iterator[dict[str, str]]:
    """Gives the environment of a new display with a window manager."""
    quiet = subprocess.DEVNULL
    # With no socket file, the display belongs to this network namespace and can be reached from any root.
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "unix", "-noreset", "-screen", "0", "1600x1000x24"]
    with contextlib.ExitStack() as running:
        server = running.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=quiet))
        running.callback(server.terminate)
        assert server.stdout
        environment = {k: v for k, v in os.environ.items() if k not in ("QT_QPA_PLATFORM", "WAYLAND_DISPLAY")}
        environment["DISPLAY"] = f":{int(server.stdout.readline())}"
        manager = subprocess.Popen(["openbox"], env=environment, stdout=quiet, stderr=quiet)
        running.callback(end, manager)
        ask = partial(
            subprocess.call, ["xdotool", "get_desktop"], env=environment, stdout=quiet, stderr=quiet
        )
        wait_for("the window manager", lambda: ask() == 0, manager)
        yield environment


def active_title(environment: dict[str, str]) -> str:
    command = ["xdotool", "getactivewindow", "getwindowname"]
    return subprocess.run(command, env=environment, capture_output=True, check=False).stdout.decode()


class Walkthrough:
    def __init__(self, command: Sequence[str | Path], environment: dict[str, str], log: Path) -> None:
        self._environment, self._log = environment, log
        self.window = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL)

    def press(self, *keys: str) -> None:
        subprocess.run(["xdotool", "key", "--delay", "150", *keys], env=self._environment, check=True)

    def enter(self, text: str) -> None:
        subprocess.run(["xdotool", "type", "--delay", "40", text], env=self._environment, check=True)
        self.press("Return")

    def wait(self, what: str, has_happened: Callable[[], object]) -> None:
        print(f"Waiting for {what}", flush=True)
        wait_for(what, lambda: log_holds(self._log, "") and has_happened(), self.window)

    def wait_for_window(self, title: str) -> None:
        self.wait(f"the window “{title}”", lambda: title in active_title(self._environment))

    def _return_to(self, title: str) -> None:
        """Wine leaves no window active when its file dialog closes."""

        def is_back() -> bool:
            if not active_title(self._environment):
                command = ["xdotool", "search", "--onlyvisible", "--name", title, "windowactivate"]
                subprocess.run(command, env=self._environment, capture_output=True, check=False)
            return title in active_title(self._environment)

        self.wait(f"the window “{title}” again", is_back)

    def _is_running(self, argument: str) -> bool:
        """Wine's processes are no children of those that start them, so ours are known by their display."""
        return any(
            argument in (process.info["cmdline"] or ())
            and (process.info["environ"] or {}).get("DISPLAY") == self._environment["DISPLAY"]
            for process in psutil.process_iter(["cmdline", "environ"])
        )

    def _press_and_see_through(self, key: str, what: str, argument: str) -> None:
        """The key starts a child process, which has this argument."""
        self.press(key)
        self.wait(f"{what} to start", lambda: self._is_running(argument))
        self.wait(f"{what} to end", lambda: not self._is_running(argument))
        time.sleep(2)  # for the window to read its last words

    def fix_and_save(self, file: Path) -> None:
        """The window must have been started on this file, which holds WRONG."""
        self.wait_for_window(file.name)
        self.wait("the parser", lambda: log_holds(self._log, MODEL_READY))
        self.press("Home", "Right", "Right", "shift+Right", "shift+Right")
        self.enter("VP")
        self.wait_for_window(f"{file.name}*")
        self.press("ctrl+s")
        self.wait("the re-decoded tree in the file", lambda: all(part in file.read_text() for part in _FIXED))

    def read_help(self, file: Path) -> None:
        self.press("F1")
        self.wait_for_window("Espalier manual")
        self.press("Escape")
        self.wait_for_window(file.name)

    def _choose_in_menu(self, action_id: str) -> None:
        from app.features.installed import all_actions

        actions = all_actions()
        menu = next(action.top_menu for action in actions if action.id == action_id)
        groups = list(dict.fromkeys(action.menu for action in actions if action.top_menu == menu))
        rows = [action.id for group in groups for action in actions if action.menu == group]
        self.press(f"alt+{menu[0].lower()}", *["Up"] * (len(rows) - rows.index(action_id)), "Return")

    def train(self, treebank: str, models: Path) -> Path:
        """For a minute, from the menu; then puts the new model to use. `treebank` is as the window names it."""
        self._choose_in_menu("train")
        self.wait_for_window("Train a model")
        self.press("alt+f")
        self.wait_for_window("Choose")
        self.enter(treebank)
        self._return_to("Train a model")
        self.press("alt+a", "Tab", "ctrl+a", "1", "Tab")
        model = models / PureWindowsPath(treebank).stem  # which takes either slash
        self._press_and_see_through("Return", "the check of the data", "--check")
        self._press_and_see_through("Return", "training", "train")
        if not model.exists():
            raise InputError("training left no model that is better than the embedded one")
        self.press("Return")
        self.wait("the new model to load", partial(log_holds, self._log, f"{MODEL_READY}: {model.name}"))
        return model

    def quit(self) -> None:
        self.press("ctrl+q")
        if status := self.window.wait(60):
            raise InputError(f"the window ended with status {status}")
        log_holds(self._log, "")
