"""Accepting a sentence teaches the parser at once, and one key shows how words were annotated before."""

from app.assistant.accepted import AcceptedTrees
from app.processes.parser_client import State
from app.session.history import Change
from parser_core.corpus.accepted import take_in
from parser_core.corpus.storage.stored import StoredDocument

TEXT = "The rain fell\n\nThe rain fell\n\nA moth slept\n\nThe rain fell\n"
TREES = """
(S (NP-SBJ (DT The) (JJ old) (NN man)) (VP (VBD slept)))
(S (NP-SBJ (PRP We)) (VP (VBD met) (NP (DT the) (JJ old) (NN man))))
(S (NP-SBJ (PRP I)) (VP (VBD saw) (NP (DT the) (JJ old) (NN man))))
(S (NP-SBJ (DT The) (JJ old)) (VP (VB man) (NP (NNS boats))))
"""


def correct_and_accept(editor):
    editor.press("End", "T")
    editor.type("VBD\n")
    editor.settle()
    accepted = editor.tree
    editor.press("Return")
    editor.settle()
    return accepted


def test_the_same_words_get_the_accepted_tree_when_reached_until_it_is_withdrawn(editor, tmp_path):
    editor.open(tmp_path / "a.txt", TEXT)
    predicted = editor.tree
    accepted = correct_and_accept(editor)
    assert editor.session.index == 1 and editor.tree.chains() == accepted.chains() != predicted.chains()
    editor.session.go_to(0)
    editor.window.editor.actions.run("reopen")
    editor.session.go_to(3)
    editor.settle()
    assert editor.tree == predicted


def test_the_sentence_in_hand_does_not_change_and_the_switch_stops_learning(editor, tmp_path):
    editor.open(tmp_path / "a.txt", TEXT)
    accepted = correct_and_accept(editor)
    editor.window.editor.actions.run("learn")
    editor.settle()
    assert editor.tree.chains() == accepted.chains()
    with editor.slow_parser():
        editor.session.go_to(0)
        editor.window.editor.actions.run("learn")
        editor.window.editor.actions.run("learn")
        editor.session.go_to(1)
        editor.press("Right")
    assert editor.tree.chains() == accepted.chains()
    editor.session.go_to(3)
    editor.settle()
    assert editor.tree.chains() != accepted.chains()


def test_a_projects_other_files_count_also_after_a_crash_of_the_parser_and_a_pull(editor, tmp_path):
    (tmp_path / "espalier.toml").write_text("")
    (other := tmp_path / "other.mrg").write_text("(S (NP (DT The) (NN rain)) (VP (VBD fell)))")
    take_in([other], tmp_path)
    accepted = AcceptedTrees.of(editor.session)
    editor.open(tmp_path / "a.txt", f"POISON\n\n{TEXT}")
    editor.wait(lambda: accepted.is_complete)
    editor.settle()
    editor.client.process.kill()
    editor.client.process.waitForFinished()
    editor.wait(lambda: editor.client.state is State.LOADING)
    editor.settle()
    editor.session.go_to(1)
    editor.settle()
    assert "(VP (" in editor.text
    other.with_name("other.mrg.espalier").unlink()
    accepted.look_again()
    editor.wait(lambda: not accepted.texts)
    editor.session.go_to(4)
    editor.settle()
    assert "VP" not in editor.text


def test_what_was_accepted_elsewhere_does_not_reach_the_next_file(editor, tmp_path):
    editor.open(tmp_path / "a.txt", TEXT)
    predicted = editor.tree
    correct_and_accept(editor)
    editor.session.open(StoredDocument.from_text(TEXT))
    editor.settle()
    assert editor.tree == predicted


def test_a_step_that_deletes_several_sentences_withdraws_just_those(editor, tmp_path):
    (path := tmp_path / "a.mrg").write_text(TREES)
    take_in([path], tmp_path)
    editor.open(path)
    document, accepted = editor.session.document, AcceptedTrees.of(editor.session)
    editor.session.commit("Delete", [Change(document, at, [document[at]], []) for at in (3, 2, 0)])
    assert list(accepted.texts) == [TREES.splitlines()[2]]
    editor.press("Ctrl+Z")
    assert accepted.texts.total() == 4


def test_typing_a_brackets_own_category_takes_its_function_tags_off(editor, tmp_path):
    editor.open(tmp_path / "a.mrg", TREES)
    editor.session.go_to(0, span=(0, 3))
    editor.type("NP\n")
    assert editor.tree.chains(whole_labels=True)[0, 3] == ("NP",)


def test_one_key_lists_earlier_analyses_with_counts_and_one_more_applies_one(editor, tmp_path):
    (path := tmp_path / "a.mrg").write_text(TREES)
    take_in([path], tmp_path)
    path.write_text(f"{TREES}(S (NP (NN Greet) (DT the)) (NP (NN old) (NN man)))\n")
    editor.open(path)
    editor.session.go_to(4, span=(1, 4))
    before = editor.tree
    editor.press("Ctrl+P")
    listed = [(choice.name, choice.aside) for choice in editor.window.editor.prompt.list.choices]
    assert listed[0] == ("1   (NP (DT the) (JJ old) (NN man))", "2×")
    assert ("2   (NP-SBJ (DT the) (JJ old)) (VB man)", "1×") in listed and len(listed) == 3
    editor.type("1")
    assert "(NP (DT the) (JJ old) (NN man))" in editor.text and editor.window.editor.prompt.isHidden()
    editor.settle()
    editor.press("Ctrl+Z")
    assert editor.tree == before
    editor.session.go_to(0, span=(0, 3))
    editor.press("Ctrl+P", "Return")
    assert editor.tree.chains(whole_labels=True)[0, 3] == ("NP",)
    editor.session.go_to(4, span=(0, 1))
    editor.press("Ctrl+P")
    assert "No accepted tree has" in editor.message
