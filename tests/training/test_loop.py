import errno
import json
import shutil
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from parser_core import load_parser, read_trees
from parser_core.basics.errors import InputError
from parser_core.completion import fitting
from parser_core.models import format as model_format
from parser_core.models.architectures import save_network
from parser_core.training import budget, capacity, checkpoint, comparison, loop, setup, workspace
from parser_core.training.job import TrainingSource
from parser_core.training.loop import train
from parser_core.trees.scoring import Score, score_sentence
from parser_core.upgrades import versions
from tests.tiny import tiny_network, write_encoder, write_trees
from tests.training.schemes import write_renamed

FIXTURES = Path(__file__).parents[1] / "fixtures"


class Killed(BaseException):
    pass


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def weights(folder):
    return contents(folder)[model_format.WEIGHTS]


def stop_after(steps):
    answers = iter([False] * steps)
    return lambda: next(answers, True)


def adapting(job, start, **changes):
    return replace(job, architecture=None, start_from=str(start), **changes)


def test_a_new_model_is_written_with_its_card_and_nothing_is_left_behind(job, tmp_path):
    events = []
    result = train(replace(job, epochs=12, card={"description": "Goats."}), events.append)
    assert [event["event"] for event in events[:3]] == ["checked", "started", "step"]
    dev = read_trees(job.dev[0])
    parsed = load_parser(job.output).parse(tree.words for tree in dev)
    assert result["after"] == sum(map(score_sentence, dev, parsed), Score()).figures()
    assert result["after"]["f1"] > 80
    card = model_format.read_card(Path(job.output))
    held = {tuple(tree.words) for tree in dev}
    learnt = sum(tuple(tree.words) not in held for tree in read_trees(job.sources[0].path))
    assert (card["description"], card["training_data"][0]["sentences"]) == ("Goats.", learnt)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["dev.mrg", "model", "train.mrg"]


def test_a_new_model_on_an_encoder_is_compared_with_the_baseline(job, start, tmp_path):
    encoder = str(write_encoder(tmp_path / "encoder"))
    result = train(
        replace(job, architecture=None, encoder=encoder, baseline=str(start), count_fixes=True, epochs=1)
    )
    assert result["before"]["f1"] > result["after"]["f1"] and not result["kept_start"]
    assert result["fixes"]["before"] < result["fixes"]["after"]
    assert result["labels"][0]["label"] == "NP" and result["labels"][0]["before"] > 90


def test_adapting_learns_new_labels_chains_and_tags_in_a_few_steps(job, start, tmp_path):
    for name, count, seed in (("train", 60, 0), ("dev", 12, 1)):
        write_renamed(tmp_path / f"{name}.mrg", count, seed, S="IP", PP="PLACE", NN="NOUN")
    result = train(adapting(job, start, epochs=8))
    assert result["before"]["f1"] < 75 and result["after"]["f1"] > 95
    tree = (
        load_parser(job.output).analyze(["the", "goat", "kept", "falling", "near", "a", "moth", "."]).decode()
    )
    assert tree.chains()[0, 8] == ("IP",) and tree.tags[1] == "NOUN"
    assert ("IP", "VP") in load_parser(job.output).inventory.chains


def test_training_that_does_harm_hands_back_the_starting_model(job, start, tmp_path):
    write_renamed(tmp_path / "train.mrg", NP="WRONG")
    result = train(adapting(job, start, epochs=12))
    assert result["kept_start"] and result["after"] == result["before"]
    assert weights(job.output) == weights(start)


def test_a_model_can_be_adapted_in_place_and_resumed(job, start, tmp_path):
    shutil.copytree(start, job.output)
    (Path(job.output) / "notes.txt").write_text("mine")
    for name in ("train", "dev"):
        write_renamed(tmp_path / f"{name}.mrg", 30, S="IP")
    job = adapting(job, job.output, epochs=12)
    stopped = train(job, stopped=stop_after(8))
    result = train(replace(job, resume=True))
    assert stopped["stopped"] and result["after"]["f1"] >= stopped["after"]["f1"] > stopped["before"]["f1"]
    assert contents(job.output)["notes.txt"] == b"mine"


