"""Two people's work on one treebank, merged by git itself."""

import random
import shutil
from dataclasses import replace

import pytest

from parser_core.agreement.merges import Merge
from parser_core.basics.files import state_path
from parser_core.corpus.sentence import Sentence, Status
from parser_core.corpus.state.merging import CHANGED_ON_BOTH_SIDES
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.formats.brackets.reader import parse_tree
from parser_core.formats.brackets.writer import format_tree
from parser_core.trees.fixes import Require
from tests.corpus.bracket_samples import FIXTURES, change, line, said, with_word, write_trees
from tests.corpus.git_clones import git, needs_git

MERGED = FIXTURES / "merged"


def merge(path, ours, theirs, style="merge"):
    """Each of the two functions edits the document on a branch. Returns the names of the files in conflict."""

    def commit(edit, message):
        if edit:
            document = StoredDocument.open(path)
            edit(document)
            document.save()
            document.close()
        git(path.parent, "add", ".")
        git(path.parent, "commit", "--allow-empty", "-m", message)

    git(path.parent, "init", "-b", "theirs")
    commit(None, "base")
    commit(theirs, "theirs")
    git(path.parent, "checkout", "-b", "ours", "HEAD~")
    commit(ours, "ours")
    git(path.parent, "-c", f"merge.conflictStyle={style}", "merge", "--no-edit", "theirs")
    return git(path.parent, "diff", "--name-only", "--diff-filter=U").split()


def random_work(chance, sentence, name, may_resize):
    """What one person makes of one sentence: any number of sentences."""
    kind = chance.choice(["accept", "flag", "edit", "reset"] + ["delete", "insert"] * may_resize)
    if kind == "delete":
        return []
    if kind == "insert":
        return [sentence, Sentence(tree=parse_tree(line(name, "rose")), comments=said(name))]
    if kind == "reset":
        return [Sentence(tree=sentence.tree)]
    if kind == "flag":
        return [replace(sentence, status=Status.FLAGGED, comments=said(name))]
    tree = with_word(sentence.tree, 2, name) if kind == "edit" else sentence.tree
    return [
        replace(sentence, tree=tree, status=Status.ACCEPTED, annotator=name, fixes=(Require(0, 2, "NP"),))
    ]


def random_merge(folder, seed, has_state):
    """Every sentence, duplicates among them, is changed by one of two people or left alone."""
    chance, path = random.Random(seed), folder / "trees.mrg"
    nouns = [chance.choice(["same", f"noun{at}", f"noun{at}"]) for at in range(24)]
    owners = [chance.choice([0, 1, 0, 1, None]) for _ in nouns]
    # Git cannot merge the bracket file itself where a tree comes or goes beside the other's change, or a twin.
    may_resize = [
        at % 3 == 1 and "same" not in nouns[at - 1 : at + 2] and not owners[at] is owners[at - 1] is None
        for at in range(len(nouns))
    ]
    path.write_text("".join(format_tree(parse_tree(line(noun)), "penn") + "\n\n" for noun in nouns))
    base = StoredDocument.open(path)
    for at in chance.sample(range(len(nouns)), 8 * has_state):
        change(base, at, status=Status.IN_PROGRESS)
    base.save()
    work = [
        [base[at]] if owner is None else random_work(chance, base[at], f"by{owner}at{at}", may_resize[at])
        for at, owner in enumerate(owners)
    ]

    def edits_of(person):
        def edit(document):
            for at in reversed(range(len(owners))):
                if owners[at] == person:
                    document.replace(at, at + 1, work[at])

        return edit

    conflicts = merge(path, edits_of(0), edits_of(1), chance.choice(["merge", "diff3"]))
    return path, conflicts, [sentence for sentences in work for sentence in sentences]


@needs_git
@pytest.mark.parametrize("seed", range(8))
def test_work_on_different_sentences_merges_without_a_conflict(tmp_path, seed):
    path, conflicts, expected = random_merge(tmp_path, seed, has_state=True)
    document = StoredDocument.open(path)
    assert (conflicts, document.notices) == ([], [])
    assert list(document) == expected
    document.save()
    assert git(tmp_path, "status", "--porcelain") == ""


@needs_git
@pytest.mark.parametrize("seed", range(4))
def test_both_sides_are_read_where_each_branch_made_the_state_file(tmp_path, seed):
    path, conflicts, expected = random_merge(tmp_path, seed, has_state=False)
    document = StoredDocument.open(path)
    assert conflicts == ["trees.mrg.espalier"] and "merge conflict" in document.notices[0]
    assert list(document) == expected
    document.save()
    assert list(StoredDocument.open(path)) == expected and not StoredDocument.open(path).notices


