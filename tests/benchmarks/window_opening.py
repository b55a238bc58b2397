"""How long the real window takes to open under Xvfb: python -m tests.benchmarks.window_opening [EXECUTABLE]"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from build_spec.packaging.smoke import MODEL_READY, end, log_holds
from build_spec.proofs.walkthrough import WRONG, active_title, virtual_screen


def open_once(command, environment):
    with tempfile.TemporaryDirectory() as home:
        file = Path(home, "heron.mrg")
        file.write_text(WRONG)
        began = time.monotonic()
        window = subprocess.Popen([*command, file], env=environment | {"ESPALIER_HOME": home})

        def seconds_until(has_happened):
            while not has_happened():
                assert window.poll() is None, "the window closed"
                time.sleep(0.02)
            return time.monotonic() - began

        try:
            shown = seconds_until(lambda: file.name in active_title(environment))
            working = sum(psutil.Process(window.pid).cpu_times()[:2])
            ready = seconds_until(lambda: log_holds(Path(home, "logs", "espalier.log"), MODEL_READY))
        finally:
            end(window)
    return shown, working, ready


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("executable", nargs="?", help="a bundle's espalier-window; by default, this checkout")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    command = [arguments.executable] if arguments.executable else [sys.executable, "-m", "app"]
    with virtual_screen() as environment:
        runs = [open_once(command, environment) for _ in range(arguments.runs)]
    names = ("window shows the file", "the window's CPU time until then", "parser is ready")
    for name, seconds in zip(names, zip(*runs, strict=True), strict=True):
        print(f"{name}: median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
