"""Immutable trees, and what can be said of them: labels, fixes, scores, and how two correspond."""
