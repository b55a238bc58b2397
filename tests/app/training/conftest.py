import pytest

from app.training import process


@pytest.fixture(autouse=True)
def usual_priority(monkeypatch):
    """On a busy machine, a process that gives way would hardly run."""
    monkeypatch.setattr(process, "_NICENESS", 0)
