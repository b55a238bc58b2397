"""The search against exhaustive enumeration, with untrained networks."""

import random
from itertools import product

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from parser_core.left_corner.analysis import LeftCornerNetwork
from parser_core.left_corner.rules import BREACH, Rules
from parser_core.left_corner.search import BeamSearch
from parser_core.left_corner.transitions import ATTACH, PROJECT, SHIFT, Form, advance, completed, root
from parser_core.models.network import NetworkOptions
from parser_core.parsing.examples import Example
from parser_core.trees.fixes import Forbid, Require, crosses, holds, resolve
from tests.strategies import fix_lists, spans

WORDS = ("a", "b", "c")
EVERYTHING = 100_000
EXAMPLES = [Example(WORDS, ("X", "Y", "X"), {(0, 3): ("NP",), (1, 3): ("S", "VP")})] * 6


@pytest.fixture(scope="module", params=["lc-generative", "lc-discriminative"])
def network(request):
    torch.manual_seed(1)
    network = LeftCornerNetwork.create(request.param, EXAMPLES, NetworkOptions(hidden=8)).eval()
    return network.requires_grad_(False)


def read(network, words=WORDS):
    return network.read(network.embed([words]), [[at % 2 for at in range(len(words))]])


def all_derivations(rules, labels):
    """Each as its decisions and its brackets. No allowed decision may lead to a dead end."""
    waiting = [(root(None), 0, (), {})]
    while waiting:
        top, position, decisions, brackets = waiting.pop()
        if decisions and top.form is Form.ROOT:
            assert position == rules.length
            yield decisions, brackets
            continue
        moves, may_project = rules.moves(top, position)
        options = moves + [PROJECT + label for label in labels if may_project]
        assert options
        for decision in options:
            built = brackets | dict(completed(top, decision, position))
            after = advance(top, decision, position, None, None)
            waiting.append((after, position + (decision == SHIFT), (*decisions, decision), built))


def all_bracketings(length):
    """Every set of spans that do not cross and have one root, without the parser's help."""
    inner = [(a, b) for a in range(length) for b in range(a + 1, length + 1) if b - a < length]
    for taken in product([False, True], repeat=len(inner)):
        chosen = [span for span, take in zip(inner, taken, strict=True) if take]
        if not any(crosses(first, second) for first in chosen for second in chosen):
            yield frozenset([*chosen, (0, length)])


@given(st.lists(spans(4), max_size=3))
def test_the_allowed_decisions_build_exactly_the_trees_with_the_pins(network, pinned):
    pins = resolve(Require(*span) for span in pinned)[0]
    built = {frozenset(brackets) for _, brackets in all_derivations(Rules(4, network.inventory, pins), [0])}
    assert built == {tree for tree in all_bracketings(4) if all(pin.span in tree for pin in pins)}


@pytest.mark.parametrize(
    "fixes",
    [[], [Require(1, 3, "S", "VP")], [Require(0, 2), Forbid(0, 2, "NP"), Forbid(2, 3)], [Forbid(0, 3, "S")]],
)
def test_a_wide_beam_finds_the_best_derivations_of_all(network, fixes):
    reading, rules, chains = read(network), Rules(3, network.inventory, fixes), network.inventory.chains
    allowed = [
        (0, decisions)
        for decisions, brackets in all_derivations(Rules(3, network.inventory), range(len(chains)))
        if all(holds(fix, {span: chains[label] for span, label in brackets.items()}, ()) for fix in fixes)
    ]
    wanted = sorted(network.log_probabilities(reading, allowed).tolist(), reverse=True)[:25]
    found = BeamSearch(network, reading, rules, beam=400, branching=EVERYTHING).run()
    assert [each.score for each in found[:25]] == pytest.approx(wanted, abs=1e-4)
    assert wanted[-1] > wanted[0] - BREACH


