import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parser_core.basics.errors import InputError
from parser_core.basics.files import state_path
from parser_core.corpus.sentence import Origin, Status
from parser_core.corpus.state.placing import match_trees
from parser_core.corpus.storage.recovery import recoverable
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.formats.brackets.writer import format_tree
from parser_core.trees.fixes import Forbid, Require, RequireFunctionTags, RequireTag, empty_pins
from parser_core.trees.wordless import NodeName
from tests.corpus.bracket_samples import FIXTURES, change, line, open_trees, write_trees
from tests.edits.editing_examples import PASSIVE

FIXES = (Require(0, 2, "NP"), Forbid(1, 3), RequireTag(2, "VBD"))


def annotated(folder, nouns):
    """A saved file in which each sentence is accepted and has its position as its comment."""
    document = open_trees(folder, *nouns)
    for at in range(len(document)):
        change(document, at, comment=str(at), status=Status.ACCEPTED, fixes=FIXES)
    document.save()
    document.close()
    return document.path


def comments(path):
    return "".join(sentence.comment or "-" for sentence in StoredDocument.open(path))


def test_state_survives_a_restart_and_the_treebank_stays_plain(tmp_path):
    document = open_trees(tmp_path, "a", "b")
    fields = {
        "comment": 'odd "\n\ud83d}, {"id": , "tree": }, {',
        "notice": "an index went",
        "origin": Origin.PREDICTED,
    }
    change(document, 1, status=Status.FLAGGED, fixes=FIXES, **fields)
    document.set_draft(True)
    document.save()
    again = StoredDocument.open(document.path)
    assert list(again) == list(document) and again.draft
    assert document.path.read_text() == line("a") + line("b")


@pytest.mark.parametrize(("version", "annotator"), [(1, ""), (2, "Ásta")])
def test_each_version_is_read_and_saved_as_the_latest(tmp_path, version, annotator):
    folder = shutil.copytree(FIXTURES / f"state-v{version}", tmp_path / "copy")
    for _ in range(2):
        document = StoredDocument.open(folder / "trees.mrg")
        assert [(s.status, s.comment, s.fixes, s.annotator) for s in document] == [
            (Status.ACCEPTED, str(n), FIXES, annotator) for n in (0, 1)
        ]
        document.save()
    assert json.loads(state_path(document.path).read_bytes())["version"] == 3


def test_a_save_of_version_1_that_was_cut_short_is_finished(tmp_path):
    folder = shutil.copytree(FIXTURES / "state-v1", tmp_path / "copy")
    (folder / "trees.mrg.espalier").rename(folder / "trees.mrg.espalier-next")
    StoredDocument.open(folder / "trees.mrg").save()
    assert comments(folder / "trees.mrg") == "01" and not (folder / "trees.mrg.espalier-next").exists()


def test_pins_on_empty_elements_and_function_tags_are_recovered_saved_and_overruled(tmp_path):
    document = open_trees(tmp_path, "a")
    fixes = (*empty_pins(PASSIVE, [4]), RequireFunctionTags(NodeName(0, 2, "NP"), ("SBJ",)))
    change(document, 0, tree=PASSIVE, fixes=fixes)
    document.close(keep_recovery=True)
    StoredDocument.recover(*recoverable()).save()
    assert StoredDocument.open(document.path)[0].fixes == fixes
    document.path.write_text(str(PASSIVE).replace("*-1", "*T*-1"))
    assert StoredDocument.open(document.path)[0].fixes == fixes[1:]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("abc", "xaybc", "-0-12"),
        ("abc", "ac", "02"),
        ("abc", "cab", "201"),
        ("ayby", "by", "23"),
        ("aybyc", "aybc", "0124"),
        ("aybycy", "cyayby", "450123"),
        ("aybyc", "cybya", "43210"),
        ("ayb", "yayb", "-012"),
        ("yyay", "xyyay", "-0123"),
        ("yy", "yyx", "01-"),
        ("ayyyb", "axyyb", "01234"),
    ],
)
def test_state_stays_with_its_sentence(tmp_path, before, after, expected):
    assert comments(write_trees(annotated(tmp_path, before), *after)) == expected


