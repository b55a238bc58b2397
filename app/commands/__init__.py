"""What the actions do. A command takes the window, and raises InputError to refuse with a message."""
