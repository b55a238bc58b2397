from itertools import combinations, product

import numpy as np

from parser_core.learning.bracketings import bracket_chances
from parser_core.trees.fixes import crosses


def test_the_chances_are_those_of_enumeration_for_sentences_of_several_lengths_at_once():
    lengths = [4, 1, 3]
    scores = np.random.default_rng(0).normal(0, 2, (3, 4, 5))
    found = bracket_chances(scores, lengths)
    for sentence, length in enumerate(lengths):
        spans, expected, total = list(combinations(range(length + 1), 2)), np.zeros((4, 5)), 0
        for choice in product((False, True), repeat=len(spans)):
            chosen = [span for span, taken in zip(spans, choice, strict=True) if taken]
            if not any(crosses(*pair) for pair in combinations(chosen, 2)):
                weight = np.exp(sum(scores[sentence, start, end - start] for start, end in chosen))
                total += weight
                for start, end in chosen:
                    expected[start, end - start] += weight
        np.testing.assert_allclose(found[sentence], expected / total, atol=1e-9)
