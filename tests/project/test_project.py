import shutil
from pathlib import Path

import pytest

from parser_core.basics.errors import InputError
from parser_core.project.file import (
    PROJECT_FILE,
    Project,
    Rule,
    add_name,
    add_rule,
    find_project,
    write_settings,
)

FIXTURE = Path(__file__).parents[1] / "fixtures" / "project-v1.toml"


def test_a_tregex_rule_has_its_own_table_and_brings_the_file_to_version_3(tmp_path):
    (tmp_path / "espalier.toml").write_text("format_version = 1\n[rules]\nold = 'NP'\n")
    project = add_rule(find_project(tmp_path), Rule("new", "@NP", "tregex"))
    assert project.rules == (Rule("old", "NP", "tgrep"), Rule("new", "@NP", "tregex"))
    assert "format_version = 3" in project.path.read_text()


def test_version_1_is_found_from_a_subfolder_and_keeps_its_comments(tmp_path):
    shutil.copy(FIXTURE, tmp_path / PROJECT_FILE)
    project = find_project(tmp_path / "news" / "a.mrg")
    assert (project.scheme_settings["labels"], project.disabled_labels, project.rules[0].pattern) == (
        ["HEADING"],
        ("NML",),
        "DT > VP",
    )
    changed = add_name(add_rule(project, Rule("quoted", '/\\*/ < "a"')), "tags", "SU")
    assert (changed.scheme_settings["tags"], changed.rules[1].pattern) == (["SU"], '/\\*/ < "a"')
    assert "# Headings" in changed.path.read_text()


def test_version_2_names_an_encoding_and_a_scheme(tmp_path):
    shutil.copy(FIXTURE.with_name("project-v2.toml"), tmp_path / PROJECT_FILE)
    project = add_name(find_project(tmp_path), "tags", "SU")
    assert (project.encoding, project.edition, project.scheme_settings["labels"]) == (
        "latin-1",
        "ptb1995",
        ["HEADING"],
    )


@pytest.mark.parametrize("version", ["1", '"1"', "1.0", "'1.0'", '"2"'])
def test_the_version_is_read_however_it_is_typed(tmp_path, version):
    path = tmp_path / PROJECT_FILE
    path.write_text(f"format_version = {version}\ntags = ['SU']")
    assert find_project(tmp_path) == Project(path, {"tags": ["SU"]})


def test_the_file_is_made_when_first_needed(tmp_path):
    write_settings(find_project(tmp_path), disabled_labels=["NX"])
    assert find_project(tmp_path).disabled_labels == ("NX",)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("format_version = 4", "newer"),
        ("format_version = '4'", "newer"),
        ("format_version = 'one'", "whole number"),
        ("encoding = 'latin-99'", "not an encoding"),
        ("encoding = 8859", "not an encoding"),
        ("scheme = 1995", "ptb1995"),
        ("\nlabels = [,]", "line 2"),
        ("labels = 'NP'", "list of names"),
        ("rivals = ['SBJ']", "list of lists"),
        ("[colours]\nIP = 'red'\nclosed = true", "move closed above"),
        ("lables = []", "not a setting"),
    ],
)
def test_a_newer_or_damaged_file_is_refused_and_left_alone(tmp_path, text, cause):
    path = tmp_path / PROJECT_FILE
    path.write_text(text)
    with pytest.raises(InputError, match=cause):
        write_settings(Project(path), labels=["X"])
    assert path.read_text() == text
