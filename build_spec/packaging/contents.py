"""What goes into the bundle, as lists of PyInstaller's entries: (place in the bundle, source, kind)."""

import importlib.util
import os
import py_compile
import re
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path, PurePath

from build_spec.packaging.distributions import OWN_PACKAGES, ROOT

Entry = tuple[str, str, str]

# Kept as ordinary source files. Each executable would otherwise hold its own archive of them, and torch reads
# its own source as it loads. Error reports can then quote Espalier's lines, too.
LOOSE_PACKAGES = (*OWN_PACKAGES, "torch", "torchgen", "sympy", "mpmath")

# readline and the dbm modules would bring in GPL libraries.
UNUSED_MODULES = (
    "readline", "_dbm", "_gdbm", "curses", "_curses", "tkinter", "_tkinter", "lib2to3",
    "pydoc_data", "test", "PySide6.QtNetwork", "PySide6.QtDBus", "numpy.f2py", "onnx.reference", "onnx.backend",
    "onnxruntime.transformers", "huggingface_hub.cli", "nltk.app", "nltk.test",
    "torch.utils.tensorboard", "torch.utils.benchmark", "torch.testing._internal.common_utils",
)  # fmt: skip

# All of these are under the LGPL. The wheel also holds parts of Qt that are only under the GPL.
QT_MODULES = {"Core", "DBus", "Gui", "Svg", "WaylandClient", "Widgets", "XcbQpa"}
QT_PLUGINS = {
    "qcocoa", "qwindows", "qxcb", "qwayland", "qwayland-generic", "qoffscreen", "xdg-shell", "adwaita", "bradient",
    "qsvg", "qsvgicon", "qxdgdesktopportal", "composeplatforminputcontextplugin", "ibusplatforminputcontextplugin",
}  # fmt: skip
_QT_MODULE = re.compile(r"(?:^|/)(?:lib)?Qt6?([A-Z]\w*)(?:\.|/|$)")
_QT_PLUGIN = re.compile(r"^PySide6/(?:Qt/)?plugins/[^/]+/(?:lib)?([^/.]+)")
_UNUSED_FILES = re.compile(r"^PySide6/(Qt/)?translations/|opengl32sw|libpyside6qml|libonnxruntime\.(so|\d)")

# Linux libraries that are copied from the build machine: Python's own, and small helpers of Qt's that desktops
# often lack. Those for graphics, fonts and C++ must match the user's drivers, so they are left to the system.
_CARRIED_LIBRARIES = re.compile(
    r"lib(python3.*|bz2|crypto|expat|ffi|lzma|mpdec|sqlite3|ssl|xcb-(cursor|icccm|image|keysyms|render-util|util))\.so"
)
# Only these: stripping damages the libraries that a wheel's builder has patched, such as NumPy's.
_STRIPPED = re.compile(r"libtorch_(cpu|python)\.so$|^libpython3|lib-dynload/")


def is_unwanted_qt(place: str) -> bool:
    if plugin := _QT_PLUGIN.search(place):
        return plugin[1] not in QT_PLUGINS
    module = _QT_MODULE.search(place)
    return bool(module and module[1] not in QT_MODULES and "licences/" not in place)


def is_from_system(entry: Entry) -> bool:
    place, source, kind = entry
    is_library = sys.platform == "linux" and kind == "BINARY" and "/" not in place
    return is_library and "site-packages" not in PurePath(source).parts


def pruned(entries: Iterable[Entry]) -> list[Entry]:
    def is_wanted(entry: Entry) -> bool:
        place, source, kind = entry
        if kind == "SYMLINK":  # It goes with its target, which is named from the link's own folder.
            place = os.path.normpath(PurePath(place).parent / source)
        place = PurePath(place).as_posix()
        if is_unwanted_qt(place) or _UNUSED_FILES.search(place):
            return False
        return bool(_CARRIED_LIBRARIES.match(place)) or not is_from_system(entry)

    return list(filter(is_wanted, entries))


def stripped(entries: Iterable[Entry], work: Path) -> list[Entry]:
    def strip(place: str, source: str, kind: str) -> Entry:
        if sys.platform != "linux" or kind == "SYMLINK" or not _STRIPPED.search(place):
            return place, source, kind
        (work / place).parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(["strip", "--strip-unneeded", "-o", work / place, source], check=True)
        return place, str(work / place), kind

    return [strip(*entry) for entry in entries]


def own_files(root: Path = ROOT) -> list[Entry]:
    """Code, models, samples, manual and training script, laid out as in a checkout."""
    patterns = [
        "app/**/*.py", "parser_core/**/*.py", "resources/**/*", "docs/**/*.md", "docs/images/*",
        "README.md", "CHANGELOG.md", "LICENSE", "build_spec/train.py", "build_spec/models/recipes/*.json",
    ]  # fmt: skip
    return [
        (str(place), str(root / place), "DATA")
        for pattern in patterns
        for place in sorted(path.relative_to(root) for path in root.glob(pattern) if path.is_file())
        if not any(part.startswith((".", "__pycache__")) for part in place.parts)
    ]


def bytecode(entries: Iterable[Entry], work: Path) -> list[Entry]:
    """Python cannot cache it in a read-only folder. It is marked never to expire, as installers change dates."""
    compiled = []
    for place, source, _ in entries:
        if place.endswith(".py") and PurePath(place).parts[0] in LOOSE_PACKAGES:
            cache = importlib.util.cache_from_source(place)
            if not _is_compiled(Path(source), work / cache):
                mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
                py_compile.compile(source, str(work / cache), place, doraise=True, invalidation_mode=mode)
            compiled.append((cache, str(work / cache), "DATA"))
    return compiled


def _is_compiled(source: Path, cache: Path) -> bool:
    return cache.exists() and cache.read_bytes()[8:16] == importlib.util.source_hash(source.read_bytes())
