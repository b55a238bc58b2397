"""How Espalier appears on a desktop: its names, its icon and its file types."""

import sys
from pathlib import Path
from typing import Any

import resources
from parser_core.version import VERSION

# It cannot be "Espalier": Windows and macOS would take that for the console executable.
WINDOW_EXECUTABLE = "espalier-window"
IDENTIFIER = "org.espalier-treebank.espalier"
ICON = resources.FOLDER / "icons" / "espalier.svg"
FILE_TYPES = {"mrg": "Penn Treebank file", "psd": "Parsed corpus file"}
# The Dock and Open With take only what the application declares.
_OPENED_ON_REQUEST = {
    "CFBundleTypeName": "Text or a folder of trees",
    "CFBundleTypeRole": "Viewer",
    "LSHandlerRank": "Alternate",
    "LSItemContentTypes": ["public.plain-text", "public.folder"],
}


def write_icon(path: Path, size: int) -> None:
    """In the format that the path's ending names."""
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    image = QImage(size, size, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter)
    path.parent.mkdir(parents=True, exist_ok=True)
    if not image.save(str(path)):
        raise OSError(f"Qt could not write {path}")


def write_system_icon(folder: Path) -> str | None:
    """Linux executables hold no icon."""
    if sys.platform == "linux":
        return None
    name, size = ("espalier.ico", 256) if sys.platform == "win32" else ("espalier.icns", 1024)
    write_icon(folder / name, size)
    return str(folder / name)


def info_plist() -> dict[str, Any]:
    return {
        "CFBundleExecutable": WINDOW_EXECUTABLE,
        "CFBundleShortVersionString": VERSION,
        "CFBundleVersion": VERSION,
        "LSApplicationCategoryType": "public.app-category.education",
        # PyInstaller would hide the application, on seeing that one executable has a console.
        "LSBackgroundOnly": False,
        "LSMinimumSystemVersion": "14.4",  # what Qt's libraries ask, though their wheel is named for 14.0
        "NSHighResolutionCapable": True,
        "CFBundleDocumentTypes": [
            {
                "CFBundleTypeName": name,
                "CFBundleTypeExtensions": [ending],
                "CFBundleTypeIconFile": "espalier.icns",
                "CFBundleTypeRole": "Editor",
                # .psd is also Photoshop's ending, so Espalier only offers itself for those.
                "LSHandlerRank": "Alternate" if ending == "psd" else "Owner",
            }
            for ending, name in FILE_TYPES.items()
        ]
        + [_OPENED_ON_REQUEST],
    }
