import pytest
from hypothesis import given
from hypothesis import strategies as st

from parser_core import Forbid, InputError, Require, RequireTag
from parser_core.corpus.sentence import Origin, Sentence, Status, shown_tree
from parser_core.edits import brackets, words
from parser_core.edits.fixing import Edit, add_fixes
from parser_core.edits.notices import Notice
from parser_core.formats.brackets.reader import parse_tree
from parser_core.parsing.route import advance, replayed
from parser_core.trees.fixes import unmet
from tests.edits.editing_examples import ATTACHMENT, EXAMPLES, HISTORICAL, PASSIVE, find
from tests.fake_parser import FakeAnalysis
from tests.strategies import spans

ROOTLESS = parse_tree("( (NP (NN rain)) (VP (VBD fell)) (. .))")


class Listening(FakeAnalysis):
    def __init__(self, tree, answer=None):
        super().__init__(tree.words, [None] * len(tree.words))
        self.heard, self._answer = [], answer

    def _decode(self, fixes, previous):
        self.heard.append((previous, fixes))
        return self._answer or super()._decode(fixes, previous)


@pytest.mark.parametrize("mode", ["decode", "repair"])
@pytest.mark.parametrize(
    ("edit", "fix"),
    [
        (add_fixes(ATTACHMENT, [], [Require(1, 3, "VP")]), Require(1, 3, "VP")),
        (add_fixes(ATTACHMENT, [], [RequireTag(2, "VBD")]), RequireTag(2, "VBD")),
        (brackets.remove_bracket(ATTACHMENT, [], find(ATTACHMENT, "NP")), Forbid(2, 5)),
        (brackets.relabel(ATTACHMENT, [], find(ATTACHMENT, "PP"), "SBAR"), Require(3, 5, "SBAR")),
        (brackets.move_edge(ATTACHMENT, [], (3, 5), (3, 4)), Require(3, 4, "PP")),
    ],
)
def test_the_parser_gets_the_tree_from_before_the_edit_with_the_fixes(edit, fix, mode):
    analysis = Listening(ATTACHMENT)
    after = advance(Sentence(tree=ATTACHMENT), edit, analysis, mode)
    previous, fixes = analysis.heard[-1]
    assert previous == ATTACHMENT and fix in fixes
    assert fix in after.fixes and not unmet(after.fixes, after.tree)


def test_after_a_word_edit_the_parser_gets_the_tree_over_the_new_words():
    edit = words.delete_word(ATTACHMENT, [Require(3, 5, "PP")], 0)
    analysis = Listening(edit.tree)
    advance(Sentence(tree=ATTACHMENT), edit, analysis)
    assert analysis.heard == [(edit.tree, [Require(2, 4, "PP")])]


def test_a_bracket_added_above_or_pinned_as_it_is_brings_nothing_else():
    soup = find(ATTACHMENT, "NP", 1)
    added = brackets.add_bracket(ATTACHMENT, [], soup, soup, "NP")
    for edit in (added, add_fixes(ATTACHMENT, [], [Require(3, 5, "PP")])):
        assert advance(Sentence(tree=ATTACHMENT), edit, Listening(ATTACHMENT)).tree == edit.tree
    assert added.tree.chains() == ATTACHMENT.chains() | {(2, 3): ("NP", "NP")}


def test_an_edit_of_a_sentence_without_a_tree_is_parsed_around():
    sentence = Sentence(("the", "rain", "fell"))
    edit = add_fixes(shown_tree(sentence), [], [Require(2, 3, "VP")])
    after = advance(sentence, edit, Listening(edit.tree), "repair")
    assert after.tree.brackets() == [(0, 3, "S"), (0, 2, "NP"), (2, 3, "VP")]
    assert (after.origin, after.status) == (Origin.PREDICTED, Status.IN_PROGRESS)


def test_an_index_that_the_fix_alone_drops_goes_to_the_parsers_heir():
    edit = add_fixes(PASSIVE, [], [Forbid(0, 2)])
    assert "Index 1 is gone" in advance(Sentence(tree=PASSIVE), edit).notice
    answer = add_fixes(edit.tree, [], [Require(1, 2, "NP")]).tree
    after = advance(Sentence(tree=PASSIVE), edit, Listening(PASSIVE, answer), "repair")
    assert "(NP-SBJ-1 (NN fence))" in str(after.tree) and after.notice.startswith("Index 1 moved")


