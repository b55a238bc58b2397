"""Immutable trees, bracket text, edits, fixes and scoring."""
