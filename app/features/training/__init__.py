"""Training in the window: the Train dialog."""
