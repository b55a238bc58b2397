from app.features.progress.dialog import ProgressDialog
from parser_core.corpus.effort import Effort, effort_file, pooled, read_effort
from tests.corpus.bracket_samples import FIXTURES


def test_the_plot_shows_the_edits_that_stand_against_the_trees_accepted(editor, tmp_path):
    editor.open(tmp_path / "a.txt", "".join(f"The {noun} fell down\n\n" for noun in "bcdefg"))
    for edits in (2, 1, 0, 0, 1, 0):
        for label in ("PP", "VP", "S")[: edits + 1]:
            editor.type(f"l{label}\n")
            editor.settle()
        editor.press("Ctrl+Z", "Return")
        editor.settle()
    editor.window.editor.actions.run("progress")
    dialog = editor.dialog(ProgressDialog)
    assert dialog.curve.reach == 6
    assert [(share, round(rate)) for share, rate in dialog.curve.points] == [(0.5, 25), (1, 8)]


def test_the_first_format_is_read_and_a_line_that_was_cut_short_is_passed_over():
    effort_file(None).parent.mkdir(parents=True)
    effort_file(None).write_bytes((FIXTURES / "effort-v1.jsonl").read_bytes() + b'\n{"format_ver')
    assert pooled(read_effort(None)) == [Effort(2, 20, 20)]
