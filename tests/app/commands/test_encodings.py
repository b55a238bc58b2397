from parser_core.corpus.storage.stored import StoredDocument
from tests.corpus.bracket_samples import set_word

RUSSIAN = "(S (N Мама) (V мыла) (N раму))\n"


def test_the_banner_names_the_guess_and_previews_its_rivals(editor, tmp_path):
    (path := tmp_path / "a.mrg").write_bytes(RUSSIAN.encode("cp1251"))
    editor.open(path)
    banner = editor.window.notices.encoding
    taken, rival, *_ = banner.buttons
    assert "Read as cp1251" in banner.label.text() and taken == "cp1251: Мама мыла раму"
    banner.buttons[rival].click()
    assert " ".join(editor.session.sentence.words) == rival.partition(": ")[2] != "Мама мыла раму"


def test_text_that_is_too_short_to_tell_opens_only_in_a_chosen_encoding(editor, tmp_path):
    (path := tmp_path / "a.txt").write_bytes("Il est allé à Paris.".encode("cp1252"))
    editor.open(path)
    assert "byte 0xE9 on line 1" in editor.answer("Name an encoding…")
    editor.type("western\n")
    assert "allé" in editor.session.sentence.words == StoredDocument.open(path, encoding="cp1252")[0].words


def test_a_treebank_in_doubt_is_converted_only_on_the_users_word(editor, tmp_path):
    (path := tmp_path / "a.mrg").write_bytes(data := "(S (JJ naïve) (NN pear))\n".encode("cp1252"))
    editor.open(path)
    shown = editor.session.sentence.words[0]
    set_word(editor.session.document, 0, "梨")
    editor.press("Ctrl+S")
    assert "byte 0xEF" in editor.dialog().text() and editor.dialog().defaultButton().text() == "Cancel"
    assert path.read_bytes() == data
    editor.answer("The words are right: save as UTF-8")
    assert path.read_text("utf-8") == f"(S (JJ {shown}) (NN 梨))\n"
