"""Windows programs on Linux: Wine in a Debian root of its own, and a Windows Python with Espalier's packages."""

import json
import shutil
import struct
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path, PureWindowsPath

from build_spec.packaging.distributions import ROOT
from build_spec.proofs.debian_root import PATH, apt_install, bootstrap, run

USER = "linguist"
_DEBIAN_PACKAGES = ("wine", "wine64", "fonts-liberation", "fonts-wine")
_PYTHON_VERSION = "3.11"
# Qt 6.12 does not load, probably for want of the ICU library that comes with Windows.
_LOADABLE_QT = "PySide6-Essentials<6.10"
# A new Windows lacks Visual C++'s libraries, so Wine's copies must not hide a gap in the bundle.
_VISUAL_CPP = "msvcp140,msvcp140_1,msvcp140_2,msvcp140_atomic_wait,vcruntime140,vcruntime140_1,vcomp140"
_SETTINGS = (
    # Wine's own C library lacks functions that NumPy calls. The last three would fetch or write on Linux.
    f"WINEDLLOVERRIDES=ucrtbase=n,b;{_VISUAL_CPP}=n;mscoree,mshtml,winemenubuilder.exe=",
    "KMP_AFFINITY=disabled",  # torch's OpenMP asks for a list of processors that Wine does not give.
    "WINEDEBUG=-all,err+module",
    "LANG=C.UTF-8",
    f"USER={USER}",
    "HOME=/root",
)


def _once(folder: Path, make: Callable[[Path], None]) -> None:
    """A step that was cut short starts afresh."""
    stamp = folder.with_name(f"{folder.name}.done")
    if not (stamp.exists() and folder.exists()):
        stamp.unlink(missing_ok=True)
        shutil.rmtree(folder, ignore_errors=True)
        make(folder)
        stamp.touch()


def _keep_idle_threads(library: Path) -> None:
    """Wine ends a pool's thread after five idle seconds and cancels the read that it began, which Windows
    does not. Qt then never hears from that child process again. This sets the longest wait that fits."""
    five_seconds, longest = struct.pack("<i", -50_000_000), struct.pack("<i", -(2**31))  # in units of 100 ns
    library.write_bytes(library.read_bytes().replace(five_seconds, longest))


def _make_root(root: Path) -> None:
    bootstrap(root, "trixie")  # The Wine of Debian 12 is too old.
    apt_install(root, *_DEBIAN_PACKAGES)
    _keep_idle_threads(root / "usr/lib/x86_64-linux-gnu/wine/x86_64-windows/ntdll.dll")


def _gather_licences(python: Path) -> None:
    """Into one file, as in Python's own release for Windows: conda keeps each library's in its cache."""
    sections = []
    for record in sorted((python / "conda-meta").glob("*.json")):
        package = json.loads(record.read_bytes())
        if any(name.endswith(".dll") for name in package["files"]):
            texts = sorted(Path(package["link"]["source"], "info/licenses").rglob("*"))
            sections.append(f"---- {package['name']} {package['version']}: {package['license']} ----")
            sections += [
                it.read_text("utf-8", "replace") for it in texts if it.is_file() and it.suffix != ".rtf"
            ]
    (python / "LICENSE.txt").write_text("\n\n".join(sections), "utf-8")


def _make_python(python: Path) -> None:
    options = ["--yes", "--quiet", "--platform", "win-64", "--override-channels", "--channel", "conda-forge"]
    run("micromamba", "create", *options, "--prefix", python, f"python={_PYTHON_VERSION}")
    shutil.rmtree(python / "lib")  # pip, laid out as for Linux. Wine would mistake this folder for Lib.
    _gather_licences(python)


def set_up(work: Path) -> None:
    _once(work / "debian", _make_root)
    _once(work / "python", _make_python)
    # pip would choose requirements by this system's markers.
    options = ["--python-platform", "windows", "--python-version", _PYTHON_VERSION, "--only-binary", ":all:"]
    wanted = [
        f"--requirements={ROOT / 'pyproject.toml'}",
        "--extra=bundle",
        "--extra=test",
        _LOADABLE_QT,
        "pip",
    ]
    packages = work / "python/Lib/site-packages"
    run(sys.executable, "-m", "uv", "pip", "install", "--target", packages, *options, *wanted)


def mount(work: Path) -> None:
    """For a process with namespaces of its own, with which the mounts and Wine's processes end."""
    run("mount", "-t", "proc", "proc", work / "debian/proc")
    for shared in ("dev", "sys"):
        run("mount", "--rbind", f"/{shared}", work / "debian" / shared)


class Prefix:
    """One Windows, new at each use. Its drive C: is the folder `drive`."""

    def __init__(self, work: Path, name: str, display: str) -> None:
        self._root, self._python = work / "debian", work / "python"
        self._variables = [PATH, *_SETTINGS, f"WINEPREFIX=/srv/{name}", f"DISPLAY={display}"]
        self.folder = self._root / "srv" / name
        self.drive = self.folder / "drive_c"
        self.home = self.drive / "users" / USER
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir()
        # Started apart, the server and its services keep no program's pipes open.
        for command in (["wineserver", "--persistent"], ["wine", "wineboot", "--init"]):
            subprocess.run(
                self._inside(*command), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True
            )
        system_library = self.drive / "windows/system32/ucrtbase.dll"
        system_library.unlink()
        shutil.copyfile(self._python / "ucrtbase.dll", system_library)
        for font in self._root.glob("usr/share/fonts/truetype/liberation/LiberationSans-*"):
            shutil.copy(font, self.drive / "windows/Fonts")  # Wine leaves this folder empty.

    def _inside(self, *command: str, folder: Path | None = None) -> list[str | Path]:
        place = (folder or self.folder).relative_to(self._root)
        return ["chroot", self._root, "env", "-i", "-C", f"/{place}", *self._variables, *command]

    def attach(self, folder: Path, name: str) -> Path:
        """Shows a folder of this machine as C:\\name."""
        (self.drive / name).mkdir()
        run("mount", "--bind", folder, self.drive / name)
        return self.drive / name

    def add_python(self) -> None:
        self.attach(self._python, "python")
        self._variables.append(r"WINEPATH=C:\python;C:\python\Library\bin")

    def name(self, path: Path) -> str:
        return str(PureWindowsPath("C:/", path.relative_to(self.drive)))

    def command(self, *arguments: str | Path, folder: Path | None = None) -> list[str | Path]:
        named = (self.name(it) if isinstance(it, Path) else it for it in arguments)
        return self._inside("wine", *named, folder=folder or self.home)

    def call(self, *arguments: str | Path, folder: Path | None = None) -> int:
        """Through pipes, the only standard streams that Windows's C library takes from Wine."""
        pipe, command = subprocess.PIPE, self.command(*arguments, folder=folder)
        with subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, bufsize=0
        ) as process:
            assert process.stdin and process.stdout
            process.stdin.close()
            while output := process.stdout.read(4096):
                sys.stdout.buffer.write(output)
                sys.stdout.flush()
        return process.returncode

    def output(self, *arguments: str | Path) -> str:
        return subprocess.run(
            self.command(*arguments), input=b"", capture_output=True, check=False
        ).stdout.decode("utf-8", "replace")
