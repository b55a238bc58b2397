"""The same work in each of the three views."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from app.canvas.look import Look, Mark
from app.canvas.views import VIEWS
from parser_core.trees.wordless import NodeName
from tests.app.canvas.test_layouts import random_tree
from tests.app.driver import LEFT, PLAIN, RIGHT

TREE = (
    "( (S (NP-SBJ (DT The) (NN cat)) (VP (VBD saw) (NP (NNS birds)) (PP (IN in) (NP-LOC (NNS trees))) "
    "(ADVP (-NONE- *?*))) (. .)) )\n"
)


@pytest.fixture
def tree(editor, tmp_path):
    editor.open(tmp_path / "cats.mrg", TREE)
    editor.window.editor.settings.set("redecode", False)
    return editor


@pytest.fixture(params=VIEWS)
def shown(tree, request):
    tree.window.editor.actions.run(f"view_{request.param}")
    return tree


def visited(driver, *keys):
    found = []
    for key in keys:
        driver.press(key)
        box = driver.canvas.selected_box()
        found.append(box.text or box.label)
    return found


def test_one_key_goes_round_the_views_and_keeps_the_selection_in_sight(editor, tmp_path):
    editor.open(tmp_path / "long.mrg", str(random_tree(1)))
    editor.press("End", "Up")
    selection = editor.session.selection
    for view in ("outline", "diagram", "levels"):
        editor.type("v")
        assert editor.canvas.options.view == view and editor.session.selection == selection
        assert editor.canvas.rect_of(editor.canvas.selected_box()).intersects(editor.canvas.viewport().rect())


def test_arrow_keys_go_by_lines_in_the_outline(tree):
    tree.press("Ctrl+2")
    assert visited(tree, "Down", "Down", "Left", "Left", "Down", "Right", "Right", "Right", "Up") == [
        *("saw", "birds", "NP", "VP", "NP", "birds", "PP", "in", "birds")
    ]


def test_arrow_keys_go_along_a_row_in_the_diagram(tree):
    tree.press("Ctrl+3")
    assert visited(tree, "Up", "Right", "Right", "Left", "Up", "Left", "Left", "Down") == [
        *("NP-SBJ", "VP", ".", "*?*", "ADVP", "PP", "NP", "birds")
    ]


def test_dragging_selects_words_moves_an_edge_and_moves_a_bracket(shown):
    shown.drag(shown.point("cat"), shown.point("birds"))
    assert shown.session.selection.span == (1, 4)
    shown.press("Home")
    shown.drag(shown.point("PP"), shown.point("NP"))
    assert (3, 6, "NP") in shown.tree.brackets()
    shown.press("Ctrl+Z")
    shown.drag(shown.point("NP", across=0.97), shown.point("trees", across=0.9))
    assert (3, 6, "NP") in shown.tree.brackets()


def test_a_word_and_an_empty_element_are_dragged_onto_a_bracket(shown):
    shown.drag(shown.point("in"), shown.point("NP"))
    assert "(NP (NNS birds) (IN in))" in shown.text
    shown.drag(shown.point("ADVP"), shown.point("NP-SBJ", across=0.9))
    assert "(NN cat) (ADVP (-NONE- *?*)))" in shown.text


def test_clicks_move_insert_a_trace_and_go_to_a_level(shown):
    shown.click("NP-SBJ")
    shown.click("birds", modifier=Qt.KeyboardModifier.ControlModifier, across=0.8)
    assert len(shown.canvas.tree_layout.arcs) == 1
    shown.press("Ctrl+Z")
    shown.click("PP")
    shown.click("NP", RIGHT)
    assert (3, 6, "NP") in shown.tree.brackets()
    beside = (QPoint(12, y) for y in range(shown.canvas.viewport().height()))
    number = next(point for point in beside if shown.canvas.level_at(point) == 4)
    QTest.mouseClick(shown.canvas.viewport(), LEFT, PLAIN, number + QPoint(0, 4))
    assert (shown.session.level, shown.session.selection.label) == (4, "VP")


def test_a_click_on_a_ban_selects_its_words_and_a_double_click_edits_what_is_under_it(shown):
    shown.click("PP")
    shown.press("X", "Home")
    canvas, layout = shown.canvas, shown.canvas.tree_layout
    [ban] = layout.marks
    QTest.mouseClick(canvas.viewport(), LEFT, PLAIN, canvas.from_layout(ban.rect).center().toPoint())
    assert shown.session.selection.span == (4, 6)
    for part, title in (("tag", "Tag of"), ("word", "Correct")):
        place = canvas.from_layout(layout.parts(layout.word_columns[1])[part])
        QTest.mouseDClick(canvas.viewport(), LEFT, PLAIN, place.center().toPoint())
        assert shown.window.editor.prompt.question.title.startswith(title)
        shown.press("Esc")


def test_a_handle_in_the_outline_folds_and_unfolds(tree):
    tree.press("Ctrl+2")
    for folded in ({(2, 6)}, set()):
        [handle] = (rect for box, rect in tree.canvas.tree_layout.handles.items() if box.label == "VP")
        QTest.mouseClick(
            tree.canvas.viewport(), LEFT, PLAIN, tree.canvas.from_layout(handle).center().toPoint()
        )
        assert tree.session.folded == folded


def test_every_mark_shows(shown):
    canvas, span, gap = shown.canvas, frozenset([(3, 4)]), frozenset([(6, 6)])
    looks = [
        *(Look(), Look(predicted=True), Look(level=2), Look(confidence={(3, 4): 0.5})),
        *(Look(pinned=span), Look(changed=span), Look(proposed=gap), Look(selected_span=(3, 4))),
        *(
            Look(pinned_tags=frozenset([1])),
            Look(changed_tags=frozenset([1])),
            Look(held=frozenset([(0, 0)])),
        ),
        Look(proposed=gap, empty_confidence={(0, 1, 3): 0.9}),
        *(Look(label_confidence={address: 0.5}) for address in [(0, 0), (0, 1), (0, 0, 1)]),
        *(Look(changed_function_tags=frozenset([(0, 0)])), Look(ghosts=(NodeName(3, 6, "NP"),))),
        Look(colours={"VP": "green"}),
    ]
    pictures = set()
    for look, marks in (*((look, []) for look in looks), (Look(), [Mark(0, 2, "NP?")])):
        canvas.set_look(look)
        canvas.set_overlay("test", marks)
        image = canvas.grab().toImage()
        pictures.add(hash(bytes(image.constBits())))
    assert len(pictures) == len(looks) + 1


@pytest.mark.parametrize("view", VIEWS)
def test_fit_shows_all_of_a_long_sentence_and_an_outline_never_scrolls_sideways(editor, tmp_path, view):
    editor.window.resize(1366, 730)
    editor.open(tmp_path / "long.mrg", str(random_tree(2)))
    editor.window.editor.actions.run(f"view_{view}")
    canvas = editor.canvas

    def whole():
        return [canvas.rect_of(box).toRect() for box in canvas.tree_layout.in_order]

    if view == "outline":
        for _ in range(2):
            assert canvas.zoom >= 1 and all(rect.right() < canvas.viewport().width() for rect in whole())
            editor.press("Ctrl+=", "Ctrl+=")
    editor.press("Ctrl+9")
    assert all(canvas.viewport().rect().contains(rect) for rect in whole())


def test_the_prompt_covers_none_of_the_words_that_it_asks_about(editor, tmp_path):
    editor.window.resize(1366, 744)
    editor.open(tmp_path / "long.mrg", str(random_tree(3, length=30)))
    canvas, prompt = editor.canvas, editor.window.editor.prompt
    for span in editor.tree.chains():
        editor.session.go_to(0, span=span)
        editor.press("L")
        covered = prompt.geometry().translated(-canvas.viewport().mapTo(editor.window, QPoint()))
        assert editor.window.rect().contains(prompt.geometry())
        assert not any(
            covered.intersects(canvas.from_layout(it).toRect()) for it in canvas.tree_layout.cover(*span)
        )
        editor.press("Esc")


HEBREW = "(S (NP (NN הכלב)) (VP (VB ראה) (NP (NN חתול)) (PP (IN בתוך) (NP (NN Paris)))))"


@pytest.mark.parametrize("view", VIEWS)
def test_a_hebrew_sentence_runs_from_right_to_left_and_the_keys_and_the_mouse_follow(editor, tmp_path, view):
    editor.open(tmp_path / "a.mrg", HEBREW)
    editor.window.editor.settings.set("redecode", False)
    editor.window.editor.actions.run(f"view_{view}")
    assert (
        editor.point("הכלב").x() > editor.point("Paris").x()
        and editor.point("S").x() > editor.point("PP").x()
    )
    editor.click("ראה")
    assert visited(editor, "Left")[0] in ("חתול", "NP")
    editor.click("ראה")
    editor.press("Shift+Left")
    assert editor.session.selection.span == (1, 3)
    editor.click("PP")
    editor.press("]")
    assert (2, 5, "PP") in editor.tree.brackets() and editor.tree.words[0] == "הכלב"


def test_a_drag_goes_from_one_line_of_levels_to_the_next(editor, tmp_path):
    words = [f"(NN word{number})" for number in range(24)]
    editor.open(tmp_path / "a.mrg", f"(S (NP {' '.join(words[:3])}) {' '.join(words[3:])})")
    editor.window.editor.settings.set("redecode", False)
    assert editor.point("word22").y() > editor.point("word1").y()
    editor.drag(editor.point("word1"), editor.point("word22"))
    assert editor.session.selection.span == (1, 23)
    editor.press("Home")
    editor.drag(editor.point("NP", across=0.99), editor.point("word21", across=0.9))
    assert (0, 22, "NP") in editor.tree.brackets()
    editor.press("Home")
    [later] = editor.canvas.box_of((0,)).later_pieces
    QTest.mouseClick(
        editor.canvas.viewport(), LEFT, PLAIN, editor.canvas.from_layout(later).center().toPoint()
    )
    assert editor.session.selection.label == "NP"
