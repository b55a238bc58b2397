"""Version 1 stored these journals and state files when it cut sentences, trees and words differently."""

import shutil

import pytest

from parser_core.basics.folders import recovery_folder
from parser_core.corpus.sentence import Status
from parser_core.corpus.storage.recovery import recoverable
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.trees.fixes import Require, RequireEmpty, RequireTag, empty_pins
from tests.corpus.bracket_samples import FIXTURES


def recovered(name):
    shutil.copytree(FIXTURES / name, recovery_folder() / "old")
    return StoredDocument.recover(recoverable()[0])


def letters(text):
    return [letter for letter in text if letter.isalpha()]


@pytest.mark.parametrize("name", ["recovery-v1-text", "recovery-v1-trees"])
def test_a_journals_edits_stay_on_their_sentences(name):
    """Every other sentence was given its own bracket text as a comment."""
    document = recovered(name)
    for at, sentence in enumerate(document):
        now = document.bracket_text(at)
        expected = "" if at % 2 else now.replace("XX", "")
        assert letters(sentence.comment.replace("XX", "")) == letters(expected)


def test_a_recovered_bracket_file_saves_byte_for_byte(tmp_path):
    recovered("recovery-v1-trees").save_as(tmp_path / "a.mrg")
    assert (tmp_path / "a.mrg").read_bytes() == (FIXTURES / "recovery-v1-trees" / "original").read_bytes()


@pytest.mark.parametrize(
    ("name", "fixes"),
    [
        ("elided.psd", [Require(3, 5, "PP"), RequireTag(4, "N")]),
        ("untagged.prd", [Require(3, 5, "NP")]),
        ("lemmas.tbf", [Require(2, 3, "grup.verb")]),
        ("numbered.mrg", [Require(0, 2, "NP")]),
        ("stray.mrg", [Require(0, 2, "NP")]),
        ("chinese.mrg", [Require(1, 3, "VP")]),
    ],
)
def test_state_stays_on_its_sentence_and_fixes_on_their_words(tmp_path, name, fixes):
    folder = shutil.copytree(FIXTURES / "state-v1-former-words", tmp_path / "trees")
    for _ in ("as version 1 left it", "after a save"):
        document = StoredDocument.open(folder / name)
        first = document[0]
        assert (first.status, first.comment, first.notice, list(first.fixes)) == (
            Status.ACCEPTED,
            "seen",
            "",
            fixes,
        )
        document.save()
    assert document.path.read_bytes() == (FIXTURES / "state-v1-former-words" / name).read_bytes()


def test_a_trace_that_was_typed_into_a_prediction_is_pinned(tmp_path):
    folder = shutil.copytree(FIXTURES / "state-v1-typed-trace", tmp_path / "trees")
    for document in (StoredDocument.open(folder / "trees.mrg"), recovered("recovery-v1-typed-trace")):
        assert list(document[0].fixes) == empty_pins(document[0].tree, [3]) != [RequireEmpty(3)]


def test_fixes_of_version_2_stay_on_their_words_where_those_are_now_counted_otherwise():
    document = StoredDocument.open(FIXTURES / "state-v2-former-words" / "trees.psd")
    pinned = [[sentence.words[slice(*fix.span)] for fix in sentence.fixes] for sentence in document]
    assert pinned == [[("the", noun), (noun,)] for noun in ("shoots", "wire", "pears")]
    assert document[0].words[0] == "We"
