"""Packs a built folder for download: a .tar.xz and a .deb, a Windows installer, or a .dmg."""

import os
import platform
import shutil
import subprocess
import sys
import time
from pathlib import Path

from build_spec.packaging import audit, desktop, system_libraries
from parser_core.basics.errors import InputError
from parser_core.version import VERSION

HERE = Path(__file__).parent
_DEBIAN_HOME = "opt/espalier"
_LINUX_FILES = {
    "espalier.desktop": "usr/share/applications/espalier.desktop",
    "espalier.xml": "usr/share/mime/packages/espalier.xml",
}
_CONTROL = """Package: espalier
Version: {version}
Architecture: {architecture}
Maintainer: The Espalier project
Installed-Size: {kilobytes}
Depends: {dependencies}
Recommends: ca-certificates, hicolor-icon-theme, shared-mime-info, xdg-utils
Section: science
Priority: optional
Description: editor for constituency treebanks
 A linguist corrects a tree level by level, while a parser rebuilds the rest of
 it around each fix. It works offline, and needs no Python.
"""


def _emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def make_tarball(folder: Path) -> Path:
    archive = folder.with_name(f"espalier-{VERSION}-linux-{platform.machine()}.tar.xz")
    options = ["--owner=0", "--group=0", "--sort=name", "--use-compress-program=xz -5 --threads=0"]
    subprocess.run(["tar", *options, "-cf", archive, "-C", folder.parent, folder.name], check=True)
    return archive


def make_deb(folder: Path, work: Path) -> Path:
    stage = _emptied(work / "deb")

    def place(name: str) -> Path:
        (stage / name).parent.mkdir(parents=True, exist_ok=True)
        return stage / name

    shutil.copytree(folder, place(_DEBIAN_HOME), symlinks=True, copy_function=os.link)
    place("usr/bin/espalier").symlink_to(f"/{_DEBIAN_HOME}/espalier")
    for name, target in _LINUX_FILES.items():
        shutil.copyfile(HERE / "linux" / name, place(target))
    shutil.copyfile(desktop.ICON, place("usr/share/icons/hicolor/scalable/apps/espalier.svg"))
    desktop.write_icon(place("usr/share/icons/hicolor/48x48/apps/espalier.png"), 48)
    shutil.copyfile(HERE.parents[1] / "LICENSE", place("usr/share/doc/espalier/copyright"))
    place("usr/share/doc/espalier/licences").symlink_to(f"/{_DEBIAN_HOME}/_internal/resources/licences")
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    control = _CONTROL.format(
        version=VERSION,
        architecture=architecture,
        kilobytes=round(audit.megabytes(stage) * 1e6 / 1024),
        dependencies=", ".join(system_libraries.debian_dependencies(system_libraries.find_needs(folder))),
    )
    place("DEBIAN/control").write_text(control, "utf-8")
    package = folder.with_name(f"espalier_{VERSION}_{architecture}.deb")
    command = ["dpkg-deb", "--root-owner-group", "-Zxz", "-z5", "--build", str(stage), str(package)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return package


def make_windows_installer(folder: Path, work: Path, compressed: bool = True) -> Path:
    """NSIS runs on Linux too."""
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    if not (compiler := shutil.which("makensis") or shutil.which("makensis", path=usual)):
        raise InputError("the installer is made with NSIS 3; install it")
    installer = folder.with_name(f"espalier-{VERSION}-windows-setup.exe")
    desktop.write_icon(work / "espalier.ico", 256)
    values = {
        "VERSION": VERSION,
        "FOLDER": folder,
        "ICON": work / "espalier.ico",
        "OUTPUT": installer,
        "KILOBYTES": round(audit.megabytes(folder) * 1e6 / 1024),
        "LONGEST_PLACE": max(len(str(path.relative_to(folder))) for path in folder.rglob("*")),
    }
    options = [f"-D{key}={value}" for key, value in values.items()] + (
        [] if compressed else ["-DUNCOMPRESSED"]
    )
    subprocess.run([compiler, "-V2", "-WX", *options, HERE / "windows" / "espalier.nsi"], check=True)
    return installer


def make_dmg(folder: Path, work: Path) -> Path:
    stage = _emptied(work / "dmg")
    # ditto keeps the links and attributes on which the signature depends.
    subprocess.run(["ditto", folder.with_name("Espalier.app"), stage / "Espalier.app"], check=True)
    (stage / "Applications").symlink_to("/Applications")
    image = folder.with_name(f"espalier-{VERSION}-macos-{platform.machine()}.dmg")
    options = ["-volname", "Espalier", "-format", "ULMO", "-ov"]
    for pause in (0, 10, 30, 60):  # It fails with "Resource busy" now and then, above all on hosted runners.
        time.sleep(pause)
        made = subprocess.run(
            ["hdiutil", "create", *options, "-srcfolder", str(stage), str(image)], check=False
        )
        if made.returncode == 0:
            break
    made.check_returncode()
    return image


def pack(folder: Path, work: Path) -> list[Path]:
    if sys.platform == "win32":
        return [make_windows_installer(folder, work)]
    if sys.platform == "darwin":
        return [make_dmg(folder, work)]
    return [make_tarball(folder), make_deb(folder, work)]