def test_a_lifted_fix_leaves_no_lasting_notice():
    edit = add_fixes(ATTACHMENT, [Require(2, 5, "NP")], [Require(1, 3, "VP")])
    assert edit.notices and advance(Sentence(tree=ATTACHMENT), edit).notice == ""


@pytest.mark.parametrize("label", ["TOP", "ROOT", "VROOT"])
def test_a_label_that_would_be_read_as_the_wrapper_is_refused_with_its_reason(label):
    for attempt in (
        lambda: add_fixes(ROOTLESS, [], [Require(0, 3, label)]),
        lambda: add_fixes(PASSIVE, [], [Require(0, 5, label, "S")]),
        lambda: brackets.relabel(PASSIVE, [], (0,), label),
        lambda: brackets.add_bracket(ROOTLESS, [], (0,), (2,), label),
        lambda: Listening(ROOTLESS).decode([Require(0, 3, label)]),
        lambda: Listening(ROOTLESS).repair(ROOTLESS, [Require(0, 3, label)]),
    ):
        with pytest.raises(InputError, match="wrapper"):
            attempt()


def test_a_tree_cannot_be_labelled_so_that_it_would_reopen_as_unparsed():
    tree = parse_tree("(TOP (S (NN rain)))")
    with pytest.raises(InputError, match="marks a sentence without a tree"):
        advance(Sentence(tree=tree), brackets.relabel(tree, [], (0,), "UNPARSED"))


def test_a_fix_that_the_edit_or_the_parser_breaks_is_refused():
    with pytest.raises(InputError, match="ban on “The fence” cannot hold"):
        advance(Sentence(tree=PASSIVE), Edit(PASSIVE, (Forbid(0, 2),)))
    with pytest.raises(InputError, match="cannot hold"):
        advance(Sentence(tree=PASSIVE), add_fixes(PASSIVE, [], [Forbid(0, 2)]), Listening(PASSIVE, PASSIVE))


ODD = [
    "NP",
    "TOP",
    "ROOT-1",
    "VROOT",
    "CODE",
    "ID-1",
    "-NONE-",
    "-NONE--1",
    "A\\",
    "*",
    "0",
    "=",
    "NP-",
    "C",
    "#",
]


@given(
    st.data(), st.sampled_from([*EXAMPLES, ROOTLESS]), st.sampled_from([None, "decode", "repair", "fresh"])
)
def test_every_fix_that_is_accepted_holds_in_the_tree_and_in_its_bracket_text(data, tree, mode):
    sentence, length = Sentence(tree=tree), len(tree.words)
    for _ in range(4):
        span = data.draw(st.just((0, length)) | spans(length))
        labels = data.draw(st.lists(st.sampled_from(ODD), min_size=1, max_size=2))
        kind = data.draw(st.sampled_from([Require, Forbid, RequireTag]))
        try:
            fix = RequireTag(span[0], labels[0]) if kind is RequireTag else kind(*span, *labels)
            edit = add_fixes(sentence.tree, sentence.fixes, [fix])
            sentence = advance(sentence, edit, mode and Listening(tree), mode)
        except InputError:
            continue
        reread = parse_tree(str(sentence.tree))
        assert reread.words == tree.words and not unmet([fix, *sentence.fixes], reread)


def test_a_repair_of_a_tree_without_tags_still_reads_back():
    tree = parse_tree("( (S (NP-SBJ The rusty gate) (VP swung (PP in (NP the wind))) .))")
    edit = add_fixes(tree, [], [RequireTag(0, "NP")])
    repaired = advance(Sentence(tree=tree), edit, Listening(tree), "repair").tree
    reread = parse_tree(str(repaired))
    assert reread.tags[0] == "NP" and reread.brackets() == repaired.brackets()


def test_an_edit_is_made_again_on_a_late_redecode_and_keeps_its_notice():
    before = Sentence(tree=HISTORICAL)
    after = advance(before, add_fixes(HISTORICAL, [], [Require(0, 1, "VP")]))
    base = Sentence(tree=add_fixes(HISTORICAL, [], [Require(4, 5, "ADVP")]).tree, notice="Lost.")
    again = replayed(before, after, [Notice("Gone."), Notice("Lifted.", lasts=False)], base)
    assert {(0, 1, "VP"), (4, 5, "ADVP")} <= set(again.tree.brackets()) and again.notice == "Lost. Gone."
