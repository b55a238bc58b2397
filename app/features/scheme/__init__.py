"""The project's scheme in the window: its editor, and its keys."""
