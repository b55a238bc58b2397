"""Embedded models, samples, icons and other files that ship with Espalier."""

from pathlib import Path

FOLDER = Path(__file__).parent
