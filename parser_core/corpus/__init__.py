"""Documents, annotation state, safe saving, recovery, raw text and search."""
