"""Opening, saving, locks and the journal."""
