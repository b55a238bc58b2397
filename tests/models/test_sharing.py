import json
import shutil
import zipfile
from pathlib import Path

import pytest

from parser_core.cli import main
from parser_core.models import library
from tests.tiny import write_encoder
from tests.training.schemes import write_renamed

OLD = Path(__file__).parents[1] / "fixtures" / "models" / "v2" / "gtn"


@pytest.fixture
def home(tmp_path):
    (tmp_path / "alice").mkdir()
    write_renamed(tmp_path / "alice" / "trees.mrg", 12)
    return tmp_path / "alice"


def described(model):
    return "".join(path.read_text(encoding="utf-8") for path in model.glob("*.json"))


def test_a_new_model_names_no_folder_and_the_one_that_it_replaces_is_kept(home, capsys):
    encoder, model = write_encoder(home / "encoder"), home / "mine"
    shutil.copytree(OLD, model)
    assert (
        main(["train", str(home / "trees.mrg"), "--encoder", str(encoder), "--epochs", "1", "-o", str(model)])
        == 0
    )
    assert "alice" not in described(model) and '"trees.mrg"' in described(model)
    assert "mine is kept as mine.bak" in capsys.readouterr().err and described(
        home / "mine.bak"
    ) == described(OLD)


def test_an_old_models_folders_stay_behind_when_it_is_exported_or_adapted(home):
    old = Path(shutil.copytree(OLD, home / "old"))
    manifest = json.loads((old / "model.json").read_bytes())
    manifest["settings"]["encoder"] = "C:\\Users\\alice\\encoder"
    card = {"training_data": [{"corpus": "alice/trees.mrg"}], "completion": {"corpora": ["alice/more"]}}
    for name, data in (("model.json", manifest), ("card.json", card)):
        (old / name).write_text(json.dumps(data))
    library.export_model(old, home / "sent.zip")
    zipfile.ZipFile(home / "sent.zip").extractall(home / "sent")
    assert (
        main(["train", str(home / "trees.mrg"), "--from", str(old), "--epochs", "1", "-o", str(home / "new")])
        == 0
    )
    for model in ("sent", "new"):
        assert "alice" not in described(home / model) and '"encoder"' in described(home / model)
