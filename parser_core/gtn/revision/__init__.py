"""Which of the changes that a fix suggests are worth making.

A right change saves the annotator a fix and a wrong one costs a fix. The best path under the fixes is a poor
judge of that: it fills the place of a banned bracket with the next best, however unlikely. A small network,
the reviser, therefore weighs the lattice's proposal, the previous tree and their rivals against each other.
"""
