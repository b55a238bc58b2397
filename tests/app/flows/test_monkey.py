"""Random actions from the action table, typed faster than the parser answers. MONKEY_SEEDS runs more."""

import os
import random

import pytest
from PySide6.QtWidgets import QApplication

from app.commands import saving
from parser_core import read_trees
from parser_core.edits.fixing import in_step
from parser_core.trees.fixes import unmet
from tests.edits.editing_examples import EXAMPLES, HISTORICAL

STEPS = 150
FILES = {
    "predicted.txt": "The cat saw a bird today.\n\nA dog (not ours) said 0 times.\n\nThe rain has fallen.\n",
    "loaded.mrg": "".join(
        f"{tree}\r\n".replace(" (VP", "\r\n   (VP") for tree in EXAMPLES if tree != HISTORICAL
    ),
    "historical.psd": "".join(
        f"{HISTORICAL}\n\n".replace("1.1", f"1.{at}").replace(" (NP-", "\n\t(NP-") for at in (1, 2, 3)
    ),
}
# The other actions leave the document, or open dialogs of their own.
MENUS = ("Edit", "Go", "Bracket", "Annotate", "Sentence", "Review")
ALSO = ("redecode", "fresh_parse", "draft", "fold", "iobes", "next_view")
LEAVING = ("paste", "edit_text")
ANSWERS = [
    "",
    "NP",
    "S VP",
    "PP-LOC",
    "TOP",
    "CODE",
    "NN",
    "VBD",
    "SBJ",
    "*T*",
    "0",
    "*",
    "1",
    "2",
    "a b",
    "x(",
    "NP=1",
]


def editing_actions(editor):
    return [
        action
        for action in editor.actions.table.values()
        if action.id in ALSO
        or (
            action.top_menu in MENUS
            and action.id not in LEAVING
            and (action.on_tree or action.id in ("undo", "redo"))
        )
    ]


def select_something(session, chance):
    if session.outline and session.outline.nodes:
        selection = session.outline.select(chance.choice(list(session.outline.nodes)))
        for _ in range(chance.choice([0, 0, 0, 1, 2])):
            selection = selection.grown(1)
        session.select(selection)


def act(driver, action, chance):
    editor = driver.window.editor
    if action.enabled is None or action.enabled(editor):
        editor.actions.run(action.id)
    if editor.prompt.question:
        editor.prompt.line.setText(chance.choice(ANSWERS))
        driver.press("Return")
        editor.prompt.dismiss()


@pytest.mark.parametrize("seed", range(int(os.environ.get("MONKEY_SEEDS", 2))))
@pytest.mark.parametrize("name", FILES)
def test_fixes_hold_and_undoing_everything_gives_the_same_bytes(launch, tmp_path, name, seed):
    driver, chance, path = launch(), random.Random(f"{name} {seed}"), tmp_path / name
    editor, session = driver.window.editor, driver.session
    QApplication.clipboard().clear()  # An earlier test may have left a damaged tree there to paste.
    if seed % 2:
        driver.client.load("completing")
    path.write_bytes(FILES[name].encode())
    driver.open(path)
    if path.suffix == ".txt":
        saving.save_to(editor, path := path.with_suffix(".mrg"))
    original, actions = path.read_bytes(), editing_actions(editor)
    # Edits that change a tree's shape come up more often than their share of the table.
    weights = [4 if action.top_menu == "Bracket" or action.id == "next_view" else 1 for action in actions]
    for action in chance.choices(actions, weights, k=STEPS):
        if chance.random() < 0.7:
            select_something(session, chance)
        if chance.random() < 0.5:
            driver.settle()  # Otherwise no event is handled, and the last re-decode lands late.
        act(driver, action, chance)
        if action.id == "next_view":
            driver.canvas.grab()
        assert not any(each.tree and unmet(each.fixes, each.tree) for each in session.document), action.id
    driver.settle()
    assert session.history.position > 15
    saving.save(editor)
    for sentence, stored in zip(session.document, read_trees(path), strict=True):
        assert not sentence.tree or not unmet(sentence.fixes, stored)
        assert not sentence.tree or in_step(stored, sentence.fixes) == sentence.fixes
    while session.history.last_done:
        editor.actions.run("undo")
    saving.save(editor)
    assert path.read_bytes() == original
    assert driver.client.process.last_words == ""  # The worker met no exception either.
