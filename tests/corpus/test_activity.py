import csv
import shutil
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from parser_core.basics.errors import InputError
from parser_core.basics.spreadsheets import write_csv
from parser_core.corpus.activity import Activity, Work

NOON = datetime(2026, 3, 2, 12)


def test_work_is_added_to_version_1_and_breaks_are_not_counted():
    activity = Activity()
    activity.path.parent.mkdir()
    shutil.copy(Path(__file__).parents[1] / "fixtures" / "activity-v1.json", activity.path)
    for minutes, words in ((0, 0), (2, 50), (60, 30)):
        activity.record("letters.mrg", NOON + timedelta(minutes=minutes), words=words, fixes=6)
    activity.save()
    work = Activity().days()["2026-03-02", "letters.mrg"]
    assert (work, work.words_per_hour, work.fixes_per_100_words) == (Work(1920, 20, 480, 48), 900, 10)


def test_a_newer_record_is_left_alone():
    activity = Activity()
    activity.path.parent.mkdir()
    activity.path.write_text('{"format_version": 2}')
    activity.record("a.mrg", NOON, fixes=1)
    with pytest.raises(InputError, match="newer"):
        activity.save()
    assert activity.path.read_text() == '{"format_version": 2}'


def test_a_spreadsheet_takes_no_name_for_a_formula(tmp_path):
    write_csv(tmp_path / "a.csv", [["=1+1", " @x", "þ,\n", -2]])
    with open(tmp_path / "a.csv", encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [["'=1+1", "' @x", "þ,\n", "-2"]]
