"""The lattice and the likelihood against enumeration of every tag sequence."""

import itertools

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from parser_core.gtn.history import BEGIN, END, INSIDE, SINGLE, ChunkHistory, tag_id
from parser_core.gtn.lattice import Lattice, first_units
from parser_core.gtn.level_loop import Ascent
from parser_core.gtn.scorers.likelihood import IMPOSSIBLE, Transitions
from parser_core.gtn.scorers.word_scorer import WordTransitions
from parser_core.parsing.examples import Inventory
from parser_core.trees.fixes import Forbid, Require, contains, crosses, resolve

INVENTORY = Inventory(chains=(("NP",), ("S", "VP")))
TAGS = 1 + 4 * len(INVENTORY.chains)


def chunks_of(tags):
    """The chunks that a tag sequence spells, or None if it is not well formed."""
    chunks, opened = [], None
    for unit, tag in enumerate(tags):
        label, role = divmod(tag - 1, 4) if tag else (None, None)
        if (opened is not None) != (role in (INSIDE, END)) or (opened and opened[1] != label):
            return None
        if role == BEGIN:
            opened = (unit, label)
        elif role in (END, SINGLE):
            chunks.append((opened[0] if opened else unit, unit, label))
            opened = None
    return None if opened else chunks


PATHS = {
    count: [(t, c) for t in itertools.product(range(TAGS), repeat=count) if (c := chunks_of(t)) is not None]
    for count in range(1, 6)
}


def path_score(tags, scores, transitions, initial):
    steps = sum(transitions[a, b] for a, b in itertools.pairwise(tags))
    return float(initial[tags[0]] + steps + sum(scores[unit, tag] for unit, tag in enumerate(tags)))


def random_scores(seed, units):
    chance = np.random.default_rng(seed)
    return [2 * chance.standard_normal(shape, np.float32) for shape in ((units, TAGS), (TAGS, TAGS), TAGS)]


@st.composite
def situations(draw):
    """A sentence of up to five words, perhaps a chunk in its history, and fixes that agree with that chunk."""
    length = draw(st.integers(1, 5))
    spans = st.sampled_from([(a, b) for a in range(length) for b in range(a + 1, length + 1)])
    built = draw(st.none() | spans)
    pin_labels, ban_labels = st.sampled_from([(), ("NP",), ("S", "VP")]), st.sampled_from([(), ("VP",)])
    pins = st.builds(lambda span, labels: Require(*span, *labels), spans, pin_labels)
    bans = st.builds(lambda span, labels: Forbid(*span, *labels), spans, ban_labels)
    fixes = resolve(draw(st.lists(pins | bans, max_size=3)))[0]
    fixes = [f for f in fixes if not built or not (crosses(f.span, built) or contains(built, f.span))]
    return length, built, fixes, draw(st.integers(0, 10_000))


def allowed(chunks, edges, built, fixes):
    for first, last, label in chunks:
        span = (edges[first], edges[last + 1])
        if span == built:
            return False
        for fix in fixes:
            if fix.span == span:
                if not fix.allows(INVENTORY.chains[label]):
                    return False
            elif isinstance(fix, Require) and (crosses(span, fix.span) or contains(span, fix.span)):
                return False
    return True


@given(situations())
def test_best_path_partition_and_marginals_equal_enumeration(situation):
    length, built, fixes, seed = situation
    ascent = Ascent(0, np.zeros((length, length, 2), np.float32), {}, fixes, INVENTORY)
    if built:
        ascent.add({built: 0})
    edges, units = ascent.history.edges, len(ascent.history)
    scores, transitions, initial = random_scores(seed, units)
    paths = [
        (path_score(tags, scores, transitions, initial), chunks)
        for tags, chunks in PATHS[units]
        if allowed(chunks, edges, built, fixes)
    ]
    lattice = Lattice(transitions, initial)
    row = ascent.constrain(lattice.row(scores))
    total = np.logaddexp.reduce([score for score, _ in paths])

    assert lattice.best_path(row) == lattice.best_of_all(row) == max(paths)[1]
    assert lattice.path_score(row, max(paths)[1]) == pytest.approx(max(paths)[0], abs=1e-3)
    assert lattice.log_partition(row) == pytest.approx(total, abs=1e-3)
    lone = [path for path in paths if len(path[1]) == 1]
    assert lattice.best_lone_chunk(row) == (max(lone)[1][0] if lone else None)
    wanted = [(first, last) for last in range(units) for first in range(last + 1)]
    expected = [
        [
            sum(np.exp(score - total) for score, chunks in paths if (*span, label) in chunks)
            for label in (0, 1)
        ]
        for span in wanted
    ]
    (marginals,) = lattice.marginals([row])
    np.testing.assert_allclose(
        [marginals[last, first - last - 1] for first, last in wanted], expected, atol=1e-3
    )


