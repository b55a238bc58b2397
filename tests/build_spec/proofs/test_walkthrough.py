"""The quick form of the clean-root proof: the same keys in the real window, but from this checkout."""

import shutil
import sys

import pytest

from app.features.help.logs import log_file
from build_spec.packaging.smoke import end
from build_spec.proofs.walkthrough import WRONG, Walkthrough, virtual_screen


@pytest.mark.skipif(
    not all(map(shutil.which, ("Xvfb", "xdotool", "openbox"))), reason="needs Xvfb, xdotool and openbox"
)
def test_the_real_window_opens_a_file_takes_a_fix_saves_and_shows_the_manual(tmp_path):
    file = tmp_path / "héron 1.mrg"
    file.write_text(WRONG)
    with virtual_screen() as environment:
        walk = Walkthrough([sys.executable, "-m", "app", file], environment, log_file())
        try:
            walk.fix_and_save(file)
            walk.read_help(file)
            walk.quit()
        finally:
            end(walk.window)
    assert "(VP (VBD ate) (NP" in file.read_text()
