"""Proves the Linux packages in a new Debian root that has no Python. It needs root, debootstrap, Xvfb,
openbox and xdotool, all outside that root, which gets only what the .deb declares.

    sudo .venv/bin/python -m build_spec.proofs.clean_root dist/*.tar.xz dist/*.deb
"""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

from build_spec.packaging.desktop import WINDOW_EXECUTABLE
from build_spec.packaging.distributions import ROOT
from build_spec.packaging.smoke import end, practice_trees
from build_spec.proofs.debian_root import PATH, apt_install, as_root, bootstrap, require, run
from build_spec.proofs.walkthrough import WRONG, Walkthrough, virtual_screen
from parser_core.basics.errors import InputError
from parser_core.version import VERSION

USER, HOME = "linguist", "/home/linguist"
READ_ONLY = "/srv/Mes téléchargements"


def inside(root: Path, path: str) -> Path:
    return root / path.lstrip("/")


def as_user(root: Path, *variables: str) -> list[str | Path]:
    """With no locale set, which is the hardest case for a folder whose name has an accent."""
    return [
        "chroot",
        f"--userspec={USER}:{USER}",
        root,
        "env",
        "-i",
        "-C",
        HOME,
        PATH,
        f"HOME={HOME}",
        *variables,
    ]


def install(root: Path, tarball: Path, deb: Path) -> None:
    if not (root / "etc/debian_version").exists():
        bootstrap(root, "bookworm")
    shutil.copyfile(deb, root / "tmp/espalier.deb")
    apt_install(root, "/tmp/espalier.deb")
    if not inside(root, HOME).exists():
        run(*as_root(root), "useradd", "--user-group", "--create-home", USER)
    for folder in (inside(root, HOME), inside(root, READ_ONLY)):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
    run("tar", "-xf", tarball, "-C", inside(root, READ_ONLY))
    inside(root, f"{HOME}/héron 1.mrg").write_text(WRONG)
    inside(root, f"{HOME}/practice.mrg").write_text(practice_trees(700))
    run(*as_root(root), "chown", "--recursive", f"{USER}:{USER}", HOME)


def check_deb(root: Path) -> None:
    require(not list(root.glob("usr/bin/python*")), "the root has no Python")
    require(VERSION in run(*as_user(root), "espalier", "--version"), "the .deb's espalier --version works")
    require("heron" in run(*as_user(root), "espalier", "parse", "héron 1.mrg"), "the .deb's espalier parses")
    shared = (
        "applications/espalier.desktop",
        "mime/packages/espalier.xml",
        "icons/hicolor/48x48/apps/espalier.png",
    )
    require(
        all((root / "usr/share" / name).is_file() for name in shared),
        "it has a menu entry, file types and icon",
    )


def use_tarball(root: Path, train: bool) -> None:
    home, file = inside(root, HOME), inside(root, f"{HOME}/héron 1.mrg")
    log = home / ".local/state/Espalier/log/espalier.log"
    with virtual_screen() as environment:
        user = as_user(root, f"DISPLAY={environment['DISPLAY']}")
        command = [*user, f"{READ_ONLY}/espalier/{WINDOW_EXECUTABLE}", file.name]
        walk = Walkthrough(command, environment, log)
        try:
            walk.fix_and_save(file)
            walk.read_help(file)
            if train:
                model = walk.train(f"{HOME}/practice.mrg", home / ".local/share/Espalier/models")
                parse = [f"{READ_ONLY}/espalier/espalier", "info", "--model", model.name]
                require("WHEN" in run(*user, *parse), "the model trained from the menu has the new label")
            walk.quit()
        finally:
            end(walk.window)
    require(any((home / ".config/Espalier").iterdir()), "the settings are in the usual folder")


def prove_in_isolation(root: Path, train: bool) -> None:
    """The mounts vanish with this process's namespace."""
    run("mount", "-t", "proc", "proc", root / "proc")
    run("mount", "--bind", "-o", "ro", "/sys", root / "sys")
    run("mount", "--bind", "-o", "ro", inside(root, READ_ONLY), inside(root, READ_ONLY))
    require(not os.access(inside(root, READ_ONLY), os.W_OK), "the unpacked folder is read-only")
    require(len(Path("/proc/net/route").read_text().splitlines()) <= 1, "there is no network")
    check_deb(root)
    use_tarball(root, train)


def main() -> int:
    parser = argparse.ArgumentParser(description="Prove the Linux packages in a clean Debian root.")
    parser.add_argument("tarball", type=Path)
    parser.add_argument("deb", type=Path)
    parser.add_argument(
        "--root", type=Path, default=ROOT / "build" / "debian", help="made once, and then reused"
    )
    parser.add_argument("--quick", action="store_true", help="leave out the training")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    root = arguments.root.resolve()
    try:
        if os.geteuid() != 0 or root == Path("/"):
            raise InputError("this needs root's rights, and a folder of its own as --root")
        if arguments.isolated:
            prove_in_isolation(root, not arguments.quick)
            return 0
        install(root, arguments.tarball, arguments.deb)
    except (InputError, OSError, subprocess.SubprocessError) as error:
        print(f"espalier: {error}", file=sys.stderr)
        return 1
    again = [sys.executable, "-m", "build_spec.proofs.clean_root", *sys.argv[1:], "--isolated"]
    return subprocess.call(["unshare", "--net", "--mount", *again])


if __name__ == "__main__":
    sys.exit(main())
