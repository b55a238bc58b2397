"""The installed packages that Espalier needs, and those that merely share its environment."""

import tomllib
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from parser_core.basics.errors import InputError

ROOT = Path(__file__).resolve().parents[2]
OWN_PACKAGES = ("app", "parser_core", "resources")
# Required by torch or NLTK, for parts of them that Espalier never calls. Without hf-xet, the hub's client
# downloads over plain HTTPS.
_NEVER_CALLED = {"hf-xet", "joblib", "jinja2", "networkx", "setuptools"}


def runtime_distributions() -> dict[str, metadata.Distribution]:
    waiting = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    found: dict[str, metadata.Distribution] = {}
    while waiting:
        requirement = Requirement(waiting.pop())
        name = canonicalize_name(requirement.name)
        applies = requirement.marker is None or requirement.marker.evaluate({"extra": ""})
        if applies and name not in found and name not in _NEVER_CALLED:
            found[name] = metadata.distribution(name)
            waiting += found[name].requires or []
    return dict(sorted(found.items()))


def foreign_modules() -> list[str]:
    """PyInstaller follows even optional imports, so whatever else is installed must be kept from it."""
    needed = runtime_distributions()
    return sorted(
        module
        for module, owners in metadata.packages_distributions().items()
        if module.isidentifier()
        and module not in (*OWN_PACKAGES, "PyInstaller")
        and not any(canonicalize_name(owner) in needed for owner in owners)
    )


def require_cpu_torch(torch: metadata.Distribution) -> None:
    names = [file.name for file in torch.files or []]
    if any(
        name.startswith(("libtorch_cuda.", "torch_cuda.", "libtorch_hip.", "libtorch_xpu.")) for name in names
    ):
        raise InputError(
            f"the installed torch {torch.version} is built for a GPU, which would add gigabytes to the bundle. "
            "Give the address of PyTorch's index of CPU wheels with --torch-index"
        )
