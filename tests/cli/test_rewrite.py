from dataclasses import replace

import pytest

from parser_core.basics.folders import recovery_folder
from parser_core.cli import main
from parser_core.corpus.comments import Comment
from parser_core.corpus.sentence import Status
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.trees.fixes import Require

TEXT = """\
# The café\r
( (S\r
    (NP-SBJ (NML (NN stone) (NN wall)) (NNS gardens))\r
    (VP (VBP grow))))\r
# Untouched, and oddly spaced\r
(  (S (NP (NNS Lambs))   (VP (VBD slept))))\r
( (S (NML (NN damaged)\r
"""
RELABEL = "NML=n\n\nrelabel n NX\n"


@pytest.fixture
def rewrite(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bank").mkdir()
    (tmp_path / "bank" / "a.mrg").write_bytes(TEXT.encode())

    def run(script, source="bank/a.mrg", output="out.mrg"):
        (tmp_path / "rules").write_text(script, encoding="utf-8-sig", newline="\r\n")
        return main(["rewrite", source, "--script", "rules", "-o", output])

    return run


def test_all_but_the_change_is_kept_byte_for_byte(rewrite, tmp_path, capsys):
    assert rewrite(RELABEL) == 1
    assert (tmp_path / "out.mrg").read_bytes() == TEXT.replace("NML", "NX", 1).encode()
    assert sorted(path.name for path in tmp_path.glob("out*")) == ["out.mrg"]
    assert "Damaged trees: 1" in capsys.readouterr().err
    assert not list(recovery_folder().glob("*"))
    rewrite(RELABEL, output="-")
    assert capsys.readouterr().out == TEXT.replace("NML", "NX", 1)


def test_a_folder_is_mirrored_or_joined_and_in_place_only_changed_files_get_a_copy(rewrite, tmp_path):
    (tmp_path / "bank" / "b.mrg").write_text("(S (NN b))")
    assert (
        rewrite(RELABEL, "bank", "new") == rewrite(RELABEL, "bank") == rewrite(RELABEL, "bank", "bank") == 1
    )
    changed = TEXT.replace("NML", "NX", 1).encode()
    assert (tmp_path / "new" / "a.mrg").read_bytes() == (tmp_path / "bank" / "a.mrg").read_bytes() == changed
    assert (tmp_path / "out.mrg").read_bytes() == changed + b"(S (NN b))\n"
    assert [path.read_bytes() for path in tmp_path.glob("bank/*.bak")] == [TEXT.encode()]


def test_statuses_and_fixes_come_along_and_a_broken_pin_is_reported(rewrite, tmp_path, capsys):
    document, fixes = (
        StoredDocument.open(tmp_path / "bank" / "a.mrg"),
        (Require(0, 2, "NML"), Require(3, 4, "VP")),
    )
    document.replace(
        0, 1, [replace(document[0], fixes=fixes, status=Status.FLAGGED, comments=(Comment("a", "odd"),))]
    )
    document.save()
    document.close()
    assert rewrite(RELABEL) == 1
    assert "a.mrg, line 2: The pin NML on “stone wall” was lifted." in capsys.readouterr().err
    sentence = StoredDocument.open(tmp_path / "out.mrg")[0]
    assert (sentence.status, sentence.comment) == (Status.FLAGGED, "odd")
    assert sentence.fixes == (Require(3, 4, "VP"), Require(0, 2, "NX"))


def test_a_deleted_tree_goes_and_is_reported(rewrite, tmp_path, capsys):
    assert rewrite("S=s << Lambs\n\nprune s") == 1
    assert "line 6: The whole tree is deleted." in capsys.readouterr().err
    assert b"Lambs" not in (tmp_path / "out.mrg").read_bytes()


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (
            RELABEL + "\nVBD=v\n\ninsert (RB not) $+ v",
            "a.mrg, line 6: the rule at line 5 of the script was stopped",
        ),
        ("NML=n\n\nrelabel m NX", "rules, line 3: bad script at column 9"),
    ],
)
def test_a_faulty_script_is_one_line_and_changes_nothing(rewrite, tmp_path, capsys, script, message):
    assert rewrite(script, output="bank/a.mrg") == 2
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert [path.read_bytes() for path in tmp_path.glob("bank/*")] == [TEXT.encode()]
