import pytest
from PySide6.QtTest import QTest

from app.canvas.views import VIEWS
from app.views.hints import hints
from tests.app.driver import LEFT, PLAIN

SAGA = (
    "( (IP-MAT (NP-SBJ (PRO-N Hún-hún)) (VBDI sá-sjá) (CODE {COM:blot}) (NP-OB1 (N-A hest-hestur)))"
    " (ID SAGA,.1))\n\n"
    "( (IP-MAT (NP-SBJ (N-N Hestur-hestur)) (VBDI hljóp-hlaupa)) (ID SAGA,.2))\n"
)


@pytest.fixture
def saga(editor, tmp_path):
    editor.path = editor.open(tmp_path / "saga.psd", SAGA)
    return editor


def saved(driver):
    driver.press("Ctrl+S")
    return driver.path.read_text(encoding="utf-8")


def ids(driver):
    return [sentence.tree.children[-1].text for sentence in driver.session.document]


@pytest.mark.parametrize("view", VIEWS)
def test_a_word_and_its_lemma_are_shown_and_corrected_apart(saga, view):
    saga.window.editor.actions.run(f"view_{view}")
    layout = saga.canvas.tree_layout
    word = layout.word_columns[2]
    assert (word.text, word.lemma) == ("hest", "hestur")
    place = saga.canvas.from_layout(layout.parts(word)["lemma"]).center().toPoint()
    QTest.mouseDClick(saga.canvas.viewport(), LEFT, PLAIN, place)
    saga.type("hross\n")
    saga.press("F2")
    saga.type("hrossi\n")
    assert saved(saga) == SAGA.replace("hest-hestur", "hrossi-hross")


def test_the_keys_for_function_tags_edit_the_extensions_of_a_words_tag(saga):
    saga.click("hest")
    saga.type("fD\n")
    assert saved(saga) == SAGA.replace("N-A hest", "N-D hest")
    saga.type("1")
    assert saga.tree.tags[2] == "N-N"
    saga.type("1")
    assert saga.tree.tags[2] == "N" and "NP-OB1" in saga.text


def test_a_code_note_is_changed_deleted_and_inserted(saga):
    saga.click("{COM:blot}")
    saga.press("F2")
    saga.type("{COM:stain}\n")
    assert saved(saga) == SAGA.replace("blot", "stain")
    saga.type("x")
    assert "CODE" not in saga.text
    saga.click("NP-OB1")
    saga.type("#{COM:blot}\n")
    assert saved(saga) == SAGA


def test_an_id_is_changed_but_not_to_that_of_another_sentence(saga):
    saga.click("SAGA,.1")
    saga.press("F2")
    saga.type("SAGA,.2\n")
    assert saga.window.editor.prompt.question and ids(saga) == ["SAGA,.1", "SAGA,.2"]
    saga.type("0\n")
    assert ids(saga) == ["SAGA,.20", "SAGA,.2"]


def test_a_split_avoids_the_ids_of_earlier_sentences_and_those_that_a_merge_keeps(editor, tmp_path):
    editor.open(tmp_path / "a.psd", "( (X (N a)) (CODE {ID:S.1b}) (ID S.1b2))\n( (X (N b) (N c)) (ID S.1))\n")
    editor.press("J", "End", "Ctrl+/")
    assert ids(editor) == ["S.1b2", "S.1", "S.1b3"]


def test_a_lemma_in_a_bracket_of_its_own_is_shown_and_corrected_too(editor, tmp_path):
    text = "( (IP (NP (N geese (lemma goose))) (VBD flew (lemma fly))) (ID A.1))\n"
    editor.path = editor.open(tmp_path / "a.psd", text)
    assert [column.lemma for column in editor.canvas.tree_layout.columns] == ["goose", "fly", ""]
    editor.press("F2")
    editor.type("ganders\ntNS\n")
    editor.press("Shift+F2")
    editor.type("gander\n")
    assert saved(editor) == text.replace("N geese (lemma goose)", "NS ganders (lemma gander)")


def test_a_split_word_keeps_its_lemma_and_prompts_show_none(saga):
    saga.click("hest")
    saga.press("T")
    assert saga.window.editor.prompt.title.text() == "Tag of “hest”"
    saga.press("Escape", "/", "End")
    saga.type("$ $inn\n")
    assert "(N-A hest$-hestur) (N-A $inn)" in saga.text


def test_a_lemma_stored_beside_a_word_outlasts_splitting_and_merging(editor, tmp_path):
    text = "( (IP (N hesturinn (lemma hestur)) (VB svaf (lemma sofa))))\n"
    editor.path = editor.open(tmp_path / "farm.psd", text)
    editor.press("/", "End", "Left", "Left", "Left")
    editor.type(" \n")
    assert "(N hestur (lemma hestur))" in saved(editor)
    editor.press("Home", "_")
    assert "(N hesturinn (lemma hestur))" in saved(editor)


def test_a_new_id_is_told_once_and_leaves_no_banner(saga):
    saga.click("hest")
    saga.press("Ctrl+/")
    assert "SAGA,.1b" in saga.message and not saga.session.sentence.notice


def test_no_hint_names_a_key_that_needs_a_model_of_this_scheme(saga):
    assert ("e", "empty element") in hints(saga.window.editor)
    assert not {"i", "d"} & dict(hints(saga.window.editor)).keys()
