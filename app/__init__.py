"""The window. Qt only: the parser runs in a worker process."""
