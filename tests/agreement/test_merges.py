"""Conflicts that git has left in a treebank."""

import shutil

import pytest

from parser_core.agreement.merges import Merge
from parser_core.basics.files import state_path
from parser_core.corpus.sentence import Status
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.formats.brackets.conflicts import conflict_in
from tests.corpus.bracket_samples import FIXTURES, change, line, open_trees
from tests.corpus.git_clones import git, needs_git, settle


def merged(tmp_path, name):
    return shutil.copytree(FIXTURES / "merged" / name, tmp_path / name) / "t.mrg"


def test_a_text_editors_change_and_its_neighbours_both_survive(tmp_path):
    document = settle(merged(tmp_path, "editor-next-door"))
    assert "NP-TMP" in document.bracket_text(1) and document[2].words[0] == "Limes"
    assert [each.status for each in document] == [Status.ACCEPTED, *[Status.IN_PROGRESS] * 2, Status.ACCEPTED]
    assert "Another program" in document[1].notice and not document.gone()


@pytest.mark.parametrize("saved_in_between", [False, True])
def test_identical_sentences_in_a_conflict_keep_their_own_state(tmp_path, saved_in_between):
    path = merged(tmp_path, "twins-in-conflict")
    if saved_in_between:
        StoredDocument.open(path).save()
    document = settle(path)
    assert [(each.tree.tags[0], each.status, each.comment) for each in document][1:4] == [
        ("RB", Status.ACCEPTED, "first"),
        ("NNS", Status.IN_PROGRESS, ""),
        ("RB", Status.FLAGGED, "second"),
    ]
    assert document[2].words[0] == "Limes" and not document.gone()
    assert '"edf2c2781ba6-2"' in state_path(path).read_text()


def test_a_flag_stays_on_its_copy_where_both_sides_made_the_state_file(tmp_path):
    document = StoredDocument.open(merged(tmp_path, "twin-both-create"))
    assert [(each.status, each.comment) for each in document][1:3] == [
        (Status.FLAGGED, "second Yes"),
        (Status.UNTOUCHED, ""),
    ]


def test_where_nothing_shows_who_changed_a_tree_a_person_must_choose(tmp_path):
    document = open_trees(tmp_path, "a")
    change(document, 0, tree=StoredDocument.from_text(line("a", "rose"))[0].tree, status=Status.ACCEPTED)
    document.save()
    document.path.write_text(f"<<<<<<< A\n{line('a', 'sank')}=======\n{line('a', 'rose')}>>>>>>> B\n")
    assert Merge(StoredDocument.open(document.path), 0).proceedings.settled == 0


@pytest.mark.parametrize("length", [3, 7, 10, 32])
def test_markers_of_any_length(tmp_path, length):
    path = merged(tmp_path, "twins-in-conflict")
    shutil.copy(merged(tmp_path, "twin-both-create").with_suffix(".mrg.espalier"), tmp_path / "state")
    for file in (path, tmp_path / "state"):
        text = file.read_text()
        for mark in "<=>":
            text = text.replace(mark * 7, mark * length)
        file.write_text(text)
    assert [each.comment for each in settle(path)] == ["", "first", "", "second", ""]
    shutil.copy(tmp_path / "state", tmp_path / "twin-both-create" / "t.mrg.espalier")
    assert StoredDocument.open(tmp_path / "twin-both-create" / "t.mrg")[1].comment == "second Yes"


def test_a_conflict_that_was_committed_inside_a_side_offers_all_its_trees(tmp_path):
    inner = f"<<<<<<< A\n{line('a')}=======\n{line('b', 'rose')}>>>>>>> B\n"
    (tmp_path / "t.mrg").write_text(
        f"<<<<<<< HEAD\n{inner}=======\n{line('a', 'sank')}>>>>>>> C\n{line('z')}"
    )
    document = StoredDocument.open(tmp_path / "t.mrg")
    assert len(document) == 2 and conflict_in(document.bracket_text(0)).their_name == "C"
    texts = [text for each in Merge(document, 0).proceedings.disagreements for text in each.texts if text]
    assert sorted(texts) == sorted(each.strip() for each in (line("a"), line("b", "rose"), line("a", "sank")))


@needs_git
def test_a_criss_cross_merge(tmp_path):
    def commit(verb, comment):
        document = StoredDocument.open(path)
        change(document, 1, tree=StoredDocument.from_text(line("b", verb))[0].tree, comment=comment)
        document.save()
        git(tmp_path, "add", ".")
        git(tmp_path, "commit", "-m", verb)

    path = open_trees(tmp_path, *"abc").path
    git(tmp_path, "init", "-b", "ours")
    commit("fell", "base")
    git(tmp_path, "branch", "theirs")
    for branch, verb in (("ours", "rose"), ("theirs", "sank")):
        git(tmp_path, "checkout", branch)
        commit(verb, verb)
        git(tmp_path, "tag", verb)
    for branch, other, verb in (("theirs", "rose", "swam"), ("ours", "sank", "flew")):
        git(tmp_path, "checkout", branch)
        git(tmp_path, "merge", "--no-commit", "-s", "ours", other)
        commit(verb, verb)
    git(tmp_path, "-c", "merge.conflictStyle=diff3", "merge", "theirs")
    assert "<" * 9 in path.read_text() and "<" * 9 in state_path(path).read_text()
    document = settle(path, otherwise=1)
    assert path.read_text() == line("a") + line("b", "swam") + line("c")
    assert sorted(each.text for each in document[1].comments) == ["flew", "swam"]
