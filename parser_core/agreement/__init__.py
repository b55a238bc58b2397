"""Comparing and adjudicating two annotations."""
