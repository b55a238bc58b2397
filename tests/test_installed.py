"""The built wheel works on its own, away from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from parser_core.formats.brackets.reader import parse_tree

ROOT = Path(__file__).resolve().parents[1]
WINDOW = """
import app, sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from app.launch import main
from app.main_window import MainWindow

def leave_once_parsed(window):
    if window.session.sentence and window.session.sentence.tree:
        print(app.__file__, window.session.tree, sep="\\n")
        QApplication.exit(0)

def show(window):
    QTimer(window, interval=100, timeout=lambda: leave_once_parsed(window)).start()

MainWindow.show = show
sys.exit(main([]))
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    # Built from a copy, so that nothing that an earlier build left in the checkout can get in.
    shutil.copytree(
        ROOT, folder / "source", ignore=shutil.ignore_patterns(".*", "build", "dist", "*.egg-info")
    )
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--no-index",
        "--no-build-isolation",
    ]
    subprocess.run([*pip, "--target", folder / "site", folder / "source"], check=True)
    return folder / "site"


def run(site, *arguments):
    environment = os.environ | {"PYTHONPATH": str(site), "HF_HUB_OFFLINE": "1"}
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, cwd=site.parent, env=environment, capture_output=True, text=True, timeout=300
    )


def test_the_installed_command_parses(site):
    (site.parent / "in.txt").write_text("The heron blinked.")
    done = run(site, "-m", "app", "parse", "in.txt")
    assert done.returncode == 0, done.stderr
    assert parse_tree(done.stdout).words == ["The", "heron", "blinked", "."]


def test_the_wheel_declares_and_holds_the_licence_of_its_encoder(site):
    (information,) = site.glob("*.dist-info")
    assert "License-Expression: MIT AND ISC" in (information / "METADATA").read_text("utf-8")
    held = {file.name for file in (information / "licenses").rglob("*")}
    assert {"LICENSE", "Lucide icons.txt", "Models and corpora.txt"} <= held


def test_the_installed_window_parses_its_sample(site):
    done = run(site, "-c", WINDOW)
    assert done.returncode == 0, done.stderr
    module, tree = done.stdout.splitlines()
    assert Path(module).is_relative_to(site)
    assert parse_tree(tree).brackets()
