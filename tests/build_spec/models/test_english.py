import shutil

import pytest

from build_spec.models import english
from parser_core import load_parser
from parser_core.gtn.confidence import SETTING
from parser_core.gtn.revision import reviser
from parser_core.models import format as model_format
from tests.tiny import write_encoder, write_trees


def test_the_recipe_goes_on_after_a_break_and_makes_every_weight(tmp_path, monkeypatch):
    for seed, part in enumerate(
        ("masc-wide/train", "masc-wide/dev", "masc/train", "gum/train", "craft/train")
    ):
        (tmp_path / part).mkdir(parents=True)
        write_trees(tmp_path / part / "a.mrg", 12, seed)
    embedded = tmp_path / "resources"
    embedded.mkdir()
    monkeypatch.setattr(model_format, "EMBEDDED", embedded)
    monkeypatch.setattr(reviser, "EMBEDDED", embedded / english.REVISER)
    command = [
        str(tmp_path),
        "--work",
        str(tmp_path / "work"),
        "--encoder",
        str(write_encoder(tmp_path / "e")),
    ]
    with monkeypatch.context() as broken, pytest.raises(KeyboardInterrupt):
        broken.setattr(english.train_reviser, "train", interrupt)
        english.main(command)
    assert not any(embedded.iterdir())
    shutil.rmtree(tmp_path / "e")  # Only a stage that ran again would miss it.
    try:
        english.main(command)
    finally:
        reviser.embedded_reviser.cache_clear()
    assert SETTING in model_format.read_manifest(embedded / "gtn")["settings"]
    assert "NP" in reviser.Reviser(embedded / english.REVISER).ids
    assert load_parser().completer


def interrupt(*_):
    raise KeyboardInterrupt
