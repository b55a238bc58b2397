"""The front end of CorpusSearch 2, written from its users' guide (Randall 2005)."""
