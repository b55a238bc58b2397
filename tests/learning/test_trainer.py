import subprocess
import sys

import numpy as np
import pytest
import torch

from parser_core import InputError, load_parser
from parser_core.learning import guard, trainer
from parser_core.learning.heads import Heads
from parser_core.learning.student import _TorchHeads
from parser_core.learning.trainer import Outcome, Trainer
from parser_core.models import format as model_format
from tests.learning.test_parser import NOUNS, guess, historical

TREES = [historical(subject, thing) for subject in ["goat", "", "moth"] for thing in NOUNS]


@pytest.fixture(autouse=True)
def small_steps(monkeypatch):
    monkeypatch.setattr(trainer, "BATCH_WORDS", 8)


@pytest.fixture(scope="module")
def state():
    taught = Trainer(load_parser("scratch"))
    taught.follow(TREES[:9], epochs=25)
    return taught.state()


@pytest.fixture
def restored(state):
    again = Trainer(load_parser("scratch"))
    again.restore(state)
    assert again.follow(TREES[:9]) == Outcome(0, 0, False)
    return again


def test_restored_heads_are_adopted_by_a_process_without_torch(restored, state, tmp_path):
    (tmp_path / "heads").write_bytes(restored.heads())
    program = (
        "import sys, pathlib, parser_core; parser = parser_core.load_parser('scratch');"
        "parser.adopt(pathlib.Path(sys.argv[1]).read_bytes());"
        "print(*parser.parse([['goat', 'saw', 'the', 'moth']]), 'torch' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", program, tmp_path / "heads"], text=True)
    assert output == f"(TOP {historical('goat', 'moth').children[0]}) False\n"
    assert b"goat" not in state


@pytest.mark.parametrize("spoil", [lambda data: b"", lambda data: data[:-9], lambda data: data[:-1] + b"?"])
def test_a_damaged_cache_is_refused_in_one_line(state, spoil):
    with pytest.raises(InputError, match="is damaged"):
        Trainer(load_parser("scratch")).restore(spoil(state))


def test_what_another_start_has_learnt_is_refused(state, tiny_encoder):
    with pytest.raises(InputError, match="another start"):
        load_parser("multilingual").adopt(state)


def test_an_old_tree_is_withdrawn_by_a_rebuild_which_can_be_stopped(restored):
    assert restored.follow(TREES[:2]) == Outcome(0, 7, False) and restored.owes_rebuild
    assert restored.scorer.names.vocabulary.fillers == ((),)
    restored.rebuild(stopped=lambda: True)
    assert restored.owes_rebuild
    restored.rebuild()
    assert not restored.owes_rebuild


def test_an_edited_tree_is_learnt_over_its_old_version(restored):
    assert restored.follow([historical("goat", "goat", "-g"), *TREES[1:9]]) == Outcome(1, 1, False)
    assert not restored.owes_rebuild


def test_a_tree_costs_the_same_however_many_came_before(restored, monkeypatch):
    restored.follow(TREES[:10])
    first = restored.words_seen
    restored._stage = restored._stage._replace(seen=frozenset(map(trainer._fingerprint, TREES[:-1])))
    restored.follow(TREES)
    assert abs(restored.words_seen - 2 * first) < 8


def test_the_guard_goes_back_from_heads_that_have_become_worse(restored, monkeypatch):
    monkeypatch.setattr(guard, "_MARGIN", 0.9)
    student = restored._stage.student
    student.restore({name: 0 * it if "table" in name else it for name, it in student.state().items()}, 99)
    assert restored.follow(TREES[:10]).rolled_back
    parser = load_parser("scratch")
    parser.adopt(restored.heads())
    assert guess(parser, TREES[3]) == TREES[3]


def test_the_guard_wants_clear_evidence():
    assert [guard.verdict(it) for it in ([9], [3, -2] * 10, [2] * 7, [1, -2] * 10)] == [
        "open",
        "open",
        "worse",
        "sound",
    ]


def test_rolling_back_returns_to_the_earlier_heads(restored):
    before = restored.heads()
    assert not restored.can_roll_back
    restored.follow([*TREES[:9], historical("goat", "goat", "-g")])
    assert restored.heads() != before
    restored.roll_back()
    assert (
        restored.heads() == before
        and restored.follow([*TREES[:9], historical("goat", "goat", "-g")]).learnt == 0
    )


def test_the_heads_compute_the_same_in_numpy_and_in_torch(restored):
    weights, tags = restored.scorer.heads.weights, restored.scorer.names.parts["tag"]
    own = np.random.default_rng(0).normal(size=(7, 256)).astype(np.float32)
    shares = np.eye(7, len(tags), dtype=np.float32)
    tensors = _TorchHeads({name: torch.from_numpy(it) for name, it in weights.items()}, None)
    expected = tensors.states(torch.from_numpy(own), torch.from_numpy(shares), tags, [2, 5])
    np.testing.assert_allclose(Heads(weights).states(own, shares, tags, [2, 5]), expected, atol=1e-4)


def test_editing_one_of_many_trees_that_came_together_does_not_learn_them_all_again():
    taught = Trainer(load_parser("scratch"))
    taught.follow(TREES[:4], epochs=1)
    assert taught.follow([historical("goat", "goat", "-g"), *TREES[1:4]], epochs=1).learnt == 1


def test_the_embedded_start_is_small_blank_and_has_seen_no_test_language():
    folder = model_format.find_model("multilingual")
    card = model_format.read_card(folder)
    assert sum(file.stat().st_size for file in folder.iterdir()) < 15e6 and card["labels"] == ["X"]
    seen = {each["corpus"].split("/")[0] for each in card["training_data"]}
    assert seen == {"masc-wide", "masc", "gum", "craft", "icepahc"}
