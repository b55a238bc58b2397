"""A minimal Debian system in a folder, for the proofs of the packages."""

import subprocess
from pathlib import Path

from parser_core.basics.errors import InputError

PATH = "PATH=/usr/sbin:/usr/bin:/sbin:/bin"
# Named, because debootstrap would otherwise go on unchecked without it.
_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
_LEAN = "force-unsafe-io\npath-exclude=/usr/share/man/*\npath-exclude=/usr/share/locale/*\n"


def run(*command: str | Path) -> str:
    return subprocess.check_output(command, encoding="utf-8")


def require(holds: object, claim: str) -> None:
    if not holds:
        raise InputError(f"it is not true that {claim}")
    print(f"ok: {claim}", flush=True)


def as_root(root: Path) -> list[str | Path]:
    return ["chroot", root, "env", "-i", PATH, "DEBIAN_FRONTEND=noninteractive"]


def bootstrap(root: Path, release: str) -> None:
    (root / "etc/dpkg/dpkg.cfg.d").mkdir(parents=True, exist_ok=True)
    (root / "etc/dpkg/dpkg.cfg.d/lean").write_text(_LEAN)
    run("debootstrap", "--variant=minbase", f"--keyring={_KEYRING}", release, root)


def apt_install(root: Path, *packages: str) -> None:
    run(*as_root(root), "apt-get", "update")
    run(*as_root(root), "apt-get", "install", "--yes", "--reinstall", "--no-install-recommends", *packages)
