"""The whole job with the embedded parser. Nothing here depends on which tree it predicts."""

import os
import shutil
import subprocess

import psutil
import pytest

from app.commands import opening
from parser_core import Require, read_trees
from parser_core.corpus.sentence import Status
from tests.app.launched import launched

TEXT = "She watched the man with the ladder. The pears kept until spring."


@pytest.fixture
def text(tmp_path):
    (tmp_path / "garden.txt").write_text(TEXT)
    return tmp_path / "garden.txt"


def test_text_is_parsed_fixed_saved_and_reopened_though_the_parser_is_killed(launch, text, tmp_path):
    editor = launch(real=True)
    editor.open(text)
    predicted = editor.tree
    assert (0, 8) in predicted.chains() and "XX" not in predicted.tags

    editor.drag(editor.point("man"), editor.point("with"))
    editor.type("ADJP\n")
    editor.settle()
    assert editor.tree.chains()[3, 5] == ("ADJP",) and (0, 8) in editor.tree.chains()
    editor.press("Ctrl+Z")
    assert editor.tree == predicted
    editor.press("Ctrl+Y")

    first_worker = editor.client.process_id
    psutil.Process(first_worker).kill()
    editor.click("She")
    editor.press("Shift+Right")
    editor.type("b")
    assert editor.tree.chains()[0, 2] == ("X",) or (0, 2) in predicted.chains()
    editor.wait(lambda: editor.client.process_id not in (0, first_worker))
    editor.settle()
    assert editor.tree.chains()[0, 2] != ("X",) and editor.tree.chains()[3, 5] == ("ADJP",)

    editor.type("o")
    editor.settle()
    assert editor.window.editor.assistant.advice.previewed.tree != editor.tree
    editor.press("Esc", "Space", "Return", "Ctrl+S")
    editor.choose_file(tmp_path / "garden.mrg")
    editor.settle()
    accepted = editor.session.document[0]
    assert [tree.brackets() for tree in read_trees(tmp_path / "garden.mrg")] == [
        sentence.tree.brackets() for sentence in editor.session.document
    ]

    editor.press("Ctrl+W")
    editor.open(tmp_path / "garden.mrg")
    assert editor.session.document[0] == accepted and Require(3, 5, "ADJP") in accepted.fixes
    assert [sentence.status for sentence in editor.session.document] == [Status.ACCEPTED, Status.UNTOUCHED]

    loaded = (
        "( (S (NP-SBJ-1 (NNS Cups)) (VP (VBD were) (VP (VBN put) (NP (-NONE- *-1)) (IN on) (NNS trays)))))\n"
    )
    path = editor.open(tmp_path / "cups.mrg", loaded)
    editor.drag(editor.point("on"), editor.point("trays"))
    editor.type("PP-PUT\n")
    editor.settle()
    editor.press("Ctrl+S")
    assert all(
        kept in path.read_text() for kept in ("(NP-SBJ-1 (NNS Cups))", "(NP (-NONE- *-1))", "(PP-PUT ")
    )


def test_edits_are_offered_at_the_next_start_after_a_kill(launch, text):
    with launched(text, "ADJP\r!") as wait_for:
        wait_for("typed")
    editor = launch()
    opening.start(editor.window.editor, [])
    assert "garden.txt" in editor.answer("Recover")
    sentence = editor.session.sentence
    assert (sentence.fixes, sentence.status) == ((Require(0, 1, "ADJP"),), Status.FLAGGED)
    assert sentence.tree.chains()[0, 1] == ("ADJP",) and editor.window.session.unsaved()


@pytest.fixture
def display():
    if not shutil.which("Xvfb"):
        pytest.skip("needs Xvfb, to open the window on a real X server")
    reader, writer = os.pipe()
    with subprocess.Popen(
        ["Xvfb", "-displayfd", str(writer)], pass_fds=[writer], stderr=subprocess.DEVNULL
    ) as server:
        os.close(writer)
        with os.fdopen(reader) as announced:
            yield ":" + announced.readline().strip()
        server.terminate()


def test_the_real_window_opens_on_an_x_server_and_shows_a_predicted_tree(display, text):
    with launched(text, DISPLAY=display, QT_QPA_PLATFORM="xcb") as wait_for:
        assert wait_for("platform") == "xcb"
        assert float(wait_for("window")) <= float(wait_for("predicted"))
