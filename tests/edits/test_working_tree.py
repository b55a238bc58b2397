import json

import pytest

from parser_core.edits.words import delete_word, insert_word
from parser_core.edits.working_tree import PinnedTree
from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.fixes import (
    RequireEmpty,
    RequireFunctionTags,
    empty_pins,
    fix_from_json,
    fix_to_json,
    resolve,
)
from parser_core.trees.wordless import NodeName
from tests.completion import grammar

ON_LABELS = "(S (NP-SBJ-1 {}) (VP (VBD kept) (S (NP-SBJ-1 (-NONE- *PRO*)) (VP (VBN fed) (NP-1 (-NONE- *))))))"


@pytest.mark.parametrize("pattern", [*grammar.PENN, *grammar.HISTORICAL, ON_LABELS])
def test_stored_pins_put_every_empty_element_back_as_it_was_written(pattern):
    tree = grammar.sentence(pattern)
    pins = empty_pins(tree, range(len(tree.words) + 1))
    stored = [fix_from_json(json.loads(json.dumps(fix_to_json(pin)))) for pin in pins]
    working = PinnedTree(grammar.without_empty_elements(tree), stored, afresh=True)
    working.renumber()
    assert (stored, working.tree()) == (pins, tree)


def test_pinning_a_trace_pins_its_wordless_antecedent():
    assert [pin.position for pin in empty_pins(grammar.sentence(grammar.RELATIVE), [5])] == [5, 2]


def test_a_later_pin_overrules_one_on_the_same_position_or_bracket():
    (pin,) = empty_pins(grammar.sentence(grammar.CONTROL), [3])
    upper, lower = (RequireFunctionTags(NodeName(0, 2, "NP", rank), ("SBJ",)) for rank in (0, 1))
    none = RequireFunctionTags(upper.bracket)
    assert fix_from_json(fix_to_json(none)) == none
    assert resolve([pin, upper, lower, RequireEmpty(3), none]) == (
        [lower, RequireEmpty(3), none],
        [pin, upper],
    )


def test_pins_follow_their_words():
    tree = grammar.sentence(grammar.CONTROL)
    fixes = [*empty_pins(tree, [3]), RequireFunctionTags(NodeName(0, 2, "NP"), ("SBJ",))]
    for edit, end in (insert_word(tree, fixes, 1, "old"), 3), (delete_word(tree, fixes, 0), 1):
        moved = [*empty_pins(edit.tree, [end + 1]), RequireFunctionTags(NodeName(0, end, "NP"), ("SBJ",))]
        assert list(edit.fixes) == moved and moved[0].subtrees


def test_a_trace_whose_antecedent_is_gone_waits_for_a_new_one():
    pins = empty_pins(parse_tree("(S (ADVP-1 (RB so)) (VP (VB go) (ADVP (-NONE- *T*-1))))"), [2])
    working = PinnedTree(parse_tree("(S (RB so) (VB go))"), pins, afresh=True)
    assert str(working.tree()) == "(S (RB so) (VB go) (ADVP (-NONE- *T*)))"
    assert [orphan.text for orphan in working.orphans] == ["*T*"]


def test_a_working_copy_counts_the_same_words_as_its_tree():
    tree = parse_tree("(S (TOPIC (NN fish)) (COMMENT (PRP I) (VBP like)) (COMMENT {check}) (CODE (X y)))")
    assert [word.text for word in PinnedTree(tree, (), afresh=False).words] == tree.words
