"""Trees, files and parsers, with no window."""
