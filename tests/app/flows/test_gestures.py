"""One decision is one gesture and one undo step, by keyboard and by mouse."""

import pytest

from parser_core.formats.brackets.reader import parse_tree
from tests.edits.gesture_examples import tree_of

HIGH = "[S [NP-SBJ we] [VP saw [NP the man] [PP with [NP hats]]]]"
LOW = "[S [NP-SBJ we] [VP saw [NP [NP the man] [PP with [NP hats]]]]]"


@pytest.fixture
def opened(launch, tmp_path):
    """Opens a tree with re-decoding off, and selects a span."""
    driver = launch()

    def open_tree(text, span, name="a.mrg"):
        driver.open(tmp_path / name, f"{tree_of(text) if text[0] == '[' else text}\n")
        driver.session.settings.set("redecode", False)
        driver.session.go_to(0, span=span)
        driver.canvas.setFocus()
        return driver

    return open_tree


def test_a_phrase_is_attached_by_its_hosts_digit_by_the_arrows_or_by_a_drag(opened):
    driver = opened(HIGH, (4, 6))
    for gesture in (
        lambda: driver.type("a1"),
        lambda: driver.press("Ctrl+Down"),
        lambda: driver.drag(driver.point("PP"), driver.point("man")),
    ):
        gesture()
        assert driver.tree == tree_of(LOW) and driver.message == "Attach to NP “the man”"
        driver.press("Ctrl+Z")
        assert driver.tree == tree_of(HIGH) and not driver.session.fixes
    driver.press("Ctrl+Down", "Ctrl+Up")
    assert driver.tree == tree_of(HIGH) and driver.session.selection.label == "PP"


def test_a_drag_from_inside_selected_words_selects_anew_along_them_and_carries_them_upwards(opened):
    driver = opened("[S [NP-SBJ we] [VP saw [NP the] tall old man today]]", (3, 5))
    driver.drag(driver.point("tall"), driver.point("man"))
    assert driver.session.selection.span == (3, 6)
    driver.drag(driver.point("old"), driver.point("NP"))
    assert driver.tree == tree_of("[S [NP-SBJ we] [VP saw [NP the tall old man] today]]")


def test_the_projects_scheme_says_where_to_adjoin_and_what_to_call_unlike_conjuncts(opened, tmp_path):
    (tmp_path / "espalier.toml").write_text('adjoining = ["ADJP"]\nunlike_conjuncts = "MIX"\n')
    driver = opened("[S [VP saw [NP men] and [ADJP old] [PP with [NP hats]]]]", (4, 6))
    driver.press("Ctrl+Down")
    driver.session.go_to(0, span=(1, 6))
    driver.type("&")
    assert driver.tree == tree_of("[S [VP saw [MIX [NP men] and [ADJP [ADJP old] [PP with [NP hats]]]]]]")


def test_a_function_tag_replaces_its_rival_unless_a_plus_is_typed(opened):
    driver = opened("[S [NP-SBJ we] [VP left [ADVP-MNR soon]]]", (2, 3))
    driver.type("f")
    assert [choice.name for choice in driver.window.editor.prompt.list.choices[:2]] == ["MNR", "TMP"]
    driver.type("tmp\n")
    assert driver.session.selection.label == "ADVP-TMP" and "in place of MNR" in driver.message
    driver.type("f+loc\n")
    assert driver.session.selection.label == "ADVP-TMP-LOC"


def test_an_empty_wh_phrase_takes_its_trace_along_in_one_undo_step(opened):
    whole = "[NP [NP soup] [SBAR [WHNP-1 0] [S [NP-SBJ we] [VP ate [NP *T*-1]]]]]"
    driver = opened(whole, (1, 1))
    driver.type("x")
    assert driver.tree == tree_of("[NP [NP soup] [SBAR [S [NP-SBJ we] [VP ate]]]]")
    assert not driver.session.sentence.notice
    driver.press("Ctrl+Z")
    assert driver.tree == tree_of(whole)


def test_what_the_parser_would_change_outside_a_repair_is_offered_and_taken_by_a_key(launch, tmp_path):
    driver = launch(real=True)
    text = "(NP (NP (DT The) (JJ old) (NN man)) (NP (DT the) (NNS boats)) (. .))"
    driver.open(tmp_path / "a.mrg", text + "\n")
    driver.click("man")
    driver.type("tVBP\n")
    driver.settle()
    advice = driver.window.editor.assistant.advice
    assert driver.tree.brackets()[0] == parse_tree(text).brackets()[0] and (2, 5) not in driver.tree.chains()
    assert advice.offered and "would also" in driver.message
    driver.type("y")
    assert driver.tree.chains()[2, 5] == ("VP",) and not advice.offered
