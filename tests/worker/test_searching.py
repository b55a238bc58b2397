from parser_core.corpus.sentence import placeholder
from parser_core.trees.lemmas import LexiconEntry
from parser_core.worker.lexicon import FindUses
from parser_core.worker.searching import Count, Rewrite, Search
from parser_core.worker.survey import Surveyor
from tests.edits.editing_examples import PASSIVE


def test_a_search_streams_its_first_matches_counts_all_and_reports_a_missing_file(tmp_path):
    sent = []
    end = Search([[None, str(PASSIVE)], tmp_path / "gone.mrg"], "ab", "VP", "tgrep", 1).answer(
        Surveyor(sent.append)
    )
    assert [(row.sentence, row.words) for each in sent for row in each.rows] == [(1, "was painted")]
    assert end.matches == 2 and "gone.mrg" in end.notes[0]


def test_matches_are_counted_by_file_and_wordless_ones_by_their_empty_elements():
    search, surveyor = (
        Search([[str(PASSIVE)], [str(PASSIVE)] * 2], "ab", "NP", "tregex"),
        Surveyor(lambda _: None),
    )
    assert Count(search, "", "file").answer(surveyor) == [("b", 2), ("a", 1)]
    assert Count(search, "", "words").answer(surveyor) == [("*-1", 3)]


def test_a_script_leaves_sentences_that_have_no_tree_yet():
    sent = []
    Rewrite([[str(placeholder(["fence"])), str(PASSIVE)]], "a", "fence=w\n\nrelabel w gate").answer(
        Surveyor(sent.append)
    )
    assert [(row.sentence, row.words) for each in sent for row in each.rows] == [(1, "fence")]


def test_the_uses_of_a_word_leave_out_what_only_looks_like_it_in_a_note():
    sent = []
    request = FindUses([["( (METADATA (N saga)) (NP (N saga)))"]], "", [LexiconEntry("saga", "N", "")])
    request.answer(Surveyor(sent.append))
    assert [row.address for each in sent for row in each.rows] == [(1, 0)]
