import random
from dataclasses import replace

import pytest

from parser_core.basics.errors import InputError
from parser_core.corpus.collection import Corpus
from parser_core.corpus.reading import read_trees, treebank_files
from parser_core.corpus.sentence import Origin, Sentence, Status
from parser_core.corpus.state.review import Progress
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.formats.brackets.reader import parse_tree
from parser_core.formats.encoding import EncodingError
from parser_core.trees.tree import Leaf, Tree, build_tree
from tests.corpus.bracket_samples import (
    BRACKET_CASES,
    FORMATS,
    change,
    line,
    open_trees,
    put,
    set_word,
    write_trees,
)


def copy_of(source, folder):
    (folder / source.name).write_bytes(source.read_bytes())
    return StoredDocument.open(folder / source.name)


def prediction(sentence):
    tree = build_tree([Leaf("NN", word) for word in sentence.words], {(0, len(sentence.words)): ("S",)})
    return replace(sentence, tree=tree, origin=Origin.PREDICTED)


def random_change(document, chance):
    """(start, stop, sentences) for an edit, a split, a merge, an insertion or a deletion."""
    at = chance.randrange(len(document))
    sentence, new = document[at], Sentence(tree=parse_tree(line("new")))
    kind = chance.choice(["edit", "edit", "edit", "split", "merge", "insert", "delete"])
    if kind == "edit" and sentence.tree:
        place = chance.choice(sentence.tree.locate()[1:])
        nodes = [Tree("NP", (place.node,))] if chance.random() < 0.5 else getattr(place.node, "children", ())
        return at, at + 1, [Sentence(tree=put(sentence.tree, place.address, *nodes))] if nodes else [new]
    if kind == "merge":
        return at, min(at + 2, len(document)), [new]
    if kind == "delete" and len(document) > 1:
        return at, at + 1, []
    return (at, at + 1, [new, sentence]) if kind == "split" else (at, at, [new])


def check_edits_read_back_and_undo(source, folder, steps):
    document, chance, undo = copy_of(source, folder), random.Random(source.name), []
    for _ in range(steps):
        start, stop, sentences = random_change(document, chance)
        old = [document[at] for at in range(start, stop)]
        document.replace(start, stop, sentences)
        undo.append((start, start + len(sentences), old))
    document.save()
    assert [s.words for s in StoredDocument.open(document.path)] == [s.words for s in document]
    for step in reversed(undo):
        document.replace(*step)
    document.save()
    document.close()
    assert document.path.read_bytes() == source.read_bytes()


@pytest.mark.parametrize("name", BRACKET_CASES)
def test_random_edits_read_back_and_undoing_them_restores_the_bytes(tmp_path, name):
    check_edits_read_back_and_undo(FORMATS / name, tmp_path, 6)


def test_undoing_a_deletion_restores_the_bytes_after_other_changes_at_the_same_position(tmp_path):
    document, new = copy_of(FORMATS / "block-comments.psd", tmp_path), Sentence(("New",))
    second = document[1]
    for step in [(1, 2, []), (0, 0, [new]), (1, 1, [new]), (1, 2, []), (0, 1, []), (1, 1, [second])]:
        document.replace(*step)
    assert not document.is_modified


@pytest.mark.parametrize("part", ["masc/dev", "craft/dev", "gum/train", "icepahc/dev"])
def test_random_edits_of_real_treebanks(tmp_path, shared, part):
    check_edits_read_back_and_undo(treebank_files(shared / "treebanks" / part)[0], tmp_path, 30)


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("utf16-with-bom.mrg", "utf-16-le"),
        ("latin1-encoding.mrg", "latin-1"),
        ("crlf-without-final-newline.ptb", "ascii"),
        ("block-comments.psd", "ascii"),
        ("damaged-extra-close-bracket.mrg", "ascii"),
    ],
)
def test_an_edit_changes_only_its_own_bytes(tmp_path, name, codec):
    document = copy_of(FORMATS / name, tmp_path)
    old = document[0].words[1].encode(codec)
    set_word(document, 0, "x")
    document.save()
    assert document.path.read_bytes() == (FORMATS / name).read_bytes().replace(old, "x".encode(codec), 1)
    assert [file.name for file in tmp_path.iterdir()] == [name]


def test_comments_outlive_their_trees_and_the_header_stays_first(tmp_path):
    (tmp_path / "a.mrg").write_text(f"# head\n{line('a')}# one\n{line('b')}# two\n{line('c')}# end")
    document = StoredDocument.open(tmp_path / "a.mrg")
    document.replace(1, 3, [])
    document.replace(0, 0, [Sentence(tree=parse_tree(line("new")))])
    document.save()
    assert document.path.read_text() == f"# head\n{line('new')}{line('a')}# one\n# two\n# end"


