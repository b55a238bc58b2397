import pytest

from parser_core.training.job import Job, TrainingSource
from tests.tiny import write_model, write_trees


@pytest.fixture(scope="session")
def start(tmp_path_factory):
    """A model that has learnt the small grammar. No test changes it."""
    return write_model(tmp_path_factory.mktemp("start") / "tiny", steps=40)


@pytest.fixture
def job(tmp_path):
    """A quick new model from scratch."""
    sources = (TrainingSource(str(write_trees(tmp_path / "train.mrg"))),)
    dev = (str(write_trees(tmp_path / "dev.mrg", 12, seed=1)),)
    return Job(sources, str(tmp_path / "model"), dev, architecture="gtn-window", hidden=16, epochs=3)
