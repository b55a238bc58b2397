import pytest
from PySide6.QtTest import QTest

from app.features.second_opinion.feature import panel
from app.processes.parser_client import State
from parser_core import Forbid, Require
from tests.app.driver import LEFT, PLAIN, Driver
from tests.fake_parser import COMMAND

FLAT = "( (S (NP-SBJ-1 (DT the) (NN goat)) (VBD slept) (NP (-NONE- *-1)) (IN near) (NP (DT a) (NN ferry))))"
AGREED = "( (S (NP (DT a) (NN moth)) (VP (VBD sat) (PP (IN on) (NP (DT the) (NN kettle))))))"
PLAIN_TREE = "( (S (NP (DT a) (NN moth)) (VBD sat) (IN on) (NP (DT the) (NN kettle))))"
FOREIGN = "( (IP (PRO-N hún) (VBDI svaf) (P hjá) (N-D ferju)))"
REFUSED = "( (S (NN REFUSED) (VBD sat) (IN on) (NN it)))"


class OpinionDriver(Driver):
    @property
    def panel(self):
        return panel(self.window.editor)

    @property
    def marks(self):
        return [(mark.start, mark.end, mark.text) for mark in self.canvas.marks() if mark.colour == "index"]

    def hear(self):
        self.wait(lambda: not self.panel.opinion.is_waiting)

    def click_row(self, rows, row):
        QTest.mouseClick(rows.viewport(), LEFT, PLAIN, rows.visualItemRect(rows.item(row)).center())


@pytest.fixture
def start(qtbot, tmp_path):
    drivers = []

    def open_window(command=COMMAND):
        drivers.append(OpinionDriver(qtbot, command))
        drivers[-1].open(tmp_path / "trees.mrg", "\n".join([FLAT, AGREED, PLAIN_TREE, FOREIGN, REFUSED]))
        return drivers[-1]

    yield open_window
    for driver in drivers:
        driver.close()


@pytest.fixture
def editor(start):
    editor = start()
    editor.press("F9")
    editor.hear()
    return editor


def test_it_has_its_own_worker_only_while_it_is_on(start):
    editor = start()
    second = editor.panel.opinion.client
    assert (second.state, editor.marks) == (State.STOPPED, [])
    editor.press("F9")
    editor.hear()
    assert second.process_id not in (0, editor.client.process_id)
    assert editor.marks == [(2, 6, "2nd: VP?"), (3, 6, "2nd: PP?")]
    assert [(row.meaning, row.aside) for row in editor.panel.trees.choices] == [
        ("2 disagreements", "66%"),
        ("1 disagreement", "24%"),
        ("as on screen", "9%"),
    ]
    editor.press("F4", "F9")
    assert (second.process_id, editor.marks, editor.window.editor.assistant.advice.previewed) == (0, [], None)


def test_a_whole_tree_is_previewed_taken_and_undone_and_loses_nothing(editor):
    before = editor.tree
    editor.press("Shift+F4")
    previewed = editor.canvas.tree_layout.tree
    assert editor.tree == before != previewed
    editor.press("Y")
    assert editor.tree == previewed
    for kept in ("(NP-SBJ-1 ", "(-NONE- *-1)", "(VP (VBD slept)", "(PP-LOC (IN near)"):
        assert kept in editor.text
    assert set(editor.session.fixes) == {Require(2, 6, "VP"), Require(3, 6, "PP")}
    editor.press("Ctrl+Z")
    assert (editor.tree, editor.session.fixes) == (before, ())


def test_the_keys_go_round_the_trees_that_differ_and_escape_ends_the_preview(editor):
    seen = []
    for _ in range(3):
        editor.press("Shift+F4")
        seen.append((editor.panel.trees.currentRow(), (3, 6) in editor.canvas.tree_layout.tree.chains()))
    assert seen == [(0, True), (1, False), (0, True)]
    editor.press("Esc")
    assert editor.canvas.tree_layout.tree == editor.tree


def test_one_disagreement_is_taken_and_another_left_for_good(editor):
    editor.press("F4", "F4", "Y")
    editor.hear()
    assert (3, 6, "PP") in editor.tree.brackets()
    assert editor.marks == [(2, 6, "2nd: VP?")]
    editor.press("F4", "R")
    editor.hear()
    assert (editor.marks, editor.session.fixes) == ([], (Require(3, 6, "PP"), Forbid(2, 6)))


def test_the_mouse_takes_a_bracket_or_a_lower_tree(editor):
    assert not editor.panel.take_part.isEnabled()
    editor.click_row(editor.panel.parts, 1)
    QTest.mouseClick(editor.panel.take_part, LEFT)
    assert editor.session.fixes == (Require(3, 6, "PP"),)
    editor.press("Ctrl+Z")
    editor.hear()
    editor.click_row(editor.panel.trees, 1)
    QTest.mouseClick(editor.panel.take_tree, LEFT)
    assert editor.session.fixes == (Require(2, 6, "VP"),)


def test_a_tree_without_function_tags_gets_none(editor):
    editor.press("J", "J", "Shift+F4")
    editor.hear()
    editor.press("Y")
    assert "(PP (IN on)" in editor.text


def test_editing_goes_on_while_it_thinks_and_a_late_answer_is_dropped(start, espalier_home):
    editor, gate = start(), espalier_home / "hold-opinions"
    gate.touch()
    editor.press("F4")
    editor.wait(lambda: editor.panel.lists.reason.text() == "Parsing…")
    editor.click("slept")
    editor.type("VP\n")
    editor.settle()
    assert (2, 3, "VP") in editor.tree.brackets()
    editor.press("J")
    gate.unlink()
    editor.hear()
    assert (editor.marks, editor.window.editor.assistant.advice.previewed) == ([], None)
    editor.press("F4")
    assert "agrees with this tree" in editor.message


def test_it_says_why_it_has_no_opinion(editor):
    editor.press("Ctrl+End")
    editor.hear()
    assert editor.panel.lists.reason.text().endswith("<b>no</b> parse")
    editor.press("K", "F4")
    assert "knows few of this sentence’s tags" in editor.message
    assert editor.marks == []


def test_another_model_can_be_chosen_after_one_fails_and_all_is_remembered(editor, start, espalier_home):
    editor.panel.opinion.choose_model("broken")
    editor.hear()
    assert "the model is damaged" in editor.panel.lists.reason.text()
    assert editor.client.state is State.READY
    editor.press("Ctrl+K")
    editor.type("model for the second\n")
    editor.type("lc-discr\n")
    editor.hear()
    assert editor.panel.opinion.client.info["name"] == "lc-discriminative"
    editor.window.close_now()
    assert editor.panel.opinion.client.process_id == 0
    again = start()
    again.hear()
    assert (again.panel.model_button.text(), len(again.marks)) == ("lc-discriminative", 2)


def test_the_embedded_parser_starts_when_asked_and_mends_a_flat_tree(start):
    editor = start(None)
    assert not editor.panel.opinion.is_on
    editor.press("Shift+F4")
    editor.hear()
    assert len(editor.panel.trees.choices) == 8
    editor.press("Y")
    assert {(2, 6, "VP"), (3, 6, "PP")} <= set(editor.tree.brackets())


def test_it_follows_the_chosen_edition_of_the_scheme(editor):
    second = editor.panel.opinion.client
    editor.window.editor.actions.run("scheme_ptb1995")
    editor.wait(lambda: second.setup.edition == "ptb1995" and second.state is State.READY)
    assert second.model == "lc-generative"
