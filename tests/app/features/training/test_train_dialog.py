import psutil
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLineEdit

from app.features.training.dialog import TrainDialog
from app.features.training.report_pages import duration
from app.widgets.plot import axis_ticks
from parser_core.basics import folders
from parser_core.models import format as model_format
from parser_core.models.format import ARCHITECTURES
from tests.app.features.training.accepting import accept_all
from tests.tiny import write_model, write_trees
from tests.training.schemes import write_renamed


def click(widget):
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=QPoint(8, widget.height() // 2))


def open_dialog(editor):
    editor.press("Ctrl+Shift+T")
    dialog = editor.dialog(TrainDialog)
    editor.wait(dialog.isActiveWindow)
    editor.wait(lambda: dialog.choices.use_accepted.text() != "Accepted sentences")
    return dialog


def add_file(dialog, path):
    click(dialog.choices.add_files)
    chooser = next(each for each in dialog.findChildren(QFileDialog) if each.isVisible())
    chooser.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    chooser.accept()


def press(editor, dialog, name):
    editor.wait(
        lambda: (
            name in dialog.buttons and dialog.buttons[name].isEnabled() and dialog.buttons[name].isVisible()
        )
    )
    click(dialog.buttons[name])


def problem(editor, dialog):
    editor.wait(dialog.problem.isVisible)
    return dialog.problem.text()


def test_adapting_to_the_accepted_sentences_from_the_menu_to_the_new_model(editor, tmp_path):
    editor.client.load(str(write_model(tmp_path / "tiny", "gtn-window")))
    editor.open(write_renamed(tmp_path / "mine.mrg", 20, PP="PLACE"))
    editor.click("goat" if "goat" in editor.tree.words else editor.tree.words[1])
    editor.type("NX\n")
    editor.settle()
    accept_all(editor)
    sentences = list(editor.session.document)

    dialog = open_dialog(editor)
    assert dialog.choices.use_accepted.isChecked() and "20 accepted" in dialog.choices.use_accepted.text()
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    editor.wait(lambda: "PLACE" in dialog.check.facts.toPlainText())
    press(editor, dialog, "Start training")
    press(editor, dialog, "Go on annotating")
    assert dialog.isHidden() and dialog.indicator.isVisible()
    editor.wait(lambda: "result" in dialog.indicator.text())
    click(dialog.indicator)

    assert len(dialog.progress.loss.points) > 5 and len(dialog.progress.f1.points) > 1
    assert "does better" in dialog.outcome.verdict.text()
    assert dialog.outcome.changes["F1"].text().startswith("+")
    assert dialog.outcome.changes["Fixes per 100 words"].text().startswith("−")
    assert dialog.outcome.labels.findItems("PLACE", Qt.MatchFlag.MatchExactly)[0].text(2) == "0.0"
    press(editor, dialog, "Use this model")
    editor.settle()
    assert editor.client.model == str(folders.models_folder() / "mine")
    assert list(editor.session.document) == sentences and sentences[0].fixes
    assert not list((folders.data_folder() / "training").iterdir())


def test_by_default_the_trees_choose_the_start_and_the_dialog_says_which(editor, tmp_path):
    dialog = open_dialog(editor)
    add_file(dialog, write_trees(tmp_path / "few.mrg", 5))
    job = dialog.choices.job()
    assert (job.start_from, job.encoder, job.architecture) == (None, None, None)
    dialog.progress.follow({"event": "started", "curve": [], "start_choice": "Starting from it."}, False)
    assert dialog.progress.notice.text() == "Starting from it."


def test_a_killed_run_is_told_resumes_in_a_new_window_and_can_be_stopped(launch, tmp_path):
    editor = launch()
    dialog = open_dialog(editor)
    add_file(dialog, write_trees(tmp_path / "many.mrg", 3000))
    click(dialog.choices.scratch)
    press(editor, dialog, "Check the data")
    press(editor, dialog, "Start training")
    editor.wait(lambda: dialog.problem.isVisible() or dialog.run.can_resume)
    assert not dialog.problem.isVisible(), dialog.problem.text()
    psutil.Process(dialog.process.processId()).kill()
    assert "models are as they were" in problem(editor, dialog)
    editor.window.close_now()

    editor = launch()
    editor.wait(lambda: "unfinished" in editor.message)
    dialog = open_dialog(editor)
    click(dialog.banner.buttons["Resume"])
    editor.wait(lambda: dialog.progress.loss.points)
    assert dialog.progress.loss.points[0][0] > 0
    press(editor, dialog, "Stop")
    press(editor, dialog, "Train another")
    assert dialog.outcome.detail.text().startswith("Stopped")
    click(dialog.banner.buttons["Discard"])
    assert [path.name for path in folders.models_folder().iterdir()] == ["many"]


def test_mistakes_are_told_on_the_first_page(editor, tmp_path):
    dialog = open_dialog(editor)
    assert dialog.choices.architecture.count() == len(ARCHITECTURES.keys() - {"gtn", model_format.HEADS})
    press(editor, dialog, "Check the data")
    assert "Add treebank files" in problem(editor, dialog)

    add_file(dialog, write_trees(tmp_path / "few.mrg", 3))
    (folders.models_folder() / "taken").mkdir(parents=True)
    for name, message in [
        (model_format.DEFAULT_MODEL, "comes with"),
        ("taken", "already have"),
        ("new", "too little data"),
    ]:
        dialog.problem.hide()
        dialog.choices.name.selectAll()
        QTest.keyClicks(dialog.choices.name, name)
        QTest.keyClick(dialog.choices.name, Qt.Key.Key_Return)
        assert message in problem(editor, dialog)
    assert dialog.pages.currentWidget() is dialog.choices


@pytest.mark.parametrize(("low", "high"), [(0.0, 0.0), (88.2, 88.9), (0.31, 24.0), (5.0, 100.0)])
def test_an_axis_has_a_few_ticks_around_its_values(low, high):
    ticks = axis_ticks(low, high)
    assert 2 <= len(ticks) <= 6 and ticks[0] <= low and ticks[-1] >= high


def test_times_are_rounded_as_people_say_them():
    assert [duration(each) for each in (0, 42, 58, 3720)] == [
        "5 seconds",
        "40 seconds",
        "1 minute",
        "1 hour 2 minutes",
    ]
