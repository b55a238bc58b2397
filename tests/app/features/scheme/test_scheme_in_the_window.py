import pytest

from app.commands.labels import complete_label
from app.features.scheme.dialog import SchemeDialog
from app.views.hints import hints
from parser_core.project.file import find_project

TEXT = """\
( (IP-MAT (NP-SBJ-RSP-1 (D-N sá-sá) (N-N maður-maður)) (VBDI sá-sjá) (NP-OB1 (N-A hest-hestur))) (ID T,.1))

( (IP-MAT (NP-SBJ (N-N hestur-hestur)) (VBDI kom-koma) (CONJ og-og) (VBDI sá-sá)) (ID T,.2))

( (IP-MAT (NP-SBJ (PRO-N hún-hún)) (VBDI sá-sá)) (ID T,.3))
"""


@pytest.fixture
def psd(editor, tmp_path):
    editor.open(tmp_path / "a.psd", TEXT)
    return editor


def test_a_key_cycles_labels_and_keeps_the_index_and_the_free_function_tags(psd):
    psd.click("NP-SBJ-RSP-1")
    psd.press("W")
    assert "(NP-OB1-RSP-1 " in psd.text and psd.message == "Relabel as NP-OB1"
    psd.press("W", "W", "W")
    assert "(NP-SBJ-RSP-1 " in psd.text


def test_one_key_sets_the_case_of_a_phrase_as_one_step(psd):
    psd.click("NP-SBJ-RSP-1")
    psd.press("Ctrl+6")
    assert psd.tree.tags == ["D-D", "N-D", "VBDI", "N-A"] and "dative" in psd.message
    psd.press("Ctrl+Z")
    assert psd.tree.tags[:2] == ["D-N", "N-N"]


def test_a_key_inserts_an_empty_element_and_then_cycles_its_kind(psd):
    psd.click("NP-OB1")
    psd.press("Q")
    assert "(NP-SBJ *con*) (NP-OB1" in psd.text
    psd.press("Q")
    assert "(NP-SBJ *exp*) (NP-OB1" in psd.text and "*con*" not in psd.text


def test_the_editor_starts_from_the_trees_and_the_window_follows_what_it_saves(psd, tmp_path):
    actions = psd.window.editor.actions
    actions.run("edit_scheme")
    dialog = psd.dialog(SchemeDialog)
    psd.wait(dialog.tabs.isEnabled)
    assert dialog.names["labels"].toPlainText() == "NP IP" and dialog.lines["cases"].text() == "N A D G"
    dialog.keys.set_rows([["e", "-PRN"], ["Shift+X", "NP"]])
    dialog.save_button.click()
    assert "capital" in dialog.summary.text() and not (tmp_path / "espalier.toml").exists()
    dialog.keys.set_rows([["e", "-PRN"]])
    assert dialog.keys.item(0, 2).text() == "Empty element before"
    dialog.colours.set_rows([["-SBJ", "teal"]])
    dialog.empty_elements.set_rows([["*CL*", "trace of a clitic"]])
    dialog.save_button.click()
    psd.activate()
    assert find_project(tmp_path).scheme_settings["keys"] == {"E": ["-PRN"]}
    assert psd.session.scheme.colour_of("NP-SBJ") == "teal" and actions.keys("empty_before") == []
    psd.click("NP-OB1")
    psd.press("E", "*")
    psd.type("\n")
    assert "(NP-OB1-PRN " in psd.text and "*CL*" in psd.text
    (other := tmp_path.parent / f"{tmp_path.name}-other").mkdir()
    psd.press("Ctrl+S")
    psd.open(other / "b.mrg", "(S (NN a))")
    assert actions.keys("empty_before") == ["E"]


def test_a_sentence_is_found_by_its_id_in_any_file(editor, tmp_path):
    (folder := tmp_path / "corpus").mkdir()
    for name in "TU":
        (folder / f"{name}.psd").write_text(TEXT.replace("T,.", f"{name},."), encoding="utf-8")
    editor.open(folder)
    for typed, place in [(",.2", (0, 1)), ("u,.3", (1, 2)), ("2", (1, 1)), ("(ID T,.1)", (0, 0))]:
        editor.press("Ctrl+G")
        editor.type(typed + "\n")
        assert (editor.session.file, editor.session.index) == place


def test_ids_are_renumbered_after_a_join_and_a_split_as_one_step(psd):
    psd.press("Ctrl+Shift+J", "J", "End", "Ctrl+/")
    document = psd.session.document
    before = document.to_bytes()
    assert b"{ID:T,.2}" in before and b"T,.3b" in before
    psd.window.editor.actions.run("renumber_ids")
    assert [str(document[at].tree.children[-1]) for at in range(3)] == ["(ID T,.1)", "(ID T,.2)", "(ID T,.3)"]
    assert b"{ID:" not in document.to_bytes()
    psd.press("Ctrl+Z")
    assert document.to_bytes() == before


def test_the_offers_and_hints_put_first_what_goes_with_the_category(psd):
    psd.click("NP-OB1")
    shown = [text for _, text in hints(psd.window.editor)]
    assert {"SBJ", "next NP", "case N…"} <= set(shown) and "MAT" not in shown
    assert complete_label(psd.session.vocabulary, "IP-", {})[0].name == "IP-MAT"
    assert complete_label(psd.session.vocabulary, "NP-", {})[-1].name == "NP-MAT"


def test_a_lemma_after_a_hash_is_hidden_corrected_and_merged(editor, tmp_path):
    editor.open(tmp_path / "a.psd", "( (IP-MAT (N god-spel#god-spel) (VBD was#wesan) (RP up#up)) (ID a))")
    assert editor.session.vocabulary.running_text("god-spel#god-spel was#wesan") == "god-spel was"
    editor.press("Right", "Shift+F2")
    editor.type("beon\n")
    editor.press("F2")
    editor.type("wes\n")
    editor.press("_")
    assert editor.tree.words == ["god-spel#god-spel", "wesup#beon+up"]