@needs_git
def test_nothing_is_lost_where_both_changed_one_sentence(tmp_path):
    path = write_trees(tmp_path / "trees.mrg", "a", "b")
    merge(
        path,
        lambda document: change(document, 1, status=Status.ACCEPTED, comment="fine", fixes=[Require(0, 2)]),
        lambda document: change(document, 1, status=Status.FLAGGED, comment="odd", fixes=[Require(2, 3)]),
    )
    both = StoredDocument.open(path)[1]
    assert (both.status, both.comment, both.notice) == (Status.FLAGGED, "fine / odd", CHANGED_ON_BOTH_SIDES)
    assert both.fixes == (Require(0, 2), Require(2, 3))


@needs_git
def test_trees_that_two_people_removed_in_a_text_editor_merge(tmp_path):
    path = write_trees(tmp_path / "trees.mrg", *"abcde")
    document = StoredDocument.open(path)
    document.replace(0, 5, [replace(sentence, comments=said(sentence.words[1])) for sentence in document])
    document.save()

    def keeping(nouns):
        def edit(document):
            write_trees(path, *nouns)
            document.save = StoredDocument.open(path).save

        return edit

    assert merge(path, keeping("acde"), keeping("abce")) == []
    assert [sentence.comment for sentence in StoredDocument.open(write_trees(path, *"abcde"))] == [*"abcde"]


@needs_git
def test_neighbouring_lines_that_git_could_not_merge_are_settled_by_their_state(tmp_path):
    def correcting(at, name):
        def edit(document):
            tree = with_word(document[at].tree, 2, "rose")
            change(document, at, tree=tree, status=Status.ACCEPTED, annotator=name, comment=f"by {name}")

        return edit

    path = write_trees(tmp_path / "trees.mrg", *"abcd")
    assert "trees.mrg" in merge(path, correcting(1, "Ann"), correcting(2, "Bo"))
    document = StoredDocument.open(path)
    settled = Merge(document, 1)
    assert settled.proceedings.settled == 2
    document.replace(1, 2, settled.sentences())
    document.save()
    assert path.read_text() == line("a") + line("b", "rose") + line("c", "rose") + line("d")
    again = StoredDocument.open(path)
    assert [(each.annotator, each.comment) for each in again][1:3] == [("Ann", "by Ann"), ("Bo", "by Bo")]
    assert not again.notices and not again.gone()


@needs_git
def test_one_branch_may_still_have_version_1(tmp_path):
    folder = shutil.copytree(FIXTURES / "state-v1", tmp_path / "clone")
    path = folder / "trees.mrg"

    def with_an_old_espalier(document):
        state = state_path(path)
        state.write_bytes(state.read_bytes().replace(b'"comment": "1"', b'"comment": "1, and more"'))
        document.save = lambda: None

    merge(path, lambda document: change(document, 0, comment="0, new"), with_an_old_espalier)
    assert [sentence.comment for sentence in StoredDocument.open(path)] == ["0, new", "1, and more"]


def annotated(document):
    return {
        at + 1: (s.status, s.comment, s.fixes) for at, s in enumerate(document) if s != Sentence(tree=s.tree)
    }


def test_a_number_that_a_merge_made_wrong_gives_way_to_the_words():
    document = StoredDocument.open(MERGED / "clean-merge.mrg")
    assert annotated(document) == {
        1: (Status.ACCEPTED, "note 0", ()),
        16: (Status.ACCEPTED, "papaya checked", (Require(0, 3, "NP"),)),
    }
    assert document[15].words[2] == "papaya" and not document.notices


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_conflict_in_version_1_is_read_with_a_notice(tmp_path, line_end):
    for file in MERGED.glob("conflicted-state.*"):
        (tmp_path / file.name).write_bytes(file.read_bytes().replace(b"\n", line_end))
    document = StoredDocument.open(tmp_path / "conflicted-state.mrg")
    assert annotated(document) == {
        number: (Status.ACCEPTED, f"note {number - 1}", (Require(4, 5, "PP"),) * (number in (3, 17)))
        for number in (1, 3, 10, 17, 20)
    }
    assert len(document.notices) == 1 and "merge conflict" in document.notices[0]


@needs_git
def test_two_clones_that_both_upgrade_keep_what_each_took_back(tmp_path):
    path = shutil.copytree(FIXTURES / "state-v2", tmp_path / "clone") / "trees.mrg"
    conflicts = merge(
        path,
        lambda document: change(document, 0, status=Status.IN_PROGRESS, fixes=()),
        lambda document: change(document, 1, status=Status.UNTOUCHED),
    )
    assert conflicts == ["trees.mrg.espalier"]
    assert [(s.status, bool(s.fixes), s.comment, s.notice) for s in StoredDocument.open(path)] == [
        (Status.IN_PROGRESS, False, "0", ""),
        (Status.UNTOUCHED, True, "1", ""),
    ]
