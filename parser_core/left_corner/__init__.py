"""Henderson's left-corner parsers, generative and discriminative."""
