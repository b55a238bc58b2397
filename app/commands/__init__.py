"""What the actions do. A command takes the editor, and raises InputError to refuse with a message."""
