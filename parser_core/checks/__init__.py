"""Problems and likely errors in a corpus."""
