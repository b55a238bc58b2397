import pytest

from app.processes import child


@pytest.fixture(autouse=True)
def usual_priority(monkeypatch):
    """On a busy machine, a process that gives way would hardly run."""
    monkeypatch.setattr(child, "_NICENESS", 0)