@given(st.text("abcy", max_size=12), st.text("abcy", max_size=12))
def test_matching_pairs_equal_trees_one_to_one(old, new):
    pairs = match_trees(old, new)
    assert all(old[was] == new[now] for was, now in pairs.items())
    assert len(set(pairs.values())) == len(pairs)
    assert match_trees(old, old) == {at: at for at in range(len(old))}


def test_another_layout_changes_nothing(tmp_path):
    path = annotated(tmp_path, "ab")
    before = list(StoredDocument.open(path))
    path.write_bytes("\r\n\r\n".join(format_tree(s.tree, "penn") for s in before).encode("utf-16"))
    assert list(StoredDocument.open(path)) == before


@pytest.mark.parametrize(
    ("edit", "fixes"), [(line("b").replace("VBD", "VBZ"), FIXES[:2]), (line("b", "rose"), FIXES)]
)
def test_a_tree_changed_elsewhere_keeps_its_comment_but_is_no_longer_accepted(tmp_path, edit, fixes):
    path = annotated(tmp_path, "abc")
    path.write_text(line("x") + line("a") + edit + line("c"))
    sentence = StoredDocument.open(path)[2]
    assert (sentence.comment, sentence.status, sentence.fixes) == ("1", Status.IN_PROGRESS, fixes)
    assert "Another program" in sentence.notice


def test_state_without_a_sentence_is_kept_until_the_sentence_returns(tmp_path):
    path = annotated(tmp_path, "abc")
    path.write_text(line("a") + line("other", "rose") + line("c"))
    document = StoredDocument.open(path)
    assert comments(path) == "0-2" and len(document.gone()) == len(document.notices) == 1
    document.save()
    assert comments(write_trees(path, *"bac")) == "102"


def test_state_that_waits_finds_its_words_in_another_tree(tmp_path):
    path = annotated(tmp_path, "abc")
    StoredDocument.open(write_trees(path, "a", "c")).save()
    path.write_text(line("a") + line("c") + line("b").replace("NP-SBJ", "NP"))
    assert comments(path) == "021" and StoredDocument.open(path)[2].status is Status.IN_PROGRESS


def test_a_newer_state_file_is_refused_and_left_alone(tmp_path):
    document = open_trees(tmp_path, "a")
    state_path(document.path).write_text('{"version": 4}')
    for refused in (lambda: StoredDocument.open(document.path), lambda: document.save(overwrite=True)):
        with pytest.raises(InputError, match="newer"):
            refused()
    assert state_path(document.path).read_text() == '{"version": 4}'


@pytest.mark.parametrize("damage", ["<<<<<<< HEAD", "[]", '{"version": 1, "trees": 3}'])
def test_a_damaged_state_file_is_reported_and_kept(tmp_path, damage):
    shutil.copy(FIXTURES / "state-v1" / "trees.mrg", tmp_path)
    state_path(tmp_path / "trees.mrg").write_text(damage)
    document = StoredDocument.open(tmp_path / "trees.mrg")
    assert "damaged" in document.notices[0]
    document.save()
    assert (tmp_path / "trees.mrg.espalier.damaged").read_text() == damage
    assert not StoredDocument.open(document.path).notices


def test_version_3_is_read_and_written_back_as_it_is(tmp_path):
    path = shutil.copytree(FIXTURES / "state-v3", tmp_path / "copy") / "trees.mrg"
    document = StoredDocument.open(path)
    reviewed, sent_back = document
    assert (reviewed.annotator, reviewed.reviewer, sent_back.sent_back_by) == ("Ann", "Bo", "Bo")
    assert sent_back.comments[0].bracket == NodeName(0, 2, "NP") and sent_back.comments[1].answers == "a"
    assert (
        document.offsets()[0] == "0-3 4-5 6-10 10-11" and document.gone()[0].state.comments[0].text == "Gone"
    )
    document.save()
    assert state_path(path).read_bytes() == (FIXTURES / "state-v3" / "trees.mrg.espalier").read_bytes()
