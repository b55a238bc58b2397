"""Hypothesis strategies for bracketings and fixes."""

from hypothesis import strategies as st

from parser_core.trees.fixes import Forbid, Require, RequireTag, crosses

CHAINS = st.lists(st.sampled_from(["NP", "VP", "S", "PP", "ZZ"]), min_size=1, max_size=3).map(tuple)


def spans(length):
    return st.sampled_from([(a, b) for a in range(length) for b in range(a + 1, length + 1)])


@st.composite
def bracketings(draw, length):
    chains = {}
    for span, chain in draw(st.lists(st.tuples(spans(length), CHAINS), max_size=2 * length)):
        if not any(crosses(span, other) for other in chains):
            chains[span] = chain
    return chains


def fix_lists(length):
    """Fixes of every kind, which may conflict."""
    labels = st.just(()) | CHAINS
    pins = st.builds(lambda span, chain: Require(*span, *chain), spans(length), labels)
    bans = st.builds(lambda span, chain: Forbid(*span, *chain[:1]), spans(length), labels)
    tags = st.builds(RequireTag, st.integers(0, length - 1), st.sampled_from(["NN", "VBD", "NEW"]))
    return st.lists(pins | bans | tags, max_size=8)
