import pytest

from parser_core.cli import main
from parser_core.formats.table import FORMATS, WRITTEN


def test_no_ending_belongs_to_two_formats():
    endings = [ending for format in FORMATS for ending in format.endings]
    assert len(endings) == len(set(endings))


@pytest.mark.parametrize("format", WRITTEN)
def test_an_export_names_no_folder(tmp_path, capsys, format):
    for folder in ("secret-one", "secret-two"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "pears.mrg").write_text("(S (NP (NNS Pears)) (VP (VBD fell)))\n")
    assert main(["export", str(tmp_path), "-o", "-", "--format", format]) == 0
    out = capsys.readouterr().out
    assert out.count("fell") >= 2 and "secret" not in out and tmp_path.name not in out
    if format == "conll2012":
        assert "(pears); part 000" in out and "(pears); part 001" in out


def test_a_table_of_matches_names_no_folder(tmp_path, capsys):
    (tmp_path / "pears.mrg").write_text("(S (NP (NNS Pears)) (VP (VBD fell)))\n")
    assert main(["search", "NP", str(tmp_path), "--csv"]) == 0
    assert capsys.readouterr().out.splitlines()[1].startswith("pears.mrg,")
