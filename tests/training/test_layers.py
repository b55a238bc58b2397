import json
from dataclasses import replace
from pathlib import Path

import pytest
from safetensors.torch import load_file, save_file

from parser_core import InputError
from parser_core.models.architectures import save_network
from parser_core.parsing.examples import Example
from parser_core.training import checkpoint, setup
from parser_core.training.job import read_job
from tests.tiny import tiny_trees, write_encoder

JOB = Path(__file__).parents[1] / "fixtures" / "job-v3.json"


def deep_encoder(folder, layers):
    write_encoder(folder)
    stored = load_file(folder / "model.safetensors")
    copies = {k.replace("layer.0", f"layer.{n}"): v.clone() for n in range(layers) for k, v in stored.items()}
    save_file(copies, folder / "model.safetensors")
    config = json.loads((folder / "config.json").read_text()) | {"num_hidden_layers": layers}
    (folder / "config.json").write_text(json.dumps(config))
    return str(folder)


def test_a_job_of_version_3_keeps_and_freezes_the_lowest_layers(tmp_path):
    job = replace(read_job(JOB), encoder=deep_encoder(tmp_path / "encoder", 4))
    assert (job.encoder_layers, job.frozen_layers) == (3, 1)
    network, _ = setup.build_network(job, None, [Example.from_tree(tree) for tree in tiny_trees()])
    assert [layer.mix.weight.requires_grad for layer in network.encoder.layers] == [False, True, True]
    assert not network.encoder.norm.weight.requires_grad
    assert network.tagger.weight.requires_grad
    save_network(network, tmp_path / "model", {})
    adapted, _ = setup.build_network(replace(job, frozen_layers=None), tmp_path / "model", [])
    assert [layer.mix.weight.requires_grad for layer in adapted.encoder.layers] == [False, True, True]


def test_a_run_does_not_resume_with_other_layers(job):
    assert checkpoint.identity(job) != checkpoint.identity(replace(job, frozen_layers=1))


def test_no_layers_at_all_are_refused(job):
    with pytest.raises(InputError, match="encoder_layers must be a number above 0"):
        replace(job, encoder_layers=0).check()
