import pytest

from tests.app.driver import STAND_IN, Driver


@pytest.fixture
def launch(qtbot):
    """Opens windows: with the stand-in worker, or with `real=True` the embedded parser."""
    drivers = []

    def open_window(real=False):
        drivers.append(Driver(qtbot, None if real else STAND_IN))
        return drivers[-1]

    yield open_window
    for driver in drivers:
        driver.close()


@pytest.fixture
def editor(launch):
    return launch()
