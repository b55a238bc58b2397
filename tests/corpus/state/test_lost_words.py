"""Words that a user has deleted or anonymised are in no file that travels with the treebank."""

import shutil

from parser_core.basics.files import state_path
from parser_core.cli import main
from parser_core.corpus.sentence import Status
from parser_core.corpus.storage.recovery import recoverable
from parser_core.corpus.storage.stored import StoredDocument
from tests.corpus.bracket_samples import FIXTURES, change, line, open_trees, set_word, write_trees


def with_a_gone_sentence(folder):
    document = open_trees(folder, "pear", "Smithers", "fig")
    change(
        document, 1, status=Status.ACCEPTED, comment="ask first", notice="NP “The Smithers” lost its index."
    )
    document.save()
    document.close()
    return write_trees(document.path, "pear", "fig")


def test_the_state_file_holds_no_words_even_before_it_is_saved_again(tmp_path):
    path = with_a_gone_sentence(tmp_path)
    assert state_path(path).read_text(encoding="utf-8").count("Smithers") == 1  # in the notice
    StoredDocument.open(path).save()
    assert "Smithers" not in state_path(path).read_text(encoding="utf-8")
    assert StoredDocument.open(write_trees(path, "Smithers", "pear", "fig"))[0].comment == "ask first"


def test_an_old_state_file_loses_its_words_at_the_next_save(tmp_path):
    folder = shutil.copytree(FIXTURES / "stored-95b08ca" / "project", tmp_path / "project")
    assert "They left" in (folder / "trees.mrg.espalier").read_text(encoding="utf-8")
    StoredDocument.open(folder / "trees.mrg").save()
    text = (folder / "trees.mrg.espalier").read_text(encoding="utf-8")
    assert "this one goes" in text and "They" not in text and "kiln" not in text


def test_a_notice_forgets_a_word_that_has_been_changed(tmp_path):
    document = open_trees(tmp_path, "Smithers")
    change(document, 0, notice="NP “The Smithers” lost its index.")
    set_word(document, 0, "NAME")
    document.save()
    assert StoredDocument.open(document.path)[0].notice == "NP “The …” lost its index."


def test_a_rewritten_copy_has_nothing_of_sentences_that_are_gone(tmp_path):
    path, script, copy = with_a_gone_sentence(tmp_path), tmp_path / "script.txt", tmp_path / "public.mrg"
    script.write_text("NN=n\n\nrelabel n NNP\n")
    assert main(["rewrite", str(path), "--script", str(script), "-o", str(copy)]) == 0
    assert copy.read_text() == (line("pear") + line("fig")).replace("NN ", "NNP ")
    assert not StoredDocument.open(copy).gone() and StoredDocument.open(path).gone()


def test_a_discarded_comment_is_gone_for_good_also_after_a_crash(tmp_path):
    document = StoredDocument.open(with_a_gone_sentence(tmp_path))
    document.discard_comments([document.gone()[0].state.comments[0].id])
    assert document.is_modified and not document.gone()
    document.close(keep_recovery=True)
    StoredDocument.recover(*recoverable()).save()
    assert "gone" not in state_path(document.path).read_text()


def test_a_notice_forgets_a_name_that_is_part_of_another_word(tmp_path):
    document = open_trees(tmp_path, "Annual")
    change(document, 0, notice="NP “The Ann” lost its index.")
    document.save()
    assert StoredDocument.open(document.path)[0].notice == "NP “The …” lost its index."
