"""A banner stays only as long as its cause."""

import pytest

from app.commands import opening

PASSIVE = "(S (NP-SBJ-1 (DT The) (NN cat)) (VP (VBD was) (VP (VBN fed) (NP (-NONE- *-1)))))\n"


@pytest.fixture
def opened(editor, tmp_path):
    editor.open(tmp_path / "a.mrg", PASSIVE)
    return editor


@pytest.mark.parametrize("key", ["X", "-"])
def test_an_index_that_the_user_takes_away_is_only_mentioned(opened, key):
    opened.click("*-1")
    opened.press(key)
    opened.settle()
    assert "Index 1 is gone" in opened.message and not opened.session.sentence.notice


def test_a_notice_goes_when_all_that_was_lost_is_back_and_returns_with_undo(opened):
    opened.press("Ctrl+R", "Up", "X")
    assert "no antecedent" in opened.session.sentence.notice
    opened.press("Home", "Shift+Right")
    opened.type("NP-SBJ\n")
    assert opened.session.sentence.notice
    opened.type("=1\n")
    opened.settle()
    assert opened.text == PASSIVE.strip() and opened.window.notices.sentence.isHidden()
    opened.press("Ctrl+Z")
    assert opened.session.sentence.notice


def test_the_samples_greeting_goes_once_it_is_a_file(editor, tmp_path):
    opening.open_sample(editor.window.editor)
    editor.press("Ctrl+S")
    assert editor.window.editor.banner.isVisible()
    editor.choose_file(tmp_path / "mine.mrg")
    editor.wait(editor.window.editor.banner.isHidden)
