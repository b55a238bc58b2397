"""Documents and their sentences, with their state and their storage."""
