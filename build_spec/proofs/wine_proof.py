"""Builds the Windows bundle and its installer on Linux, and then installs, uses and removes it under Wine.

sudo .venv/bin/python -m build_spec.proofs.wine_proof [--test [PYTEST'S ARGUMENTS]]
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

from build_spec.packaging import audit, installers
from build_spec.packaging.desktop import WINDOW_EXECUTABLE
from build_spec.packaging.distributions import ROOT
from build_spec.packaging.smoke import PATIENCE, practice_trees
from build_spec.proofs import wine
from build_spec.proofs.debian_root import require, run
from build_spec.proofs.walkthrough import WRONG, Walkthrough, virtual_screen
from parser_core.basics.errors import InputError
from parser_core.version import VERSION

_CLASSES = r"HKCU\Software\Classes"
_LISTING = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\Espalier"


def with_checkout(work: Path, name: str, display: str) -> tuple[wine.Prefix, Path]:
    """A Windows with Python and a copy of the checkout, whose `build` and `dist` last from run to run."""
    copy = work / name
    copy.mkdir(exist_ok=True)
    for old in copy.iterdir():
        if old.name not in ("build", "dist"):
            shutil.rmtree(old) if old.is_dir() else old.unlink()
    git = ["git", "-c", f"safe.directory={ROOT}", "-C", str(ROOT)]
    for place in run(*git, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0"):
        if (ROOT / place).is_file():
            (copy / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / place, copy / place)
    windows = wine.Prefix(work, name, display)
    windows.add_python()
    return windows, windows.attach(copy, "espalier")


def build(work: Path, display: str, quick: bool) -> Path:
    windows, checkout = with_checkout(work, "building", display)
    status = windows.call(
        "python", "-u", "-m", "build_spec.packaging.assemble", "--folder-only", folder=checkout
    )
    require(status == 0, "the bundle is built, audited and tried")
    folder = work / "building/dist/espalier"
    installer = installers.make_windows_installer(folder, work, compressed=not quick)
    if quick:
        return installer
    audit.report_package(installer)
    (ROOT / "dist").mkdir(exist_ok=True)
    shutil.copyfile(installer, ROOT / "dist" / installer.name)
    return installer


class Proof:
    """A user's time with Espalier, on a Windows that has no Python."""

    def __init__(self, work: Path, installer: Path, environment: dict[str, str]) -> None:
        self._environment = environment
        self._windows = wine.Prefix(work, "fresh", environment["DISPLAY"])
        home = self._windows.home
        self._installer = Path(shutil.copy(installer, home / "Downloads"))
        self._program, self._data = home / "AppData/Local/Programs/Espalier", home / "AppData/Local/Espalier"
        self._shortcut = home / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Espalier.lnk"
        self._file, self._practice = home / "Documents/héron 1.mrg", home / "Documents/practice.mrg"
        self._file.write_text(WRONG)
        self._practice.write_text(practice_trees(700))

    def _registered(self, key: str) -> str:
        return self._windows.output("reg", "query", key, "/s")

    def _users_files(self) -> dict[Path, bytes]:
        files = [*self._data.rglob("*"), *self._file.parent.iterdir(), *self._program.glob("*.mrg")]
        return {file: file.read_bytes() for file in files if file.is_file()}

    def install(self) -> None:
        require(self._windows.call(self._installer, "/S") == 0, "the installer runs")
        # The first manifest is the installer's own.
        rights = re.findall(rb'requestedExecutionLevel level="(\w+)"', self._installer.read_bytes())[0]
        is_for_all = "Espalier" in self._registered(r"HKLM\Software")
        require(rights == b"asInvoker" and not is_for_all, "it needs no administrator")
        require(VERSION in self._registered(_LISTING), "Espalier is among the installed programs")
        require(f"{WINDOW_EXECUTABLE}.exe".encode() in self._shortcut.read_bytes(), "it is in the Start menu")
        opener = f'"{self._windows.name(self._program / WINDOW_EXECUTABLE)}.exe" "%1"'
        require(opener in self._registered(rf"{_CLASSES}\Espalier.Treebank"), "it opens its file type")
        # Each ending offers Espalier under "Open with". Only .mrg has it as the default too.
        mentions = [
            self._registered(rf"{_CLASSES}\.{it}").count("Espalier.Treebank") for it in ("mrg", "psd")
        ]
        require(mentions == [2, 1], "it takes .mrg files, and only offers itself for .psd files")

    def use(self) -> None:
        command = self._windows.command(self._program / f"{WINDOW_EXECUTABLE}.exe", self._file)
        walk = Walkthrough(command, self._environment, self._data / "Logs/espalier.log")
        walk.fix_and_save(self._file)
        walk.read_help(self._file)
        require(
            self._windows.call(self._installer, "/S") != 0, "the installer leaves a running Espalier alone"
        )
        model = walk.train(self._windows.name(self._practice), self._data / "models")
        walk.quit()
        card = self._windows.output(self._program / "espalier.exe", "info", "--model", model.name)
        require("WHEN" in card, "the model trained from the menu has the new label")

    def upgrade(self) -> None:
        stale = self._program / "_internal/of-an-older-version.dll"
        stale.touch()
        shutil.copy(self._file, self._program)
        before = self._users_files()
        require(self._windows.call(self._installer, "/S") == 0 and not stale.exists(), "it upgrades in place")
        parsed = self._windows.output(self._program / "espalier.exe", "parse", self._file)
        require(
            "heron" in parsed and self._users_files() == before, "it still parses, and has kept every file"
        )

    def uninstall(self) -> None:
        before, uninstaller = self._users_files(), self._program / "uninstall-espalier.exe"
        self._windows.call(uninstaller, "/S")
        deadline = time.monotonic() + PATIENCE
        while uninstaller.exists() and time.monotonic() < deadline:  # It hands over to a copy of itself.
            time.sleep(1)
        left = [path.name for path in self._program.iterdir()]
        require(left == [self._file.name] and not self._shortcut.exists(), "the program is removed")
        require(
            "Espalier" not in self._registered(_CLASSES) + self._registered(_LISTING), "so are its entries"
        )
        require(self._users_files() == before, "the user's treebanks, settings and models stay")


