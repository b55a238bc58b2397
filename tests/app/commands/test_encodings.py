from parser_core.corpus.storage.stored import StoredDocument

RUSSIAN = "(S (N Мама) (V мыла) (N раму))\n"


def test_the_banner_names_the_guess_and_previews_its_rivals(editor, tmp_path):
    (path := tmp_path / "a.mrg").write_bytes(RUSSIAN.encode("cp1251"))
    editor.open(path)
    banner = editor.window.editor.banner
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
