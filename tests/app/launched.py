"""The real application in a process of its own, watched through launch_probe."""

import contextlib
import os
import subprocess
import sys
import threading
from pathlib import Path

import psutil

_PATIENCE_SECONDS = 240


@contextlib.contextmanager
def launched(path, keys="", **environment):
    """Gives `wait_for(event)`, which returns the rest of its line. The process ends as by kill -9."""
    command = [sys.executable, "-m", "tests.app.launch_probe", str(path), keys]
    root = Path(__file__).parents[2]
    with subprocess.Popen(
        command, cwd=root, env=os.environ | environment, stdout=subprocess.PIPE, text=True
    ) as process:

        def kill():
            with contextlib.suppress(psutil.NoSuchProcess):
                for each in [window := psutil.Process(process.pid), *window.children()]:
                    each.kill()

        def wait_for(event):
            for line in process.stdout:
                if line.startswith(event):
                    return line.split()[1]
            raise AssertionError(f"the application ended before it reported {event}")

        watchdog = threading.Timer(_PATIENCE_SECONDS, kill)
        watchdog.start()
        try:
            yield wait_for
        finally:
            watchdog.cancel()
            kill()
