"""The macOS bundle, as far as other systems can try it."""

import os
import subprocess

import pytest

from build_spec.packaging import contents, installers


def framework(name):
    """The entries that PyInstaller makes for one of Qt's frameworks. A link's source is relative to its folder."""
    home = f"PySide6/Qt/lib/{name}.framework"
    return [
        (f"{home}/Versions/A/{name}", __file__, "BINARY"),
        (f"{home}/Versions/A/Resources/Info.plist", __file__, "DATA"),
        (f"{home}/Versions/Current", "A", "SYMLINK"),
        (f"{home}/{name}", f"Versions/Current/{name}", "SYMLINK"),
        (f"{home}/Resources", "Versions/Current/Resources", "SYMLINK"),
        (name, f"{home}/Versions/A/{name}", "SYMLINK"),
    ]


@pytest.fixture(autouse=True)
def nothing_is_the_systems(monkeypatch):
    monkeypatch.setattr(contents, "is_from_system", lambda entry: False)


def test_a_framework_is_kept_or_dropped_whole():
    kept = framework("QtCore") + framework("QtDBus")
    assert contents.pruned(framework("QtNetwork") + kept + framework("QtQuick")) == kept


def test_a_link_is_judged_by_where_it_leads_from_its_own_folder():
    link = ("PySide6/Qt/plugins/libqgif.dylib", os.path.join("imageformats", "libqgif.dylib"), "SYMLINK")
    assert contents.pruned([link]) == []


def test_a_busy_image_is_made_again_but_not_for_ever(tmp_path, monkeypatch):
    def make(refusals):
        codes = [1] * refusals + [0]

        def run(command, check):
            return subprocess.CompletedProcess(command, codes.pop(0) if command[0] == "hdiutil" else 0)

        monkeypatch.setattr(subprocess, "run", run)
        return installers.make_dmg(tmp_path / "espalier", tmp_path)

    monkeypatch.setattr(installers.time, "sleep", lambda seconds: None)
    monkeypatch.setattr(installers.Path, "symlink_to", lambda link, target: None)  # a privilege on Windows
    assert make(refusals=2).suffix == ".dmg"
    with pytest.raises(subprocess.CalledProcessError):
        make(refusals=9)
