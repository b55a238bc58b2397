"""Each part of re-decoding does its share: the scope, the reviser, the link, the carrying."""

import random

import pytest

from parser_core import Forbid, Require, load_parser
from parser_core.corpus.sentence import Origin, Sentence
from parser_core.edits.attaching import attach, attachments
from parser_core.edits.fixing import add_fixes
from parser_core.edits.regrouping import Phrases
from parser_core.formats.brackets.reader import parse_tree
from parser_core.gtn.revision.scope import RevisionScope
from parser_core.parsing.repair import consequences
from parser_core.parsing.route import advance
from parser_core.training.simulation import SimulatedEffort, simulate_sentence
from parser_core.trees.diff import changed_spans
from parser_core.trees.fixes import RequireFunctionTags, empty_pins
from parser_core.trees.scheme import PENN
from parser_core.trees.wordless import NodeName, wordless_subtrees
from tests.parsing.model_labelled import TREES

# No parser would make an ADJP of "The old dog", or an ADVP of "a heron".
ODD = parse_tree(
    "(TOP (S (S (ADJP (DT The) (JJ old) (NN dog)) (VP (VBD slept))) (CC and) (S (NP (PRP we))"
    " (VP (VBD watched) (ADVP (DT a) (NN heron)) (IN from) (NP (DT the) (NN bridge)))) (. .)))"
)


@pytest.fixture(scope="module")
def parser():
    return load_parser()


@pytest.fixture(scope="module")
def cases(parser):
    """Each right tree, with versions in which one phrase is attached wrongly."""
    chance, found = random.Random(1), []
    for gold in TREES:
        phrases, analysis = Phrases(gold, PENN), parser.analyze(gold.words)
        movable = [each.span for each in phrases.brackets if each.category in ("PP", "SBAR")]
        moves = [(span, each.host) for span in movable for each in attachments(phrases, span)]
        for move in chance.sample(moves, min(3, len(moves))):
            found.append((analysis, gold, attach(phrases, (), *move).tree))
    return found


def effort(cases, mode, gestures=None):
    efforts = (simulate_sentence(it, gold, "up", mode, start, gestures=gestures) for it, gold, start in cases)
    return sum(efforts, SimulatedEffort())


def test_redecoding_saves_the_simulated_annotator_a_good_part_of_the_fixes(cases):
    alone, helped = effort(cases, "off"), effort(cases, "decode")
    assert alone.fixes > 50 and helped.fixes <= 0.68 * alone.fixes
    assert (
        helped.broken <= 0.3 * helped.redecodes
    )  # These sentences are ambiguous. With no reviser it is 0.39.


def test_a_wrong_attachment_takes_the_simulated_annotator_about_one_gesture(cases):
    assert effort(cases, "decode", PENN).fixes <= 1.25 * len(cases)


def test_the_scope_is_what_touches_the_fix_and_ends_at_a_bracket_around_it():
    scope = RevisionScope(ODD, [Require(9, 12, "PP")])
    assert scope.settled().keys() == {(0, 3), (3, 4), (0, 4), (5, 6)}
    assert scope.enclosures() == {(6, 12), (5, 12), (0, 13)}
    built = {(9, 12): ("PP",), (6, 12): ("VP",), (0, 3): ("NP",)}
    assert scope.completed(built) == {
        span: chain for span, chain in (built | ODD.chains()).items() if span not in ((7, 9), (10, 12))
    }


def test_a_redecode_starts_from_the_settled_brackets_and_stops_at_its_enclosure(parser, monkeypatch):
    analysis, levels, score = parser.analyze(ODD.words), [], parser.score_levels

    def counting(reading, sentences, tables):
        levels.append(len(tables[0]))
        return score(reading, sentences, tables)

    monkeypatch.setattr(parser, "score_levels", counting)
    after = analysis.decode([Require(9, 12, "PP")], previous=ODD)
    assert levels[0] == len(ODD.words) - 3 and levels[-1] > 4 and after.chains()[0, 3] == ("ADJP",)


def test_only_changes_that_crossings_or_shared_edges_link_to_the_fix_are_its_consequences():
    before = {(0, 2): ("NP",), (3, 6): ("NP",), (8, 9): ("NP",)}
    after = {(0, 2): ("VP",), (5, 7): ("PP",), (3, 5): ("NP",), (8, 9): ("VP",)}
    assert consequences(before, after, [(5, 7)]) == {(5, 7), (3, 6), (3, 5)}


def test_no_redecode_makes_a_change_that_is_not_linked_to_its_fix(cases):
    chance = random.Random(2)
    for analysis, _, start in cases:
        ban = Forbid(*chance.choice(list(start.chains())[1:]))
        before, after = start.chains(), analysis.decode([ban], start).chains()
        linked, changed = {ban.span}, changed_spans(before, after)
        for span in changed * len(changed):
            if any(
                set(span) & set(it) or span[0] < it[0] < span[1] < it[1] or it[0] < span[0] < it[1] < span[1]
                for it in linked
            ):
                linked.add(span)
        assert linked >= set(changed) - {(0, len(start.words))}


@pytest.mark.parametrize(("mode", "complete"), [("repair", False), ("decode", False), ("decode", True)])
def test_annotation_and_its_pins_are_carried_to_the_parsers_brackets(parser, mode, complete):
    tree = parse_tree(
        "(TOP (S (NP-VOC-1 (DT The) (JJ old)) (NN fence) (VP (VBD was) (VP (VBN painted) (NP (-NONE- *-1))"
        " (NP-EXT (NN today)))) (. .)))"
    )
    pins = [*empty_pins(tree, [5]), RequireFunctionTags(NodeName(0, 2, "NP"), ("VOC",))]
    sentence = Sentence(tree=tree, fixes=pins, origin=Origin.LOADED if mode == "repair" else Origin.PREDICTED)
    after = advance(
        sentence, add_fixes(tree, pins, [Forbid(0, 2)]), parser.analyze(tree.words), mode, complete
    )
    (trace,) = wordless_subtrees(after.tree).values()
    assert (
        "(NP-VOC-1 (DT The) (JJ old) (NN fence))" in str(after.tree)
        and ("EXT" in str(after.tree)) != complete
    )
    assert set(after.fixes) == {
        Forbid(0, 2),
        *empty_pins(after.tree, [5]),
        RequireFunctionTags(trace.antecedents[0], ("VOC",)),
    }


@pytest.mark.parametrize(("second", "traces"), [("", 1), ("(CC and) (VP (VBD sold))", 2)])
def test_a_wh_phrase_with_a_pinned_trace_gets_a_second_only_in_another_conjunct(parser, second, traces):
    first = "(VP (VBD bought) (NP (-NONE- *T*-1)))"
    predicate = (
        f"(VP {first} {second})"
        if second
        else "(VP (VBD said) (NP (-NONE- *T*-1)) (SBAR (S (NP (PRP he)) (VP (VBD bought)))))"
    )
    tree = parse_tree(
        f"(TOP (NP (NP (DT the) (NN book)) (SBAR (WHNP-1 (WDT which)) (S (NP (PRP she)) {predicate}))))"
    )
    assert str(parser.analyze(tree.words).complete(tree, empty_pins(tree, [5]))).count("*T*") == traces
