"""Widgets. They show the session and pass the user's gestures on to it."""
