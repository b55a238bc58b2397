"""The parts of the build, on small stand-in folders. Nothing here runs PyInstaller."""

import configparser
import shutil
import subprocess
import sys
import tarfile
from importlib import metadata
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QImage

from build_spec.packaging import audit, contents, desktop, distributions, installers, notices
from parser_core.basics.errors import InputError

needs_debian_tools = pytest.mark.skipif(
    not all(map(shutil.which, ("dpkg-deb", "objdump", "xz"))), reason="needs dpkg, binutils and xz"
)


def write(folder, *places):
    for place in places:
        (folder / place).parent.mkdir(parents=True, exist_ok=True)
        (folder / place).write_text("x = 1\n")


def installed(folder, name, *files):
    write(folder, *files, f"{name}-1.0.dist-info/RECORD")
    (folder / f"{name}-1.0.dist-info/METADATA").write_text(f"Name: {name}\nVersion: 1.0\n")
    (folder / f"{name}-1.0.dist-info/RECORD").write_text("".join(f"{file},,\n" for file in files))
    return metadata.Distribution.at(folder / f"{name}-1.0.dist-info")


@pytest.fixture
def bundle(tmp_path):
    write(tmp_path / "espalier/_internal", *audit.required_files())
    return tmp_path / "espalier"


def test_a_gpu_build_of_torch_is_refused_with_the_remedy(tmp_path):
    distributions.require_cpu_torch(installed(tmp_path / "cpu", "torch", "torch/lib/libtorch_cpu.so"))
    with pytest.raises(InputError, match=r"built for a GPU.*--torch-index"):
        distributions.require_cpu_torch(installed(tmp_path / "gpu", "torch", "torch/lib/libtorch_cuda.so"))


def test_what_merely_shares_the_environment_is_kept_out():
    foreign = set(distributions.foreign_modules())
    assert {"pytest", "hypothesis"} <= foreign
    assert not foreign & {"app", "torch", "torchgen", "sympy", "google", "yaml", "PySide6"}


@pytest.mark.parametrize(
    ("place", "kept"),
    [
        ("PySide6/Qt/lib/libQt6Widgets.so.6", True),
        ("PySide6/Qt/lib/QtGui.framework/Versions/A/QtGui", True),
        ("PySide6/QtCore.pyd", True),
        ("PySide6/plugins/platforms/qwindows.dll", True),
        ("PySide6/Qt/plugins/platforms/libqcocoa.dylib", True),
        ("PySide6/Qt/plugins/platforminputcontexts/libqtvirtualkeyboardplugin.so", False),
        ("PySide6/Qt6VirtualKeyboard.dll", False),
        ("PySide6/Qt/lib/QtQuick.framework/Resources/Info.plist", False),
        ("PySide6/Qt/translations/qt_de.qm", False),
    ],
)
def test_only_the_listed_parts_of_qt_are_kept_and_links_go_with_them(place, kept):
    entries = [(place, f"/env/site-packages/{place}", "BINARY"), (Path(place).name, place, "SYMLINK")]
    assert contents.pruned(entries) == (entries if kept else [])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux bundles take libraries from the system")
def test_libraries_that_must_match_the_system_are_left_to_it():
    names = ["libssl.so.3", "libxcb-cursor.so.0", "libstdc++.so.6", "libxkbcommon.so.0", "libreadline.so.8"]
    kept = contents.pruned((name, f"/lib/{name}", "BINARY") for name in names)
    assert [entry[0] for entry in kept] == names[:2]


def test_the_bundle_gets_models_manual_and_training_script_but_no_unfinished_run(tmp_path):
    wanted = ["app/a.py", "build_spec/train.py", "docs/a.md", "docs/images/a.png", "resources/models/m/w"]
    write(tmp_path, *wanted, "resources/models/.m.training/w", "resources/__pycache__/a.pyc", "tests/a.py")
    assert sorted(Path(entry[0]).as_posix() for entry in contents.own_files(tmp_path)) == wanted


