"""Freezes, audits, tries and packs the bundle with the Python that runs it. `bundle.py` sets that Python up."""

import argparse
import os
import subprocess
import sys
from importlib import metadata
from pathlib import Path

from build_spec.packaging import audit, installers, smoke
from build_spec.packaging.desktop import WINDOW_EXECUTABLE
from build_spec.packaging.distributions import ROOT, require_cpu_torch
from parser_core.basics.errors import InputError
from parser_core.version import VERSION

WORK, DIST = ROOT / "build", ROOT / "dist"
_SIGNPOST = f"""Espalier {VERSION}

{WINDOW_EXECUTABLE}   opens the window. F1 opens the manual.
espalier          runs the commands (espalier --help) and the training script (espalier train.py --help).

The manual is also in _internal/docs. Espalier's licence is _internal/LICENSE. The credits, and the licences
of everything else here, Qt's LGPL among them, are in _internal/resources/licences and in Help > About.
"""


def freeze() -> Path:
    require_cpu_torch(metadata.distribution("torch"))
    places = ["--workpath", str(WORK / "pyinstaller"), "--distpath", str(DIST)]
    spec = str(Path(__file__).with_name("espalier.spec"))
    subprocess.run([sys.executable, "-m", "PyInstaller", "--noconfirm", *places, spec], check=True)
    (DIST / "espalier" / "README.txt").write_text(_SIGNPOST, "utf-8")
    return DIST / "espalier"


def assemble(folder_only: bool) -> None:
    folder = freeze()
    if problems := audit.find_problems(folder):
        print(*problems, sep="\n", file=sys.stderr)
        raise InputError("the bundle fails its audit, for the reasons above", folder)
    smoke.try_bundle(DIST / "Espalier.app" / "Contents" / "MacOS" if sys.platform == "darwin" else folder)
    print(f"{folder}: {audit.megabytes(folder):.0f} MB")
    for package in [] if folder_only else installers.pack(folder, WORK):
        audit.report_package(package)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder-only", action="store_true", help="make no archive or installer")
    os.umask(0o022)  # Every user must be able to read what is installed.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # PyInstaller imports what it bundles.
    # PyInstaller would only warn, and macOS calls an application with a broken signature damaged.
    os.environ.setdefault("PYINSTALLER_STRICT_BUNDLE_CODESIGN_ERROR", "1")
    try:
        assemble(parser.parse_args().folder_only)
    except (InputError, OSError, subprocess.SubprocessError) as error:
        print(f"espalier: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
