import pytest

from parser_core.encoder.fetching import fetch_encoder
from tests.tiny import write_encoder


@pytest.fixture
def tiny_encoder(tmp_path):
    fetch_encoder(write_encoder(tmp_path / "encoder"))
