import json

import pytest

from parser_core.cli import main

GOLD = "(TOP (S (NP (N Owls)) (VP (V hunt) (PU !))))\n"
PARSED = "(TOP (S (XP (N Owls)) (VP (V hunt)) (PU !)))\n"


@pytest.fixture
def evaluate(tmp_path, capsys):
    def run(gold, parsed, parameters=None):
        for name, text in {"gold.mrg": gold, "parsed.mrg": parsed, "my.prm": parameters or ""}.items():
            (tmp_path / name).write_text(text)
        options = ["-p", str(tmp_path / "my.prm")] * bool(parameters)
        status = main(
            ["evaluate", str(tmp_path / "gold.mrg"), str(tmp_path / "parsed.mrg"), "--json", *options]
        )
        out, error = capsys.readouterr()
        return status, json.loads(out or "{}"), error

    return run


@pytest.mark.parametrize(
    "bad",
    [
        "(())\n",
        "\n",
        "null\n",
        "(TOP)\n",
        GOLD.replace("Owls", "Bats"),
        GOLD.replace("(V hunt)", "(V a) (V b)"),
    ],
)
def test_sentences_that_cannot_be_scored_are_named_and_the_rest_are_scored(evaluate, bad):
    status, figures, error = evaluate(GOLD * 4, GOLD + bad * 2 + GOLD)
    assert (status, figures["sentences"], figures["left_out"], figures["f1"]) == (1, 2, [2, 3], 100)
    assert "parsed.mrg, line 3" in error and error.count("\n") == 2


def test_the_projects_punctuation_is_left_out(evaluate, tmp_path, capsys):
    assert evaluate(GOLD, PARSED)[1]["matched"] == 1
    (tmp_path / "espalier.toml").write_text('punctuation = ["PU"]')
    assert evaluate(GOLD, PARSED)[1]["matched"] == 2
    main(["diff", str(tmp_path / "gold.mrg"), str(tmp_path / "parsed.mrg"), "--json"])
    assert json.loads(capsys.readouterr().out)["f1"] == 66.67
    assert evaluate(GOLD, GOLD.replace("(PU !)", ""))[1]["f1"] == 100


@pytest.mark.parametrize(
    ("parameters", "counts"),
    [
        ("## mine\nDEBUG 0\nDELETE_LABEL PU", (2, 3)),
        ("DELETE_LABEL PU\nEQ_LABEL NP QP\nEQ_LABEL XP QP", (3, 3)),
        ("LABELED 0", (2, 3)),
        ("DELETE_LABEL S", (0, 2)),
    ],
)
def test_a_parameter_file_says_what_counts(evaluate, parameters, counts):
    figures = evaluate(GOLD, PARSED, parameters)[1]
    assert (figures["matched"], figures["gold"]) == counts


def test_a_parameter_file_gives_equal_words_and_a_cutoff(evaluate):
    parameters = "EQ_WORD Owls owls\nCUTOFF_LEN 2\nDELETE_LABEL_FOR_LENGTH PU"
    longer = GOLD.replace("(V hunt)", "(V hunt) (N mice)")
    status, figures, _ = evaluate(GOLD + longer, GOLD.replace("Owls", "owls") + longer, parameters)
    assert (status, figures["sentences"], figures["within_cutoff"]["sentences"]) == (0, 2, 1)


def test_a_slip_in_a_parameter_file_is_named(evaluate):
    status, _, error = evaluate(GOLD, GOLD, "LABELED 1\nDELETE_LABLE PU")
    assert status == 2 and "my.prm, line 2: DELETE_LABLE" in error
