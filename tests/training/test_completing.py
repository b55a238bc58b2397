import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from parser_core import InputError, load_parser
from parser_core.formats.brackets.reader import parse_tree
from parser_core.models import format as model_format
from parser_core.training.job import Job, TrainingSource
from parser_core.training.loop import train
from tests.completion import grammar
from tests.completion.grammar import MODEL, complete_trees, sentence, skeleton, without_empty_elements


def job_on(folder, trees, **options):
    train, dev = (
        grammar.write(folder / "train.mrg", trees[12:]),
        grammar.write(folder / "dev.mrg", trees[:12]),
    )
    return Job((TrainingSource(str(train)),), str(folder / "model"), (str(dev),), **options)


def completed(model, gold):
    return load_parser(model).analyze(gold.words).complete(skeleton(gold))


def stored(model, name=model_format.COMPLETION_WEIGHTS):
    return (Path(model) / name).read_bytes()


@pytest.mark.parametrize("architecture", ["gtn-window", "lc-discriminative"])
def test_a_model_without_an_encoder_learns_the_empty_elements_of_psd_trees(tmp_path, architecture):
    job = job_on(
        tmp_path, complete_trees(90, grammar.HISTORICAL), architecture=architecture, hidden=48, epochs=6
    )
    result = train(job)
    assert result["completion"]["edits_per_100_words"] == {"tags": 0, "function_tags": 0, "empty_elements": 0}
    for gold in map(sentence, grammar.HISTORICAL):
        assert completed(job.output, gold) == gold


def test_skeletons_give_a_model_without_completion_and_leave_no_old_one_behind(tmp_path):
    trees = list(map(without_empty_elements, complete_trees(30)))
    job = job_on(tmp_path, trees, architecture="gtn-window", hidden=16, epochs=1)
    shutil.copytree(MODEL, job.output)
    assert train(job)["completion"] is None and load_parser(job.output).completer is None
    assert not list(Path(job.output).glob("completion*"))
    with pytest.raises(InputError, match="no empty elements"):
        train(replace(job, architecture=None, start_from=str(MODEL)), only_completion=True)


def test_adapting_to_skeletons_learns_their_function_tags_and_keeps_the_empty_elements(tmp_path):
    patterns = [pattern.replace("PP-LOC", "PP-PLACE") for pattern in grammar.PENN]
    trees = list(map(without_empty_elements, complete_trees(60, patterns)))
    job = job_on(tmp_path, trees, start_from=str(MODEL), epochs=8)
    train(job)
    for gold in map(sentence, patterns):
        assert completed(job.output, gold) == gold


def test_a_completion_that_training_harms_is_handed_back_and_the_parser_is_left_alone(tmp_path):
    trees = complete_trees(48)
    wrong = [parse_tree(str(tree).replace("*PRO*", "*")) for tree in trees[12:]]
    job = job_on(tmp_path, [*trees[:12], *wrong], start_from=str(MODEL))
    assert train(job, only_completion=True)["completion"]["words_seen"] == 0
    assert all(stored(job.output, name) == stored(MODEL, name) for name in model_format.read_files(MODEL))


def test_a_stopped_run_keeps_the_completion_that_it_began_with(tmp_path):
    job, answers = job_on(tmp_path, complete_trees(30), start_from=str(MODEL)), iter([False])
    assert train(job, stopped=lambda: next(answers, True))["stopped"]
    assert stored(job.output) == stored(MODEL)
