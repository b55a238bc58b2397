"""The keys as they are bound on macOS. Its menu bar would fire any key that a menu's action holds."""

import pytest
from PySide6.QtGui import QAction, QKeySequence, QShortcut

from app.commands import mac_keys
from app.features.checks.review_panel import ReviewPanel
from app.features.help.key_sheet import KeySheet
from app.features.installed import all_actions

TREE = "(S (NP (DT The) (NN heron)) (VP (VBD left)))"
# Beside those that Espalier knows of: Spotlight, hiding, minimizing, screenshots, logging out and the like.
NEVER_ARRIVE = {
    *("Ctrl+Space", "Ctrl+Tab", "Ctrl+`", "Ctrl+H", "Ctrl+Alt+H", "Ctrl+M", "Ctrl+Alt+D", "Ctrl+?", "Ctrl+F5"),
    *("Ctrl+Shift+3", "Ctrl+Shift+4", "Ctrl+Shift+5", "Ctrl+Shift+Q", "F11", "F12", "Ctrl+F1", "Ctrl+F3"),
}  # fmt: skip


@pytest.fixture
def mac(launch, monkeypatch, tmp_path):
    monkeypatch.setattr(mac_keys, "IS_MAC", True)
    driver = launch()
    driver.open(tmp_path / "a.mrg", TREE)
    return driver


def keys_in_the_menu_bar(driver):
    actions = driver.window.editor.actions
    return {name: actions[name].shortcut() for name in actions.table if actions[name].shortcuts()}


def test_every_action_that_has_a_key_has_only_keys_that_a_mac_delivers(mac):
    for action in all_actions():
        keys = mac.window.editor.actions.keys(action.id)
        assert bool(keys) == bool(action.keys), action.id
        assert not [key for key in keys if key in NEVER_ARRIVE or key.endswith("Ins")], action.id


def test_the_menu_bar_names_the_trees_keys_without_holding_them(mac):
    actions, held = mac.window.editor.actions, keys_in_the_menu_bar(mac)
    assert held["save"] == QKeySequence("Ctrl+S")
    assert not [name for name in held if actions.table[name].on_tree]
    assert actions["remove"].text() == "Remove (x)"
    actions.set_keys("remove", ["Q"])
    assert actions["remove"].text() == "Remove (q)"
    # Qt takes what follows a tab for the item's key.
    assert not [name for name in actions.table if "\t" in actions[name].text()]


def test_single_keys_act_on_the_tree_and_type_in_a_field(mac):
    mac.click("heron")
    mac.type(">ox-eye\n")
    mac.settle()
    assert mac.tree.words == ["The", "heron", "ox-eye", "left"]
    mac.press("Ctrl+Backspace")
    mac.settle()
    assert mac.tree.words == ["The", "heron", "left"]
    mac.press("Ctrl+Z")
    assert "ox-eye" in mac.tree.words


def test_a_dialog_keeps_the_keys_that_the_window_also_uses(mac):
    mac.type("?")
    sheet = mac.dialog(KeySheet)
    mac.wait(sheet.isActiveWindow)
    assert keys_in_the_menu_bar(mac) == {}
    sheet.close()
    mac.activate()
    assert "save" in keys_in_the_menu_bar(mac)


def test_no_key_of_the_whole_window_is_one_that_option_types(mac):
    editor = mac.window.editor
    keys = [key.toString() for key in keys_in_the_menu_bar(mac).values()]
    keys += [each.key().toString() for each in editor.part(ReviewPanel).findChildren(QShortcut)]
    assert "Ctrl+Alt+N" in keys and not [key for key in keys if key.startswith("Alt+")]


def test_only_quit_and_about_move_to_the_applications_menu(mac):
    actions = mac.window.editor.actions
    moved = {name for name in actions.table if actions[name].menuRole() != QAction.MenuRole.NoRole}
    assert moved == {"quit", "about"}