@given(st.integers(1, 90), st.integers(0, 1000), st.sampled_from([0.05, 0.3, 1.0]), st.sampled_from([0, 3]))
def test_the_shortlist_loses_no_best_path(units, seed, transition_size, lead_of_outside):
    scores, transitions, initial = random_scores(seed, units)
    scores[:, 0] += lead_of_outside
    lattice = Lattice(transition_size * transitions, transition_size * initial)
    row = lattice.row(scores)
    assert lattice.best_path(row) == lattice.best_of_all(row)


@given(st.lists(st.integers(1, 90), min_size=2, max_size=4), st.integers(0, 1000))
def test_rows_summed_together_give_what_each_gives_alone(lengths, seed):
    lattice = Lattice(*random_scores(seed, 1)[1:])
    rows = [lattice.row(random_scores(seed + at, units)[0]) for at, units in enumerate(lengths)]
    for row, together in zip(rows, lattice.marginals(rows), strict=True):
        np.testing.assert_allclose(together, lattice.marginals([row])[0], atol=1e-3)


def test_a_long_row_is_searched_in_a_band():
    assert first_units(1000).shape == (1000, 64)


def with_scores(kind, transitions, initial):
    module = kind(len(INVENTORY.chains))
    module.load_state_dict({"scores": torch.tensor(transitions), "initial": torch.tensor(initial)})
    return module.requires_grad_(False)


@given(st.lists(situations(), min_size=1, max_size=3))
def test_the_training_partition_equals_enumeration(levels):
    _, transitions, initial = random_scores(levels[0][3], 1)
    module = with_scores(Transitions, transitions, initial)
    expected, masked = 0.0, []
    for length, built, fixes, seed in levels:
        pins = [Require(*fix.span) for fix in fixes if isinstance(fix, Require)]
        history = ChunkHistory(length, {pin.span: -1 for pin in pins})
        history.add({built: 0} if built else {})
        scores = random_scores(seed, len(history))[0]
        paths = [tags for tags, chunks in PATHS[len(history)] if allowed(chunks, history.edges, built, pins)]
        expected += np.logaddexp.reduce([path_score(tags, scores, transitions, initial) for tags in paths])
        mask = module.allowed_tags(torch.from_numpy(history.features()))
        masked.append(torch.tensor(scores).masked_fill(~mask, IMPOSSIBLE))
    found = module.log_partition(torch.cat(masked), [len(scores) for scores in masked])
    assert float(found) == pytest.approx(expected, abs=1e-3)


@given(st.lists(st.integers(1, 3), min_size=1, max_size=3), st.integers(0, 1000))
def test_word_scores_summed_over_units_follow_the_paths_of_figure_4(sizes, seed):
    scores, transitions, initial = random_scores(seed, sum(sizes))
    module = with_scores(WordTransitions, transitions, initial)
    over_units = module.over_units(torch.tensor(scores), torch.tensor(sizes))
    for tags, _ in PATHS[len(sizes)]:
        by_word = []
        for tag, size in zip(tags, sizes, strict=True):
            label, role = divmod(tag - 1, 4)
            rest = [tag_id(INSIDE, label) if tag else 0] * (size - 1)
            by_word += [*rest, tag] if tag and role == END else [tag, *rest]
        if chunks_of(by_word) is not None:  # S on a chunk is no path.
            found = module.path_score(over_units, [len(sizes)], torch.tensor(tags))
            expected = path_score(by_word, scores, module.matrix().numpy(), initial)
            assert float(found) == pytest.approx(expected, abs=1e-3)
