"""Builds the desktop bundle and this system's installers into dist/. Needs only Python.

python3 build_spec/bundle.py [--torch-index ADDRESS] [--folder-only]
"""

import argparse
import subprocess
import sys
from pathlib import Path

if not __package__:
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from build_spec import start

# python3-dev brings Python's shared library, which PyInstaller needs.
_LINUX_PROGRAMS = {"strip": "binutils", "xz": "xz-utils", "python3-config": "python3-dev"}


def _install_cpu_torch(index: str) -> None:
    """Ahead of the rest, so that pip never fetches the build for GPUs."""
    requirements = start.read_project()["dependencies"]
    pinned = next(requirement for requirement in requirements if requirement.startswith("torch=="))
    if not start.PYTHON.exists():
        start.make_environment(start.ENVIRONMENT)
    pip = [start.PYTHON, "-m", "pip", "install", "--quiet", "--no-deps", "--index-url", index]
    start.run(*pip, f"{pinned}+cpu", failure=f"{index} has no {pinned}+cpu")


def main() -> int:
    parser = argparse.ArgumentParser(description="Build the desktop bundle and this system's installers.")
    parser.add_argument("--torch-index", metavar="ADDRESS", help="PyTorch's index of CPU wheels, for Linux")
    parser.add_argument("--folder-only", action="store_true", help="make no archive or installer")
    arguments = parser.parse_args()
    if arguments.torch_index and sys.platform == "linux":  # Elsewhere the usual wheel is for the CPU.
        _install_cpu_torch(arguments.torch_index)
    start.install_python_packages({"bundle"})
    start.install_system_packages(_LINUX_PROGRAMS)
    options = ["--folder-only"] * arguments.folder_only
    return subprocess.call([start.PYTHON, "-m", "build_spec.packaging.assemble", *options], cwd=start.ROOT)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