def test_pruning_between_words_loses_nothing_that_a_beam_would_keep(network):
    """The beam after each word, worked out from every derivation's prefixes."""
    reading, rules, width = read(network), Rules(3, network.inventory), 3
    derivations = [decisions for decisions, _ in all_derivations(rules, range(len(network.inventory.chains)))]
    for word in range(4):
        ends = [[*(at + 1 for at, each in enumerate(d) if each == SHIFT), len(d)][word] for d in derivations]
        prefixes = list({decisions[:end] for decisions, end in zip(derivations, ends, strict=True)})
        scores = network.log_probabilities(reading, [(0, prefix) for prefix in prefixes]).tolist()
        beam = sorted(zip(scores, prefixes, strict=True), reverse=True)[:width]
        derivations = [d for d in derivations if any(d[: len(prefix)] == prefix for _, prefix in beam)]
    found = BeamSearch(network, reading, rules, width, branching=EVERYTHING).run()
    assert [each.score for each in found] == pytest.approx([score for score, _ in beam], abs=1e-4)


def test_a_branching_factor_of_one_leaves_one_derivation(network):
    found = BeamSearch(network, read(network), Rules(3, network.inventory), beam=50, branching=1).run()
    assert [each.last_decision for each in found] == [ATTACH]


@given(fix_lists(7), st.sets(st.sampled_from(["NP", "S", "VP"])))
def test_fixes_hold_even_in_a_beam_of_one(network, fixes, disabled):
    fixes = [fix for fix in resolve(fixes)[0] if isinstance(fix, Require | Forbid)]
    rules = Rules(7, network.inventory, fixes, disabled)
    chains = rules.settle(BeamSearch(network, read(network, "abcabca"), rules, beam=1).run()[0].labels())
    named = {fix.span for fix in fixes if isinstance(fix, Require) and fix.labels}
    assert all(holds(fix, chains, ()) for fix in fixes)
    assert all(disabled.isdisjoint(chain) for span, chain in chains.items() if span not in named)
    assert (0, 7) in chains or Forbid(0, 7) in fixes


def test_only_the_discriminative_model_sees_words_that_are_still_to_come(network):
    prefix = [(0, [SHIFT, PROJECT])]
    scores = {network.log_probabilities(read(network, words), prefix).item() for words in ("abc", "aba")}
    assert len(scores) == (1 if network.generative else 2)


def test_the_generative_models_next_word_has_probabilities_that_sum_to_one():
    network = LeftCornerNetwork.create("lc-generative", EXAMPLES, NetworkOptions(hidden=8)).eval()
    features = torch.randn(1, network.settings["output_width"])
    outcomes = [("a", 0), ("c", 0), ("unknown", 0), ("b", 1), ("unknown", 1)]
    tokens = network.embed([[word for word, _ in outcomes]])
    reading = network.read(tokens, [[tag for _, tag in outcomes]])
    total = sum(network.word_scores(reading, features, tokens.offsets[0] + at).exp() for at in range(5))
    assert total.item() == pytest.approx(1, abs=1e-5)


def test_sentences_in_a_batch_do_not_touch_each_other(network):
    examples = [EXAMPLES[0], Example(("c",), ("Y",), {(0, 1): ("NP",)}), Example(("b", "a"), ("Y", "X"), {})]
    alone = sum(network.loss([example], random.Random(0)) for example in examples)
    assert network.loss(examples, random.Random(0)).item() == pytest.approx(alone.item(), abs=1e-3)


def test_a_network_can_start_from_word_vectors(tmp_path):
    (tmp_path / "vectors.txt").write_text("a 1 2\nb 1 2\nc -4 0\nunseen 0 0\n")
    options = NetworkOptions(vectors=str(tmp_path / "vectors.txt"), hidden=8)
    network = LeftCornerNetwork.create("lc-generative", EXAMPLES, options)
    a, b, c = (network.words.weight[network.lexicon.word(word), :2].tolist() for word in WORDS)
    assert a == b != c