def run_isolated(work: Path, arguments: argparse.Namespace) -> int:
    wine.mount(work)
    with virtual_screen() as environment:
        if arguments.test is not None:
            windows, checkout = with_checkout(work, "testing", environment["DISPLAY"])
            return windows.call("python", "-u", "-m", "pytest", *arguments.test, folder=checkout)
        installer = arguments.installer or build(work, environment["DISPLAY"], arguments.quick)
        proof = Proof(work, installer, environment)
        proof.install()
        proof.use()
        proof.upgrade()
        proof.uninstall()
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description="Build the Windows installer, and prove it under Wine.")
    parser.add_argument("--work", type=Path, default=ROOT / "build" / "wine", help="set up once, and reused")
    parser.add_argument("--quick", action="store_true", help="compress nothing, and put nothing in dist/")
    parser.add_argument("--installer", type=Path, help="prove this one, and build none")
    parser.add_argument("--test", nargs=argparse.REMAINDER, help="run pytest instead, with these arguments")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    work = arguments.work.resolve()
    try:
        if os.geteuid() != 0:
            raise InputError("this needs root's rights")
        if arguments.isolated:
            return run_isolated(work, arguments)
        wine.set_up(work)
    except (InputError, OSError, subprocess.SubprocessError) as error:
        print(f"espalier: {error}", file=sys.stderr)
        return 1
    again = [sys.executable, "-m", "build_spec.proofs.wine_proof", "--isolated", *sys.argv[1:]]
    return subprocess.call(["unshare", "--net", "--pid", "--mount-proc", "--kill-child", *again])


if __name__ == "__main__":
    sys.exit(main())
