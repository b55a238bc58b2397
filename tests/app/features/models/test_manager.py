import json
import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox, QPushButton

from app.features.models.labels_dialog import LabelsDialog
from app.features.models.manager import ModelManager
from parser_core.basics import folders
from parser_core.models import format as model_format
from parser_core.project.file import find_project
from tests.tiny import write_model

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return write_model(tmp_path_factory.mktemp("manager") / "tiny", "gtn-window")


def install(model, name):
    return shutil.copytree(model, folders.models_folder() / name)


def select(view, name):
    item = view.findItems(name, Qt.MatchFlag.MatchExactly)[0]
    view.scrollToItem(item)
    QTest.mouseClick(view.viewport(), LEFT, pos=view.visualItemRect(item).center())


def open_manager(editor):
    editor.press("Ctrl+Shift+M")
    return editor.dialog(ModelManager)


def press(manager, name):
    QTest.mouseClick(next(each for each in manager.findChildren(QPushButton) if each.text() == name), LEFT)


def answer(editor, name):
    box = editor.dialog(QMessageBox)
    text = box.text()
    QTest.mouseClick(next(each for each in box.buttons() if each.text() == name), LEFT)
    return text


def test_a_model_is_exported_deleted_imported_and_used(editor, tiny, tmp_path):
    (install(tiny, "mine") / model_format.CARD).write_text(
        json.dumps({"note": "<s>kept</s>", "dev": [1, {"a": None}]})
    )
    manager = open_manager(editor)
    assert manager.list.currentItem().text(0) == "gtn" and not manager.delete_button.isEnabled()
    select(manager.list, "mine")
    assert "<s>kept</s>" in manager.card.toPlainText() and "window approach" in manager.card.toPlainText()
    press(manager, "Export…")
    editor.choose_file(tmp_path / "shared")
    press(manager, "Delete…")
    answer(editor, "Delete")
    assert not list(folders.models_folder().iterdir())
    press(manager, "Import…")
    editor.choose_file(tmp_path / "shared.espalier-model")
    press(manager, "Use this model")
    editor.settle()
    assert editor.client.model == str(folders.models_folder() / "shared")
    assert manager.list.currentItem().text(1) == "Yours, in use"


def test_damaged_and_newer_models_are_refused_by_name(editor, tiny, tmp_path):
    (install(tiny, "broken") / model_format.WEIGHTS).write_bytes(b"half")
    (install(tiny, "future") / model_format.MANIFEST).write_text('{"format_version": 99}')
    manager = open_manager(editor)
    select(manager.list, "future")
    assert "newer Espalier" in manager.card.toPlainText() and not manager.use_button.isEnabled()
    select(manager.list, "broken")
    press(manager, "Use this model")
    assert "“broken” cannot be used" in answer(editor, "OK")
    (tmp_path / "junk.espalier-model").write_text("not a zip")
    press(manager, "Import…")
    editor.choose_file(tmp_path / "junk.espalier-model")
    assert "“junk.espalier-model” was not imported" in answer(editor, "OK")
    assert editor.client.model is None


def test_with_the_real_parser_labels_stay_off_and_a_model_that_fails_is_not_taken(launch, tiny, tmp_path):
    editor = launch(real=True)
    editor.client.load(str(tiny))
    (tmp_path / "project").mkdir()
    path = editor.open(
        tmp_path / "project" / "text.txt", "the goat slept near a moth .\n\na moth slept near a ferry ."
    )
    document = editor.session.document
    assert all("(PP" in str(sentence.tree) for sentence in document)

    editor.window.editor.actions["project_labels"].trigger()
    dialog = editor.dialog(LabelsDialog)
    editor.wait(dialog.isActiveWindow)
    dialog.list.setCurrentItem(dialog.list.findItems("PP", Qt.MatchFlag.MatchExactly)[0])
    QTest.keyClick(dialog.list, Qt.Key.Key_Space)
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    editor.settle()
    assert find_project(path).disabled_labels == ("PP",)
    assert ["(PP" in str(sentence.tree) for sentence in document] == [True, False]  # The one on screen stays.
    assert "PP" not in editor.session.vocabulary.names("labels")

    unfit = install(tiny, "unfit")
    (unfit / model_format.MANIFEST).write_text(
        json.dumps(model_format.read_manifest(unfit) | {"settings": {}})
    )
    editor.activate()
    manager = open_manager(editor)
    select(manager.list, "unfit")
    press(manager, "Use this model")
    editor.wait(lambda: "was not changed" in editor.message)
    editor.settle()
    assert editor.client.info["name"] == "tiny"


def test_each_file_gets_its_own_projects_labels(editor, tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old" / "espalier.toml").write_text('disabled_labels = ["NML"]')
    editor.open(tmp_path / "old" / "a.mrg", "(S (NN goat))")
    assert editor.client.setup.disabled_labels == {"NML"}
    editor.open(tmp_path / "b.mrg", "(S (NN goat))")
    assert not editor.client.setup.disabled_labels
