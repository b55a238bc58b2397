"""Other tools' formats: CoNLL, TIGER-XML, Negra, JSON Lines and tagged text."""
