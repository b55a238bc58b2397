import pytest

from build_spec.train import RECIPES, main
from parser_core.models import format as model_format
from parser_core.training.job import read_job
from tests.completion.grammar import MODEL
from tests.tiny import write_encoder, write_trees

QUICK = ["--arch", "gtn-window", "--hidden", "16", "--epochs", "1"]


def make(folder, name="a.mrg", count=6, seed=0):
    folder.mkdir(parents=True)
    return write_trees(folder / name, count, seed=seed)


@pytest.mark.parametrize(
    "entry",
    [
        entry
        for entry in model_format.available_models()
        if entry.embedded and entry.name != model_format.SCRATCH
    ],
    ids=lambda it: it.name,
)
def test_each_embedded_model_has_a_seeded_recipe_with_credits(entry):
    job = read_job(RECIPES / f"{entry.name}.json")
    assert job.architecture == model_format.read_card(entry.path)["architecture"]
    assert job.epochs and not job.minutes and job.card["credits"]


def test_a_rebuild_follows_its_recipe_and_repeats_with_its_seed(tmp_path):
    for part in ("masc-wide/train", "masc-wide/dev", "masc/train", "gum/train", "craft/train"):
        make(tmp_path / part)
    options = ["--encoder", str(write_encoder(tmp_path / "encoder")), "--epochs", "1"]
    for name in ("first", "second"):
        assert main(["rebuild", "gtn", str(tmp_path), "-o", str(tmp_path / name), *options]) == 0
    assert model_format.read_files(tmp_path / "first") == model_format.read_files(tmp_path / "second")
    card = model_format.read_card(tmp_path / "first")
    assert [(each["corpus"], each["parser_output"]) for each in card["training_data"]][2] == (
        "gum/train",
        True,
    )
    assert card["credits"] and card["conventions"] == ["masc-wide", "masc", "craft"]


def test_the_wsj_command_finds_the_sections_and_scores_section_23(tmp_path, capsys):
    for number in range(25):
        make(tmp_path / f"parsed/a_prd/wsj/{number:02}", "wsj_1.prd", 1)
        make(tmp_path / f"parsed/mrg/wsj/{number:02}", "WSJ_1.MRG", 7 if number == 23 else 2, seed=number)
    assert main(["wsj", str(tmp_path), "-o", str(tmp_path / "model"), *QUICK]) == 0
    card = model_format.read_card(tmp_path / "model")
    assert [each["corpus"] for each in card["training_data"]] == [f"{number:02}" for number in range(2, 22)]
    assert (card["dev"]["sentences"], card["function_tags"]) == (2, [])
    assert "Section 23:" in capsys.readouterr().out


def test_a_folder_without_the_sections_is_refused(tmp_path, capsys):
    assert main(["wsj", str(tmp_path), "-o", str(tmp_path / "model")]) == 2
    assert "sections 02 to 23" in capsys.readouterr().err


def test_anything_else_is_the_train_command(tmp_path):
    assert main([str(make(tmp_path / "mine", count=12)), "-o", str(tmp_path / "model"), *QUICK]) == 0
    assert model_format.read_card(tmp_path / "model")["architecture"] == "gtn-window"


def test_rebuilding_a_completion_leaves_the_parser_as_it_is(tmp_path, capfd):
    for part in ("masc-wide/train", "masc-wide/dev", "masc/train"):
        make(tmp_path / part)
    start, output = MODEL.parents[1] / "v1" / "gtn", tmp_path / "model"
    options = ["--from", str(start), "-o", str(output), "--epochs", "1"]
    assert main(["rebuild", "gtn-completion", str(tmp_path), *options]) == 0
    assert model_format.read_files(start).items() < model_format.read_files(output).items()
    assert model_format.read_card(output)["completion"]["corpora"] == ["masc-wide/train", "masc/train"]
    assert "edits per 100 words" in capfd.readouterr().out
