import json
import re
from pathlib import Path

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtGui import QImage

from app.features.help import manual
from app.features.help.about import About
from app.features.help.manual import Manual, manual_folder
from parser_core.basics import folders
from parser_core.basics.errors import InputError
from parser_core.version import VERSION

ROOT = Path(__file__).resolve().parents[4]
FILLER = "A line.\n\n" * 200


@pytest.fixture
def booklet(tmp_path, monkeypatch, qtbot):
    folder = tmp_path.resolve() / "é docs"
    folder.mkdir()
    (folder / "index.md").write_text("# Start\n\n![A picture](wide.png)\n\nAn otter.")
    (folder / "birds.md").write_text(f"# Birds\n\n{FILLER}## The `grey` heron\n\nNot an otter.\n\n{FILLER}")
    picture = QImage(1500, 100, QImage.Format.Format_RGB32)
    picture.fill(0)
    picture.save(str(folder / "wide.png"))
    monkeypatch.setattr(manual, "manual_folder", lambda: folder)
    booklet = Manual(None)
    qtbot.addWidget(booklet)
    booklet.show()
    return booklet


def test_f1_opens_the_manual_with_every_page(editor):
    editor.press("F1")
    opened = editor.dialog(Manual)
    assert opened.contents.count() == len([*ROOT.glob("docs/**/*.md"), *ROOT.glob("*.md")])
    opened.follow(QUrl("keys.md"))
    assert opened.contents.currentItem().text() == "Keys" and "Ctrl+S" in opened.page.toPlainText()


def test_a_link_goes_to_its_heading_and_back(booklet):
    booklet.follow(QUrl("birds.md#the-grey-heron"))
    assert booklet.contents.currentItem().text() == "Birds"
    assert booklet.page.verticalScrollBar().value() > 1000
    booklet.back.click()
    assert booklet.contents.currentItem().text() == "Start"
    booklet.follow(QUrl("../app/session.py"))
    assert "An otter." in booklet.page.toPlainText()


def test_a_wide_picture_fits_the_page(booklet):
    assert booklet.page.document().idealWidth() > 700
    assert booklet.page.document().size().width() < 900


def test_search_narrows_the_pages_and_goes_through_them(booklet):
    booklet.search.setText("HERON")
    assert booklet.contents.isRowHidden(0) and booklet.page.textCursor().selectedText() == "heron"
    booklet.search.setText("otter")
    booklet.search.returnPressed.emit()
    assert booklet.contents.currentItem().text() == "Start"
    assert booklet.page.textCursor().selectedText() == "otter"


def test_the_manual_is_found_where_a_wheel_puts_it(tmp_path):
    site, docs = tmp_path / "lib/python3/site-packages", tmp_path / "share/espalier/docs"
    with pytest.raises(InputError, match="missing"):
        manual_folder(site)
    docs.mkdir(parents=True)
    (docs / "index.md").touch()
    assert manual_folder(site) == docs.resolve()


def test_about_gives_the_version_folders_credits_and_licences(editor):
    editor.window.editor.actions.run("about")
    about = editor.dialog(About)
    assert VERSION in about.facts.toPlainText() and str(folders.logs_folder()) in about.facts.toPlainText()
    recipe = json.loads((ROOT / "build_spec/models/recipes/gtn.json").read_text("utf-8"))
    corpora = {source["path"].split("/")[0].split("-")[0].upper() for source in recipe["sources"]}
    named = [recipe["encoder"], *(f"({corpus})" for corpus in corpora)]
    assert [name for name in named if name not in about.credits.toPlainText()] == []
    texts = []
    for row in range(about.components.count()):
        about.components.setCurrentRow(row)
        texts.append(about.terms.toPlainText())
    assert "MIT" in texts[0]
    assert any(re.match(r"\s*GNU LESSER GENERAL PUBLIC LICENSE\s+Version 3", text) for text in texts)
