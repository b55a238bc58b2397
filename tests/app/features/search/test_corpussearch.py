import pytest

from app.features.search.panel import SearchPanel
from app.features.search.script_dialog import ScriptDialog
from tests.app.features.search.test_script_dialog import apply
from tests.search.corpussearch.queries import MILL


@pytest.fixture
def run(editor, tmp_path):
    editor.open(tmp_path / "mill.psd", f"{MILL}\n")
    (tmp_path / "queries").mkdir()
    (tmp_path / "queries" / "mine.def").write_text("verb: VB*\n")

    def run(name, text):
        (tmp_path / "queries" / name).write_text(f"define: mine.def\nnode: IP*\n{text}")
        editor.window.editor.actions.run("run_query")
        editor.choose_file(tmp_path / "queries" / name)
        panel = editor.window.editor.part(SearchPanel)
        editor.wait(lambda: not panel.is_busy)
        return panel

    return run


def test_a_query_file_is_searched_by_previewed_and_undone_in_one_step(editor, run):
    panel = run("a.q", "query: (IP* iDom {1}verb)")
    assert "a.q, line 3" in panel.problem.text()
    run("a.q", "query: (IP* iDoms {1}verb)\nappend_label{1}: -X")
    assert [row.label for row in panel.model.rows] == ["IP-MAT", "IP-SUB"]
    panel.script_button.click()
    dialog = editor.dialog(ScriptDialog)
    editor.wait(lambda: dialog.apply_button.isEnabled() and dialog.isActiveWindow())
    apply(editor)
    assert str(editor.tree) == MILL.replace("VBD", "VBD-X")
    editor.press("Ctrl+Z")
    assert str(editor.tree) == MILL


def test_codings_are_exported_without_changing_the_trees(editor, run, tmp_path):
    panel = run("a.c", "coding_query: 1: { v: (IP* iDomsLast verb) -: ELSE }")
    for kind, name in (("codings", "a.csv"), ("output", "a.cod")):
        panel.export(kind)
        editor.choose_file(tmp_path / name)
        editor.wait(lambda: not panel.is_busy)
    assert [line.split(",")[-1] for line in (tmp_path / "a.csv").read_text().splitlines()] == [
        "column1",
        "-",
        "v",
    ]
    assert "(CODING-IP-SUB v)" in (tmp_path / "a.cod").read_text() and not editor.session.unsaved()
