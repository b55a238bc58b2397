"""How to start another Espalier process, from a checkout, an install or a frozen bundle."""

import os
import sys
import threading
import time
from pathlib import Path

CONSOLE_EXECUTABLE = "espalier"


def end_with_parent() -> None:
    """A runaway pattern, or long training, must not outlive a window that was killed."""
    import psutil

    def watch(parent: psutil.Process) -> None:
        while parent.is_running():
            time.sleep(1)
        os._exit(1)

    if parent := psutil.Process().parent():
        threading.Thread(target=watch, args=(parent,), daemon=True).start()


def espalier_command(*arguments: str) -> list[str]:
    if getattr(sys, "frozen", False):
        # The windowed executable has no standard streams on Windows, so its console twin does the work.
        name = CONSOLE_EXECUTABLE + (".exe" if sys.platform == "win32" else "")
        return [str(Path(sys.executable).with_name(name)), *arguments]
    # -P leaves the working directory, which may hold anything, off the path.
    return [sys.executable, "-P", str(Path(__file__).parents[1] / "__main__.py"), *arguments]
