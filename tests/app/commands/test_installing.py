"""The window where torch is not installed."""

import pytest

from app.features.training.dialog import TrainDialog
from parser_core.models.format import find_model

TREE = "(S (NP (DT The) (NN heron)) (VP (VBD left)))\n"


@pytest.fixture
def light(no_torch, editor, tmp_path):
    editor.open(tmp_path / "a.mrg", TREE * 2)
    return editor


def choose_other_model(driver):
    menu = driver.window.editor.actions.menu("Model/Use a model")
    menu.aboutToShow.emit()
    next(each for each in menu.actions() if each.text().startswith("lc-generative")).trigger()


def test_training_asks_shows_the_progress_lets_work_go_on_and_then_opens(light, no_torch):
    banner = light.window.editor.installing
    no_torch.slow.touch()
    light.press("Ctrl+Shift+T")
    assert light.answer("Install").startswith("Training needs PyTorch")
    light.wait(lambda: "2 of 8 MB" in banner.label.text())
    assert banner.bar.isVisible() and banner.bar.text() == "25%"
    light.press("Return", "Ctrl+Shift+T")
    assert light.session.index == 1 and not light.dialog() and not no_torch.has_torch
    no_torch.slow.unlink()
    light.wait(lambda: light.dialog(TrainDialog))
    assert no_torch.has_torch and banner.isHidden()


def test_everything_that_needs_torch_asks_and_a_no_changes_nothing(light, no_torch):
    editor = light.window.editor
    for name in ("train", "second_opinion", "next_disagreement", "next_opinion", None):
        editor.actions[name].trigger() if name else choose_other_model(light)
        assert "needs PyTorch" in light.answer("Not now"), name
    editor.actions.refresh()
    assert editor.panels["second_opinion"].isHidden()
    assert light.client.model is None and no_torch.is_untouched


@pytest.mark.parametrize("closes", [False, True])
def test_cancelling_or_closing_leaves_nothing_behind(closes, light, no_torch):
    banner = light.window.editor.installing
    no_torch.slow.touch()
    light.window.editor.actions.run("train")
    light.answer("Install")
    light.wait(banner.bar.maximum)
    light.window.close_now() if closes else banner.buttons["Cancel"].click()
    assert no_torch.is_untouched and banner.isHidden()


def test_offline_it_says_why_and_can_be_tried_again(light, no_torch):
    banner = light.window.editor.installing
    no_torch.offline.touch()
    choose_other_model(light)
    light.answer("Install")
    light.wait(lambda: "Try again" in banner.buttons)
    assert "online" in banner.label.text() and no_torch.is_untouched and light.client.model is None
    no_torch.offline.unlink()
    banner.buttons["Try again"].click()
    light.wait(lambda: light.client.model)
    assert find_model(light.client.model).name == "lc-generative"
