"""Runs the tests with the lowest version of each requirement.

python3 build_spec/proofs/lowest.py [PYTEST ARGUMENTS]
"""

import re
import subprocess
import sys
from pathlib import Path

if not __package__:
    sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from build_spec import start

ENVIRONMENT = start.ROOT / "build" / "lowest"
PYTHON = ENVIRONMENT / start.PYTHON.relative_to(start.ENVIRONMENT)


def lowest_requirements() -> list[str]:
    """With those of the extras. A bound that names no real release makes pip fail."""
    project = start.read_project()
    groups = [project["dependencies"], *project["optional-dependencies"].values()]
    return [re.sub(r">=([^,;]+)[^;]*", r"==\1", requirement) for group in groups for requirement in group]


def main(arguments: list[str]) -> int:
    if not PYTHON.exists():
        start.make_environment(ENVIRONMENT)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--no-compile"]
    start.run(*pip, *lowest_requirements(), failure="the lowest versions cannot be installed together")
    start.run(*pip, "--no-deps", "--editable", start.ROOT, failure="the installation failed")
    start.install_system_packages(start.TEST_PROGRAMS)
    return subprocess.call([PYTHON, "-m", "pytest", *arguments], cwd=start.ROOT)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