def test_a_stopped_run_resumes_to_the_weights_of_an_unbroken_one(job, tmp_path, monkeypatch):
    monkeypatch.setattr(
        comparison.Score, "f1", 50.0
    )  # With every evaluation a tie, the last weights are kept.
    train(replace(job, output=str(tmp_path / "unbroken")))
    assert train(job, stopped=stop_after(2))["stopped"] and load_parser(job.output)
    events = []
    assert not train(replace(job, resume=True), events.append)["stopped"]
    assert events[1]["resumed_at_step"] == 2
    assert weights(job.output) == weights(tmp_path / "unbroken")
    assert not job.workspace.exists()


def test_a_run_resumes_after_its_start_was_replaced_by_one_on_another_encoder(job, start, tmp_path):
    embedded = shutil.copytree(start, tmp_path / "english")
    for name, seed in (("train", 0), ("dev", 1)):
        write_renamed(tmp_path / f"{name}.mrg", 30, seed, S="IP")
    job = adapting(job, embedded, epochs=12)
    train(job, stopped=stop_after(4))
    save_network(tiny_network(tmp_path / "parts", steps=0, width=48), embedded, {})
    assert train(replace(job, resume=True), stopped=stop_after(2))["stopped"]
    events = []
    result = train(replace(job, resume=True), events.append)
    assert events[1]["resumed_at_step"] == 6 and not result["stopped"]
    assert result["after"]["f1"] > 85 and "IP" in load_parser(job.output).inventory.categories
    assert model_format.read_manifest(Path(job.output))["settings"]["encoder_shape"]["width"] == 32
    assert model_format.read_card(Path(job.output))["adapted_from"] == "english"
    assert not job.workspace.exists()


@pytest.mark.parametrize("call", range(6))
def test_a_run_that_dies_at_any_write_resumes(job, monkeypatch, call):
    calls = iter(range(1000))

    def dying(function):
        def wrapped(*arguments):
            function(*arguments)
            if next(calls) == call:
                raise Killed

        return wrapped

    with monkeypatch.context() as patch:
        patch.setattr(budget.Budget, "affords_evaluation", lambda *_: True)
        for module, name in ((loop, "save_network"), (checkpoint, "save_checkpoint"), (workspace, "clear")):
            patch.setattr(module, name, dying(getattr(module, name)))
        with pytest.raises(Killed):
            train(job)
    events = []
    assert not train(replace(job, resume=True), events.append)["stopped"]
    assert (events[1]["resumed_at_step"] > 0) == (call >= 2)


def test_a_model_that_a_kill_left_between_two_renames_is_put_back(job, start, tmp_path):
    shutil.copytree(start, tmp_path / ".model.abcd_123" / "old")
    train(adapting(job, job.output, epochs=0.2))
    assert sorted(path.name for path in tmp_path.glob("*model*")) == ["model", "model.bak"]
    assert contents(tmp_path / "model.bak") == contents(start)


def test_a_checkpoint_of_other_data_is_refused_and_kept(job, tmp_path):
    train(job, stopped=stop_after(1))
    write_trees(tmp_path / "train.mrg", seed=5)
    with pytest.raises(InputError, match="other data or options"):
        train(replace(job, resume=True))
    assert workspace.can_resume(job)


