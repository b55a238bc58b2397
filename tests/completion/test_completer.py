import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parser_core import InputError, Require, RequireTag, load_parser
from parser_core.checks.structure import structure_problems
from parser_core.edits.links import marks
from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.fixes import RequireEmpty, RequireFunctionTags, empty_pins
from parser_core.trees.tree import Leaf, build_tree
from parser_core.trees.wordless import NodeName, wordless_subtrees
from tests.completion import grammar
from tests.completion.grammar import MODEL, sentence, skeleton, without_empty_elements


@pytest.fixture(scope="module")
def parser():
    return load_parser(MODEL)


def edited(tree, old, new):
    assert old in str(tree)
    return parse_tree(str(tree).replace(old, new))


@pytest.mark.parametrize("pattern", grammar.PENN)
def test_a_bare_skeleton_gets_its_tags_function_tags_empty_elements_and_indices(parser, pattern):
    gold = sentence(pattern)
    analysis = parser.analyze(gold.words)
    assert analysis.complete(skeleton(gold)) == gold
    assert analysis.complete(gold) == gold


@given(st.data())
def test_any_skeleton_keeps_its_brackets_and_comes_out_well_formed(parser, data):
    words = data.draw(st.sampled_from([sentence(pattern).words for pattern in grammar.PENN]))
    chains, waiting = {}, [(0, len(words))]
    for start, end in waiting:
        names = st.sampled_from(["S", "NP", "VP", "SBAR", "WHNP", "PP", "UNHEARD"])
        chains[start, end] = tuple(data.draw(st.lists(names, max_size=2, unique=True)))
        if end - start > 1:
            middle = data.draw(st.integers(start + 1, end - 1))
            waiting += [(start, middle), (middle, end)]
    tree = build_tree([Leaf("XX", word) for word in words], chains)
    whole = parser.analyze(words).complete(tree)
    assert (whole.words, whole.brackets()) == (words, tree.brackets())
    assert structure_problems(whole) == []
    numbers = list(dict.fromkeys(mark.index for mark in marks(whole)))
    assert numbers == [str(number + 1) for number in range(len(numbers))]


def test_a_wh_phrase_before_a_clause_gets_one_trace_however_odd_the_clause(parser):
    tree = parse_tree(
        "(TOP (SBARQ (WHNP (WP who)) (S (NP (DT the) (NN goat)) (VP (VBD slept) (NP (NN moth))))))"
    )
    whole = str(parser.analyze(tree.words).complete(tree))
    assert "(WHNP-1 (WP who))" in whole and whole.count("*T*") == whole.count("*T*-1") == 1
    bans = [RequireEmpty(subtree.position) for subtree in wordless_subtrees(parse_tree(whole)).values()]
    assert "*T*" not in str(parser.analyze(tree.words).complete(tree, bans))


def test_a_banned_position_stays_bare_and_loses_its_index(parser):
    gold = sentence(grammar.CONTROL)
    whole = parser.analyze(gold.words).complete(gold, [RequireEmpty(3)])
    assert whole == without_empty_elements(gold)


def test_a_pinned_subtree_holds_with_its_antecedent_when_the_brackets_change(parser):
    gold = sentence(grammar.PLAIN)
    mine = edited(edited(gold, "slept)", "slept) (NP-TMP (-NONE- *RNR*-7))"), "NP-SBJ", "NP-SBJ-7")
    chains = {(1, 2): ("NP",), (2, 3): ("VP",), (3, 6): ("PP",), (0, 7): ("S",)}
    whole = parser.analyze(gold.words).complete(build_tree(gold.word_leaves(), chains), empty_pins(mine, [3]))
    (found,) = (subtree for subtree in wordless_subtrees(whole).values() if subtree.position == 3)
    assert (str(found.shape), found.parent, found.antecedents) == (
        "(NP-TMP (-NONE- *RNR*))",
        NodeName(2, 3, "VP"),
        (NodeName(1, 2, "NP"),),
    )


