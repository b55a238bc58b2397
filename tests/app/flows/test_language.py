"""The English model says nothing about a file in another language, until the user asks it to."""

from app.session.models import switch_model
from tests.languages import ENGLISH, GERMAN


def test_a_german_text_gets_a_banner_and_no_prediction_until_the_user_insists(editor, tmp_path):
    banner = editor.window.notices.language
    editor.open(tmp_path / "a.txt", GERMAN)
    assert "seems to be German" in banner.label.text()
    assert all(sentence.tree is None for sentence in editor.session.document)
    assert editor.session.vocabulary.names("labels") == []
    editor.press("F5")
    assert "seems to be German" in editor.message
    banner.buttons["Use the English model anyway"].click()
    editor.settle()
    assert banner.isHidden() and editor.tree.brackets()
    editor.open(tmp_path / "b.txt", GERMAN)
    assert editor.tree is None
    editor.open(tmp_path / "a.txt")
    assert editor.tree
    editor.open(tmp_path / "c.txt", ENGLISH)
    assert banner.isHidden() and editor.tree


def test_a_fix_to_a_german_tree_with_penn_tags_is_not_redecoded(editor, tmp_path):
    editor.open(tmp_path / "a.mrg", "(S " + " ".join(f"(NN {word})" for word in GERMAN.split()) + ")")
    editor.type("NP\n")
    editor.settle()
    assert {label for *_, label in editor.tree.brackets()} == {"S", "NP"}
    assert not editor.window.editor.assistant.advice.confidence


def test_a_projects_model_is_used_there_only_and_another_choice_for_it_lasts(editor, tmp_path):
    (project := tmp_path / "project").mkdir()
    (project / "espalier.toml").write_text('model = "german"')
    editor.open(project / "a.txt", GERMAN)
    assert editor.client.model == "german" and editor.tree
    switch_model(editor.session, tmp_path / "mine")
    editor.settle()
    editor.open(tmp_path / "b.txt", ENGLISH)
    assert editor.client.model is None
    editor.open(project / "a.txt")
    assert editor.client.model == str(tmp_path / "mine")
