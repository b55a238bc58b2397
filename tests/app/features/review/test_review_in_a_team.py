import shutil

from app.features.review.gone import GoneComments
from app.features.review.panel import CommentsPanel
from parser_core.cli import main
from parser_core.corpus.state.review import standing
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.trees.wordless import NodeName
from tests.corpus.bracket_samples import FIXTURES, write_trees

TREE = "( (S (NP-SBJ (PRP We)) (VP (VBD tied) (NP (DT the) (NNS shoots)) (ADVP (RB early))) (. .)))\n"


def become(editor, name):
    editor.session.settings.set("annotator", name)


def test_a_sentence_is_reviewed_or_sent_back_and_each_person_sees_what_waits(editor, tmp_path, capsys):
    path = editor.open(write_trees(tmp_path / "a.mrg", *"abcd"))
    become(editor, "Ann")
    editor.press("Return", "Return", "Return")
    become(editor, "Bo")
    editor.press("Ctrl+Shift+I", "Return")
    assert (editor.session.index, list(editor.session.order.rows)) == (0, [0, 1, 2])
    editor.press("Return", "Shift+Return")
    editor.type("Wrong tag\n")
    editor.press("Ctrl+S")
    saved = StoredDocument.open(path)
    assert [(standing(each), each.annotator) for each in saved][:3] == [
        ("reviewed", "Ann"),
        ("sent back", "Ann"),
        ("accepted", "Ann"),
    ]
    assert (saved[0].reviewer, saved[1].comments[0].author) == ("Bo", "Bo") and saved[1].comments[0].date
    for name, line in (("Ann", "2: sent back: Bo: Wrong tag"), ("Bo", "3: to review")):
        assert main(["status", str(path), "--for", name]) == 0
        assert capsys.readouterr().out == f"{path}, sentence {line}\n"

    become(editor, "Ann")
    editor.press("Ctrl+Shift+I", "Return")
    assert editor.window.header.state.text().startswith("Sent back to Ann by Bo")
    editor.press("Ctrl+;")
    editor.type("Mended\n")
    editor.press("Return")
    become(editor, "Bo")
    editor.press("Alt+;", "Return")
    assert editor.window.header.state.text().startswith("Accepted by Ann, reviewed by Bo")
    assert [each.text for each in editor.session.sentence.comments] == ["Wrong tag", "Mended", ""]
    assert editor.session.sentence.comment == ""


def test_the_list_of_what_waits_stays_the_users_own_however_it_is_arranged(editor, tmp_path):
    editor.open(write_trees(tmp_path / "a.mrg", *"abc"))
    for name in ("Ann", "Bo"):
        become(editor, name)
        editor.press("Return")
    editor.window.editor.actions.run("filter")
    editor.type("waiting\n")
    assert list(editor.session.order.rows) == [0]
    editor.press("Ctrl+D")
    editor.settle()
    assert list(editor.session.order.rows) == [0]


def test_a_comment_follows_its_bracket_through_edits_and_undo(editor, tmp_path):
    def bracket():
        return [each.bracket for sentence in editor.session.document for each in sentence.comments]

    path = editor.open(tmp_path / "a.mrg", TREE)
    editor.window.editor.actions.run("redecode")
    editor.session.go_to(0, span=(2, 4))
    editor.type(":Which shoots?\n")
    assert [mark.text for mark in editor.window.canvas.marks()] == ["✎ Which shoots?"]
    editor.type("lNX\n")
    editor.press("]")
    assert bracket() == [NodeName(2, 5, "NX")]
    editor.session.go_to(0, span=(1, 2))
    editor.press("Ctrl+/")
    editor.settle()
    assert bracket() == [NodeName(1, 4, "NX")] and editor.session.document[1].comments
    editor.session.go_to(0)
    editor.press("Ctrl+Shift+J", "Ctrl+S")
    editor.settle()
    assert StoredDocument.open(path)[0].comments[0].bracket == NodeName(2, 5, "NX")
    editor.press(*["Ctrl+Z"] * 4)
    assert bracket() == [NodeName(2, 4, "NP")]


def test_the_panel_answers_changes_and_deletes(editor, tmp_path):
    editor.open(tmp_path / "a.mrg", TREE)
    editor.type(";<b>Odd\n")
    editor.window.editor.actions.run("comments")
    view = editor.window.findChild(CommentsPanel).view
    for button, typed in (("Answer", "No"), ("Change", "t so")):
        view.cards[0].buttons[button].click()
        editor.type(f"{typed}\n")
    assert editor.session.sentence.comment == "<b>Odd / Not so"
    view.cards[0].buttons["Delete"].click()
    assert not view.cards and not editor.session.sentence.comments


def test_the_comments_of_gone_sentences_are_read_and_discarded(editor, tmp_path):
    folder = shutil.copytree(FIXTURES / "stored-95b08ca" / "project", tmp_path / "project")
    editor.open(folder / "trees.mrg")
    editor.window.editor.actions.run("gone_comments")
    dialog = editor.dialog(GoneComments)
    assert [card.shown.thread[0].text for card in dialog.view.cards] == ["this one goes"]
    dialog.view.cards[0].buttons["Discard"].click()
    dialog.close()
    editor.activate()
    editor.press("Ctrl+S")
    assert "this one goes" not in (folder / "trees.mrg.espalier").read_text(encoding="utf-8")
