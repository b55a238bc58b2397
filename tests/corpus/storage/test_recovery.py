import shutil
import subprocess
import sys

import pytest

from parser_core.basics.errors import InputError
from parser_core.basics.folders import recovery_folder
from parser_core.basics.saving import FileChangedError
from parser_core.corpus.comments import Comment
from parser_core.corpus.sentence import Sentence, Status
from parser_core.corpus.storage.recovery import recoverable
from parser_core.corpus.storage.stored import StoredDocument
from tests.corpus.bracket_samples import FIXTURES, change, line, open_trees, set_word, write_trees

# Edits, then stops for good at the given renaming of its save, where the test kills it.
EDITOR = """
import os, sys
from parser_core.corpus.storage.stored import StoredDocument
from tests.corpus.bracket_samples import change, set_word

def wait():
    print("ready", flush=True)
    sys.stdin.read()

def replace(*paths, real=os.replace, left=[int(sys.argv[2])]):
    left[0] -= 1
    if left[0] == 0:
        wait()
    real(*paths)

document = StoredDocument.open(sys.argv[1])
document.lock()
set_word(document, 0, "new")
change(document, 0, comment="new")
if sys.argv[2] != "0":
    os.replace = replace
    document.save()
    set_word(document, 1, "later")
wait()
"""


@pytest.mark.parametrize(
    ("renaming", "on_disk"), [(0, "old"), (1, "old"), (2, "old"), (3, "new"), (4, "new")]
)
def test_a_kill_before_during_or_after_a_save_loses_nothing(tmp_path, renaming, on_disk):
    document = open_trees(tmp_path, "old", "b")
    change(document, 0, comment="old")
    document.save()
    document.close()
    command = [sys.executable, "-c", EDITOR, str(document.path), str(renaming)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=FIXTURES.parents[1]) as editor:
        try:
            assert editor.stdout.readline().strip() == b"ready"
            assert recoverable() == [] and not StoredDocument.open(document.path).lock()
        finally:
            editor.kill()
    first = StoredDocument.open(document.path)[0]
    assert (first.words[1], first.comment, first.notice) == (on_disk, on_disk, "")

    (item,) = recoverable()
    recovered = StoredDocument.recover(item)
    assert recovered.lock() and recovered.is_modified and item.path == document.path
    recovered.save()
    recovered.close()
    assert document.path.read_text() == line("new") + line("later" if renaming == 4 else "b")
    assert StoredDocument.open(document.path)[0].comment == "new"
    assert sorted(file.name for file in tmp_path.iterdir()) == ["trees.mrg", "trees.mrg.espalier"]
    assert list(recovery_folder().iterdir()) == []


def abandon(document):
    document.close(keep_recovery=True)
    (item,) = recoverable()
    return item


def test_pasted_text_is_recovered_with_its_splits():
    document = StoredDocument.from_text("One fell and two fell. Three (3) fell.")
    document.replace(0, 1, [Sentence(("One", "(")), Sentence(("two",), status=Status.FLAGGED)])
    item = abandon(document)
    assert item.name == "Untitled" and list(StoredDocument.recover(item)) == list(document)


def test_edits_are_recovered_without_overwriting_a_file_that_changed_meanwhile(tmp_path):
    document = open_trees(tmp_path, "a", "b")
    set_word(document, 1, "mine")
    item = abandon(document)
    write_trees(document.path, "theirs")
    recovered = StoredDocument.recover(item)
    assert list(recovered) == list(document) and "changed" in recovered.notices[0]
    with pytest.raises(FileChangedError):
        recovered.save()


def test_a_torn_record_is_dropped_and_the_journal_goes_on(tmp_path):
    document = open_trees(tmp_path, "a", "b")
    set_word(document, 0, "kept")
    item = abandon(document)
    with open(item.folder / "journal.jsonl", "ab") as journal:
        journal.write(b'{"start":1,"st')
    recovered = StoredDocument.recover(item)
    with pytest.raises(InputError, match="already"):
        StoredDocument.recover(item)
    set_word(recovered, 1, "again")
    assert [s.words[1] for s in StoredDocument.recover(abandon(recovered))] == ["kept", "again"]


@pytest.mark.parametrize("ending", ["saved", "undone", "discarded"])
def test_only_unsaved_edits_are_offered(tmp_path, ending):
    document = open_trees(tmp_path, "a")
    set_word(document, 0, "b")
    if ending == "saved":
        document.save()
    elif ending == "undone":
        set_word(document, 0, "a")
    else:
        abandon(document).discard()
    document.close(keep_recovery=True)
    assert recoverable() == [] and list(recovery_folder().iterdir()) == []


def test_editing_goes_on_while_the_journal_cannot_be_written(tmp_path):
    recovery_folder().parent.mkdir()
    recovery_folder().touch()
    document = open_trees(tmp_path, "a", "b")
    set_word(document, 0, "first")
    assert document.recovery_problem
    recovery_folder().unlink()
    set_word(document, 1, "second")
    assert not document.recovery_problem
    assert list(StoredDocument.recover(abandon(document))) == list(document)


@pytest.mark.parametrize("given_up", [False, True])
def test_a_comment_that_is_being_typed_is_recovered(tmp_path, given_up):
    document = open_trees(tmp_path, "a", "b")
    for text in ("ask", "ask Jo ", *[None] * given_up):
        document.record_comment(1, text and Comment("a", text.strip()))
    document.close(keep_recovery=True)
    assert [StoredDocument.recover(item)[1].comment for item in recoverable()] == ["ask Jo"] * (not given_up)


def test_version_2_is_read():
    shutil.copytree(FIXTURES / "recovery-v2", recovery_folder() / "old")
    first, second = StoredDocument.recover(*recoverable())
    assert (first.words[1], first.annotator, second.comment) == ("edited", "Ásta", "half a thou")


def test_version_1_is_read_and_a_newer_version_is_left_alone():
    shutil.copytree(FIXTURES / "recovery-v1", recovery_folder() / "old")
    newer = recovery_folder() / "new" / "journal.jsonl"
    newer.parent.mkdir()
    newer.write_text('{"version": 4}\n')
    (item,) = recoverable()
    first, second = StoredDocument.recover(item)
    assert (first.words[1], second.comment) == ("edited", "check") and newer.exists()


def test_version_3_is_read():
    shutil.copytree(FIXTURES / "recovery-v3", recovery_folder() / "old")
    document = StoredDocument.recover(*recoverable())
    assert (document[0].reviewer, document[1].comment) == ("", "Subject? / Yes / half a thou")
    assert document[0].words[1] == "edited" and not document.gone()
