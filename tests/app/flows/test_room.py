"""The panels leave the room to the sentence."""

import base64

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QCheckBox, QToolBar

from app.session.settings import Settings

TREES = "(S (NP (DT The) (NN cat)) (VP (VBD sat)))\n"


@pytest.fixture
def opened(editor, tmp_path):
    editor.window.resize(1366, 730)
    editor.open(tmp_path / "a.mrg", TREES)
    return editor


def open_panels(driver):
    return {name for name, panel in driver.window.editor.panels.items() if not panel.isHidden()}


def test_panels_with_nothing_to_show_are_away(editor, tmp_path):
    assert open_panels(editor) == set()
    editor.open(tmp_path / "a.mrg", TREES)
    assert open_panels(editor) == {"sentences", "text"}
    width = editor.canvas.width()
    editor.press("Up", "B")
    editor.settle()
    assert "suggestions" in open_panels(editor) and editor.canvas.width() == width


def test_search_and_the_other_lists_take_nothing_from_the_tree(opened):
    size = opened.canvas.size()
    for name in ("search", "problems", "review"):
        opened.window.editor.show_panel(name)
        QApplication.processEvents()
        assert opened.canvas.size() == size


@pytest.mark.parametrize("key", ["F11", "Ctrl+Shift+H"])
def test_the_sentence_takes_the_whole_window_and_gives_it_back(opened, key):
    opened.window.editor.panels["text"].close()
    opened.press(key)
    opened.wait(lambda: opened.canvas.width() == opened.window.width())
    assert not opened.window.findChild(QToolBar).isVisible()
    opened.press(key)
    assert open_panels(opened) == {"sentences"} and opened.window.findChild(QToolBar).isVisible()


def test_panels_that_were_only_away_are_there_at_the_next_start(launch, tmp_path):
    first = launch()
    first.press("F11")
    first.window.close_now()
    second = launch()
    second.open(tmp_path / "a.mrg", TREES)
    assert open_panels(second) == {"sentences", "text"} and second.window.findChild(QToolBar).isVisible()


def test_an_arrangement_of_the_first_version_is_kept_but_search_leaves_the_bottom(launch):
    old, areas = launch().window, Qt.DockWidgetArea
    old.addDockWidget(areas.RightDockWidgetArea, old.editor.panels["text"])
    old.addDockWidget(areas.BottomDockWidgetArea, old.editor.panels["search"])
    Settings().set("panels", base64.b64encode(old.saveState().data()).decode())
    new = launch().window
    places = [new.dockWidgetArea(new.editor.panels[name]) for name in ("text", "search")]
    assert places == [areas.RightDockWidgetArea, areas.LeftDockWidgetArea]


def test_an_empty_check_box_stands_out_in_the_dark_theme(editor):
    editor.window.editor.actions.run("theme_dark")
    image = QCheckBox(editor.window).grab().toImage()
    shades = [image.pixelColor(x, image.height() // 2).lightness() for x in range(image.width())]
    assert max(shades) - min(shades) > 100


def test_suggestions_do_not_cover_the_current_sentence_in_the_list(editor, tmp_path):
    editor.window.resize(1366, 730)
    editor.open(tmp_path / "a.mrg", TREES * 60)
    editor.session.go_to(40)
    view = editor.window.sentence_list.view
    height = view.height()
    editor.press("Up", "B")
    editor.wait(lambda: view.height() < height)
    assert view.viewport().rect().contains(view.visualRect(view.model().index(40)))


def test_the_current_problem_is_shown_whole_in_the_narrow_column(editor, tmp_path):
    (tmp_path / "espalier.toml").write_text(f"[rules]\n'{'a long name ' * 12}' = 'NP'\n")
    editor.open(tmp_path / "a.mrg", TREES * 2)
    editor.press("F7")
    view = editor.window.editor.panels["problems"].widget().view
    editor.wait(lambda: len(view.rows_model.rows) == 2)
    view.make_current(1)
    assert view.rowHeight(1) > view.rowHeight(0) + view.fontMetrics().height()
    view.make_current(0)
    assert view.rowHeight(0) > view.rowHeight(1)


def test_closing_a_panel_brings_back_the_sentences(editor, tmp_path):
    editor.open(tmp_path / "a.mrg", TREES)
    panels = editor.window.editor.panels
    editor.press("F7")
    editor.wait(lambda: panels["sentences"].visibleRegion().isEmpty())
    panels["problems"].close()
    editor.wait(lambda: not panels["sentences"].visibleRegion().isEmpty())


def test_the_sentences_before_and_after_are_written_out_even_in_a_filtered_list(editor, tmp_path):
    editor.window.resize(1366, 730)
    editor.open(tmp_path / "a.mrg", ("(S " + "(NN gardening) " * 12 + ")\n") * 5)
    view = editor.window.sentence_list.view
    editor.session.go_to(2)
    editor.press("!")
    far, before, current, after, _ = map(view.rowHeight, range(5))
    assert before == current == after > 2 * view.fontMetrics().height() > far
    editor.session.arrange(False, "flagged")
    assert view.model().rowCount() == 1 and view.rowHeight(0) > 2.5 * current


def test_suggestions_leave_most_of_the_column_to_a_list_of_results(opened):
    opened.press("Up", "B", "Ctrl+F")
    panels = opened.window.editor.panels
    opened.wait(lambda: panels["search"].height() > 2 * panels["suggestions"].height() > 0)