def test_a_damaged_tree_is_located_and_can_be_mended(tmp_path):
    document = copy_of(FORMATS / "damaged-missing-close-bracket.mrg", tmp_path)
    damage = document[1].damage
    assert (damage.line, document.line(1), document.is_damaged(1)) == (5, 5, True)
    assert "line 5" in document.notices[0]
    change(document, 1, tree=parse_tree(damage.text.replace("sack) ", "sack) )")))
    document.save()
    assert "    (NP-SBJ (DT A) (NN sack) )\n    (VP (VBD split) )\n" in document.path.read_text()
    assert len(read_trees(document.path)) == 3


def test_a_word_that_the_encoding_cannot_hold_has_a_way_out(tmp_path):
    document = copy_of(FORMATS / "latin1-encoding.mrg", tmp_path)
    set_word(document, 1, "γλαύκα")
    with pytest.raises(EncodingError, match=r"sentence 2.*UTF-8"):
        document.save()
    document.convert_to_utf8()
    document.save()
    text = document.path.read_text(encoding="utf-8")
    assert "γλαύκα" in text and "cigüeña" in text


def test_a_tree_that_cannot_be_written_changes_nothing(tmp_path):
    document = open_trees(tmp_path, "a", "b")
    with pytest.raises(InputError):
        document.replace(0, 2, [document[1], Sentence(tree=Tree("S", (Tree("NP", ()),)))])
    assert not document.is_modified


def test_undoing_an_edit_leaves_the_document_unmodified_whatever_was_predicted():
    document = StoredDocument.from_text("One fell. Two fell.")
    before = document[0]
    change(document, 0, comment="hm")
    document.replace(1, 2, [prediction(document[1])], by_user=False)
    assert document.is_modified
    document.replace(0, 1, [before])
    assert not document.is_modified and document.has_unsaved_predictions


def test_raw_text_is_saved_whole_and_never_over_itself(tmp_path):
    source = tmp_path / "story.txt"
    source.write_text("One (1) fell. Two fell.")
    document = StoredDocument.open(source)
    document.replace(0, 1, [replace(prediction(document[0]), status=Status.ACCEPTED)], by_user=False)
    assert document[0].words == ("One", "(", "1", ")", "fell", ".")
    for refused in (document.save, lambda: document.save_as(source), lambda: document.export(source)):
        with pytest.raises(InputError):
            refused()
    document.save_as(document.suggested_path)
    first, second = StoredDocument.open(tmp_path / "story.mrg")
    assert (first.words[1], first.origin, first.status) == ("-LRB-", Origin.PREDICTED, Status.UNTOUCHED)
    assert second.needs_parse and second.words == ("Two", "fell", ".")
    assert source.read_text() == "One (1) fell. Two fell."


def test_a_prediction_takes_the_files_wrapper(tmp_path):
    document = open_trees(tmp_path, "a")
    document.replace(1, 1, [Sentence(("Go",))])
    document.replace(1, 2, [prediction(document[1])], by_user=False)
    assert document.bracket_text(1) == "( (S (NN Go)) )"


def test_pasted_brackets_are_trees_and_nothing_is_refused():
    assert StoredDocument.from_text(line("a"))[0].tree == parse_tree(line("a"))
    with pytest.raises(InputError, match="no text"):
        StoredDocument.from_text(" \n")


def test_export_can_take_accepted_sentences_only(tmp_path):
    (tmp_path / "a.mrg").write_text(f"# head\n{line('a')}# on b\n{line('b')}# on c\n{line('c')}")
    document = StoredDocument.open(tmp_path / "a.mrg")
    with pytest.raises(InputError, match="accepted"):
        document.export(tmp_path / "out.mrg", accepted_only=True)
    change(document, 2, status=Status.ACCEPTED)
    assert document.export(tmp_path / "out.mrg", accepted_only=True) == 1
    assert (tmp_path / "out.mrg").read_text() == f"# head\n# on c\n{line('c')}"


def test_a_folder_is_one_corpus_with_progress_for_each_file(tmp_path):
    write_trees(tmp_path / "a.mrg", "a", "b")
    (tmp_path / "a.txt").write_text("Already saved as trees.")
    (tmp_path / "b.txt").write_text("One fell. Two fell. Three fell.")
    (tmp_path / "c.mrg").touch()
    corpus = Corpus([tmp_path, tmp_path / "a.mrg"])
    assert [corpus.name(at) for at in range(len(corpus))] == ["a.mrg", "b.txt", "c.mrg"]
    assert [corpus.progress(at).total for at in range(3)] == [2, 3, 0]
    change(corpus.document(0), 0, status=Status.ACCEPTED)
    corpus.release(0)
    assert corpus.is_modified
    corpus.document(0).save()
    corpus.release(0)
    assert not corpus.opened
    assert corpus.progress(0) + corpus.progress(1) == Progress(untouched=4, accepted=1)
