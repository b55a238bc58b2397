import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from app.widgets.dialogs import choose_path

FILTERS = ["Trees (*.mrg *.psd)", "Tables (*.csv)", "All files (*)"]


@pytest.fixture
def save_as(qtbot, monkeypatch, tmp_path):
    """As GNOME's dialog does it: the name comes back as it was typed, and nothing is asked."""
    qtbot.addWidget(parent := QWidget())

    def save(name, name_filter=FILTERS[0]):
        chosen = []
        monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(tmp_path / name)])
        dialog = choose_path(parent, "Save", chosen.append, "save", tmp_path / "start.mrg", FILTERS)
        dialog.selectNameFilter(name_filter)
        dialog.done(QFileDialog.DialogCode.Accepted)
        return chosen, parent.findChild(QMessageBox)

    return save


@pytest.mark.parametrize(
    ("typed", "name_filter", "saved"),
    [
        ("work", FILTERS[0], "work.mrg"),
        ("work", FILTERS[1], "work.csv"),
        ("work", FILTERS[2], "work.mrg"),
        ("work 1.2", FILTERS[0], "work 1.2.mrg"),
        ("work.psd", FILTERS[0], "work.psd"),
    ],
)
def test_a_name_without_an_ending_gets_its_filters(save_as, tmp_path, typed, name_filter, saved):
    assert save_as(typed, name_filter) == ([tmp_path / saved], None)


def test_the_file_that_the_added_ending_names_is_replaced_only_if_the_user_says_so(save_as, tmp_path):
    (tmp_path / "work.mrg").touch()
    chosen, question = save_as("work")
    assert not chosen and "work.mrg" in question.text() and question.defaultButton().text() == "Cancel"
    next(button for button in question.buttons() if button.text() == "Replace").click()
    assert chosen == [tmp_path / "work.mrg"]
