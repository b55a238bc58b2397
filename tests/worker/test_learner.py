"""What is learnt is a cache: it is restored where it can be, and else made again from the trees."""

import errno

import pytest

from parser_core import InputError, load_parser
from parser_core.basics import disk
from parser_core.cli.serving import open_model
from parser_core.learning.cache import LearntCache
from parser_core.worker.learner import Learner
from parser_core.worker.learning import Follow, RollBack, SaveModel, TidyUp

ONE, TWO = "(SATZ (PRO Es) (VERB regnet))", "(FRAGE (VERB Kommst) (NG (PRO du)))"


@pytest.fixture
def cache(tmp_path):
    return LearntCache("scratch", tmp_path)


def start():
    steps = []
    return Learner(lambda name: (name, load_parser(name)), steps.append), steps


def labels(cache):
    parser = load_parser("scratch")
    parser.adopt(cache.read("heads"))
    return set(parser.inventory.categories)


def test_a_restart_learns_nothing_again_unless_the_cache_is_damaged(cache):
    learner, steps = start()
    first = TidyUp(cache, [ONE, TWO]).answer(learner)
    assert steps[-1].done == 1 and labels(cache) == {"SATZ", "FRAGE", "NG"}
    learner, steps = start()
    assert not Follow(cache, [ONE, TWO]).answer(learner).notice and not steps
    state = cache.path("state")
    state.write_bytes(state.read_bytes()[:-1])
    learner, steps = start()
    again = Follow(cache, [ONE, TWO]).answer(learner)
    assert "learnt again" in again.notice and steps and again.heads == first.heads


def test_a_tree_that_has_gone_is_withdrawn_and_the_rest_can_be_saved_as_a_model(cache, tmp_path):
    learner, _ = start()
    Follow(cache, [ONE, TWO]).answer(learner)
    TidyUp(cache, [TWO]).answer(learner)
    assert labels(cache) == {"FRAGE", "NG"} and not learner.trainer.owes_rebuild
    SaveModel(cache, [TWO], tmp_path / "mine").answer(learner)
    assert load_parser(tmp_path / "mine").analyze(["Kommst", "du"]).decode().tags == ["VERB", "PRO"]


def test_rolling_back_stores_the_earlier_heads(cache):
    learner, _ = start()
    assert not Follow(cache, [ONE]).answer(learner).can_roll_back
    later = Follow(cache, [ONE, TWO]).answer(learner)
    earlier = RollBack(cache, [ONE, TWO]).answer(learner)
    assert later.can_roll_back and not earlier.can_roll_back and earlier.heads != later.heads


def test_a_pause_finds_the_trees_of_a_clashing_scheme(cache, monkeypatch):
    monkeypatch.setattr("parser_core.learning.trainer.planned_words", lambda _: 1)
    texts = [
        f"({top} ({phrase} {f'({noun} Birne) ' * 3}) {f'({verb} fiel) ' * (3 + at)})"
        for top, phrase, noun, verb, count in (("SATZ", "NG", "SUB", "VERB", 7), ("S", "NP", "NN", "VBD", 5))
        for at in range(count)
    ]
    description, odd = TidyUp(cache, texts).answer(start()[0]).clash
    assert "two clashing schemes" in description and odd == [7, 8, 9, 10, 11]


def test_a_full_disk_is_named_and_the_next_try_stores_what_was_learnt(cache, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    learner, _ = start()
    with monkeypatch.context() as patch, pytest.raises(InputError, match="the disk is full"):
        patch.setattr(disk, "sync", fail)
        Follow(cache, [ONE]).answer(learner)
    Follow(cache, [ONE]).answer(learner)
    assert labels(cache) == {"SATZ"}


def test_the_window_s_processes_never_download_unasked():
    with pytest.raises(InputError, match="not on this computer"):
        open_model("multilingual")
