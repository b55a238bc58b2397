import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
# Presses Ctrl+C when the first of the program's larger modules is looked for.
PRESSING = """
import runpy, signal, sys

class Finder:
    def find_spec(self, name, *_):
        if name.startswith("parser_core.trees"):
            signal.raise_signal(signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Finder())
entry = sys.argv.pop(1)
(runpy.run_path if entry.endswith(".py") else runpy.run_module)(entry, run_name="__main__")
"""


@pytest.mark.parametrize(
    "entry",
    ["app", "parser_core", "parser_core/__main__.py", "build_spec/train.py", "build_spec/packaging/entry.py"],
)
def test_ctrl_c_during_the_first_imports_ends_with_one_line(entry):
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-c", PRESSING, entry, "info"]
    ended = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, check=False)
    assert (ended.returncode, ended.stderr) == (130, "espalier: interrupted\n")
