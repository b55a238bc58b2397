"""Learning from accepted trees, and starting a project in another language."""
