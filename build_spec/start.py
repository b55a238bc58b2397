"""Sets up a checkout on first use, and then starts Espalier or its tests. Needs only Python.

python3 build_spec/start.py [ARGUMENTS]        runs `espalier ARGUMENTS`
python3 build_spec/start.py --test [ARGUMENTS] runs `pytest ARGUMENTS`, or all the tests in parallel
python3 build_spec/start.py --install [EXTRAS] only installs, with these extras of pyproject.toml

The first form leaves out torch, which Espalier installs when it is first needed.
"""

import sys

try:
    import hashlib
    import os
    import shutil
    import subprocess
    from pathlib import Path
    from typing import Any
except KeyboardInterrupt:
    sys.exit(130)

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
TEST_PROGRAMS = {"Xvfb": "xvfb", "xdotool": "xdotool", "openbox": "openbox"}
IN_PARALLEL = ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"]


def run(*command: object, failure: str) -> None:
    # Standard output is kept for the command that the user asked for.
    if subprocess.run([str(part) for part in command], stdout=sys.stderr, check=False).returncode:
        sys.exit(f"espalier: {failure}")


def read_project() -> dict[str, Any]:
    import tomllib  # An older Python must get as far as being told so.

    project: dict[str, Any] = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    return project


def make_environment(folder: Path) -> None:
    advice = "Python could not make an environment; on Debian and Ubuntu, install python3-venv"
    run(sys.executable, "-m", "venv", folder, failure=advice)


def has_torch() -> bool:
    return any(any(ENVIRONMENT.glob(f"{lib}/site-packages/torch")) for lib in ("Lib", "lib/*"))


def install_python_packages(extras: set[str], needs_torch: bool = True) -> None:
    """Installs again only when the project's requirements, its place or what is wanted have changed."""
    stamp = ENVIRONMENT / "installed.txt"
    state = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    recorded = stamp.read_text().split() if stamp.exists() and PYTHON.exists() else []
    if recorded[:1] == [state] and extras <= set(recorded[1:]) and (has_torch() or not needs_torch):
        return
    extras = extras | set(recorded[1:])
    is_whole = needs_torch or has_torch()
    duration = "a few minutes" if is_whole else "about a minute"
    print(f"Setting up {ENVIRONMENT}. This takes {duration}, once.", file=sys.stderr)
    if not recorded:
        make_environment(ENVIRONMENT)
    project = f"{ROOT}[{','.join(sorted(extras))}]" if extras else ROOT
    # Errors only: setuptools greets every editable installation with a warning in a box.
    pip = [PYTHON, "-m", "pip", "install", "-qq", "--disable-pip-version-check"]
    failure = "the installation failed; it needs a network, once"
    if is_whole:
        run(*pip, "--editable", project, failure=failure)
    else:
        light = [each for each in read_project()["dependencies"] if not each.startswith("torch==")]
        # Python compiles the little that is used as it goes. An older pip cannot report torch's progress.
        run(*pip, "--no-compile", "--no-warn-conflicts", "pip>=24.1", *light, failure=failure)
        run(*pip, "--no-deps", "--editable", project, failure=failure)
    stamp.write_text(" ".join([state, *sorted(extras)]))


def install_system_packages(programs: dict[str, str]) -> None:
    """Installs what Qt and the tests lack, where apt may be used. Elsewhere the window names what is missing."""
    if sys.platform != "linux" or not shutil.which("apt-get"):
        return
    sys.path.insert(0, str(ROOT))
    from app.qt_check import SYSTEM_LIBRARIES, loads

    packages = {package for library, package in SYSTEM_LIBRARIES.items() if not loads(library)}
    packages |= {package for program, package in programs.items() if not shutil.which(program)}
    if not any(Path("/usr/share/fonts").rglob("*.ttf")):
        packages.add("fonts-dejavu-core")
    if not packages:
        return
    print(f"These system packages are needed: {' '.join(sorted(packages))}", file=sys.stderr)
    if os.geteuid() == 0:
        elevate = []
    elif shutil.which("sudo") and sys.stdin.isatty() and input("Install them with sudo? [Y/n] ") in "Yy":
        elevate = ["sudo"]
    else:
        return
    for arguments in (["update", "-qq"], ["install", "-qq", "-y", *sorted(packages)]):
        command = [*elevate, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", *arguments]
        subprocess.run(command, stdout=sys.stderr, check=False)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("espalier: Python 3.11 or later is needed")
    if arguments[:1] == ["--install"]:
        install_python_packages({extra for listed in arguments[1:] for extra in listed.split(",")})
        return 0
    if arguments[:1] == ["--test"]:
        install_python_packages({"test"})
        install_system_packages(TEST_PROGRAMS)
        return subprocess.call([PYTHON, "-m", "pytest", *(arguments[1:] or IN_PARALLEL)], cwd=ROOT)
    install_python_packages(set(), needs_torch=False)
    if not sys.stdin.isatty():  # A script's command cannot be asked, and must do its own set-up.
        os.environ.setdefault("ESPALIER_INSTALL_TORCH", "1")
    if not arguments or Path(arguments[0]).exists():  # The commands need no Qt.
        install_system_packages({})
    return subprocess.call([PYTHON.with_name("espalier"), *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
