import json

from parser_core.cli import main
from parser_core.corpus.sentence import Status
from parser_core.trees.fixes import Require
from tests.corpus.bracket_samples import FIXTURES, change, open_trees, write_trees


def test_a_folder_is_counted_by_file_and_by_annotator(tmp_path, capsys, monkeypatch):
    document = open_trees(tmp_path, "a", "b", "c")
    change(document, 0, status=Status.ACCEPTED, annotator="Ásta", fixes=[Require(0, 2, "NP")])
    change(document, 2, status=Status.FLAGGED, comment="ask\n\x1b[2Jher")
    document.save()
    write_trees(tmp_path / "z.mrg", "d")
    monkeypatch.chdir(tmp_path)
    assert main(["status", "."]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "file       sentences  accepted  in progress  flagged  untouched",
        "trees.mrg          3         1            0        1          1",
        "z.mrg              1         0            0        0          1",
        "all                4         1            0        1          2",
        "in words          16         4            0        4          8",
        "",
        "annotator  accepted",
        "Ásta              1",
        "",
        "trees.mrg, sentence 3: flagged: ask  [2Jher",
    ]
    assert main(["status", "trees.mrg", "z.mrg", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert [(s["number"], s["status"], s["annotator"], s["fixes"]) for s in report["sentences"]] == [
        (1, "accepted", "Ásta", [["pin", 0, 2, "NP"]]),
        (2, "untouched", "", []),
        (3, "flagged", "", []),
        (1, "untouched", "", []),
    ]


def test_notices_go_to_standard_error_and_a_missing_file_is_bad_input(tmp_path, capsys):
    assert main(["status", str(FIXTURES / "merged" / "conflicted-state.mrg"), "--json"]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["counts"]["accepted"] == 5 and "merge conflict" in err
    assert main(["status", str(tmp_path / "none.mrg")]) == 2


def test_review_is_counted_within_the_statuses(capsys):
    assert main(["status", str(FIXTURES / "state-v3"), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["counts"]["accepted"], report["review"]) == (1, {"reviewed": 1, "sent back": 1})
    assert (report["annotators"], report["reviewers"], report["words"]["reviewed"]) == (
        {"Ann": 1},
        {"Bo": 1},
        4,
    )
    assert main(["status", str(FIXTURES / "state-v3")]) == 0
    assert "sentence 2: sent back to Ann by Bo: Bo: Subject? / Ann: Yes" in capsys.readouterr().out
