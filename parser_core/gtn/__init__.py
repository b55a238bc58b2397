"""The graph transformer network parser of Collobert (2011)."""