def test_bytecode_follows_a_changed_source(tmp_path):
    write(tmp_path, "app/a.py")
    entries = [("app/a.py", str(tmp_path / "app/a.py"), "DATA")]
    contents.bytecode(entries, tmp_path / "work")
    (tmp_path / "app/a.py").write_text("heron = 1\n")
    ((place, compiled, _),) = contents.bytecode(entries, tmp_path / "work")
    assert Path(place).parent == Path("app/__pycache__") and b"heron" in Path(compiled).read_bytes()


def test_every_runtime_package_has_a_licence_text_and_one_without_stops_the_build(tmp_path):
    texts = {
        name: notices.distribution_notice(it) for name, it in distributions.runtime_distributions().items()
    }
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in texts["pyside6-essentials"]
    assert "ThirdPartyNotices" in texts["onnxruntime"]
    with pytest.raises(InputError, match="heron has no licence"):
        notices.distribution_notice(installed(tmp_path, "heron", "heron/licenses.py"))


def test_the_audit_names_what_is_forbidden_missing_or_too_large(bundle, monkeypatch):
    assert audit.find_problems(bundle) == []
    forbidden = [
        "nltk_data/corpora/a.txt",
        "torch/lib/libtorch_cuda.so",
        "resources/masc/a.mrg",
        "libreadline.so.8",
        "PySide6/Qt/plugins/platforminputcontexts/libqtvirtualkeyboardplugin.so",
    ]
    write(bundle / "_internal", *forbidden, "pytest/a.py", "resources/samples/a.mrg", "libicudata.so.73")
    (bundle / "_internal/resources/licences/numpy.txt").unlink()
    monkeypatch.setattr(audit, "MOST_UNPACKED", 0)
    named = {problem.partition(":")[0] for problem in audit.find_problems(bundle)}
    assert named == {*forbidden, "pytest", "resources/licences/numpy.txt", "0 MB unpacked"}


@needs_debian_tools
def test_the_linux_packages_hold_the_folder_the_menu_entry_and_the_file_types(bundle, tmp_path, qapp):
    shutil.copy(shutil.which("true"), bundle / desktop.WINDOW_EXECUTABLE)
    tarball, deb = installers.pack(bundle, tmp_path / "work")
    with tarfile.open(tarball) as archive:
        assert archive.getmember("espalier/espalier-window").mode & 0o005 == 0o005
    assert subprocess.check_output(["dpkg-deb", "--field", deb, "Depends"]).startswith(b"libc6 (>= 2.")
    root = tmp_path / "root"
    subprocess.run(["dpkg-deb", "--extract", deb, root], check=True)
    menu = configparser.ConfigParser(interpolation=None)
    menu.read(root / "usr/share/applications/espalier.desktop")
    assert (root / menu["Desktop Entry"]["Exec"].split()[0].lstrip("/")).is_file()
    types = ElementTree.parse(root / "usr/share/mime/packages/espalier.xml").getroot()
    assert menu["Desktop Entry"]["MimeType"] == "".join(f"{each.get('type')};" for each in types)
    assert [each.find("{*}glob").get("pattern") for each in types] == [f"*.{it}" for it in desktop.FILE_TYPES]


@needs_debian_tools
def test_a_library_that_is_neither_bundled_nor_declared_fails_the_audit(bundle):
    shutil.copy(shutil.which("xz"), bundle)
    assert audit.find_problems(bundle) == ["liblzma.so.5: needed, but neither bundled nor declared"]


@pytest.mark.parametrize(("system", "size"), [("win32", 256), ("darwin", 1024)])
def test_the_icons_for_windows_and_macos_are_drawn(system, size, tmp_path, monkeypatch, qapp):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        icon = QImage(desktop.write_system_icon(tmp_path))
    assert icon.width() == size and icon.pixelColor(size // 8, size // 4).name() == "#0b63b0"
