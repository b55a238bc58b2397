"""Comparing and adjudicating two annotators' trees."""
