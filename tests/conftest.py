import os
from pathlib import Path

import pytest
from hypothesis import settings

from parser_core.basics.limits import allow_deep_trees

allow_deep_trees()  # as the programs do
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if os.name == "nt":  # There, Qt without a screen finds no fonts by itself, and measures text as wide boxes.
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.expandvars(r"%WINDIR%\Fonts"))
if "PYTEST_XDIST_WORKER" in os.environ:  # Libraries' threads would only wait for the cores of other tests.
    os.environ.update(ESPALIER_THREADS="1", OMP_NUM_THREADS="1")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

pytest_plugins = ["tests.no_torch"]

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(autouse=True)
def espalier_home(tmp_path_factory, monkeypatch):
    """Keeps every test away from the user's own settings, models and recovery files."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("ESPALIER_HOME", str(home))
    monkeypatch.setenv("HF_HUB_CACHE", str(home / "hub"))
    monkeypatch.delenv("ESPALIER_ENCODER", raising=False)
    return home


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "treebanks").is_dir():
        pytest.skip("needs the public corpora in ../shared, which are not part of the project")
    return SHARED
