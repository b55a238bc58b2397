"""Everything that a treebank holds, edited by key and mouse."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from app.commands import opening, saving
from parser_core import Require
from parser_core.basics.folders import recovery_folder
from tests.app.driver import RIGHT

TREE = "( (S (NP-SBJ (DT The) (NN cat)) (VP (VBD saw) (NP (NNS birds)) (PP (IN in) (NML (NNS trees)))) (. .)) )\n"
ICELANDIC = "( (IP-MAT (NP-SBJ (PRO-N Hún-hún)) (VBDI sá-sjá) (NP-OB1 (N-A hest-hestur))) (ID SAGA,.1))\n"


@pytest.fixture
def tree(editor, tmp_path):
    editor.path = editor.open(tmp_path / "cats.mrg", TREE + "( (S (NN Rain) (VP (VBD fell))) )\n")
    return editor


def test_arrow_keys_move_through_words_brackets_and_levels(tree):
    def after(*keys):
        tree.press(*keys)
        return tree.session.selection.label, tree.session.selection.span

    assert after("Right") == ("NN", (1, 2))
    assert after("Up", "Up") == ("S", (0, 7))
    assert after("Down", "Down") == ("NN", (1, 2))
    assert after("Up", "Right") == ("NP", (3, 4))
    assert after("Shift+Right") == ("PP", (3, 6))
    assert after("Up") == ("VP", (2, 6))
    assert after("Shift+Down") == ("PP", (4, 6))
    assert after("End") == (".", (6, 7))


def test_function_tags_toggle_on_one_key_or_by_name(tree):
    tree.click("PP")
    tree.type("2f+loc\n")
    assert "(PP-TMP-LOC " in tree.text
    tree.type("2")
    assert "(PP-LOC " in tree.text and len(tree.session.history.steps) == 3


def test_a_control_click_inserts_a_trace_of_the_selected_antecedent(tree):
    tree.click("NP-SBJ")
    tree.click("saw", modifier=Qt.KeyboardModifier.ControlModifier, across=0.9)
    assert "(NP-SBJ-1 " in tree.text and "(VBD saw) (NP (-NONE- *-1))" in tree.text
    [arc] = tree.canvas.tree_layout.arcs
    assert (arc.source.text, arc.target.label) == ("*-1", "NP-SBJ-1")
    tree.press("Ctrl+Z")
    assert tree.text == TREE.strip().replace(") )", "))")


def test_an_empty_element_is_inserted_changed_moved_and_deleted_by_keys(tree):
    original = tree.tree
    tree.press("Up", "M", "Down", "Right", "Right")
    tree.type("*t\n")
    assert "(VBD saw) (NP (-NONE- *T*-1))" in tree.text
    tree.press("Down", "F2")
    tree.type("ich\n[")
    assert "(VP (NP (-NONE- *ICH*-1)) (VBD saw)" in tree.text
    tree.type("x")
    assert tree.tree == original


def test_gap_indices_link_a_held_bracket_to_the_selection(tree):
    tree.click("NP")
    tree.type("m")
    tree.click("NML")
    tree.type("+")
    assert "(NP-1 " in tree.text and "(NML=1 " in tree.text
    assert [arc.is_gap for arc in tree.canvas.tree_layout.arcs] == [True]
    tree.type("-")
    assert tree.canvas.tree_layout.arcs == []


def test_a_unary_chain_is_added_and_one_link_removed(tree):
    tree.click("VP")
    tree.type("^SBAR\n")
    tree.settle()
    assert tree.tree.chains()[2, 6] == ("SBAR", "VP")
    tree.press("Down", "X")
    tree.settle()
    assert tree.tree.chains()[2, 6] == ("SBAR",)


@pytest.mark.parametrize("gesture", ["drag", "right click", "keys"])
def test_a_bracket_moves_to_another_parent(tree, gesture):
    tree.click("PP")
    if gesture == "drag":
        tree.drag(tree.point("PP"), tree.point("NP"))
    elif gesture == "right click":
        tree.click("NP", RIGHT)
    else:
        tree.press("M", "Left", "M")
    assert "(NP (NP (NNS birds)) (PP " in tree.text


def test_a_range_of_sisters_moves_together(tree):
    tree.click("NP")
    tree.click("PP", modifier=Qt.KeyboardModifier.ShiftModifier)
    tree.click("S", RIGHT)
    assert tree.tree.chains()[2, 3] == ("VP",)


def test_a_move_that_would_reorder_words_is_refused(tree):
    tree.click("PP")
    tree.click("NP-SBJ", RIGHT)
    assert "order of the words" in tree.message and not tree.session.history.steps


def test_a_right_click_with_nothing_chosen_opens_a_menu_and_moves_nothing(tree):
    tree.click("S", RIGHT)
    menu = tree.canvas.findChild(QMenu)
    assert tree.window.editor.actions["remove"] in menu.actions() and not tree.session.history.steps
    menu.close()


def test_fixes_follow_the_words_through_corrections_splits_and_merges(tree):
    tree.click("NML")
    tree.type("b")
    tree.click("cat")
    tree.press("F2")
    tree.type("tomcat\n/")
    tree.press("Left", "Left", "Left", "Space", "Return")
    assert tree.tree.words[:3] == ["The", "tom", "cat"] and Require(6, 7, "NML") in tree.session.fixes
    tree.type("_")
    assert tree.tree.words[1] == "tomcat" and Require(5, 6, "NML") in tree.session.fixes


def test_sentences_split_and_merge_and_undoing_everything_restores_the_bytes(tree):
    original = tree.path.read_bytes()
    tree.click("saw")
    tree.press("Ctrl+/", "J", "Ctrl+Shift+J", "Ctrl+S")
    assert [len(sentence.words) for sentence in tree.session.document] == [2, 7]
    tree.press("Ctrl+Shift+Del")
    assert tree.window.sentence_list.model.rowCount() == 1
    tree.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z", "Ctrl+S")
    assert tree.path.read_bytes() == original and tree.window.sentence_list.model.rowCount() == 2


def test_bracket_text_matches_brackets_locates_errors_and_applies_as_one_step(tree):
    panel = tree.window.bracket_panel
    tree.press("Ctrl+T", "Ctrl+A")
    tree.type("(S (NN Snow)")
    assert len(panel.text_box.extraSelections()) == 3
    assert panel.problem.text() == "Line 1, column 1: a closing bracket is missing"
    tree.press("Ctrl+Return")
    assert not tree.session.history.steps
    tree.press("End")
    tree.type(")")
    tree.press("Ctrl+Return")
    assert tree.text == "(S (NN Snow))" and len(tree.session.history.steps) == 1 and tree.canvas.hasFocus()


def test_bracket_text_with_an_error_is_kept_with_its_sentence(tree):
    tree.press("Ctrl+T", "Ctrl+End")
    tree.type("(oops")
    tree.press("F6", "J")
    assert "oops" not in tree.window.bracket_panel.text_box.toPlainText()
    tree.press("K")
    assert "oops" in tree.window.bracket_panel.text_box.toPlainText()
    tree.window.close()
    assert "bracket text" in tree.answer("Cancel") and tree.window.isVisible()


def test_bracket_text_with_an_error_is_recovered_after_a_crash(tree, launch):
    tree.press("J", "Ctrl+T", "Ctrl+End")
    tree.type("(oops")
    document = tree.session.document
    tree.wait(
        lambda: any(b"(oops" in file.read_bytes() for file in recovery_folder().glob("*/journal.jsonl"))
    )
    document.close(keep_recovery=True)

    later = launch()
    opening.start(later.window.editor, [tree.path])
    assert "cats.mrg" in later.answer("Recover")
    panel = later.window.bracket_panel
    assert (
        later.session.index == 1 and panel.text_box.toPlainText().endswith("(oops") and panel.problem.text()
    )
    later.press("Esc")
    assert not later.session.has_typing


def test_a_damaged_tree_is_mended_in_the_bracket_text(editor, tmp_path):
    path = editor.open(tmp_path / "a.mrg", "(S (NP (NN no\u00a0gap) (VP (VBD fell)))\n(S (NN b))\n")
    assert editor.canvas.tree_layout is None and "closing bracket" in editor.canvas.placeholder
    editor.press("Ctrl+T", "Ctrl+End")
    editor.type(")")
    editor.press("Ctrl+S")
    assert editor.tree.words == ["no\u00a0gap", "fell"]
    assert path.read_text(encoding="utf-8").count(")") == 7


def test_an_index_that_loses_its_bracket_is_flagged_until_dismissed(editor, tmp_path):
    editor.open(tmp_path / "a.mrg", "(S (NP-1 (DT a) (NN b)) (VP (VBD c) (NP (-NONE- *-1))))")
    editor.click("NP-1")
    editor.type("x")
    editor.settle()
    assert "*-1" in editor.text and "1" in editor.window.notices.sentence.label.text()
    editor.press("Ctrl+.")
    assert editor.session.sentence.notice == ""


def test_a_folded_bracket_takes_one_column_and_the_keys_step_over_it(tree):
    tree.click("VP")
    tree.type("z")
    assert [box.text for box in tree.canvas.tree_layout.columns] == ["The", "cat", "saw … trees", "."]
    tree.press("End", "Left")
    assert tree.session.selection.label == "VP"
    tree.press("Down")
    assert len(tree.canvas.tree_layout.columns) == 7


def test_english_trees_in_another_scheme_are_left_alone(editor, tmp_path):
    editor.open(tmp_path / "tale.psd", "( (IP-MAT (NP-SBJ (PRO She)) (VBD saw) (NP-OB1 (D a) (N horse))))\n")
    assert "knows few" in editor.window.editor.banner.label.text() and not editor.session.will_redecode


def test_a_historical_treebank_brings_its_own_labels_keys_and_empty_elements(editor, tmp_path):
    path = editor.open(tmp_path / "saga.psd", ICELANDIC)
    assert "Icelandic" in editor.session.parser_bar and not editor.session.will_redecode
    editor.click("NP-OB1")
    editor.type(str(editor.session.vocabulary.keyed_function_tags().index("OB1") + 1))
    editor.type("I")
    assert editor.window.editor.prompt.list.choices[0].meaning == "clause"
    editor.press("Esc")
    editor.type("econ NP-SBJ\n")
    editor.press("Ctrl+S")
    assert path.read_text(encoding="utf-8") == ICELANDIC.replace("(NP-OB1", "(NP-SBJ *con*) (NP")


AWKWARD = {
    "no words": "( (CODE <SIDE_A>) )",
    "only empty elements": "( (S (NP-SBJ (-NONE- *)) (VP (-NONE- *?*))) )",
    "no tags or wrapper": "(S (NP the cat) (VP sat))",
    "one leaf": "(NN cat)",
    "metadata": "( (METADATA (DATE (YEAR 1700))) (S (NN a) (CODE x) (,)) (ID b))",
    "deep": "(S " * 61 + "(NN a) (NN b)" + ")" * 61,
    "damaged": "(S (NN a)",
}


@pytest.mark.parametrize("name", AWKWARD)
def test_every_tree_action_works_or_refuses_on_awkward_trees_and_all_undoes(editor, tmp_path, name):
    path = editor.open(tmp_path / "a.mrg", AWKWARD[name] + "\n(S (NN next))\n")
    original, actions = path.read_bytes(), editor.window.editor.actions
    for approach in ("last_word", "up"):
        for action in actions.table.values():
            if action.on_tree and action.id != "keys":
                editor.session.go_to(0)
                actions[approach].trigger()
                actions[action.id].trigger()
                if editor.window.editor.prompt.question:
                    editor.type("\n")
                    editor.window.editor.prompt.dismiss()
                if editor.session.history.last_done:
                    editor.canvas.grab()
                while editor.session.history.last_done:
                    editor.session.undo()
    editor.settle()
    saving.save(editor.window.editor)
    assert path.read_bytes() == original


def test_a_sentence_beyond_the_parsers_limit_stays_editable(editor, tmp_path):
    (tmp_path / "long.txt").write_text("word " * 1001)
    opening.open_paths(editor.window.editor, [tmp_path / "long.txt"], tokenized=True)
    editor.settle()
    assert "limit is 1,000" in editor.window.header.state.text()
    editor.press("End", "Shift+Left")
    editor.type("NP\n")
    assert editor.tree.brackets() == [(999, 1001, "NP")]
    assert editor.canvas.viewport().rect().contains(editor.point("NP"))