def test_pins_on_tags_and_function_tags_hold_and_the_later_one_wins(parser):
    gold = sentence(grammar.PLAIN)
    subject, place = NodeName(0, 2, "NP"), NodeName(3, 6, "PP")
    fixes = [RequireFunctionTags(place, ("DIR",)), Require(3, 6, "PP-NEW"), RequireFunctionTags(subject)]
    analysis = parser.analyze(gold.words, ["ODD", *[None] * 6])
    whole = analysis.complete(gold, [*fixes, RequireTag(2, "VBN")])
    labels = whole.chains(whole_labels=True)
    assert (labels[0, 2], labels[3, 6], whole.tags[:3]) == (("NP",), ("PP-NEW",), ["ODD", "NN", "VBN"])
    assert analysis.decode([RequireEmpty(2), fixes[2]]) == analysis.decode()


def test_gapping_indices_and_notes_stay(parser):
    tree = parse_tree(
        "( (S (CODE x) (S (NP-SBJ-4 (NN goat)) (VP (VBD slept))) "
        "(S (NP-SBJ=4 (NN moth)) (VP (VBD slept)))) (ID a.1))"
    )
    whole = str(parser.analyze(tree.words).complete(tree))
    assert all(part in whole for part in ("(CODE x)", "(ID a.1)", "-1 (NN goat)", "=1 (NN moth)"))


def test_adding_what_is_missing_changes_nothing_else(parser):
    gold = edited(edited(sentence(grammar.RELATIVE), "WHNP-2", "WHNP-9"), "*T*-2", "*T*-9")
    gold = edited(gold, "(VBD was)", "(MINE was)")
    loaded = edited(edited(gold, " (NP (-NONE- *-1))", ""), "NP-SBJ-1", "NP-SBJ")
    completion = parser.analyze(gold.words).completion
    assert completion.add_missing(loaded) == gold
    assert completion.add_missing(gold) == gold
    assert completion.add_missing(loaded, [RequireEmpty(7)]) == loaded


def test_confidence_falls_with_a_wrong_antecedent_and_is_full_for_a_pin(parser):
    gold = sentence(grammar.CONTROL)
    wrong = edited(edited(gold, "NP-SBJ-1", "NP-SBJ"), "nudging) (NP", "nudging) (NP-1")
    completion, (address,) = parser.analyze(gold.words).completion, wordless_subtrees(gold)
    assert completion.confidence(gold)[address] > 0.8 > 0.2 > completion.confidence(wrong)[address]
    assert completion.confidence(wrong, empty_pins(wrong, [3])) == {address: 1.0}


def test_a_wordless_clause_is_offered_whole_with_its_antecedent(parser):
    gold = sentence(grammar.QUOTED)
    completion, bare = parser.analyze(gold.words).completion, without_empty_elements(gold)
    best, *others = completion.offers(bare, 6, count=4)
    assert (best.tree, [best.address]) == (gold, list(wordless_subtrees(gold)))
    assert len({offer.tree for offer in others}) == 3 and best.probability > others[0].probability


def test_a_tree_over_other_words_is_refused(parser):
    analysis = parser.analyze(["goat"])
    for call in analysis.complete, analysis.completion.add_missing:
        with pytest.raises(InputError, match="7 words"):
            call(sentence(grammar.PLAIN))


def test_a_model_without_completion_only_makes_the_fixes():
    gold = sentence(grammar.CONTROL)
    analysis, bare = (
        load_parser(MODEL.parents[1] / "v1" / "gtn").analyze(gold.words),
        without_empty_elements(gold),
    )
    assert analysis.complete(bare) == bare and analysis.complete(gold) == gold
    assert analysis.complete(bare, empty_pins(gold, [3])) == gold


def test_completing_does_not_load_torch():
    script = (
        "import sys, parser_core; analysis = parser_core.load_parser(sys.argv[1]).analyze(sys.argv[2:]); "
        "print(analysis.complete(analysis.decode()), 'torch' in sys.modules)"
    )
    command = [sys.executable, "-c", script, MODEL, *sentence(grammar.CONTROL).words]
    printed = subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True)
    assert "*PRO*-1" in printed and printed.endswith("False\n")
