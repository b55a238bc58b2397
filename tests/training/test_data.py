import json
from dataclasses import replace
from pathlib import Path

import pytest

from parser_core.basics.errors import InputError
from parser_core.corpus.sentence import Origin, Status, placeholder
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.training.data import read_data
from parser_core.training.inspection import describe_data, inspect_data
from parser_core.training.job import Job, TrainingSource, read_job
from tests.tiny import write_trees
from tests.training.schemes import write_renamed

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_held_out_sentences_leave_the_training_data_with_their_repeats(job):
    data = read_data(replace(job, dev=(), sources=job.sources * 2))
    held = {tuple(tree.words) for tree in data.dev}
    assert 4 <= len(held) <= 6
    assert not held & {example.words for example in data.examples}


def test_the_check_finds_damage_new_labels_and_overlap(job, start, tmp_path):
    path = write_renamed(tmp_path / "train.mrg", 20, PP="PLACE", NN="NOUN")
    with open(path, "a") as file:
        print(placeholder(["not", "yet"]), "(S (TYPO (DT a)))", "( (S (NP (DT the)", sep="\n", file=file)
    write_renamed(tmp_path / "dev.mrg", 3, VP="ONLY")
    found = inspect_data(job, start, read_data(job))
    assert (found["sentences"], found["unparsed"], found["damaged"], found["overlap"]) == (17, 1, 1, 3)
    assert (
        "Left out of the training data, as both it and the dev set had them: 3 sentences."
        in found["warnings"]
    )
    assert found["damage"][0].startswith(f"{path}, line 23: ")
    assert (list(found["new_labels"]), list(found["new_tags"])) == (["PLACE", "TYPO"], ["NOUN"])
    assert found["dev_only_labels"] == ["ONLY"]
    assert "New labels: PLACE, TYPO." in describe_data(found)
    warnings = " ".join(found["warnings"])
    assert "typing errors: TYPO" in warnings


def test_too_little_data_is_refused(job, tmp_path):
    write_trees(tmp_path / "train.mrg", 3)
    with pytest.raises(InputError, match=r"train\.mrg: too little data"):
        read_data(job)


def test_a_source_of_half_weight_is_seen_whole_in_two_epochs(job, tmp_path):
    other = write_renamed(tmp_path / "other.mrg", 10, seed=3, NN="NOUN")
    data = read_data(replace(job, sources=(*job.sources, TrainingSource(str(other), 0.5))))
    batches = data.batches(10**6, seed=1)
    seen = [example for _ in range(2) for example in next(batches) if "NOUN" in example.tags]
    assert sorted(example.words for example in seen) == sorted(example.words for example in data.sources[1])


def test_a_job_of_version_1_is_read_and_written_back():
    job = read_job(FIXTURES / "job-v1.json")
    assert (job.sources[1], job.dev, job.minutes) == (TrainingSource("gum", 0.5, True), ("dev.mrg",), 3)
    assert Job.from_json(json.loads(json.dumps(job.to_json()))) == job


def test_a_job_of_version_2_names_conventions_and_a_rate():
    job = read_job(FIXTURES / "job-v2.json")
    assert ([source.convention for source in job.sources], job.rate) == (["ours", "theirs"], 0.7)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"format_version": 99}', "newer Espalier"),
        ('{"minuets": 3}', "no field named minuets"),
        ('{"minutes": "three"}', 'minutes cannot be "three"'),
        ('{"dev": "dev.mrg"}', "dev cannot be"),
        ('{"sources": ["a.mrg"]}', "does not describe"),
        ("[", "line 1: this is not JSON"),
    ],
)
def test_a_bad_job_file_is_refused_by_name(tmp_path, text, message):
    (tmp_path / "job.json").write_text(text)
    with pytest.raises(InputError, match=rf"job\.json.*{message}"):
        read_job(tmp_path / "job.json")


def test_predictions_that_nobody_has_accepted_are_left_out(job, start, tmp_path):
    document = StoredDocument.open(write_trees(tmp_path / "own.mrg", 12))
    statuses = [Status.UNTOUCHED, Status.IN_PROGRESS, Status.ACCEPTED]
    document.replace(
        0, 3, [replace(document[at], origin=Origin.PREDICTED, status=statuses[at]) for at in range(3)]
    )
    document.save()
    document.close()
    job = replace(job, sources=(TrainingSource(str(document.path)),))
    found = inspect_data(job, start, read_data(job))
    assert found["sentences"] + found["overlap"] == 10 and "not accepted: 2 sentences" in " ".join(
        found["warnings"]
    )


@pytest.mark.parametrize(("trained", "scored"), [(30, 5), (10, 30), (20, 20)])
def test_no_sentence_is_both_learnt_and_scored(job, tmp_path, trained, scored):
    write_renamed(tmp_path / "train.mrg", trained)
    write_renamed(tmp_path / "dev.mrg", scored)
    data = read_data(job)
    assert data.overlap and data.dev and len(data.examples) >= 9
    assert not {tuple(tree.words) for tree in data.dev} & {example.words for example in data.examples}
