"""All that keeps a re-decode near the previous tree.

A right change saves the annotator a fix and a wrong one costs a fix. The best path under the fixes is a poor
judge of that: it fills the place of a banned bracket with the next best, however unlikely. So the lattice is
re-decoded only in the fix's scope (scope.py). A small network then weighs its proposal, the previous tree and
their rivals, and makes the worthwhile changes that are linked to the fix (reviser.py).
"""
