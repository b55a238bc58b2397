import random

import pytest

from parser_core import Forbid, Require, RequireTag, load_parser
from parser_core.trees.diff import changed_spans
from parser_core.trees.fixes import contains, unmet
from tests.parsing.model_labelled import TREES


@pytest.fixture(scope="module")
def repairs():
    """Each tree with random fixes, and what the embedded model makes of them."""
    parser, chance, found = load_parser(), random.Random(3), []
    for tree in TREES:
        analysis, length = parser.analyze(tree.words), len(tree.words)
        for _ in range(3):
            pin = Require(*sorted(chance.sample(range(length), 2)), chance.choice(["NP", "VP", "PP", "S"]))
            ban = Forbid(*chance.choice(list(tree.chains())[1:]))
            tag = RequireTag(chance.randrange(length - 1), chance.choice(["VBZ", "NN", "IN"]))
            found += [(tree, fix, analysis.weigh_repair(tree, [fix])) for fix in (pin, ban, tag)]
    return found


def changes_outside(tree, fix, after):
    around = [span for span in tree.chains() if contains(span, fix.span)]
    smallest = [span for span in around if not (isinstance(fix, Forbid) and span == fix.span)][-1]
    changed = changed_spans(tree.chains(whole_labels=True), after.chains(whole_labels=True))
    return [span for span in changed if not contains(smallest, span)]


def test_nothing_changes_outside_the_smallest_bracket_around_the_fix(repairs):
    for tree, fix, (after, _) in repairs:
        assert not unmet([fix], after) and not changes_outside(tree, fix, after), (fix, tree)


def test_the_parser_still_helps_inside_that_bracket(repairs):
    assert (
        sum(
            bool(after.chains().keys() - tree.chains().keys() - {fix.span})
            for tree, fix, (after, _) in repairs
        )
        > 10
    )


def test_what_the_parser_would_change_outside_is_its_wish(repairs):
    wishes = [(tree, fix, *repair) for tree, fix, repair in repairs if repair.wish]
    assert all(wish != after and not unmet([fix], wish) for _, fix, after, wish in wishes)
    assert sum(bool(changes_outside(tree, fix, wish)) for tree, fix, _, wish in wishes) > 5
