from collections import Counter

from PySide6.QtCore import QPoint
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest

from app.features.help.key_sheet import KeySheet
from app.features.installed import all_actions
from app.widgets.theme import DARK, LIGHT, current_theme
from docs.write_keys import PAGE, keys_page
from parser_core.models.format import available_models
from tests.app.driver import LEFT, PLAIN


def test_the_manuals_key_page_is_that_of_the_actions_table():
    assert PAGE.read_text(encoding="utf-8") == keys_page(), "run: python -m docs.write_keys"


def test_no_key_or_name_is_used_twice_and_every_key_is_real(qapp):
    keys = [QKeySequence(key).toString() for action in all_actions() for key in action.keys]
    names = [action.id for action in all_actions()]
    assert all(keys) and [name for name, count in Counter(keys + names).items() if count > 1] == []


def test_the_palette_runs_an_action_by_name(editor):
    editor.press("Ctrl+K")
    editor.type("dark\n")
    assert current_theme() is DARK
    editor.press("Ctrl+K")
    editor.type("light theme\n")
    assert current_theme() is LIGHT


def test_a_key_changed_in_the_key_sheet_is_taken_from_its_old_action_and_remembered(editor, launch, tmp_path):
    editor.type("?")
    sheet = editor.dialog(KeySheet)
    editor.wait(sheet.isActiveWindow)
    sheet.tree.setCurrentItem(sheet.rows["flag"])
    sheet.tree.itemActivated.emit(sheet.rows["flag"], 0)
    editor.press("J")
    editor.wait(lambda: "Next sentence" in sheet.message.text())
    sheet.close()
    again = launch()
    again.open(tmp_path / "a.mrg", "(S (NN a))\n(S (NN b))")
    again.press("J")
    assert (again.session.index, again.session.sentence.status) == (0, "flagged")


def test_the_model_menu_offers_every_model_and_the_choice_is_remembered(editor):
    menu = editor.window.editor.actions.menu("Model/Use a model")
    menu.aboutToShow.emit()
    assert len(menu.actions()) == len(available_models())
    menu.actions()[[entry.name for entry in available_models()].index("lc-generative")].trigger()
    editor.settle()
    assert editor.window.editor.settings.get("model", "") == editor.client.info["name"] == "lc-generative"


def test_the_overview_zoom_fit_and_the_iobes_switch(editor, tmp_path):
    editor.open(tmp_path / "a.mrg", "(S " + "(NP (DT the) (NN word)) " * 200 + ")")
    canvas = editor.canvas
    editor.press("Ctrl+3")
    assert canvas.zoom >= 0.8 and canvas.horizontalScrollBar().maximum() > 0
    corner = canvas.viewport().rect().bottomRight()
    QTest.mouseClick(canvas.viewport(), LEFT, PLAIN, corner - QPoint(22, 15))
    assert canvas.horizontalScrollBar().value() > 0.9 * canvas.horizontalScrollBar().maximum()
    editor.press("Ctrl+9")
    assert canvas.horizontalScrollBar().maximum() == 0
    fitted, bottom = canvas.zoom, canvas.tree_layout.bottom
    editor.press("Ctrl+=", "Ctrl+I")
    assert canvas.zoom > fitted and canvas.tree_layout.bottom > bottom


def test_the_trees_keys_do_nothing_under_an_open_menu(editor, tmp_path):
    editor.open(tmp_path / "a.mrg", "(S (NP (DT the) (NN word)) (VP (VBD fell)))")
    editor.click("NP")
    before, menu = editor.text, editor.window.editor.actions.menu("File")
    menu.popup(editor.window.geometry().center())
    QTest.keyClick(editor.window.windowHandle(), "x")  # as the window system sends it
    assert editor.text == before
    menu.close()
    editor.activate()
    editor.press("X")
    assert editor.text != before