def test_a_damaged_or_newer_checkpoint_is_refused(job, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(versions, "CHECKPOINT", versions.CHECKPOINT._replace(number=99))
        train(job, stopped=stop_after(1))
    with pytest.raises(InputError, match="newer Espalier"):
        train(replace(job, resume=True))
    (job.workspace / workspace.CHECKPOINT).write_bytes(b"half a file")
    with pytest.raises(InputError, match="checkpoint is damaged"):
        train(replace(job, resume=True))


@pytest.mark.parametrize(("version", "batch_words"), [(1, 0), (2, 750)])
def test_a_checkpoint_of_each_version_loads(tmp_path, version, batch_words):
    import torch

    shutil.copy(FIXTURES / f"checkpoint-v{version}.safetensors", tmp_path / workspace.CHECKPOINT)
    network = torch.nn.Linear(2, 1)
    optimizer = torch.optim.AdamW(network.parameters())
    progress = checkpoint.load_checkpoint(tmp_path, network, optimizer, "fixture")
    assert (progress.steps, progress.batch_words) == (7, batch_words)
    assert optimizer.state[network.weight]["step"] == 1


def test_a_stop_before_the_first_step_leaves_an_existing_model_alone(job, start):
    shutil.copytree(start, job.output)
    with pytest.raises(InputError, match="before it began"):
        train(job, stopped=lambda: True)
    assert contents(job.output) == contents(start)


def test_two_runs_cannot_train_one_model(job):
    with workspace.occupy(job), pytest.raises(InputError, match="another run"):
        train(job)


def full_disk(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


def no_memory(*_):
    raise RuntimeError("DefaultCPUAllocator: can't allocate memory")


@pytest.mark.parametrize(
    ("owner", "name", "stand_in", "message"),
    [
        (capacity.shutil, "disk_usage", lambda _: SimpleNamespace(free=1000), "disk is too full"),
        (checkpoint, "save_file", full_disk, "No space left"),
        (model_format.disk, "sync", full_disk, "No space left"),
        (capacity.psutil, "virtual_memory", lambda: SimpleNamespace(available=1e6), "too little memory"),
        (setup.Stepper, "step", no_memory, "too little memory"),
    ],
)
def test_a_lack_of_room_is_told_and_leaves_the_model_whole(
    job, start, monkeypatch, owner, name, stand_in, message
):
    shutil.copytree(start, job.output)
    monkeypatch.setattr(capacity.psutil, "swap_memory", lambda: SimpleNamespace(free=0))
    monkeypatch.setattr(owner, name, stand_in)
    with pytest.raises(InputError, match=message):
        train(job)
    assert contents(job.output) == contents(start)


def test_memory_is_judged_without_the_swap_file_where_windows_cannot_measure_it(tmp_path, monkeypatch):
    def no_counters():
        raise RuntimeError("PdhAddEnglishCounterW failed. Performance counters may be disabled.")

    monkeypatch.setattr(capacity.psutil, "swap_memory", no_counters)
    monkeypatch.setattr(capacity.psutil, "virtual_memory", lambda: SimpleNamespace(available=1e6))
    with pytest.raises(InputError, match="and 1 MB is free"):
        capacity.check_capacity(capacity.nn.Linear(1, 1), tmp_path)


def test_no_network_is_told_and_nothing_is_made(job, tmp_path, monkeypatch):
    def offline(*_, **__):
        raise ConnectionError("no route")

    monkeypatch.setattr("huggingface_hub.snapshot_download", offline)
    with pytest.raises(InputError, match="could not be downloaded"):
        train(replace(job, architecture=None, encoder="some/encoder", output=str(tmp_path / "new" / "model")))
    assert not (tmp_path / "new").exists()


@pytest.fixture
def clock(monkeypatch):
    """A clock that only steps (2 s, or 0.5 s in completion) and parsing (200 words a second) move."""
    now = SimpleNamespace(seconds=0.0)
    for module in (loop, budget, comparison):
        monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: now.seconds))
    step, score, make_batch = setup.Stepper.step, comparison.score_sentence, fitting.make_batch

    def slow_batch(*arguments):
        now.seconds += 0.5
        return make_batch(*arguments)

    def slow_step(*arguments):
        now.seconds += 2
        return step(*arguments)

    def slow_score(gold, *rest):
        now.seconds += len(gold.words) / 200
        return score(gold, *rest)

    monkeypatch.setattr(setup.Stepper, "step", slow_step)
    monkeypatch.setattr(comparison, "score_sentence", slow_score)
    monkeypatch.setattr(fitting, "make_batch", slow_batch)
    return now


@pytest.mark.parametrize("adapts", [True, False])
@pytest.mark.parametrize(("dev_size", "all_scored"), [(100, True), (1500, False)])
def test_the_minutes_cover_the_closing_evaluations(job, start, tmp_path, clock, adapts, dev_size, all_scored):
    write_trees(tmp_path / "dev.mrg", dev_size, seed=1)
    job = replace(job, minutes=0.7, epochs=1000)
    result = train(adapting(job, start) if adapts else job)
    assert 32 < clock.seconds <= 42 and result["completion"]["words_seen"]
    assert (result["after"]["sentences"] == dev_size) == all_scored


def test_a_tiny_budget_still_gives_a_model_after_one_step(job, start, clock):
    train(adapting(job, start, minutes=0.001))
    assert clock.seconds < 4
    assert json.loads(contents(job.output)[model_format.CARD])["training"]["words_seen"] > 0


def test_an_empty_source_does_not_stall_the_others(job, tmp_path):
    (tmp_path / "long.mrg").write_text("(S " + "(NN goat) " * 130 + ")")
    assert train(replace(job, sources=(*job.sources, TrainingSource(str(tmp_path / "long.mrg")))))["after"]
