import shutil
from pathlib import Path

from parser_core.formats.brackets.reader import parse_tree
from parser_core.project.file import PROJECT_FILE, find_project, write_settings
from parser_core.project.scheme import scheme_of
from parser_core.project.usage import Usage
from parser_core.trees.scheme import HISTORICAL, PENN

FIXTURES = Path(__file__).parents[1] / "fixtures"


def derived(*texts, times=1, project=None):
    return scheme_of(Usage([parse_tree(text) for text in texts] * times), project)


def test_without_trees_it_is_penns_and_a_psd_file_starts_from_the_historical_one():
    assert scheme_of(Usage()).function_tags_of == PENN.function_tags_of
    assert scheme_of(Usage(), psd=True).keys == HISTORICAL.keys
    assert PENN.rivals_of("MNR") >= {"TMP", "LOC"} and "PRD" not in PENN.rivals_of("LOC")


def test_a_scheme_that_nobody_has_described_is_read_from_its_trees():
    scheme = derived(
        "(SENT (GN-SUJ (GN (NC chat)) (COO et) (GN (NC chien))) (V voit) (GN-OBJ (NC eau)) (PONCT .))",
        "(SENT (GN-SUJ-EMP (GN (NC chat)) (GP (P de) (GN (NC Luc)))) (V dort) (GN-OBJ (-NONE- *nul*)) (PONCT !))",
        times=30,
    )
    assert scheme.rivals_of("SUJ") == {"OBJ"}
    assert set(scheme.function_tags_of["GN"]) == {"SUJ", "OBJ", "EMP"}
    assert "COO" in scheme.conjunctions and "PONCT" in scheme.punctuation and "*nul*" in scheme.empty_elements
    assert (scheme.adjoining, scheme.unlike_conjuncts) == (("GN",), "")


def test_function_tags_that_the_trees_combine_are_no_rivals():
    assert "LOC" not in derived("(S (ADVP-TMP-LOC (RB there)))", times=5).rivals_of("TMP")
    assert "LOC" in derived("(S (ADVP-TMP-LOC (RB there)))").rivals_of("TMP")


def test_cases_are_those_of_trees_that_mark_them():
    marked = derived("(IP-MAT (NP-SBJ (D-N sá) (N-N maður)) (VBDI kom))")
    assert marked.historical and "D" in marked.cases and set(marked.case_tags) == {"D", "N"}
    assert derived("(IP-MAT (NP-SBJ (D the) (N man)) (VBD came))").cases == ()


def test_version_3_holds_a_scheme_and_keeps_its_comments(tmp_path):
    shutil.copy(FIXTURES / "project-v3.toml", tmp_path / PROJECT_FILE)
    project = find_project(tmp_path)
    assert (project.model, project.check_queries) == (str(tmp_path / "models/mine"), tmp_path / "checks")
    scheme = scheme_of(Usage(), project)
    assert scheme.historical and scheme.keys["4"] == ("-PRN",) and scheme.rivals_of("EXP") == {"SBJ", "OB1"}
    assert not scheme.goes_with("NP", "MAT") and scheme.goes_with("IP", "MAT")
    assert [scheme.colour_of(label) for label in ("IP-MAT", "IP-INF-SBJ-1", "PP")] == ["#b5651d", "red", ""]
    table = {"NP": ("SBJ", "OB1", "EXP"), "PP": ("BY",)}
    changed = write_settings(project, function_tags_of=table, closed=True, colours=None)
    assert changed.closed and "colours" not in changed.scheme_settings
    assert "# No possessors yet." in changed.path.read_text() and changed == find_project(tmp_path)
