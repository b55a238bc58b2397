import pytest

from app.features.search.lexicon_change import LexiconChange
from app.features.search.lexicon_panel import LexiconPanel

TEXT = """\
( (IP-MAT (NP-SBJ (D-N so-so) (N-N man-man)) (VBD sah-sehan)) (ID T,.1))

( (IP-MAT (NP-SBJ (N-N man-man)) (VBD sah-sah)) (ID T,.2))

( (IP-MAT (NP-SBJ (PRO-N siu-siu)) (VBP sah-sah)) (ID T,.3))
"""


@pytest.mark.parametrize("mark", "-#")
def test_entries_are_counted_opened_and_mended_together(editor, tmp_path, mark):
    text = TEXT.replace("sah-", f"sah{mark}")
    for word in ("so", "man", "siu"):
        text = text.replace(f"{word}-", f"{word}{mark}")
    path = editor.open(tmp_path / "a.psd", text)
    editor.window.editor.actions.run("lexicon")
    panel = editor.window.editor.part(LexiconPanel)
    editor.wait(lambda: panel.entries.rows)
    assert panel.entries.rows[0] == (("man", "N-N", "man"), 2) and len(panel.entries.rows) == 6
    panel.filter.setText("sah")
    panel.table.selectAll()
    editor.wait(lambda: len(panel.model.rows) == 3 and not panel.is_busy)
    assert panel.model.rows[1].in_context == "man sah"
    panel.step(-1)
    assert (editor.session.index, editor.session.selection.span) == (2, (1, 2))
    panel.change_button.click()
    dialog = editor.dialog(LexiconChange)
    dialog.fields["lemma"].setText("se han")
    assert not dialog.apply_button.isEnabled()
    dialog.fields["lemma"].setText("sehan")
    dialog.fields["tag"].setText("vbd")
    dialog.apply_button.click()
    editor.wait(lambda: panel.entries.rows == [(("sah", "VBD", "sehan"), 3)])
    editor.window.editor.actions.run("save")
    assert path.read_text() == text.replace(f"{mark}sah", f"{mark}sehan").replace("VBP", "VBD")
    editor.session.undo()
    assert editor.session.document.to_bytes().decode() == text
