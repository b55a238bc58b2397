"""The English model takes other languages only when it is named."""

import pytest

from parser_core.cli import main
from tests import fake_parser
from tests.languages import ENGLISH, GERMAN, TEXTS

GERMAN_TREE = "(S " + " ".join(f"(NN {word})" for word in GERMAN.split()) + ")\n"


@pytest.fixture(autouse=True)
def quick_model(monkeypatch):
    parser = fake_parser.open_model("completing")[1]
    monkeypatch.setattr("parser_core.models.architectures.load_parser_alone", lambda _: parser)


@pytest.mark.parametrize("language", ["Dutch", "German", "Russian"])
def test_parse_names_the_language_and_the_way_on_and_writes_nothing(language, tmp_path, capsys):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts/a.txt").write_text(f"{ENGLISH}\n" * 20, encoding="utf-8")
    (tmp_path / "texts/b.txt").write_text(TEXTS[language], encoding="utf-8")
    assert main(["parse", str(tmp_path / "texts"), "-o", str(tmp_path / "out.mrg")]) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert f"b.txt: this seems to be {language}" in message and "--model gtn" in message
    assert not (tmp_path / "out.mrg").exists()


@pytest.mark.parametrize("command", [["parse"], ["complete", "-o", "-"], ["evaluate"], ["simulate"]])
def test_naming_the_model_on_the_command_line_or_in_the_project_lifts_the_refusal(command, tmp_path):
    (trees := tmp_path / "a.mrg").write_text(GERMAN_TREE, encoding="utf-8")
    assert main([*command, str(trees)]) == 2
    assert main([*command, str(trees), "--model", "gtn"]) == 0
    (tmp_path / "espalier.toml").write_text('model = "gtn"')
    assert main([*command, str(trees)]) == 0


def test_scoring_one_file_against_another_needs_no_language(tmp_path):
    (trees := tmp_path / "a.mrg").write_text(GERMAN_TREE, encoding="utf-8")
    assert main(["evaluate", str(trees), str(trees)]) == 0


def test_complete_knows_a_short_german_tree_by_its_tags(tmp_path, capsys):
    (path := tmp_path / "a.mrg").write_text("(S (NP (ART Der) (NN Hund)) (VAFIN wird) (VP (VVPP gesehen)))\n")
    arguments = ["complete", str(path), "-o", str(tmp_path / "b.mrg")]
    assert main(arguments) == 2
    assert "ART, VAFIN, VVPP" in capsys.readouterr().err and not (tmp_path / "b.mrg").exists()
    assert main([*arguments, "--model", "gtn"]) == 0
